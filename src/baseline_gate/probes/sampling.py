"""Tells a real difference from noise, by running a case again on both sides until that is clear.

It starts no process: the caller says how a side is sampled. docs/probes.md gives the method.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from baseline_gate.model.probe_results import UNSTABLE, Conclusion, Output, ProbeResult, Sample, Tally, mean_score
from baseline_gate.model.probes import Probe
from baseline_gate.probes.fisher import p_value
from baseline_gate.probes.outputs import output_change

Side = Literal["head", "base"]

ALPHA = 0.01  # the most that the test may hold of harmless changes, over all cases and looks
STEADY = 5  # runs that make a side steady if they all agree
REFERENCE_RUNS = 2  # on the base, to learn its output or to confirm that it fails
# Runs per side at each look, and the p-value above which more runs are not worth their cost.
_LOOKS = {10: 0.35, 20: 0.15, 40: 0.05}
_ALONE = 10  # runs of a case that has no base to compare with
_SCORE_RUNS = 3
_BASE_ANSWERS = 3  # that show the service to be up while the head crashes
_MOST_ERRORS = 3  # runs with no answer, each after its retries, before a side is given up


class Need(NamedTuple):
    """Asks for one more run, on the way to `target` answers on each of these sides."""

    sides: tuple[Side, ...]
    target: int


@dataclass(frozen=True, kw_only=True)
class Design:
    """What holds for all the cases of one check."""

    cases: int
    repeat: int = 1
    score_bound: float = 1.0
    resamples: bool = True  # without that, every run must pass
    branch_run: bool = False


@dataclass
class Trial:
    """One probe's runs on both sides."""

    probe: Probe
    head: list[Sample]
    stored: ProbeResult | None = None  # the baseline's result for the same input and expectation
    on_base: bool = False  # the base can run it
    obstacle: str | None = None  # why it cannot, if it was to
    path: str | None = None  # of the case file
    base: list[Sample] = field(default_factory=list)

    def answers(self, side: Side) -> list[Sample]:
        return [sample for sample in self.samples(side) if sample.answered]

    def samples(self, side: Side) -> list[Sample]:
        return self.head if side == "head" else self.base

    def errors(self, side: Side) -> list[Sample]:
        return [sample for sample in self.samples(side) if not sample.answered]

    @property
    def known(self) -> ProbeResult | None:
        """The baseline's result, unless it got no answer."""
        return self.stored if self.stored and self.stored.answered else None

    @property
    def reference(self) -> Output | None:
        """For a probe with no expectation, the output that it must give: the base's commonest, or the stored one."""
        outputs = [sample.output for sample in self.answers("base")]
        if outputs:
            keys = [(output.exit, output.digest) for output in outputs]
            return outputs[keys.index(max(keys, key=keys.count))]
        if self.known and self.known.probe.is_masked and not self.known.output.trouble:
            return self.known.output
        return None

    def hits(self, side: Side) -> list[bool]:
        """Whether each answer of one side is right."""
        answers = self.answers(side)
        if not (self.probe.follows_baseline and answers):
            return [sample.passed for sample in answers]
        reference = self.reference or (self.answers("head") or answers)[0].output
        return [sample.passed and not output_change(reference, sample.output) for sample in answers]

    def tally(self, side: Side, first: int | None = None) -> Tally:
        hits = self.hits(side)[:first]
        return Tally(sum(hits), len(hits))

    def score(self, side: Side) -> float | None:
        return mean_score(sample.score for sample in self.answers(side))

    def can_sample(self, side: Side) -> bool:
        return (side == "head" or self.on_base) and len(self.errors(side)) < _MOST_ERRORS


Draw = Callable[[Side, Sequence[Trial]], bool]  # adds a sample to trials; False if it could add none


def resample(trials: Sequence[Trial], design: Design, draw: Draw, sides: Sequence[Side] = ("head", "base")) -> None:
    """Run the trials in doubt, a run each at a time, until none is. A change of sides is costly, and is put off."""
    usable = list(sides)
    while usable:
        steps = [(trial, next_step(trial, design)) for trial in trials]
        needs = [(trial, step) for trial, step in steps if isinstance(step, Need) and set(step.sides) <= set(usable)]
        if any(step == "failed" and trial.probe.group == "fail" for trial, step in steps):
            # A broken tripwire decides the verdict, so long comparisons are no longer worth their cost.
            needs = [(trial, need) for trial, need in needs if need.target <= max(STEADY, design.repeat)]
        if not needs:
            return
        usable.sort(key=lambda side: all(side not in need.sides for _, need in needs))
        side = usable[0]
        if not draw(side, [trial for trial, need in needs if side in need.sides]):
            usable.remove(side)


def conclude(trial: Trial, design: Design) -> Conclusion:
    """Say what the runs so far show, also where more would be needed and cannot be had."""
    step = next_step(trial, design)
    return _best_guess(trial, design) if isinstance(step, Need) else step


def next_step(trial: Trial, design: Design) -> Conclusion | Need:
    """Give the conclusion, or ask for the run that comes next."""
    step = _step(trial, design)
    if isinstance(step, Need) and not all(map(trial.can_sample, step.sides)):
        return _best_guess(trial, design)
    return step


