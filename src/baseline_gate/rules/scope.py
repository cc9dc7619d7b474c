"""The rule that holds a change to the files that it says it is about."""

from baseline_gate.model.report import Item
from baseline_gate.model.words import count, listed_as_code
from baseline_gate.rules.facts import Facts
from baseline_gate.rules.rule import Findings, Rule
from baseline_gate.source.paths import matcher


@Rule(
    "out-of-scope",
    "critical",
    rank=110,
    meaning="A file changed outside the declared scope.",
    advice="Revert these files, or widen the scope.",
)
def out_of_scope(facts: Facts) -> Findings:
    if not facts.scope:
        return
    if facts.diff is None:
        yield "There is no diff to hold against the declared scope."
        return
    inside = matcher(facts.scope, facts.folder)
    outside = [path for path in facts.diff.paths if not inside(path)]
    if outside:
        items = [Item(path, path, at_base=facts.diff.change("new", path) is None) for path in outside]
        scope = listed_as_code(facts.scope)
        yield out_of_scope.finding(None, f"{count(len(items), 'file')} changed outside the scope {scope}", items)
