"""Reads the output of `git diff-tree -r -z --patch-with-raw -U0`."""

import re

from baseline_gate.model.diff import FileChange, Hunk

_HEADER = re.compile(r"^@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@[^\n]*\n", re.MULTILINE)


def read_diff(output: str) -> list[FileChange]:
    # Paths come from the raw records, where they are not quoted. The patches follow in the same order.
    records, _, patches = output.partition("\0\0")
    fields = iter(records.split("\0"))
    texts = iter(patches.split("\ndiff --git "))
    changes = []
    for record in filter(None, fields):
        status = record.rpartition(" ")[2][0]
        old = next(fields)
        new = next(fields) if status == "R" else old
        hunks = _hunks(next(texts))
        if status == "T":  # a file that became a link, or the reverse, is written as a deletion and an addition
            hunks = _hunks(next(texts))
        changes.append(FileChange(None if status == "A" else old, None if status == "D" else new, hunks))
    return changes


def _hunks(patch: str) -> list[Hunk]:
    parts = _HEADER.split(patch)
    hunks = []
    for old, new, body in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        lines = body.split("\n")
        removed = [line[1:] for line in lines if line[:1] == "-"]
        added = [line[1:] for line in lines if line[:1] == "+"]
        # For a side with no lines, git names the line before the gap.
        old_start = int(old) if removed else int(old) + 1
        new_start = int(new) if added else int(new) + 1
        hunks.append(Hunk(old_start, new_start, removed, added))
    return hunks
