"""Rules about scores."""

from baseline_gate.model.words import count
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
    bound = facts.policy.score_drift
    for comparison in facts.probes:
        moved = [pair for pair in comparison.pairs if abs(pair.delta or 0) > bound]
        if len(moved) < facts.policy.score_drift_cases:
            continue
        moved.sort(key=lambda pair: pair.delta or 0)
        items = [probe_item(pair, before=f"{pair.scores[0]:g}", after=f"{pair.scores[1]:g}") for pair in moved]
        message = f"The scores of {count(len(items), 'case')} moved by more than {bound:g}"
        yield score_drifted.finding(comparison.check, message, items)


@Unverified
def scores_lost(facts: Facts) -> Findings:
    for comparison in facts.probes:
        scored = [pair for pair in comparison.pairs if pair.scores[0] is not None]
        if lost := [pair for pair in scored if pair.head and pair.head.score is None]:
            yield f"`{comparison.check}` no longer has a score for {names(lost)}, so drift there goes unseen."
