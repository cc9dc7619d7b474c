"""Flaky or real: runs newly failing tests again, on the head and then on the base."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from baseline_gate.investigate.investigation import Answers, as_reason
from baseline_gate.investigate.suite import RunResult, Suite
from baseline_gate.model.cases import Outcome
from baseline_gate.model.evidence import RetryResult, TestKey
from baseline_gate.model.snapshot import CheckResult
from baseline_gate.model.words import count, listed
from baseline_gate.pairing.failures import Failure, OldFailures
from baseline_gate.stacks.runner import Test
from baseline_gate.workspace.trees import GitTree

RETRIES = 3  # on its own, and as many again with the whole suite
SAMPLE = 10  # runs that tell a test which fails now and then from one which fails half the time
_PASSES_AFTER_ONE_FAILURE = 3  # that make the rest of the sample needless


class Tally(NamedTuple):
    failed: int
    passed: int

    @property
    def runs(self) -> int:
        return self.failed + self.passed

    @property
    def is_decided(self) -> bool:
        """Whether more runs are unlikely to change on which side of one half the failures lie."""
        failed_once = self.failed == 1 and self.passed >= _PASSES_AFTER_ONE_FAILURE
        return failed_once or 2 * self.failed >= SAMPLE or 2 * self.passed > SAMPLE


@dataclass
class FailingTest:
    """A newly failing test, and its retries on the head."""

    key: TestKey
    test: Test
    base_version: Test | None
    detail: str
    row: int
    alone: list[RunResult] = field(default_factory=list)
    in_suite: list[RunResult] = field(default_factory=list)
    fails_on_base: bool = False  # in the same way
    unsteady_on_base: bool = False
    tried_on_base: bool = False  # and that run told whether it fails there in the same way

    @property
    def fails_alone(self) -> bool:
        return bool(self.alone) and all(self.is_same_failure(run, brief=True) for run in self.alone)

    @property
    def fails_in_suite(self) -> bool:
        return bool(self.in_suite) and all(self.is_same_failure(run, brief=True) for run in self.in_suite)

    @property
    def unsteady(self) -> bool:
        """Whether it passed amid the whole suite. One that only passes alone may depend on order."""
        return any(run.passed for run in self.in_suite)

    @property
    def flaky(self) -> bool:
        """Whether chance explains the failure: it passes in most runs, or is unsteady on the base too."""
        return self.unsteady and (self.unsteady_on_base or self.tally.failed < self.tally.passed)

    @property
    def needs_neighbours(self) -> bool:
        """Whether runs on its own say nothing about how often it fails."""
        if not any(run.passed for run in self.alone):
            return True
        return not any(run.failed for run in self.alone) and sum(run.failed for run in self.in_suite) > 1

    @property
    def tally(self) -> Tally:
        """With the first run counted."""
        runs = self.in_suite if self.needs_neighbours else [*self.alone, *self.in_suite]
        return Tally(1 + sum(run.failed for run in runs), sum(run.passed for run in runs))

    @property
    def repeats(self) -> list[str]:
        return [run.detail for run in (*self.alone, *self.in_suite) if run.failed]

    def is_same_failure(self, run: RunResult, *, brief: bool = False) -> bool:
        """Whether `run` failed as the test first did. `brief` leaves quoted source out of the comparison."""
        if not run.failed:
            return False
        return Failure(self.detail, self.repeats).matches(run.detail, brief=brief)


def newly_failing(suite: Suite) -> list[FailingTest]:
    cases = suite.pairs.new
    return [
        FailingTest(
            key=(suite.name, cases.id(row)),
            test=suite.new(row),
            base_version=suite.base_version(row),
            detail=cases.details.get(row, ""),
            row=row,
            unsteady_on_base=suite.pairs.before(row) == Outcome.FLAKY,
        )
        for row in suite.pairs.newly_failing()
    ]


def retry_on_head(suite: Suite, failing: Sequence[FailingTest], answers: Answers) -> None:
    """Run the tests again on their own, and with the whole suite if that leaves a doubt."""
    try:
        _retry_alone(suite, failing)
        _retry_in_suite(suite, failing)
        _sample(suite, [failure for failure in failing if failure.unsteady and not failure.unsteady_on_base])
    finally:
        for failure in failing:
            answers.retries[failure.key] = RetryResult("flaky" if failure.flaky else "real", _describe(failure))
    undecided = [failure for failure in failing if failure.in_suite and not failure.unsteady]
    unknown = [failure for failure in undecided if not failure.in_suite[-1].failed]
    if unknown:
        why = as_reason(unknown[0].in_suite[-1].detail or "it was skipped")
        ids = listed([failure.test.id for failure in unknown])
        answers.unverified.append(f"Whether {ids} is flaky is not known: {why}.")


def _retry_alone(suite: Suite, failing: Sequence[FailingTest]) -> None:
    for _ in range(RETRIES):
        _run_alone(suite, [failure for failure in failing if all(run.failed for run in failure.alone)])


def _retry_in_suite(suite: Suite, failing: Sequence[FailingTest]) -> None:
    for _ in range(RETRIES):
        _run_in_suite(suite, [failure for failure in failing if _needs_suite(failure)])


def _sample(suite: Suite, unsteady: Sequence[FailingTest]) -> None:
    """Run the tests until it is clear whether they fail in half their runs."""
    for _ in range(SAMPLE):
        waiting = [each for each in unsteady if not each.tally.is_decided and each.in_suite[-1].outcome is not None]
        in_suite = [failure for failure in waiting if _may_need_neighbours(failure)]
        alone = [failure for failure in waiting if not _may_need_neighbours(failure)]
        _run_in_suite(suite, in_suite)
        _run_alone(suite, alone)


def _may_need_neighbours(failure: FailingTest) -> bool:
    only_in_suite = any(run.failed for run in failure.in_suite) and not any(run.failed for run in failure.alone)
    return failure.needs_neighbours or (only_in_suite and len(failure.in_suite) < RETRIES)


def _run_alone(suite: Suite, failing: Sequence[FailingTest]) -> None:
    if not failing:
        return
    runs = suite.run_alone(suite.investigation.head, [failure.test for failure in failing])
    for failure in failing:
        failure.alone.append(runs[failure.test])


def _run_in_suite(suite: Suite, failing: Sequence[FailingTest]) -> None:
    if not failing:
        return
    runs, result = suite.run_whole(suite.investigation.head, [failure.test for failure in failing])
    if not _ran_every_test(suite, result):
        # A test may pass only because the one that upsets it did not run.
        runs = dict.fromkeys(runs, RunResult(None, result.problem or "fewer tests ran in the worktree"))
    for failure in failing:
        failure.in_suite.append(runs[failure.test])


def _needs_suite(failure: FailingTest) -> bool:
    """Whether one more run of the whole suite could tell more about the test."""
    if failure.fails_alone or not all(run.failed for run in failure.in_suite):
        return False
    return not failure.in_suite or any(run.passed for run in failure.alone)


def _ran_every_test(suite: Suite, result: CheckResult) -> bool:
    first, again = suite.pairs.new, result.cases
    return result.complete and again is not None and len(again) - again.skipped >= len(first) - first.skipped


def _describe(failure: FailingTest) -> str:
    """Say how often the test passed and failed, with the first run counted."""
    runs = [*failure.alone, *failure.in_suite]
    passed, failed = sum(run.passed for run in runs), sum(run.failed for run in runs)
    if failure.flaky:
        words = f"Passed {passed} of {passed + failed + 1} runs, and once at least with the whole suite."
    elif failure.unsteady:
        words = f"Failed {failure.tally.failed} of {failure.tally.runs} runs."
    elif passed and sum(run.failed for run in failure.in_suite) == RETRIES:
        words = f"Passes on its own, but failed all {RETRIES + 1} runs of the whole suite: it depends on test order."
    elif passed:
        words = "Passed on its own, but has not passed with the whole suite."
    else:
        words = f"Failed all {failed + 1} runs." if failed else ""
    lost = next((run.detail for run in runs if run.outcome is None), None)
    return f"{words} A retry did not run it to its end: {as_reason(lost)}.".strip() if lost else words


def sample_base(suite: Suite, base: GitTree, unsteady: Sequence[FailingTest], answers: Answers) -> None:
    """Excuse the tests that fail in half their runs or more, if they fail like that now and then on the base too."""
    tried = [(failure, failure.base_version) for failure in unsteady if failure.base_version]
    seen: dict[TestKey, list[RunResult]] = {failure.key: [] for failure, _ in tried}
    try:
        for _ in range(SAMPLE):
            waiting = [(failure, test) for failure, test in tried if all(run.passed for run in seen[failure.key])]
            if not waiting:
                return
            tests = [test for _, test in waiting]
            whole = any(failure.needs_neighbours for failure, _ in waiting)
            runs = suite.run_whole(base, tests)[0] if whole else suite.run_alone(base, tests)
            for failure, test in waiting:
                seen[failure.key].append(runs[test])
    finally:
        for failure, _ in tried:
            _record_base_runs(suite, failure, seen[failure.key], answers)


def _record_base_runs(suite: Suite, failure: FailingTest, runs: Sequence[RunResult], answers: Answers) -> None:
    if not runs:
        return
    last, taint = runs[-1], suite.investigation.taints_base
    tally = f"On the base it failed {sum(run.failed for run in runs)} of {count(len(runs), 'run')}"
    if last.passed:
        answers.add_note(failure.key, f"{tally}.")
    elif not failure.is_same_failure(last, brief=True):
        answers.add_note(failure.key, f"{tally}; the last one ended otherwise: {as_reason(last.detail)}.")
    elif taint:
        answers.add_note(failure.key, f"{tally}, but {taint}.")
    else:
        failure.unsteady_on_base = True
        answers.retries[failure.key] = RetryResult("flaky", f"{answers.retries[failure.key].note} {tally}.")


def retry_on_base(suite: Suite, base: GitTree, failing: Sequence[FailingTest], answers: Answers) -> None:
    """Excuse the tests that fail in the same words on the base, both with and without the ignored files."""
    _excuse_varying_words(suite, failing, answers)
    waiting = [
        (failure, failure.base_version)
        for failure in failing
        if failure.base_version and (failure.fails_alone or failure.fails_in_suite) and not failure.fails_on_base
    ]
    # Without the ignored files, of which some may have been generated from the head's code.
    alone = [test for failure, test in waiting if failure.fails_alone]
    if alone:
        runs = suite.run_alone(base, alone, ignored_files=False)
        for failure, test in waiting:
            failure.tried_on_base = test in runs and runs[test].outcome is not None
            if failure.row in suite.pairs.changed_failures and test in runs and runs[test].passed:
                answers.add_note(failure.key, "It passes on the base now.")
        waiting = [
            (failure, test) for failure, test in waiting if test not in runs or failure.is_same_failure(runs[test])
        ]
    if not waiting:
        return
    for failure, _ in waiting:
        failure.tried_on_base = False
    # With them, and with its neighbours: it may have failed for want of either.
    runs, result = suite.run_whole(base, [test for _, test in waiting])
    if not result.complete:
        why = as_reason(result.problem or "its setup or build failed")
        answers.unverified.append(f"The base's `{suite.name}` could not be run again to its end: {why}.")
        return
    taint = suite.investigation.taints_base
    for failure, test in waiting:
        # One repeat on the head does not show which of a failure's numbers vary.
        failure.tried_on_base = runs[test].passed or len(failure.repeats) > 1 or failure.is_same_failure(runs[test])
        if not failure.is_same_failure(runs[test]):
            continue
        failure.fails_on_base = True
        if taint:
            answers.add_note(failure.key, f"It fails on the base too, but that excuses nothing: {taint}.")
        else:
            times = count(2 if failure.fails_alone else 1, "run")
            note = f"The base fails in the same way now ({times}), so the cause lies outside this change."
            answers.retries[failure.key] = RetryResult("fails-on-base", note)


def _excuse_varying_words(suite: Suite, failing: Sequence[FailingTest], answers: Answers) -> None:
    """Excuse the old failures that read differently only in what varies from run to run."""
    changed = [failure for failure in failing if failure.row in suite.pairs.changed_failures]
    if not changed:
        return
    old = OldFailures(suite.pairs, suite.investigation.diff)
    for failure in changed:
        if old.recurs(failure.row, failure.repeats):
            failure.fails_on_base = True
            answers.retries[failure.key] = RetryResult("fails-on-base", "The numbers in its failure vary in each run.")
