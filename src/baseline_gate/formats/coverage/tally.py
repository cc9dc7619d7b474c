"""Turns line numbers into bitmaps, within the limits."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import lru_cache

from baseline_gate.formats.limits import MAX_BITMAPS, MAX_BRANCHES_ON_A_LINE, MAX_LINE_NUMBER, MIB
from baseline_gate.model.coverage import FileCoverage, bitmap
from baseline_gate.model.errors import ReportError

Branches = tuple[bool, ...]  # for each branch of a line, whether it ran
LineState = tuple[bool | None, Branches]  # whether a line ran, or None where only its branches are known

_HIDDEN = 0xFEEFEE  # .NET's number for code that has no source line
_OVERHEAD = 64  # bytes that even empty bitmaps take


def ran(hits: str) -> bool:
    """Whether a count of hits is above zero. Counts come as integers, as floats, and as "-" or "NaN" for never."""
    try:
        return float(hits) > 0
    except ValueError:
        return False


def check_branches(total: int) -> None:
    if not 0 <= total <= MAX_BRANCHES_ON_A_LINE:
        raise ReportError(f"a line has {total:,} branches; the limit is {MAX_BRANCHES_ON_A_LINE:,}")


@lru_cache(maxsize=128)
def counted(taken: int, total: int) -> Branches:
    """Make the branches of a line from a format that says only how many ran."""
    check_branches(total)
    taken = max(0, min(taken, total))
    return (True,) * taken + (False,) * (total - taken)


class Tally:
    """Collects the files of one report, and counts the memory that their bitmaps take."""

    def __init__(self) -> None:
        self.files: dict[str, FileCoverage] = {}
        self._spent = 0

    def add(
        self, path: str, lines: Collection[int], covered: Collection[int], branches: Mapping[int, Branches]
    ) -> None:
        """Add a file's lines and branches. A file that comes again is merged."""
        by_state: dict[LineState, list[int]] = defaultdict(list, {(False, ()): list(lines), (True, ()): list(covered)})
        for line, outcomes in branches.items():
            by_state[None, outcomes].append(line)
        self.add_by_state(path, by_state)

    def add_by_state(self, path: str, by_state: Mapping[LineState, list[int]]) -> None:
        """Add a file's lines, grouped by their state. A file has few different states."""
        lines = covered = 0
        present: list[int] = []
        taken: list[int] = []
        for (hit, outcomes), group in by_state.items():
            bits = self._bitmap(path, group, len(outcomes))
            if not bits:
                continue
            if hit is not None:
                lines |= bits
            if hit:
                covered |= bits
            for index, was_taken in enumerate(outcomes):
                if index == len(present):
                    present.append(0)
                    taken.append(0)
                present[index] |= bits
                if was_taken:
                    taken[index] |= bits
        self.merge(path, FileCoverage(lines, covered, tuple(present), tuple(taken)))

    def _bitmap(self, path: str, lines: list[int], branches: int) -> int:
        lines = sorted(lines)  # they mostly come in order, and then this is faster than `min` and `max`
        if lines and (lines[0] < 1 or lines[-1] >= _HIDDEN):
            lines = [line for line in lines if 0 < line != _HIDDEN]
        last = lines[-1] if lines else 0
        self.reserve(path, last)
        if branches:
            self._spend(branches * (last // 4 + _OVERHEAD))
        return bitmap(lines, last)

    def merge(self, path: str, part: FileCoverage) -> None:
        if not path:
            raise ReportError("a file's entry has no name")
        self.files[path] = self.files[path] | part if path in self.files else part

    def reserve(self, path: str, last_line: int, already: int = 0) -> None:
        """Account for a pair of bitmaps that grow to this line."""
        if last_line > MAX_LINE_NUMBER:
            raise ReportError(f"{path} has a line {last_line:,}; the limit is {MAX_LINE_NUMBER:,}")
        self._spend((last_line - already) // 4 + (0 if already else _OVERHEAD))

    def _spend(self, size: int) -> None:
        self._spent += size
        if self._spent > MAX_BITMAPS:
            raise ReportError(f"its lines and branches would take more than {MAX_BITMAPS // MIB} MiB")
