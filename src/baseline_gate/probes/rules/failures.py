"""Rules about probes that fail."""

from collections.abc import Iterator, Sequence

from baseline_gate.model.probe_pairs import ProbeComparison, ProbePair
from baseline_gate.model.report import Finding
from baseline_gate.model.words import count
from baseline_gate.probes.rules.items import failure_item, names, probe_item
from baseline_gate.rules import pinned_tests, tests
from baseline_gate.rules.facts import Facts
from baseline_gate.rules.rule import Findings, Rule

_NOUNS = {"checklist": ("checklist item", "checklist items"), "oracle": ("oracle entry", "oracle entries")}


@pinned_tests.tripwire_broken.also
def fail_class_broken(facts: Facts) -> Findings:
    for comparison in facts.probes:
        broken = [pair for pair in comparison.pairs if pair.group == "fail" and (pair.fails or loosens_tripwire(pair))]
        if broken:
            yield _broken_tripwires(comparison.check, broken, base_is_broken=comparison.check in facts.baseline.broken)


def loosens_tripwire(pair: ProbePair) -> bool:
    """Whether the change loosens or removes a probe that is fail-class on the base, and is not retired."""
    return pair.loosened and pair.base is not None and pair.base.probe.group == "fail" and not pair.retired


def _broken_tripwires(check: str, broken: Sequence[ProbePair], *, base_is_broken: bool) -> Finding:
    items, charged, certain = [], False, False
    for pair in broken:
        if pair.edit and loosens_tripwire(pair):
            note = "The base's version of a fail-class case decides."
            after = pair.edit.after if pair.head else "absent"
            items.append(probe_item(pair, before=pair.edit.before, after=after, detail=pair.edit.detail, note=note))
            charged = certain = True
        elif pair.is_old_debt:
            items.append(failure_item(pair, "It does not pass on the base either."))
        elif pair.base and base_is_broken and _base_cannot_answer(pair):
            # The change that mends the check must be able to merge.
            items.append(failure_item(pair, "The check does not complete on the base."))
        else:
            items.append(failure_item(pair))
            charged = True
            certain |= not _rests_on_chance(pair)
    message = f"{count(len(items), 'fail-class case is', 'fail-class cases are')} broken"
    if charged:
        return fail_class_broken.finding(check, f"{message}: {names(broken, 2)}", items, acceptable=not certain)
    return fail_class_broken.finding(check, f"{message}, as on the base", items, severity="warning", acceptable=True)


def _base_cannot_answer(pair: ProbePair) -> bool:
    """Whether the base's code is why it gives no answer. An outage there excuses nothing."""
    return pair.sampling is None or not (pair.sampling.base.answered or pair.sampling.base_error == "outage")


def _rests_on_chance(pair: ProbePair) -> bool:
    """Whether it sometimes passes, or an outage kept the base from being compared. A person may then overrule it."""
    return pair.sampling is not None and (pair.sampling.head.passed > 0 or pair.sampling.base_error == "outage")


@Rule(
    "probe-failing",
    "critical",
    rank=50,
    meaning="A checklist item, an oracle entry or a probe with no class fails.",
    advice="Make the output meet the expectation.",
    breaks_branch=True,
)
def probe_failing(facts: Facts) -> Findings:
    for check, pairs in _failing_under(probe_failing, facts):
        yield failing_probes(check, pairs)


@Rule(
    "output-changed",
    "critical",
    rank=60,
    meaning="Pinned behaviour differs.",
    advice="Restore the output, or re-pin it with `baseline-gate pin --update --reason TEXT`.",
    acceptable=False,
)
def output_changed(facts: Facts) -> Findings:
    for check, pairs in _failing_under(output_changed, facts):
        message = f"The behaviour of {count(len(pairs), 'pinned case')} changed: {names(pairs, 2)}"
        items = [failure_item(pair) for pair in pairs]
        yield output_changed.finding(check, message, items, acceptable=all(map(_rests_on_chance, pairs)))


@Rule(
    "golden-flipped",
    "warning",
    rank=180,
    meaning="A pass-class probe that passed on the base fails.",
    advice="Read the new output, and fix the code or the case.",
)
def golden_flipped(facts: Facts) -> Findings:
    for check, pairs in _failing_under(golden_flipped, facts):
        message = f"{count(len(pairs), 'pass-class case fails', 'pass-class cases fail')}: {names(pairs, 2)}"
        yield golden_flipped.finding(check, message, [failure_item(pair) for pair in pairs])


@tests.test_still_failing.also
def probe_still_failing(facts: Facts) -> Findings:
    for check, pairs in _failing_under(probe_still_failing, facts):
        message = f"{_how_many_fail(pairs)}, as on the base"
        yield probe_still_failing.finding(check, message, [failure_item(pair) for pair in pairs])


def failing_probes(check: str, pairs: Sequence[ProbePair], advice: str | None = None) -> Finding:
    """Make the `probe-failing` finding of one check."""
    message = f"{_how_many_fail(pairs)}: {names(pairs, 2)}"
    return probe_failing.finding(check, message, [failure_item(pair) for pair in pairs], advice=advice)


def _how_many_fail(pairs: Sequence[ProbePair]) -> str:
    forms = {pair.probe.form for pair in pairs}
    form = forms.pop() if len(forms) == 1 else "case"
    one, many = _NOUNS.get(form, ("probe", "probes"))
    return count(len(pairs), f"{one} fails", f"{many} fail")


def _failing_under(rule: Rule, facts: Facts) -> Iterator[tuple[str, list[ProbePair]]]:
    """Yield each check with those of its failing probes that fall under `rule`."""
    for comparison in facts.probes:
        failing = [pair for pair in comparison.pairs if pair.fails or _is_dropped(pair, comparison)]
        pairs = [pair for pair in failing if _rule_for(pair, facts) is rule]
        if pairs:
            yield comparison.check, pairs


def _is_dropped(pair: ProbePair, comparison: ProbeComparison) -> bool:
    """Whether a harness no longer reports it. With no case file to show an edit, it may be one that would fail."""
    return pair.head is None and pair.latest.path is None and not pair.retired and not comparison.removed


def _rule_for(pair: ProbePair, facts: Facts) -> Rule | None:
    """Choose the rule that reports a failing probe. Broken tripwires are found apart."""
    if pair.is_old_debt and facts.branch_run:  # a pass-class flip may merge, so it does not break the branch afterwards
        return None if pair.group == "pass" else probe_still_failing
    if pair.is_old_debt and (pair.group != "fail" or facts.policy.strict):
        return probe_still_failing
    if pair.group == "fail":
        return None
    if pair.probe.follows_baseline or any(side and side.probe.pin for side in (pair.base, pair.head)):
        return output_changed
    return golden_flipped if pair.group == "pass" else probe_failing
