"""Says where coverage was lost: in which files, and from which line."""

from baseline_gate.model.coverage import Coverage, FileCoverage, branch_ratio, line_ratio, ranges
from baseline_gate.model.diff import Diff, FileChange
from baseline_gate.model.report import Item
from baseline_gate.model.words import count


def files_that_lost(old: Coverage, new: Coverage, diff: Diff | None) -> list[Item]:
    """List the files that miss more lines or branches than before, worst first."""
    losses = []
    for path, after in new.items():
        change = diff.change("new", path) if diff else None
        before = old.get(change.old if change and change.old else path, FileCoverage())
        if before == after:
            continue
        lines = line_ratio([after]).missed - line_ratio([before]).missed
        branches = branch_ratio([after]).missed - branch_ratio([before]).missed
        if lines > 0 or branches > 0:
            note = _note(lines, branches, is_untouched=bool(diff and not change))
            losses.append((lines + branches, _item(path, before, after, change, note, lost_lines=lines > 0)))
    return [item for _, item in sorted(losses, key=lambda loss: -loss[0])]


def _note(lines: int, branches: int, *, is_untouched: bool) -> str:
    more = []
    if lines > 0:
        more.append(count(lines, "more line"))
    if branches > 0:
        more.append(count(branches, "more branch", "more branches"))
    note = f"{' and '.join(more)} missed"
    return f"{note}; the change did not touch this file" if is_untouched else note


def _item(
    path: str, before: FileCoverage, after: FileCoverage, change: FileChange | None, note: str, *, lost_lines: bool
) -> Item:
    """Show the file's line coverage, or its branch coverage if it lost only branches."""
    if lost_lines:
        ratio, line = line_ratio, _first_new(before.missed, after.missed, change)
    else:
        ratio, line = branch_ratio, _first_new(before.partial, after.partial, change)
    old, new = ratio([before]).text, ratio([after]).text
    return Item(path, path, line, before=None if old == new else old, after=new, note=note)


def _first_new(before: int, after: int, change: FileChange | None) -> int | None:
    """The first line of a bitmap that the base's bitmap did not have."""
    lines = (line for first, last in ranges(after) for line in range(first, last + 1))
    for line in lines:
        old_line = _on_base(change, line)
        if old_line is None or not before >> old_line & 1:
            return line
    return None


def _on_base(change: FileChange | None, line: int) -> int | None:
    """Where a line stood on the base. None if the change wrote it."""
    hunk = change.last_hunk("new", line) if change else None
    if hunk is None:
        return line
    return None if line < hunk.end("new") else line - hunk.end("new") + hunk.end("old")
