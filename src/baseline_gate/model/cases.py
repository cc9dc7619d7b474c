"""Test results, held in columns so that a million of them stay cheap."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from enum import IntEnum
from itertools import accumulate, filterfalse, groupby, pairwise, starmap
from typing import Literal, NamedTuple

from baseline_gate.model.namesakes import Context, Key, Namesakes, find_namesakes

MAX_DETAIL = 2000
NO_CONTEXT = Context()


class Outcome(IntEnum):
    """Ordered so that `max` folds a repeated id: a run beats a skip, and a pass never hides a failure."""

    SKIPPED = 0
    PASSED = 1
    FLAKY = 2  # passed on a retry
    FAILED = 3

    @property
    def word(self) -> str:
        return self.name.lower()


_OUTCOMES = tuple(Outcome)  # indexing is ten times as fast as calling the class


# "unloadable": code failed to import, compile or start, so its tests never began.
# "unfinished": the run stopped before its end.
# "outside-tests": something failed that belongs to no test.
ProblemKind = Literal["unloadable", "unfinished", "outside-tests"]


class Problem(NamedTuple):
    """A report's own sign that some tests may never have run."""

    kind: ProblemKind
    message: str
    row: int | None = None  # of the case that stands in for those tests


def case_id(suite: str, name: str) -> str:
    return f"{suite}::{name}" if suite else name


@dataclass(slots=True)
class Cases:
    """One row per case, in the order of the report."""

    suites: list[str] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    outcomes: bytearray = field(default_factory=bytearray)
    files: list[str] = field(default_factory=list)  # "" where the report names none
    details: dict[int, str] = field(default_factory=dict)  # row -> the failure's or the skip's own words
    problems: list[Problem] = field(default_factory=list)
    contexts: list[Context] = field(default_factory=list)
    folded: bool = False  # each id has one row, with the worst outcome of its namesakes, as in a snapshot of version 1
    _namesakes: Namesakes | None = field(default=None, init=False, compare=False, repr=False)
    _runs: list[range] | None = field(default=None, init=False, compare=False, repr=False)

    def __len__(self) -> int:
        return len(self.names)

    def add(
        self, suite: str, name: str, outcome: Outcome, detail: str = "", file: str = "", context: Context = NO_CONTEXT
    ) -> None:
        if detail:
            self.details[len(self.names)] = detail[:MAX_DETAIL]
        # Neighbours share one string, which saves most of a large report's memory.
        self.suites.append(self.suites[-1] if self.suites and self.suites[-1] == suite else suite)
        self.files.append(self.files[-1] if self.files and self.files[-1] == file else file)
        self.names.append(name)
        self.outcomes.append(outcome)
        self.contexts.append(context)
        self._namesakes = self._runs = None

    def add_passed(self, suites: list[str], names: list[str], file: str, context: Context) -> None:
        """Add many passing cases at once."""
        self.suites += suites
        self.names += names
        self.outcomes += bytes([Outcome.PASSED]) * len(names)
        self.files += [file] * len(names)
        self.contexts += [context] * len(names)
        self._namesakes = self._runs = None

    def extend(self, other: "Cases") -> None:
        self.details.update((len(self) + row, detail) for row, detail in other.details.items())
        self.suites += other.suites
        self.names += other.names
        self.outcomes += other.outcomes
        self.files += other.files
        self.contexts += other.contexts
        self.problems += other.problems
        self._namesakes = self._runs = None

    def with_outcome(self, rows: Iterable[int], outcome: Outcome) -> "Cases":
        """A copy in which these rows have another outcome."""
        outcomes = self.outcomes.copy()
        for row in rows:
            outcomes[row] = outcome
        return replace(self, outcomes=outcomes)

    def without(self, dropped: Collection[int]) -> "Cases":
        kept = Cases(problems=self.problems, folded=self.folded)
        for row in filterfalse(dropped.__contains__, range(len(self))):
            detail = self.details.get(row, "")
            kept.add(self.suites[row], self.names[row], self.outcome(row), detail, self.files[row], self.contexts[row])
        return kept

    @property
    def namesakes(self) -> Namesakes:
        """The ids that several rows share. It is worked out on first use, so finish the columns before."""
        if self._namesakes is None:
            columns = (self.suites, self.names, self.files, self.contexts)
            self._namesakes = find_namesakes(*columns) if self._has_namesakes() else Namesakes()
        return self._namesakes

    def _has_namesakes(self) -> bool:
        by_suite: dict[str, list[str]] = defaultdict(list)
        for run in self.runs():
            by_suite[self.suites[run.start]] += self.names[run.start : run.stop]
        return any(len(set(names)) < len(names) for names in by_suite.values())

    def key(self, row: int) -> Key:
        return self.suites[row], self.names[row]

    def plain_id(self, row: int) -> str:
        """The id as the report has it, which namesakes share."""
        return case_id(self.suites[row], self.names[row])

    def test_id(self, row: int) -> str:
        """The id with what tells the test from its namesakes. It is the same on every leg."""
        mark = self.namesakes.marks.get(row)
        return f"{self.plain_id(row)} ({mark})" if mark else self.plain_id(row)

    def id(self, row: int) -> str:
        """The id that no other row of this run has. Where nothing collides, it is the plain one."""
        leg = self.leg(row)
        return f"{self.test_id(row)} @ {leg}" if leg else self.test_id(row)

    def leg(self, row: int) -> str:
        return self.namesakes.legs.get(self.contexts[row], "")

    def fails(self, row: int) -> bool:
        return self.outcomes[row] == Outcome.FAILED

    def outcome(self, row: int) -> Outcome:
        return _OUTCOMES[self.outcomes[row]]

    def runs(self) -> list[range]:
        """Split the rows into stretches of one suite and file. Like `namesakes`, this is worked out once."""
        if self._runs is None:
            starts = {0, len(self)}
            for column in (self.suites, self.files):
                starts.update(accumulate(len(list(run)) for _, run in groupby(column)))
            self._runs = list(starmap(range, pairwise(sorted(starts))))
        return self._runs

    def rows(self, outcome: Outcome) -> list[int]:
        return [found.start() for found in re.finditer(bytes([outcome]), self.outcomes)]

    @property
    def passed(self) -> int:
        return self.outcomes.count(Outcome.PASSED) + self.outcomes.count(Outcome.FLAKY)

    @property
    def failed(self) -> int:
        return self.outcomes.count(Outcome.FAILED)

    @property
    def skipped(self) -> int:
        return self.outcomes.count(Outcome.SKIPPED)
