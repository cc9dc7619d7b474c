"""Test results, held in columns so that a million of them stay cheap."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import compress, count, islice, pairwise, starmap
from operator import ne
from typing import Literal

MAX_DETAIL = 2000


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


@dataclass(frozen=True, slots=True)
class Problem:
    """A report's own sign that some tests may never have run."""

    kind: ProblemKind
    message: str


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

    def __len__(self) -> int:
        return len(self.names)

    def add(self, suite: str, name: str, outcome: Outcome, detail: str = "", file: str = "") -> None:
        if detail:
            self.details[len(self.names)] = detail[:MAX_DETAIL]
        # Neighbours share one string, which saves most of a large report's memory.
        self.suites.append(self.suites[-1] if self.suites and self.suites[-1] == suite else suite)
        self.files.append(self.files[-1] if self.files and self.files[-1] == file else file)
        self.names.append(name)
        self.outcomes.append(outcome)

    def id(self, row: int) -> str:
        return case_id(self.suites[row], self.names[row])

    def outcome(self, row: int) -> Outcome:
        return _OUTCOMES[self.outcomes[row]]

    def runs(self) -> Iterator[range]:
        """Split the rows into stretches of one suite and file."""
        starts = {0, len(self)}
        for column in (self.suites, self.files):
            starts.update(compress(count(1), map(ne, column, islice(column, 1, None))))
        return starmap(range, pairwise(sorted(starts)))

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
