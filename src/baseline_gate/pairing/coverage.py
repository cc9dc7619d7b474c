"""Makes the coverage of two commits comparable, where their reports list different things."""

import posixpath
from itertools import zip_longest

from baseline_gate.model.coverage import Coverage, FileCoverage, bitmap
from baseline_gate.model.diff import Diff
from baseline_gate.source.paths import is_test

_EVERY_LINE = -1  # as a bitmap


def with_unlisted_debt(old: Coverage, new: Coverage, diff: Diff) -> Coverage:
    """The base's coverage, with the missed lines and branches that the head's report lists by no fault of the change.

    Many tools list a file only once a test loads it, and a function's branches only once a test calls it. The lines
    of an added test that never run are no untested code either. Only the counts of the result mean anything.
    """
    charged = dict(old)
    for path, after in new.items():
        change = diff.change("new", path)
        if change is None:
            if path in diff.old.paths:
                charged[path] = _with_newly_listed(old.get(path, FileCoverage()), after)
            continue
        old_path = change.old or path
        added = bitmap(change.added_lines())
        if change.old and change.old not in old:
            charged[old_path] = _missed(after, _EVERY_LINE if is_test(path) else ~added)
        elif is_test(path):
            charged[old_path] = _beside(old.get(old_path, FileCoverage()), _missed(after, added))
    return charged


def as_now_read(old: Coverage, new: Coverage, diff: Diff | None) -> Coverage:
    """Mend the coverage that the first version of the readers stored.

    It held foreign files and unreachable branches, missed some files, and gave a file the lines of its namesakes.
    Where a file that the change left alone may have suffered from that, the head's measurement stands in.
    """
    changed = set(diff.paths) if diff else set()
    unlisted = [path for path in new if path not in old and path not in changed]
    confused = {posixpath.basename(path) for path in unlisted}
    mended = {path: file for path, file in old.items() if path in new or path in changed}
    if diff:
        mended |= {path: new[path] for path in unlisted}
    for path, file in mended.items():
        if path in changed:
            continue
        now = new[path]
        if posixpath.basename(path) in confused or (diff and file.lines != now.lines):
            mended[path] = now
        elif diff and file.branches != now.branches:
            mended[path] = FileCoverage(file.lines, file.covered, now.branches, now.taken)
    return mended


def _with_newly_listed(before: FileCoverage, after: FileCoverage) -> FileCoverage:
    """Add what an untouched file misses on lines that had no entry, or had fewer branches."""
    if before.lines == after.lines and before.branches == after.branches:
        return before
    more_branches = 0
    for had, has in zip_longest(before.branches, after.branches, fillvalue=0):
        more_branches |= has & ~had
    kept = _branches_on(before, ~more_branches)
    lines = FileCoverage(before.lines | (after.lines & ~after.covered), before.covered)
    return lines | kept | _branches_on(after, more_branches)


def _branches_on(file: FileCoverage, lines: int) -> FileCoverage:
    return FileCoverage(
        branches=tuple(plane & lines for plane in file.branches), taken=tuple(plane & lines for plane in file.taken)
    )


def _missed(file: FileCoverage, lines: int) -> FileCoverage:
    """Only the lines and branches that did not run, among `lines`."""
    branches = tuple(plane & ~taken & lines for plane, taken in zip_longest(file.branches, file.taken, fillvalue=0))
    return FileCoverage(file.lines & ~file.covered & lines, 0, branches, (0,) * len(branches))


def _beside(file: FileCoverage, missed: FileCoverage) -> FileCoverage:
    """Both together, with the missed lines numbered after the file's end."""
    end = max(bits.bit_length() for bits in (file.lines, *file.branches))
    return file | FileCoverage(missed.lines << end, 0, tuple(plane << end for plane in missed.branches), missed.taken)
