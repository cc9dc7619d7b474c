"""The verdict and its findings. formats/wire/report.py has their public shape."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from baseline_gate.model.config import FailOn, Kind
from baseline_gate.model.mutants import MutantTotals
from baseline_gate.model.probe_table import ProbeTable
from baseline_gate.model.severity import Severity
from baseline_gate.model.snapshot import Origin, Status
from baseline_gate.model.totals import Totals

Result = Literal["pass", "warn", "fail", "overridden", "error"]
EXIT_CODES: dict[Result, int] = {"pass": 0, "warn": 0, "overridden": 0, "fail": 1, "error": 2}


def finding_id(rule: str, check: str | None, identities: Iterable[str]) -> str:
    """Hash what a finding is about, so that its id holds over pushes and changes with its items."""
    text = "\0".join([rule, check or "", *sorted(identities)])
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:8]


@dataclass(frozen=True, slots=True)
class Item:
    """One test, diagnostic, file or probe that a finding concerns."""

    name: str
    path: str | None = None  # from the repository's root
    line: int | None = None
    end_line: int | None = None
    before: str | None = None
    after: str | None = None
    detail: str | None = None
    note: str | None = None  # what the gate adds to the tool's own words
    culprits: tuple[str, ...] = ()
    at_base: bool = False  # `path` and `line` are those of the base commit
    family: str | None = None  # for a case of a parametrized test, that test's id


@dataclass(frozen=True, slots=True)
class Acceptance:
    """A person's decision to let findings through."""

    ids: tuple[str, ...]
    by: str
    reason: str
    url: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding:
    id: str
    rule: str
    severity: Severity
    check: str | None
    message: str
    advice: str = ""
    items: tuple[Item, ...] = ()
    reproduce: str | None = None
    acceptable: bool = True
    inconclusive: bool = False  # evidence is lacking, for a cause that the change does not answer for
    size: int | None = None  # of a coverage drop, in tenths of a point; an acceptance holds up to it
    accepted: Acceptance | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class BaselineTotals(Totals):
    origin: Origin


@dataclass(frozen=True, slots=True, kw_only=True)
class CheckSummary:
    name: str
    kind: Kind
    status: Status | Literal["carried"]
    command: str | None = None
    exit_code: int | None = None
    seconds: float = 0.0
    current: Totals = field(default_factory=Totals)
    baseline_status: Status | None = None
    baseline: Totals | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Report:
    timestamp: str
    pull_request: int | None = None
    run_attempt: int | None = None
    head_commit: str | None = None  # the pull request's head; `current.commit` is usually its test merge
    base_branch: str | None = None
    result: Result
    error: str | None = None  # why there is no verdict
    fail_on: FailOn = "critical"
    quick: bool = False
    discovered: bool = False  # the gate chose the commands itself
    is_rebuild: bool = False  # it grades a blind rebuild, which has no base; not part of the JSON
    comment_template: str | None = None
    baseline: BaselineTotals | None = None
    baseline_notes: tuple[str, ...] = ()
    current: Totals = field(default_factory=Totals)
    uncommitted: bool = False  # `current` includes work that is in no commit
    patch_coverage: float | None = None
    mutants: MutantTotals | None = None
    checks: tuple[CheckSummary, ...] = ()
    findings: tuple[Finding, ...] = ()
    probes: tuple[ProbeTable, ...] = ()
    unverified: tuple[str, ...] = ()
    trend: tuple[Totals, ...] = ()  # the branch's latest commits, oldest first

    def of(self, severity: Severity) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == severity]

    @property
    def blocking(self) -> list[Finding]:
        """The findings that hold the change unless accepted."""
        return self.of("critical") + (self.of("warning") if self.fail_on == "warning" else [])

    @property
    def unaccepted(self) -> list[Finding]:
        return [finding for finding in self.blocking if not finding.accepted]

    @property
    def is_inconclusive(self) -> bool:
        """Whether something blocks the change, and none of it is the change's doing."""
        return bool(self.unaccepted) and all(finding.inconclusive for finding in self.unaccepted)

    @property
    def is_failed_run(self) -> bool:
        """Whether there is no verdict for a cause that is no finding, so that nobody can accept it."""
        return self.result == "error" and not self.is_inconclusive

    @property
    def awaits_acceptance(self) -> bool:
        return bool(self.unaccepted) and not self.is_failed_run
