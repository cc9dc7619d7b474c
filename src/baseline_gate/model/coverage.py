"""Coverage as bitmaps: bit N of an integer stands for line N."""

import re
from collections.abc import Collection, Iterable, Mapping
from itertools import zip_longest
from typing import NamedTuple

_ONE = ord("1")


def bitmap(lines: Collection[int], last: int = 0) -> int:
    """Make the integer in which the bits of these lines are set. `last` is the highest, if that is known."""
    # Spelling the number in binary takes a third of the time of setting its bits one by one.
    digits = bytearray(b"0") * ((last or max(lines, default=0)) + 1)
    for line in lines:
        digits[line] = _ONE
    return int(digits[::-1], 2)


def ranges(bits: int) -> list[tuple[int, int]]:
    """List the first and last line of each run of set bits."""
    return [(run.start(), run.end() - 1) for run in re.finditer("1+", f"{bits:b}"[::-1])]


def shown(percent: float) -> float:
    """A percentage as people see it: one decimal of the two that the report keeps."""
    return round(round(percent, 2), 1)


def shown_change(before: float, after: float) -> float:
    """The points between two percentages as they are shown, so that the reader's own subtraction agrees."""
    return round(shown(after) - shown(before), 1)


class Ratio(NamedTuple):
    covered: int
    total: int

    @property
    def missed(self) -> int:
        return self.total - self.covered

    @property
    def percent(self) -> float | None:
        return 100 * self.covered / self.total if self.total else None

    @property
    def text(self) -> str | None:
        return None if self.percent is None else f"{shown(self.percent):.1f}%"


class FileCoverage(NamedTuple):
    """`branches[k]` marks the lines that have a k-th branch, and `taken[k]` those where it ran.

    A format that only counts a line's taken branches fills the lowest ones, so merging keeps the larger count.
    """

    lines: int = 0
    covered: int = 0
    branches: tuple[int, ...] = ()
    taken: tuple[int, ...] = ()

    def __or__(self, other: "FileCoverage") -> "FileCoverage":
        return FileCoverage(
            self.lines | other.lines,
            self.covered | other.covered,
            tuple(a | b for a, b in zip_longest(self.branches, other.branches, fillvalue=0)),
            tuple(a | b for a, b in zip_longest(self.taken, other.taken, fillvalue=0)),
        )

    @property
    def missed(self) -> int:
        """The executable lines that did not run."""
        return self.lines & ~self.covered

    @property
    def partial(self) -> int:
        """The lines with a branch that was not taken."""
        lines = 0
        for present, taken in zip_longest(self.branches, self.taken, fillvalue=0):
            lines |= present & ~taken
        return lines


Coverage = Mapping[str, FileCoverage]


def merge(parts: Iterable[tuple[str, FileCoverage]]) -> dict[str, FileCoverage]:
    merged: dict[str, FileCoverage] = {}
    for path, part in parts:
        merged[path] = merged[path] | part if path in merged else part
    return merged


def line_ratio(files: Collection[FileCoverage]) -> Ratio:
    return Ratio(_bits([f.covered for f in files]), _bits([f.lines for f in files]))


def branch_ratio(files: Collection[FileCoverage]) -> Ratio:
    taken, present = [plane for f in files for plane in f.taken], [plane for f in files for plane in f.branches]
    return Ratio(_bits(taken), _bits(present))


def _bits(bitmaps: Iterable[int]) -> int:
    return sum(map(int.bit_count, bitmaps))


def with_hits_of(first: Coverage, second: Coverage) -> Coverage:
    """Add to one run's coverage what another reached, in the files that have the same executable lines in both."""
    alike = {path for path in first.keys() & second if first[path].lines == second[path].lines}
    return {path: file | second[path] if path in alike else file for path, file in first.items()}
