"""Rules about what probes leave unchecked."""

from baseline_gate.model.report import Item
from baseline_gate.model.words import count, listed
from baseline_gate.probes.rules.items import names, probe_item
from baseline_gate.rules import checks
from baseline_gate.rules.facts import Facts
from baseline_gate.rules.rule import Findings, Rule, Unverified


@checks.baseline_missing.also
def output_missing(facts: Facts) -> Findings:
    for comparison in facts.probes:
        blind = [pair for pair in comparison.pairs if pair.after == "unverified" and not pair.is_unclear]
        if not blind:
            continue
        yield f"`{comparison.check}` has nothing to compare {names(blind)} with: {blind[0].reason}."
        if comparison.has_baseline and not facts.branch_run:  # with no baseline at all, the check is reported already
            yield output_missing.finding(
                comparison.check,
                f"{count(len(blind), 'case has', 'cases have')} no expectation and no baseline output",
                [probe_item(pair, detail=pair.reason) for pair in blind],
                advice="Give them an expectation, or add `masks` for what varies and run `baseline-gate pin`.",
            )


@Unverified
def weak_sets(facts: Facts) -> Findings:
    for comparison in facts.probes:
        check, pairs = comparison.check, comparison.pairs
        if {pair.before for pair in pairs if pair.before} == {"failed"} and any(pair.is_old_debt for pair in pairs):
            yield f"No probe of `{check}` passes on the base, so a regression there would go unseen."
        pinned = [pair.head.output for pair in pairs if pair.head and pair.probe.is_masked and pair.after == "passed"]
        if pinned and all(output.exit and not output.text for output in pinned):
            yield f"The pinned cases of `{check}` all exit with an error and print nothing, which proves little."


@Rule(
    "requirement-uncovered",
    "warning",
    rank=260,
    meaning="No probe covers a requirement that the change names.",
    advice="Add a case that lists the requirement in `covers`.",
)
def requirement_uncovered(facts: Facts) -> Findings:
    results = (result for pair in facts.pairs for result in pair.head.probes or ())
    covered = {name.casefold() for result in results for name in result.probe.covers}
    if uncovered := [name for name in dict.fromkeys(facts.requires) if name.casefold() not in covered]:
        message = f"No probe covers {count(len(uncovered), 'named requirement')}"
        yield requirement_uncovered.finding(None, message, [Item(name) for name in uncovered])
        yield f"This report certifies regressions only: no probe that ran covers {listed(uncovered, 10)}."


@Unverified
def oracle_missing(facts: Facts) -> Findings:
    results = [pair.head.probes for pair in facts.pairs if pair.head.kind == "probes"]
    forms = {result.probe.form for probes in results for result in probes or ()}
    if "checklist" in forms and "oracle" not in forms and None not in results:
        yield "There is no oracle, so nothing behind the checklist's commands is checked."
