"""Rules about what the probes leave uncovered."""

from baseline_gate.model.report import Item
from baseline_gate.model.words import count, listed
from baseline_gate.rules.facts import Facts
from baseline_gate.rules.rule import Findings, Rule, Unverified

NO_ORACLE = "There is no oracle, so nothing behind the checklist's commands is checked."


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
        yield NO_ORACLE
