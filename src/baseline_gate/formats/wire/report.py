"""The JSON report, which is also a comment template's `report`. docs/report.md describes it.

Nothing here may be renamed or removed. A new field needs a default, so that stored reports still open.
"""

from dataclasses import dataclass, field
from typing import Literal

Severity = Literal["critical", "warning", "improvement", "note"]
CheckKind = Literal["build", "tests", "types", "lint", "probes"]
CheckStatus = Literal["pass", "fail", "error", "not-run", "skipped"]
ProbeClass = Literal["pass", "fail"]
ProbeOutcome = Literal["passed", "failed", "unstable", "unverified", "absent", "error"]


@dataclass(kw_only=True)
class Totals:
    commit: str | None = None
    tests_total: int | None = None
    tests_passed: int | None = None
    tests_failed: int | None = None
    tests_skipped: int | None = None
    coverage_line: float | None = None
    coverage_branch: float | None = None
    lint_errors: int | None = None
    lint_warnings: int | None = None
    type_errors: int | None = None
    probes_total: int | None = None
    probes_passed: int | None = None


@dataclass(kw_only=True)
class BaselineTotals(Totals):
    origin: Literal["artifact", "cache", "measured", "ancestor", "file"]


@dataclass(kw_only=True)
class CheckSummary:
    name: str
    kind: CheckKind
    status: CheckStatus | Literal["carried"]
    command: str | None = None
    exit_code: int | None = None
    seconds: float = 0.0
    current: Totals = field(default_factory=Totals)
    baseline_status: CheckStatus | None = None
    baseline: Totals | None = None


@dataclass(kw_only=True, slots=True)
class Item:
    name: str
    path: str | None = None
    line: int | None = None
    end_line: int | None = None
    before: str | None = None
    after: str | None = None
    detail: str | None = None
    note: str | None = None
    culprits: tuple[str, ...] = ()
    at_base: bool = False
    family: str | None = None


@dataclass(kw_only=True)
class Acceptance:
    ids: tuple[str, ...]
    by: str
    reason: str
    url: str | None = None


@dataclass(kw_only=True)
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
    inconclusive: bool = False
    size: int | None = None
    accepted: Acceptance | None = None


@dataclass(kw_only=True)
class Tally:
    passed: int
    answered: int


@dataclass(kw_only=True)
class ProbeRow:
    id: str
    group: ProbeClass | None = None
    before: ProbeOutcome | None = None
    after: ProbeOutcome
    score_before: float | None = None
    score_after: float | None = None
    delta: float | None = None
    edit: Literal["added", "clarification", "removed", "changed", "tightened", "pinned", "renamed"] | None = None
    reason: str = ""
    changed: bool = False
    runs_before: Tally | None = None
    runs_after: Tally | None = None


@dataclass(kw_only=True)
class ProbeSplit:
    group: ProbeClass | None
    passed: int
    total: int


@dataclass(kw_only=True)
class ProbeTable:
    check: str
    passed: int = 0
    total: int = 0
    split: tuple[ProbeSplit, ...] = ()
    mean_before: float | None = None
    mean_after: float | None = None
    compared: bool = True
    calls: int = 0
    rows: tuple[ProbeRow, ...] = ()


@dataclass(kw_only=True)
class MutantTotals:
    caught: int = 0
    survived: int = 0
    unbuilt: int = 0
    untried: int = 0


@dataclass(kw_only=True)
class Report:
    schema: Literal[1] = 1
    timestamp: str
    pull_request: int | None = None
    run_attempt: int | None = None
    head_commit: str | None = None
    base_branch: str | None = None
    result: Literal["pass", "warn", "fail", "overridden", "error"]
    error: str | None = None
    fail_on: Literal["critical", "warning"] = "critical"
    quick: bool = False
    discovered: bool = False
    comment_template: str | None = None
    baseline: BaselineTotals | None = None
    baseline_notes: tuple[str, ...] = ()
    current: Totals = field(default_factory=Totals)
    uncommitted: bool = False
    patch_coverage: float | None = None
    mutants: MutantTotals | None = None
    checks: tuple[CheckSummary, ...] = ()
    findings: tuple[Finding, ...] = ()
    probes: tuple[ProbeTable, ...] = ()
    unverified: tuple[str, ...] = ()
    trend: tuple[Totals, ...] = ()

    def of(self, severity: Severity) -> list[Finding]:
        """For templates: the findings of one severity."""
        return [finding for finding in self.findings if finding.severity == severity]

    @property
    def blocking(self) -> list[Finding]:
        """For templates: the findings that hold the change unless accepted."""
        return self.of("critical") + (self.of("warning") if self.fail_on == "warning" else [])
