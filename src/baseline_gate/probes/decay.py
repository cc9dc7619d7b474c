"""A set's mean score against the best that it had on the branch."""

from typing import NamedTuple

from baseline_gate.model.history import best_scores
from baseline_gate.model.probe_pairs import ProbeComparison
from baseline_gate.model.probe_results import mean_score, score_bound
from baseline_gate.rules.facts import Facts


class Decay(NamedTuple):
    bound: float  # how far a score may move
    step: float  # how far this change moves the mean of the cases that both sides score
    gap: float  # how far that leaves the mean below the branch's best
    best: float | None

    @property
    def is_past_bound(self) -> bool:
        return self.step < 0 and self.gap > self.bound


def bound_of(facts: Facts, comparison: ProbeComparison) -> float:
    return score_bound(facts.policy.score_drift, [pair.scores[0] for pair in comparison.pairs])


def decay_of(facts: Facts, comparison: ProbeComparison) -> Decay:
    """Measure a set's decay. Only cases that both sides score count: a new hard case or a lost answer is none."""
    best = best_scores(facts.baseline.history).get(comparison.check)
    stored = mean_score(pair.base.result.score for pair in comparison.pairs if pair.base and pair.base.result)
    step = mean_score(pair.delta for pair in comparison.pairs) or 0
    gap_before = 0 if best is None or stored is None else max(best - stored, 0)
    return Decay(bound_of(facts, comparison), step, round(max(gap_before - step, 0), 9), best)


def next_best_scores(facts: Facts) -> dict[str, float]:
    """Give each set's best mean score once this commit is on the branch. A reported decay starts it afresh."""
    known = best_scores(facts.baseline.history)
    best = {name: score for name, score in known.items() if name in facts.head_config.checks}
    for comparison in facts.probes:
        mean = mean_score(pair.scores[1] for pair in comparison.pairs)
        if mean is not None:
            decay = decay_of(facts, comparison)
            best[comparison.check] = round(mean if decay.is_past_bound else mean + decay.gap, 6)
    return best
