"""Groups rows into families: a test's definition, with all its parameter cases and legs."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field

from baseline_gate.formats.cases.stand_ins import subtest_owner
from baseline_gate.model.cases import Cases
from baseline_gate.model.diff import Diff, Side
from baseline_gate.pairing import names
from baseline_gate.pairing.locate import locator
from baseline_gate.source.outline import Block


@dataclass(slots=True, eq=False)
class Family:
    side: Side
    suite: str
    name: str  # as the report has it, without parameters
    file: str  # empty where it is not known
    block: Block | None  # its definition, where that can be found
    rows: list[int] = field(default_factory=list)  # those without a partner
    survivor: int | None = None  # a row that has one

    @property
    def scope(self) -> str:
        return _scope(self.suite, self.name)

    @property
    def row(self) -> int:
        return self.rows[0] if self.survivor is None else self.survivor


def family_name(name: str) -> str:
    return subtest_owner(name) or names.family(name)


class Families:
    """The families of one side. Their keys are equal on both sides where a definition stayed in its place."""

    def __init__(self, side: Side, cases: Cases, diff: Diff | None) -> None:
        self._side, self._cases = side, cases
        self._locator = locator(diff.tree(side), "") if diff else None
        self.by_key: dict[Hashable, Family] = {}

    def add(self, rows: Iterable[int]) -> None:
        for row in rows:
            self._family(row).rows.append(row)

    def add_survivors(self, rows: Iterable[int]) -> None:
        for row in rows:
            family = self._family(row)
            if family.survivor is None:
                family.survivor = row

    def _family(self, row: int) -> Family:
        cases = self._cases
        suite, name, file = cases.suites[row], family_name(cases.names[row]), cases.files[row]
        block = self._locator.block(cases, row) if self._locator else None
        key: Hashable = (suite, name, file, cases.contexts[row].package)
        if block:
            chain = block.chain
            twins = block.outline.with_chain(chain)
            key = (_scope(suite, name), block.path, chain, twins.index(block), len(twins))
        if key not in self.by_key:
            self.by_key[key] = Family(self._side, suite, name, file or (block.path if block else ""), block)
        return self.by_key[key]


def _scope(suite: str, name: str) -> str:
    """The suite, unless a reporter made it from the test's own title."""
    return "" if " " in name and suite.strip() in name else suite
