"""Rules about probes."""

from collections.abc import Callable

from baseline_gate.model.probes import ProbeTable
from baseline_gate.model.report import Item
from baseline_gate.model.words import count, listed
from baseline_gate.probes.rules import outcomes
from baseline_gate.probes.rules.scorers import scorer_changed
from baseline_gate.probes.rules.standing import suites
from baseline_gate.probes.rules.tables import only_keys_changed, table
from baseline_gate.rules.facts import Conclusions, Facts, finding

NO_ORACLE = "There is no oracle, so nothing behind the checklist's commands is checked."

_PER_CHECK = (
    outcomes.tripwire_broken,
    outcomes.failing,
    outcomes.expectation_changed,
    outcomes.score_drifted,
    outcomes.uncompared,
)


def each_check(facts: Facts) -> Conclusions:
    for suite in suites(facts):
        for rule in _PER_CHECK:
            yield from rule(facts, suite)


def requirement_uncovered(facts: Facts) -> Conclusions:
    results = (result for pair in facts.pairs for result in pair.head.probes or ())
    covered = {name.casefold() for result in results for name in result.probe.covers}
    if uncovered := [name for name in dict.fromkeys(facts.requires) if name.casefold() not in covered]:
        message = f"No probe covers {count(len(uncovered), 'named requirement')}"
        yield finding("requirement-uncovered", None, message, [Item(name) for name in uncovered])
        yield f"This report certifies regressions only: no probe that ran covers {listed(uncovered, 10)}."


def oracle_missing(facts: Facts) -> Conclusions:
    results = [pair.head.probes for pair in facts.pairs if pair.head.kind == "probes"]
    forms = {result.probe.form for probes in results for result in probes or ()}
    if "checklist" in forms and "oracle" not in forms and None not in results:
        yield NO_ORACLE


RULES: tuple[Callable[[Facts], Conclusions], ...] = (each_check, scorer_changed, requirement_uncovered, oracle_missing)


def probe_tables(facts: Facts) -> tuple[ProbeTable, ...]:
    found = [suite for suite in suites(facts) if not suite.removed]
    return tuple(table(suite, clarifies=only_keys_changed(facts)) for suite in found)
