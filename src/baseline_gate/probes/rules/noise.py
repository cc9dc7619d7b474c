"""Rules about probes that miss at times, or could not run."""

from baseline_gate.model.probe_pairs import ProbeComparison, ProbePair
from baseline_gate.model.probe_results import Conclusion
from baseline_gate.model.report import Item
from baseline_gate.model.words import count
from baseline_gate.probes.rules.items import names, probe_item, tallies
from baseline_gate.rules import missing_evidence, tests
from baseline_gate.rules.facts import Facts
from baseline_gate.rules.rule import Findings


@tests.test_flaky.also
def probe_flaky(facts: Facts) -> Findings:
    """Report probes that miss at times. A model is expected to slip, so a miss that chance explains is only a note."""
    for comparison in facts.probes:
        if unclear := _concluded("unclear", comparison):
            message = f"{count(len(unclear), 'case')} may have got worse: {names(unclear, 2)}"
            advice = "Read the misses. A higher `resample` allows more runs."
            yield probe_flaky.finding(comparison.check, message, list(map(_miss_item, unclear)), advice=advice)
        if noisy := _concluded("noise", comparison):
            message = f"{count(len(noisy), 'case')} missed, then passed when run again"
            yield probe_flaky.finding(comparison.check, message, list(map(_miss_item, noisy)), severity="note")


@missing_evidence.evidence_missing.also
def probe_unanswered(facts: Facts) -> Findings:
    incomplete = {pair.name for pair in facts.pairs if not pair.head.complete}  # reported as a whole
    for comparison in facts.probes:
        pairs = [pair for pair in comparison.pairs if pair.after == "error"]
        if not pairs or comparison.check in incomplete:
            continue
        items = [probe_item(pair, before=pair.before, after="could not run", detail=_words(pair)) for pair in pairs]
        message = f"{count(len(pairs), 'case')} could not run: {names(pairs, 2)}"
        advice = "Run the gate again. Under a rate limit, lower `jobs` or raise `retries`."
        yield probe_unanswered.finding(comparison.check, message, items, advice=advice)
        yield f"`{comparison.check}` got no answer for {names(pairs)}, so a regression there would go unseen."


def _concluded(conclusion: Conclusion, comparison: ProbeComparison) -> list[ProbePair]:
    return [pair for pair in comparison.pairs if pair.sampling and pair.sampling.conclusion == conclusion]


def _miss_item(pair: ProbePair) -> Item:
    return probe_item(pair, detail=pair.head.detail if pair.head else None, note=tallies(pair))


def _words(pair: ProbePair) -> str:
    """Give the reason, and the end of standard error where that says more."""
    return pair.reason if pair.detail in pair.reason else f"{pair.reason}\n{pair.detail}"
