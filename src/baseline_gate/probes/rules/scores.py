"""Rules about scores."""

from baseline_gate.model.probe_pairs import ProbeComparison, ProbePair
from baseline_gate.model.report import Item
from baseline_gate.model.words import count
from baseline_gate.probes.decay import bound_of, decay_of
from baseline_gate.probes.rules.items import names, probe_item
from baseline_gate.rules.facts import Facts
from baseline_gate.rules.rule import Findings, Rule, Unverified


@Rule(
    "score-drifted",
    "warning",
    rank=190,
    meaning="Scores moved by more than `score-drift` on `score-drift-cases` cases or more.",
    advice="Read the outputs whose scores moved.",
)
def score_drifted(facts: Facts) -> Findings:
    for comparison in facts.probes:
        if moved := _drifted(facts, comparison):
            subject = count(len(moved), "case")
            message = f"The scores of {subject} moved by more than {bound_of(facts, comparison):g}"
            yield score_drifted.finding(comparison.check, message, _score_items(moved))


@Rule(
    "score-eroded",
    "warning",
    rank=195,
    meaning="Small drops have left a set's mean score more than `score-drift` below the branch's best.",
    advice="Compare the outputs with those of the best commit; `baseline-gate history` shows which it was.",
    in_history=True,
)
def score_eroded(facts: Facts) -> Findings:
    for comparison in facts.probes:
        decay = decay_of(facts, comparison)
        is_slow = -decay.step <= decay.bound and not _drifted(facts, comparison)  # the rest is for `score-drifted`
        if decay.best is not None and decay.is_past_bound and is_slow:
            message = f"The mean score is {decay.gap:.2f} below the branch's best of {decay.best:.2f}"
            fallen = [pair for pair in comparison.pairs if (pair.delta or 0) < 0]
            yield score_eroded.finding(
                comparison.check, message, _score_items(fallen), identities=[f"{decay.best:.2f}"]
            )


@Unverified
def scores_lost(facts: Facts) -> Findings:
    for comparison in facts.probes:
        scored = [pair for pair in comparison.pairs if pair.scores[0] is not None]
        if lost := [pair for pair in scored if pair.head and pair.head.answered and pair.head.score is None]:
            yield f"`{comparison.check}` no longer has a score for {names(lost)}, so drift there goes unseen."


def _drifted(facts: Facts, comparison: ProbeComparison) -> list[ProbePair]:
    """List the probes whose scores moved past the bound, if there are enough of them to report."""
    bound = bound_of(facts, comparison)
    moved = [pair for pair in comparison.pairs if abs(pair.delta or 0) > bound and not _is_a_stray(pair)]
    # Nothing else would report a case that only its score judges, so by default its fall counts alone.
    falls_alone = "score_drift_cases" not in facts.policy.model_fields_set and any(
        pair.probe.follows_score and (pair.delta or 0) < 0 for pair in moved
    )
    return moved if falls_alone or len(moved) >= facts.policy.score_drift_cases else []


def _is_a_stray(pair: ProbePair) -> bool:
    """Whether misses that chance explains pulled its mean down, as a harness's scores of 0 and 1 do."""
    return pair.sampling is not None and pair.sampling.conclusion == "noise"


def _score_items(pairs: list[ProbePair]) -> list[Item]:
    worst_first = sorted(pairs, key=lambda pair: pair.delta or 0)
    return [probe_item(pair, before=f"{pair.scores[0]:g}", after=f"{pair.scores[1]:g}") for pair in worst_first]
