"""Flaky or real: runs newly failing tests again, on the head and then on the base."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from baseline_gate.investigate.failures import Failure
from baseline_gate.investigate.investigation import Answers, as_reason
from baseline_gate.investigate.suite import RunResult, Suite
from baseline_gate.model.evidence import RetryResult, TestKey
from baseline_gate.model.snapshot import CheckResult
from baseline_gate.model.words import count, listed
from baseline_gate.stacks.runner import Test
from baseline_gate.workspace.trees import GitTree, manifests

RETRIES = 3  # on its own, and as many again with the whole suite


@dataclass
class FailingTest:
    """A newly failing test, and its retries on the head."""

    key: TestKey
    test: Test
    base_version: Test | None
    detail: str
    alone: list[RunResult] = field(default_factory=list)
    in_suite: list[RunResult] = field(default_factory=list)
    fails_on_base: bool = False  # in the same way

    @property
    def fails_alone(self) -> bool:
        return bool(self.alone) and all(self.is_same_failure(run, brief=True) for run in self.alone)

    @property
    def fails_in_suite(self) -> bool:
        return bool(self.in_suite) and all(self.is_same_failure(run, brief=True) for run in self.in_suite)

    @property
    def flaky(self) -> bool:
        """Whether it passed amid the whole suite. One that only passes alone may depend on order."""
        return any(run.passed for run in self.in_suite)

    def is_same_failure(self, run: RunResult, *, brief: bool = False) -> bool:
        """Whether `run` failed as the test first did. `brief` leaves quoted source out of the comparison."""
        if not run.failed:
            return False
        repeats = [earlier.detail for earlier in self.alone if earlier.failed]
        return Failure(self.detail, repeats).matches(run.detail, brief=brief)


def newly_failing(suite: Suite) -> list[FailingTest]:
    cases = suite.pairs.new
    return [
        FailingTest((suite.name, cases.id(row)), suite.new(row), suite.base_version(row), cases.details.get(row, ""))
        for row in suite.pairs.newly_failing()
    ]


def retry_on_head(suite: Suite, failing: Sequence[FailingTest], answers: Answers) -> None:
    """Run the tests again on their own, and with the whole suite if that leaves a doubt."""
    try:
        _retry_alone(suite, failing)
        _retry_in_suite(suite, failing)
    finally:
        for failure in failing:
            answers.retries[failure.key] = RetryResult("flaky" if failure.flaky else "real", _tally(failure))
    undecided = [failure for failure in failing if failure.in_suite and not failure.flaky]
    unknown = [failure for failure in undecided if not failure.in_suite[-1].failed]
    if unknown:
        why = as_reason(unknown[0].in_suite[-1].detail or "it was skipped")
        ids = listed([failure.test.id for failure in unknown])
        answers.unverified.append(f"Whether {ids} is flaky is not known: {why}.")


def _retry_alone(suite: Suite, failing: Sequence[FailingTest]) -> None:
    for _ in range(RETRIES):
        waiting = [failure for failure in failing if all(run.failed for run in failure.alone)]
        if not waiting:
            return
        runs = suite.run_alone(suite.investigation.head, [failure.test for failure in waiting])
        for failure in waiting:
            failure.alone.append(runs[failure.test])


def _retry_in_suite(suite: Suite, failing: Sequence[FailingTest]) -> None:
    for _ in range(RETRIES):
        waiting = [failure for failure in failing if _needs_suite(failure)]
        if not waiting:
            return
        runs, result = suite.run_whole(suite.investigation.head, [failure.test for failure in waiting])
        if not _ran_every_test(suite, result):
            # A test may pass only because the one that upsets it did not run.
            runs = dict.fromkeys(runs, RunResult(None, result.problem or "fewer tests ran in the worktree"))
        for failure in waiting:
            failure.in_suite.append(runs[failure.test])


def _needs_suite(failure: FailingTest) -> bool:
    """Whether one more run of the whole suite could tell more about the test."""
    if failure.fails_alone or not all(run.failed for run in failure.in_suite):
        return False
    return not failure.in_suite or any(run.passed for run in failure.alone)


def _ran_every_test(suite: Suite, result: CheckResult) -> bool:
    first, again = suite.pairs.new, result.cases
    return result.complete and again is not None and len(again) - again.skipped >= len(first) - first.skipped


def _tally(failure: FailingTest) -> str:
    """Say how often the test passed and failed, with the first run counted."""
    runs = [*failure.alone, *failure.in_suite]
    passed, failed = sum(run.passed for run in runs), sum(run.failed for run in runs)
    if failure.flaky:
        words = f"Passed {passed} of {passed + failed + 1} runs, one of them of the whole suite."
    elif passed and sum(run.failed for run in failure.in_suite) == RETRIES:
        words = f"Passes on its own, but failed all {RETRIES + 1} runs of the whole suite: it depends on test order."
    elif passed:
        words = "Passed on its own, but has not passed with the whole suite."
    else:
        words = f"Failed all {failed + 1} runs." if failed else ""
    lost = next((run.detail for run in runs if run.outcome is None), None)
    return f"{words} A retry did not run it to its end: {as_reason(lost)}.".strip() if lost else words


def retry_on_base(suite: Suite, base: GitTree, failing: Sequence[FailingTest], answers: Answers) -> None:
    """Excuse the tests that fail in the same words on the base, both with and without the ignored files."""
    waiting = [
        (failure, failure.base_version)
        for failure in failing
        if failure.base_version and (failure.fails_alone or failure.fails_in_suite)
    ]
    # Without the ignored files, of which some may have been generated from the head's code.
    alone = [test for failure, test in waiting if failure.fails_alone]
    if alone:
        runs = suite.run_alone(base, alone, ignored_files=False)
        waiting = [
            (failure, test) for failure, test in waiting if test not in runs or failure.is_same_failure(runs[test])
        ]
    if not waiting:
        return
    # With them, and with its neighbours: it may have failed for want of either.
    runs, result = suite.run_whole(base, [test for _, test in waiting])
    if not result.complete:
        why = as_reason(result.problem or "its setup or build failed")
        answers.unverified.append(f"The base's `{suite.name}` could not be run again to its end: {why}.")
        return
    investigation = suite.investigation
    wrong_dependencies = not investigation.base_config.setup and manifests(base) != manifests(investigation.head)
    for failure, test in waiting:
        if not failure.is_same_failure(runs[test]):
            continue
        failure.fails_on_base = True
        if wrong_dependencies:
            doubt = "It fails on the base too, but with no `setup` that run used this change's dependencies."
            answers.add_note(failure.key, doubt)
        else:
            times = count(2 if failure.fails_alone else 1, "run")
            note = f"The base fails in the same way now ({times}), so the cause lies outside this change."
            answers.retries[failure.key] = RetryResult("fails-on-base", note)
