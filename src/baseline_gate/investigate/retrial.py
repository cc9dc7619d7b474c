"""Flaky or real: runs newly failing tests again, on the head and then on the base."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from baseline_gate.investigate.answers import Answers, reason
from baseline_gate.investigate.failures import Failure
from baseline_gate.investigate.suite import Seen, Suite
from baseline_gate.model.evidence import Retrial, TestKey
from baseline_gate.model.snapshot import CheckResult
from baseline_gate.model.words import count, listed
from baseline_gate.stacks.runner import Test
from baseline_gate.workspace.trees import GitTree, manifests

RETRIES = 3  # on its own, and as many again with the whole suite


@dataclass
class Suspect:
    """A newly failing test, and its retries on the head."""

    key: TestKey
    test: Test
    partner: Test | None
    detail: str
    alone: list[Seen] = field(default_factory=list)
    together: list[Seen] = field(default_factory=list)
    separable: bool = True  # False once the base is known to fail in the same way

    @property
    def failure(self) -> Failure:
        return Failure(self.detail, [seen.detail for seen in self.alone if seen.failed])

    @property
    def fails_alone(self) -> bool:
        return bool(self.alone) and all(map(self._repeats, self.alone))

    @property
    def fails_together(self) -> bool:
        return bool(self.together) and all(map(self._repeats, self.together))

    @property
    def flaky(self) -> bool:
        return any(seen.passed for seen in self.together)

    def _repeats(self, seen: Seen) -> bool:
        return seen.failed and self.failure.matches(seen.detail, brief=True)


def suspects_of(suite: Suite) -> list[Suspect]:
    cases = suite.pairs.new
    return [
        Suspect((suite.name, cases.id(row)), suite.new(row), suite.partner(row), cases.details.get(row, ""))
        for row in suite.pairs.newly_failing()
    ]


def retry(suite: Suite, suspects: Sequence[Suspect], answers: Answers) -> None:
    """Only a pass amid the whole suite makes a test flaky. One that passes alone may depend on order."""
    head = suite.lab.inquiry.head
    try:
        for _ in range(RETRIES):
            if waiting := [s for s in suspects if all(seen.failed for seen in s.alone)]:
                trial = suite.alone(head, (s.test for s in waiting))
                for suspect in waiting:
                    suspect.alone.append(trial[suspect.test])
        for _ in range(RETRIES):
            if waiting := [s for s in suspects if _needs_suite(s)]:
                trial, result = suite.together(head, (s.test for s in waiting))
                partial = Seen(None, result.problem or "fewer tests ran in the worktree")
                for suspect in waiting:
                    suspect.together.append(trial[suspect.test] if _is_whole(suite, result) else partial)
    finally:
        for suspect in suspects:
            answers.retrials[suspect.key] = Retrial("flaky" if suspect.flaky else "real", _tally(suspect))
    if unknown := [s for s in suspects if s.together and not (s.together[-1].failed or s.flaky)]:
        why = reason(unknown[0].together[-1].detail or "it was skipped")
        answers.unverified.append(f"Whether {listed([s.test.id for s in unknown])} is flaky is not known: {why}.")


def _needs_suite(suspect: Suspect) -> bool:
    if suspect.fails_alone or not all(seen.failed for seen in suspect.together):
        return False
    return not suspect.together or any(seen.passed for seen in suspect.alone)


def _is_whole(suite: Suite, result: CheckResult) -> bool:
    """A test may pass only because the one that upsets it did not run."""
    first, again = suite.pairs.new, result.cases
    return result.complete and again is not None and len(again) - again.skipped >= len(first) - first.skipped


def _tally(suspect: Suspect) -> str:
    runs = [*suspect.alone, *suspect.together]
    passed, failed = sum(seen.passed for seen in runs), sum(seen.failed for seen in runs)
    if suspect.flaky:
        words = f"Passed {passed} of {passed + failed + 1} runs, one of them of the whole suite."
    elif passed and sum(seen.failed for seen in suspect.together) == RETRIES:
        words = f"Passes on its own, but failed all {RETRIES + 1} runs of the whole suite: it depends on test order."
    elif passed:
        words = "Passed on its own, but has not passed with the whole suite."
    else:
        words = f"Failed all {failed + 1} runs." if failed else ""
    lost = next((seen.detail for seen in runs if seen.outcome is None), None)
    return f"{words} A retry did not run it to its end: {reason(lost)}.".strip() if lost else words


def try_on_base(suite: Suite, base: GitTree, suspects: Sequence[Suspect], answers: Answers) -> None:
    """Excuses a test only where the base fails in the same words, whichever way the worktree is furnished."""
    waiting = [(s, s.partner) for s in suspects if s.partner and (s.fails_alone or s.fails_together)]
    # Without the ignored files, of which some may have been generated from the head's code.
    if lone := [partner for suspect, partner in waiting if suspect.fails_alone]:
        trial = suite.alone(base, lone, bare=True)
        waiting = [(s, partner) for s, partner in waiting if partner not in trial or _same(s, trial[partner])]
    if not waiting:
        return
    # With them, and with its neighbours: it may have failed for want of either.
    trial, result = suite.together(base, (partner for _, partner in waiting))
    if not result.complete:
        why = reason(result.problem or "its setup or build failed")
        answers.unverified.append(f"The base's `{suite.name}` could not be run again to its end: {why}.")
        return
    inquiry = suite.lab.inquiry
    shared = not inquiry.base_config.setup and manifests(base) != manifests(inquiry.head)
    for suspect in (suspect for suspect, partner in waiting if _same(suspect, trial[partner])):
        suspect.separable = False
        if shared:
            doubt = "It fails on the base too, but with no `setup` that run used this change's dependencies."
            answers.remark(suspect.key, doubt)
        else:
            runs = count(1 + suspect.fails_alone, "run")
            note = f"The base fails in the same way now ({runs}), so the cause lies outside this change."
            answers.retrials[suspect.key] = Retrial("fails-on-base", note)


def _same(suspect: Suspect, seen: Seen) -> bool:
    return seen.failed and suspect.failure.matches(seen.detail)
