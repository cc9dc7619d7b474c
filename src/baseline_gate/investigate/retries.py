"""Flaky or real: runs newly failing tests again on the head."""

from collections.abc import Sequence

from baseline_gate.investigate.failing import SAMPLE, FailingTest
from baseline_gate.investigate.investigation import Answers, as_reason
from baseline_gate.investigate.suite import RunResult, Suite
from baseline_gate.model.evidence import RetryResult
from baseline_gate.model.snapshot import CheckResult
from baseline_gate.model.words import listed

RETRIES = 3  # on its own, and as many again with the whole suite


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
