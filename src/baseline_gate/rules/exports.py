"""The rule about a package's public surface."""

from baseline_gate.model.report import Item
from baseline_gate.model.words import count, listed_as_code
from baseline_gate.rules.facts import Facts
from baseline_gate.rules.rule import Findings, Rule
from baseline_gate.source.bodies import beyond_bodies
from baseline_gate.source.symbols.exports import removed_exports


@Rule(
    "export-removed",
    "note",
    rank=358,
    meaning="A name left a package's public surface.",
    advice="Keep the name for the package's users, or confirm that they can do without it.",
    costly=True,
    held_by_preset=True,
)
def export_removed(facts: Facts) -> Findings:
    if facts.diff is None:
        return
    own = [each for each in facts.diff.changes if facts.is_inside(each.old or "")]
    removed = removed_exports(facts.diff, beyond_bodies(facts.diff, own))
    if removed.budget.skipped:
        yield f"The change is too large to compare the exports of {count(len(set(removed.budget.skipped)), 'file')}."
    items = [
        Item(
            each.name,
            each.path,
            each.line,
            after="removed",
            note=f"Users import it from `{each.offered_by}`." if each.offered_by != each.path else None,
            at_base=True,
        )
        for each in removed.found
    ]
    if items:
        names = listed_as_code(item.name for item in items)
        message = f"{count(len(items), 'name')} left the public surface: {names}"
        identities = [f"{each.offered_by} {each.name}" for each in removed.found]
        yield export_removed.finding(None, message, items, identities=identities)
