"""Lists the tests of a finding, each of them once, however many legs it concerns."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from baseline_gate.model.cases import Cases
from baseline_gate.model.report import Finding, Item
from baseline_gate.model.words import listed
from baseline_gate.pairing import names
from baseline_gate.rules.rule import Rule

_MOST_LEGS = 8  # that a note names


@dataclass
class Listing:
    """The items of a finding about tests."""

    items: list[Item] = field(default_factory=list)
    identities: list[str] = field(default_factory=list)  # what the finding's id is made of

    def __len__(self) -> int:
        return len(self.items)

    def __add__(self, other: "Listing") -> "Listing":
        return Listing(self.items + other.items, self.identities + other.identities)

    def finding(self, rule: Rule, check: str, message: str, reproduce: str | None = None) -> Finding:
        identities = map(names.stable, self.identities)
        return rule.finding(check, message, self.items, identities=identities, reproduce=reproduce)


def stable_names(items: Iterable[Item]) -> list[str]:
    """The names of tests' items without what differs between two runs, to make a finding's id of."""
    return [names.stable(item.name) for item in items]


def by_test(cases: Cases, rows: Iterable[int]) -> list[list[int]]:
    """Put together the rows that one test has on several legs."""
    groups = defaultdict(list)
    for row in rows:
        groups[cases.test_id(row)].append(row)
    return list(groups.values())


def listing(cases: Cases, rows: Iterable[int], item_at: Callable[[int], Item]) -> Listing:
    """Make one item for each test, from its first row. Its note names the legs."""
    found = Listing()
    for group in by_test(cases, rows):
        item, name = item_at(group[0]), cases.test_id(group[0])
        legs = [leg for leg in map(cases.leg, group) if leg]
        if legs:
            item = replace(item, name=name, note=f"On {listed(legs, _MOST_LEGS)}. {item.note or ''}".rstrip())
        found.items.append(item)
        # Accepting a failure on one leg must not accept it on the next.
        found.identities += map(cases.id, group) if legs and _runs_on_more(cases, group) else [name]
    return found


def _runs_on_more(cases: Cases, group: list[int]) -> bool:
    name = cases.test_id(group[0])
    namesakes = cases.namesakes.rows.get(cases.key(group[0]), ())
    return sum(cases.test_id(row) == name for row in namesakes) > len(group)
