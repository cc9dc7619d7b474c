"""How the cases of two runs belong together."""

from collections.abc import MutableSequence, Set
from dataclasses import dataclass, field
from itertools import compress, count

from baseline_gate.model.cases import Cases, Outcome
from baseline_gate.pairing.families import Family

UNPAIRED = -1
Partners = MutableSequence[int]  # an array, which takes a tenth of a list's memory


@dataclass(slots=True)
class CasePairs:
    old: Cases
    new: Cases
    partners: Partners  # per new row: its old row, or UNPAIRED. The rows of a new leg borrow those of another.
    removed: list[int] = field(default_factory=list)  # old rows
    renamed: list[int] = field(default_factory=list)  # new rows
    guessed: set[int] = field(default_factory=set)  # the renamed rows that only the diff's wording paired
    merged: list[tuple[int, int]] = field(default_factory=list)  # an old row, and the new row that took it in
    reduced: list[tuple[int, list[int]]] = field(default_factory=list)  # a new row, and its family's lost old rows
    silenced: list[int] = field(default_factory=list)  # old rows whose whole module is now skipped
    vanished: list[Family] = field(default_factory=list)  # the old families that have no successor
    may_have_stopped: bool = False  # a test newly fails, so the run may not have reached those
    lost_legs: dict[str, list[int]] = field(default_factory=dict)  # with their old rows, which are not in `removed`
    gained_legs: set[str] = field(default_factory=set)
    echoes: set[int] = field(default_factory=set)  # new rows that fail only because a subtest does
    assumed: dict[int, Outcome] = field(default_factory=dict)  # what a new row counts as before, if not its partner's
    changed_failures: set[int] = field(default_factory=set)  # new rows that failed on the base too, in another way

    def before(self, row: int) -> Outcome | None:
        partner = self.partners[row]
        return None if partner == UNPAIRED else self.assumed.get(row, self.old.outcome(partner))

    def added(self) -> list[int]:
        return self.paired_with({UNPAIRED}) if UNPAIRED in self.partners else []

    def paired_with(self, old_rows: Set[int]) -> list[int]:
        """The new rows whose partners these are."""
        return list(compress(count(), map(old_rows.__contains__, self.partners))) if old_rows else []

    def failing(self) -> list[int]:
        return [row for row in self.new.rows(Outcome.FAILED) if row not in self.echoes]

    def newly_failing(self) -> list[int]:
        return [row for row in self.failing() if self.before(row) != Outcome.FAILED or row in self.changed_failures]
