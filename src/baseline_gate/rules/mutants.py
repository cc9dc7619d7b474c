"""Rules about mutants: whether the tests would notice if the changed lines were wrong."""

from collections import defaultdict
from collections.abc import Iterable

from baseline_gate.model.mutants import Mutant, unchecked_functions
from baseline_gate.model.report import Item
from baseline_gate.model.words import count, listed, listed_as_code
from baseline_gate.rules.facts import Facts
from baseline_gate.rules.rule import Findings, Rule, Unverified
from baseline_gate.source.paths import language_of


@Rule(
    "change-unchecked",
    "warning",
    rank=215,
    meaning="Tests run a changed function, and none of its mutants fails one.",
    advice="Add assertions that fail when these functions are wrong.",
    neutral=True,
    held_by_preset=True,
)
def change_unchecked(facts: Facts) -> Findings:
    functions = unchecked_functions(facts.mutants or ())
    items = [
        Item(function.name, function.path, function.line, note=_with_advice(survivors))
        for function, survivors in sorted(functions.items())
    ]
    if items:
        they_are = "it is" if len(items) == 1 else "they are"
        message = f"Tests run {count(len(items), 'changed function')}, and pass when {they_are} broken"
        yield change_unchecked.finding(None, message, items, identities=[f"{i.path}:{i.name}" for i in items])


@Rule(
    "mutant-survived",
    "note",
    rank=355,
    meaning="A changed line can be broken, and no test fails.",
    advice="Add the tests, unless the edit changes nothing that matters.",
    neutral=True,
)
def mutant_survived(facts: Facts) -> Findings:
    results = facts.mutants or ()
    unchecked = unchecked_functions(results)
    survivors = [result.mutant for result in results if result.fate == "survived"]
    survivors.sort(key=lambda mutant: mutant.function not in unchecked)
    items = [
        Item(each.function.name, each.path, each.line, before=each.before, after=each.after, note=each.test_to_add)
        for each in survivors
    ]
    if items:
        message = f"{count(len(items), 'changed line')} can be broken, and no test fails"
        yield mutant_survived.finding(None, message, items, identities=[f"{i.path}:{i.after}" for i in items])


@Unverified
def mutants_not_tried(facts: Facts) -> Findings:
    if facts.mutants is None:
        return
    by_reason = defaultdict(list)
    for result in facts.mutants:
        if result.fate in ("untried", "unreached"):
            by_reason[result.why or "no test was seen to run the altered code"].append(result.mutant)
    for reason, mutants in by_reason.items():
        yield f"{count(len(mutants), 'mutant has', 'mutants have')} no result, since {reason}: {_places(mutants)}."
    foreign = [path for path in facts.edited_sources() if not language_of(path).mutation]
    if foreign:
        yield f"The gate makes no mutants in the language of {listed_as_code(foreign)}."


def _with_advice(survivors: list[Mutant]) -> str:
    return f"{count(len(survivors), 'mutant')} survived, and none was caught. {survivors[0].test_to_add}"


def _places(mutants: Iterable[Mutant]) -> str:
    lines = defaultdict(list)
    for mutant in sorted(mutants, key=lambda each: (each.path, each.line)):
        lines[mutant.function].append(str(mutant.line))
    return listed([f"`{each.name}` at `{each.path}:{listed(numbers, 5)}`" for each, numbers in lines.items()], 8)