def _step(trial: Trial, design: Design) -> Conclusion | Need:
    if not trial.answers("head"):
        return _after_crash(trial, design)
    if trial.probe.follows_baseline and trial.on_base:
        if len(trial.answers("base")) < REFERENCE_RUNS and (trial.base or trial.reference is None):
            return Need(("base",), REFERENCE_RUNS)
        if trial.tally("base").missed and not (trial.tally("head").passed and trial.known):
            return "unverified"
    if not trial.tally("head").missed:
        return _after_pass(trial, design)
    if not (trial.probe.is_sampled and design.resamples):
        return _all_must_pass(trial, design)
    return _after_miss(trial, design)


def _after_crash(trial: Trial, design: Design) -> Conclusion | Need:
    """Blame the change only if the base answers, and the head still does not afterwards."""
    if design.branch_run or any(sample.outage for sample in trial.head) or trial.errors("base"):
        return "error"
    if not trial.on_base:
        return "error" if trial.stored and not trial.stored.answered else "failed"
    if len(trial.base) < _BASE_ANSWERS:
        return Need(("base",), _BASE_ANSWERS)
    again = 1 if trial.head[-1].output.exit is None else 2  # a time-out is slow
    return Need(("head",), 1) if len(trial.head) < design.repeat + again else "failed"


def _after_pass(trial: Trial, design: Design) -> Conclusion | Need:
    """Measure a score that moved more closely, first on the head and then on the base."""
    before = trial.known.score if trial.known else None
    after = trial.score("head")
    if before is None or after is None or round(abs(after - before), 9) <= design.score_bound:
        return "passed"
    if not (trial.probe.is_sampled and design.resamples):
        return "passed"
    if len(trial.answers("head")) < _SCORE_RUNS:
        return Need(("head",), _SCORE_RUNS)
    return _up_to(trial, _SCORE_RUNS) or "passed"


def _all_must_pass(trial: Trial, design: Design) -> Conclusion | Need:
    """Fail on any miss. Where the runs disagree, or an output differs, first see whether the base is as unsteady."""
    if trial.on_base and (trial.tally("head").passed or trial.probe.follows_baseline):
        runs = max(design.repeat, REFERENCE_RUNS)
        if len(trial.answers("base")) < runs:
            return Need(("base",), runs)
        if trial.tally("base").missed:
            return "old"
    return "failed"


def _after_miss(trial: Trial, design: Design) -> Conclusion | Need:
    head = trial.tally("head")
    if _failed_before(trial) and not head.passed and not trial.tally("base").passed:
        if not trial.on_base or _is_known_failure(trial) or len(trial.answers("base")) >= REFERENCE_RUNS:
            return "old"
        return Need(("base",), REFERENCE_RUNS)
    if head.answered < STEADY:
        return Need(("head",), STEADY)
    if head.missed == 1:
        return "noise"
    if trial.on_base:
        return _compare(trial, design)
    if head.passed and head.answered < _ALONE:
        return Need(("head",), _ALONE)
    return _by_head_alone(head)


def _compare(trial: Trial, design: Design) -> Conclusion | Need:
    """Test whether the head misses more often than the base, at a few fixed numbers of runs."""
    runs = max(STEADY, design.repeat)
    if need := _up_to(trial, runs):
        return need
    head, base = trial.tally("head", runs), trial.tally("base", runs)
    if not (head.passed or base.missed):
        return "failed"
    if not (head.passed or base.passed):
        return "old"
    for look, futile in _LOOKS.items():
        runs = max(look, design.repeat)
        if need := _up_to(trial, runs):
            return need
        head, base = trial.tally("head", runs), trial.tally("base", runs)
        chance = p_value(head, base)
        if chance <= ALPHA / (design.cases * len(_LOOKS)):
            return "failed"
        if chance > futile:
            return "old" if _mostly_misses(head) else "noise"
    return "unclear" if head.passed else "old"


def _best_guess(trial: Trial, design: Design) -> Conclusion:
    """Conclude from too few runs. Nothing excuses a case that never passed; one that sometimes did is not held."""
    head, base = trial.tally("head"), trial.tally("base")
    if not head.answered:
        return "failed"
    if not head.missed:
        return "passed"
    if not (trial.probe.is_sampled and design.resamples):
        return "failed"
    if head.answered == 1 and trial.errors("head"):
        return "error"  # one answer may be a stray, and an outage cut off the rest
    if not head.passed:
        return "old" if base.answered and _mostly_misses(base) else "failed"
    if not base.answered and head.answered >= _ALONE:
        return _by_head_alone(head)
    return "noise" if head.missed == 1 and head.answered >= STEADY else "unclear"


def _by_head_alone(head: Tally) -> Conclusion:
    if _mostly_misses(head):
        return "failed"
    return "unclear" if head.missed * 4 > head.answered else "noise"


def _mostly_misses(tally: Tally) -> bool:
    return tally.missed * 2 >= tally.answered


def _up_to(trial: Trial, runs: int) -> Need | None:
    """Ask for runs on the sides that have fewer than `runs` answers."""
    sides: tuple[Side, ...] = ("head", "base") if trial.on_base else ("head",)
    lacking = tuple(side for side in sides if len(trial.answers(side)) < runs)
    return Need(lacking, runs) if lacking else None


def _failed_before(trial: Trial) -> bool:
    return trial.known is not None and not trial.known.passed and not trial.probe.follows_baseline


def _is_known_failure(trial: Trial) -> bool:
    """Whether the baseline's failure may excuse this one unconfirmed. Never for a tripwire: it can be a stray."""
    known = trial.known
    if known is None or trial.probe.group == "fail" or known.output.trouble == UNSTABLE:
        return False
    return all(not output_change(known.output, sample.output) for sample in trial.answers("head"))
