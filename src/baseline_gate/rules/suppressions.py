"""The rule about comments and annotations that silence a tool."""

from baseline_gate.model.report import Item
from baseline_gate.model.words import count
from baseline_gate.rules.facts import Facts
from baseline_gate.rules.rule import Findings, Rule
from baseline_gate.source.suppressions import added_suppressions


@Rule(
    "suppression-added",
    "warning",
    rank=210,
    meaning="There is a new `noqa`, `type: ignore`, `@ts-ignore` or the like.",
    advice="Fix what was silenced, or say why it must stay.",
    costly=True,
    held_by_preset=True,
)
def suppression_added(facts: Facts) -> Findings:
    if facts.diff is None:
        return
    found = [(new, old) for new, old in added_suppressions(facts.diff) if facts.is_inside(new.path)]
    if found:
        found.sort(key=lambda pair: (pair[0].path, pair[0].line))
        items = [Item(new.text, new.path, new.line, before=old.text if old else None) for new, old in found]
        identities = (f"{new.path} {new.kind} {sorted(new.codes)} {new.subject}" for new, _ in found)
        verb = "added or widened" if any(old for _, old in found) else "added"
        yield suppression_added.finding(
            None, f"{count(len(items), 'suppression')} {verb}", items, identities=identities
        )
