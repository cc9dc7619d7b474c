"""Lines up a measurement with its baseline, check by check."""

import posixpath
from collections.abc import Mapping, Set
from dataclasses import dataclass, replace

from baseline_gate.model.cases import Cases, Outcome
from baseline_gate.model.diff import Diff
from baseline_gate.model.snapshot import Baseline, CheckResult, Snapshot
from baseline_gate.model.words import count, listed
from baseline_gate.pairing import names
from baseline_gate.pairing.case_pairs import CasePairs
from baseline_gate.pairing.cases import pair_cases, unexplained
from baseline_gate.pairing.diagnostics import DiagnosticPairs, pair_results
from baseline_gate.pairing.failures import changed_failures
from baseline_gate.pairing.retries import without_retries


@dataclass(frozen=True, slots=True)
class CheckPair:
    """One check on the head and on the base, with its tests and diagnostics paired."""

    head: CheckResult
    base: CheckResult | None
    diff: Diff | None  # from the commit that `base` was measured on
    tests: CasePairs | None = None
    diagnostics: DiagnosticPairs | None = None

    @property
    def name(self) -> str:
        return self.head.name


def compare(baseline: Baseline, head: Snapshot, diffs: Mapping[str, Diff]) -> list[CheckPair]:
    """Pair each of the head's checks. `diffs` maps a commit to the diff from there to the head."""
    return [
        pair_check(
            baseline.checks.get(name),
            result,
            diffs.get(baseline.commit_of(name)),
            quick=head.quick,
            incomplete=baseline.incomplete.get(name),
            earlier=baseline.superseded.get(name),
        )
        for name, result in head.checks.items()
    ]


def pair_check(
    base: CheckResult | None,
    head: CheckResult,
    diff: Diff | None,
    *,
    quick: bool = False,
    incomplete: CheckResult | None = None,
    earlier: CheckResult | None = None,
) -> CheckPair:
    """Pair one check's two results.

    `incomplete` is a run of the base that did not complete, and `earlier` the result that `base` replaced.
    """
    if head.left_out and head.cases is not None and base and base.cases:
        base = replace(base, cases=_without_tests(base.cases, set(head.left_out) - set(names.stable_ids(head.cases))))
    pair = CheckPair(head, base, diff)
    if head.carried:
        return pair
    if head.diagnostics is not None and base:
        pair = replace(pair, diagnostics=pair_results(base, head, diff))
        if base.reader < head.oldest_reader and head.cases is None:
            pair = replace(pair, base=replace(base, cases=None))  # the first readers took lint in JUnit for tests
    if head.cases is not None:
        lost = _lost_reports(base, head)
        old, new = _first_attempts(base or _with_whole_tests(incomplete), head.cases, head.exit_code, diff)
        if new is not head.cases:
            sound = head.status == "fail" and not new.failed and not head.at_level("error")
            head = replace(head, cases=new, status="pass" if sound else head.status)
        tests = pair_cases(old, new, diff)
        tests.changed_failures = changed_failures(tests, diff, earlier.cases if earlier else None)
        pair = replace(pair, head=head, tests=tests)
        if head.complete and not quick and (problem := _cut_short(tests, lost, diff)):
            pair = replace(pair, head=replace(head, status="error", problem=problem))
    return pair


def _without_tests(cases: Cases, ids: Set[str]) -> Cases:
    """Drop the tests that a quick run left out, so that like is compared with like."""
    return cases.without({row for row, each in enumerate(names.stable_ids(cases)) if each in ids})


def _with_whole_tests(result: CheckResult | None) -> CheckResult | None:
    """A run that did not complete, if its test report is sound all the same, as when only coverage is missing."""
    if result is None or result.cases is None or result.cases.problems or result.ran_checkout_code:
        return None
    return result


def _first_attempts(base: CheckResult | None, new: Cases, code: int | None, diff: Diff | None) -> tuple[Cases, Cases]:
    """Both sides' cases, with their retries folded. Only the other side can show that a repeat is a retry."""
    if base is None or base.cases is None:
        return Cases(), new
    old = without_retries(base.cases, new, diff, "old") if base.exit_code == 0 else base.cases
    if code == 0:
        new = without_retries(new, old, diff, "new")
    return old, new


def _lost_reports(base: CheckResult | None, head: CheckResult) -> list[str]:
    """The folders and files of reports that earlier steps no longer deliver. Each is a missing shard."""
    if base is None or head.command is not None or len(head.reports) >= len(base.reports):
        return []
    folders = {posixpath.dirname(path) for path in head.reports}
    lost = set(base.reports) - set(head.reports)
    return sorted({path if posixpath.dirname(path) in folders else posixpath.dirname(path) for path in lost})


def _cut_short(tests: CasePairs, lost: list[str], diff: Diff | None) -> str | None:
    """Why the absent tests look not run rather than removed, for runners that stop without saying so."""
    rows = unexplained(tests, diff) if lost or tests.may_have_stopped else []
    if not rows:
        return None
    absent = count(len(rows), "test")
    if lost:
        return f"no report arrived for {listed(lost)}, and {absent} that the change left alone did not run"
    if diff is None and tests.new.outcomes[-1] != Outcome.FAILED:
        return None
    # A runner that stops leaves out the ends of suites. Scattered absences are removals.
    gone, suites = set(tests.removed), [*tests.old.suites, None]
    if all(row + 1 in gone or suites[row + 1] != suites[row] for row in rows):
        return f"it stopped early after a failure: {absent} that the change left alone did not run"
    return None
