"""What changed between two commits."""

from bisect import bisect_right
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, Protocol

Side = Literal["old", "new"]


class Tree(Hashable, Protocol):
    """The files of one commit, with paths from the repository's root. A commit never changes, so reading is pure."""

    @property
    def paths(self) -> Collection[str]: ...

    def lines(self, path: str) -> Sequence[str]:
        """Read a file's lines. One that is absent, binary or huge has none."""

    def texts(self, paths: Collection[str]) -> Mapping[str, str]:
        """Read many files at once, which is several times faster than one by one."""


@dataclass(frozen=True, slots=True, eq=False)
class Hunk:
    """Adjacent changed lines. A side with no lines starts at the line that follows the gap."""

    old_start: int
    new_start: int
    removed: Sequence[str]
    added: Sequence[str]

    def start(self, side: Side) -> int:
        return self.old_start if side == "old" else self.new_start

    def lines(self, side: Side) -> Sequence[str]:
        return self.removed if side == "old" else self.added

    def end(self, side: Side) -> int:
        """The first line after the hunk."""
        return self.start(side) + len(self.lines(side))


class FileChange(NamedTuple):
    old: str | None  # None for a new file
    new: str | None  # None for a deleted one
    hunks: Sequence[Hunk] = ()

    @property
    def name(self) -> str:
        """Its latest path."""
        return self.new or self.old or ""

    def path(self, side: Side) -> str | None:
        return self.old if side == "old" else self.new

    def added_lines(self) -> list[int]:
        """The numbers of the lines that the change wrote."""
        return [line for hunk in self.hunks for line in range(hunk.new_start, hunk.end("new"))]

    def last_hunk(self, side: Side, line: int) -> Hunk | None:
        """The hunk that holds `line`, else the nearest one above it."""
        index = bisect_right(self.hunks, line, key=lambda hunk: hunk.start(side))
        return self.hunks[index - 1] if index else None

    def hunk_at(self, side: Side, first: int, last: int | None = None) -> Hunk | None:
        """The hunk that holds the line `first`, or the last one that reaches into the lines `first` to `last`."""
        hunk = self.last_hunk(side, last or first)
        return hunk if hunk and first < hunk.end(side) else None


@dataclass(frozen=True, eq=False)
class Diff:
    changes: Sequence[FileChange]
    old: Tree
    new: Tree

    def tree(self, side: Side) -> Tree:
        return self.old if side == "old" else self.new

    def change(self, side: Side, path: str) -> FileChange | None:
        return self._by_path.get((side, path))

    def successor(self, path: str) -> str | None:
        """Where a file of the base is now. None if it was deleted."""
        change = self.change("old", path)
        return change.new if change else path

    @cached_property
    def paths(self) -> list[str]:
        """Every changed path; both ends of a rename count."""
        return sorted({path for _, path in self._by_path})

    @cached_property
    def renames(self) -> dict[str, str]:
        """The new path of each file that moved, by its old one."""
        return {each.old: each.new for each in self.changes if each.old and each.new and each.old != each.new}

    @cached_property
    def _by_path(self) -> dict[tuple[Side, str], FileChange]:
        sides: tuple[Side, ...] = ("old", "new")
        return {(side, path): change for change in self.changes for side in sides if (path := change.path(side))}
