"""One commit, measured."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Literal

from baseline_gate.model.cases import Cases
from baseline_gate.model.config import Config, Kind
from baseline_gate.model.coverage import Coverage, branch_ratio, line_ratio, merge
from baseline_gate.model.diagnostics import Diagnostic, Level
from baseline_gate.model.gaps import Gap
from baseline_gate.model.history import Entry
from baseline_gate.model.probe_results import Calls, ProbeResult, mean_score
from baseline_gate.model.totals import Totals

# "fail" is a finished run that found something; "error" is a run that cannot be trusted to be whole.
Status = Literal["pass", "fail", "error", "not-run", "skipped"]
Origin = Literal["artifact", "cache", "measured", "ancestor", "file"]
# The version of the readers. It rises when they get other diagnostics or other coverage from the same reports.
READER = 2


@dataclass(frozen=True, slots=True)
class CheckResult:
    """What one check found. `None` means not measured, which is never the same as empty."""

    name: str
    kind: Kind
    status: Status
    command: str | None = None
    exit_code: int | None = None
    seconds: float = 0.0
    problem: str = ""  # why the status is "error", "not-run" or "skipped"
    ran_checkout_code: bool = False  # it ran in a worktree, but on the code of the user's checkout
    output: str = ""  # the end of the command's output, where no report explains its failure
    fingerprint: str = ""  # of the definition that it was measured with
    carried: bool = False  # taken over from the base, because none of its `paths` changed
    reports: tuple[str, ...] = ()
    cases: Cases | None = None
    coverage: Coverage | None = None
    diagnostics: list[Diagnostic] | None = None
    probes: tuple[ProbeResult, ...] | None = None
    calls: Calls = field(default=Calls(), compare=False)  # of a probe check, in this run; not stored
    outage: bool = False  # it did not complete, for a cause that the base shares; not stored
    # The ids of the tests that a quick run left out, where it chose them itself; not stored
    left_out: tuple[str, ...] | None = None
    gaps: tuple[Gap, ...] = ()
    unread: tuple[Diagnostic, ...] = ()  # lines of output that look like diagnostics and are in no known format
    reader: int = READER  # the version that read its reports
    oldest_reader: int = 1  # the first version that gets the same diagnostics from them

    @property
    def complete(self) -> bool:
        return self.status in ("pass", "fail")

    @property
    def failed_outright(self) -> bool:
        """The command failed, and there is no report to judge in its place."""
        return self.status == "fail" and self.cases is None and self.diagnostics is None and self.probes is None

    @property
    def is_partial(self) -> bool:
        """Whether it finished and yet may have more diagnostics than it lists."""
        return any(gap.hides_findings for gap in self.gaps)

    def level(self, diagnostic: Diagnostic) -> Level:
        return self._unstated if diagnostic.level == "unstated" else diagnostic.level

    def at_level(self, level: Level) -> int:
        stated = list(map(attrgetter("level"), self.diagnostics or ()))
        return stated.count(level) + (stated.count("unstated") if level == self._unstated else 0)

    @property
    def _unstated(self) -> Level:
        return "error" if self.exit_code else "warning"


@dataclass(frozen=True, slots=True)
class Snapshot:
    commit: str
    timestamp: str
    config: Config
    checks: Mapping[str, CheckResult]
    working_tree: str | None = None  # with uncommitted work: a commit on no branch that holds it
    quick: bool = False
    history: tuple[Entry, ...] = ()  # oldest first; ends with this commit once stored
    unknown_settings: tuple[str, ...] = ()  # keys that only another version knows, which `config` leaves out

    @property
    def unfit(self) -> str | None:
        """Why this may not be stored as a baseline, if so."""
        if self.working_tree:
            return "the working tree has uncommitted changes"
        if self.quick:
            return "a quick run is partial"
        for check in self.checks.values():
            if check.status == "error":
                return f"the check '{check.name}' did not complete: {check.problem}"
            if check.kind == "build" and check.failed_outright:
                return f"the build '{check.name}' failed"
        return None


@dataclass(frozen=True, slots=True)
class Baseline:
    """What a change is judged against, chosen check by check."""

    commit: str | None  # the base; None where there is no earlier commit
    origin: Origin | None = None  # None where no check has a baseline
    checks: Mapping[str, CheckResult] = field(default_factory=dict)  # complete ones only
    broken: Mapping[str, Status] = field(default_factory=dict)  # those that were tried on the base and did not complete
    ancestors: Mapping[str, str] = field(default_factory=dict)  # check -> the older commit that stands in
    calls: Mapping[str, int] = field(default_factory=dict)  # what measuring its probes cost in this run
    history: tuple[Entry, ...] = ()
    notes: tuple[str, ...] = ()  # why this baseline, and not a better one
    fresh: frozenset[str] = frozenset()  # the checks that were measured in this run, on this machine
    incomplete: Mapping[str, CheckResult] = field(default_factory=dict)  # what the broken ones gave all the same
    unprepared: Mapping[str, str] = field(default_factory=dict)  # check -> why the gate could not get it to run there
    superseded: Mapping[str, CheckResult] = field(default_factory=dict)  # earlier results of those measured again

    def commit_of(self, check: str) -> str:
        """The commit on which a check's result was measured."""
        return self.ancestors.get(check) or self.commit or ""


def totals(checks: Collection[CheckResult], commit: str | None = None) -> Totals:
    """Add up the checks that completed. Part of a run would pass for a drop."""
    done = [check for check in checks if check.complete]
    cases = [check.cases for check in done if check.cases is not None]
    probes = [check.probes for check in done if check.probes is not None]
    types = [check for check in done if check.diagnostics is not None and check.kind == "types"]
    lint = [check for check in done if check.diagnostics is not None and check.kind != "types"]
    files = (merged_coverage(done) or {}).values()
    line, branch = line_ratio(files).percent, branch_ratio(files).percent
    return Totals(
        commit=commit,
        tests_total=_sum([len(part) for part in cases]),
        tests_passed=_sum([part.passed for part in cases]),
        tests_failed=_sum([part.failed for part in cases]),
        tests_skipped=_sum([part.skipped for part in cases]),
        coverage_line=None if line is None else round(line, 2),
        coverage_branch=None if branch is None else round(branch, 2),
        lint_errors=_sum([check.at_level("error") for check in lint]),
        lint_warnings=_sum([check.at_level("warning") for check in lint]),
        type_errors=_sum([check.at_level("error") for check in types]),
        probes_total=_sum([len(part) for part in probes]),
        probes_passed=_sum([sum(probe.passed for probe in part) for part in probes]),
    )


def mean_scores(checks: Iterable[CheckResult]) -> dict[str, float]:
    """Give the mean score of each complete check that has scores."""
    means = {check.name: mean_score(probe.score for probe in check.probes or ()) for check in checks if check.complete}
    return {name: round(mean, 6) for name, mean in means.items() if mean is not None}


def _sum(parts: list[int]) -> int | None:
    return sum(parts) if parts else None


def merged_coverage(checks: Iterable[CheckResult]) -> Coverage | None:
    parts = [check.coverage for check in checks if check.coverage is not None]
    if len(parts) <= 1:
        return parts[0] if parts else None
    return merge(item for part in parts for item in part.items())
