"""Takes apart the edits to a source file that holds tests too."""

from collections.abc import Callable, Sequence

from baseline_gate.model.diff import Diff, FileChange, Hunk, Side
from baseline_gate.source.definitions import inline_test_indexes
from baseline_gate.source.paths import language_of


def edits_in_tests(diff: Diff, code: Sequence[FileChange]) -> list[FileChange]:
    """The source files whose own tests are edited, each with the hunks that touch only those."""
    edited = [change for change in code if change.old == change.new and language_of(change.name).inline_tests]
    texts = diff.old.texts([change.name for change in edited])
    found = []
    for change in edited:
        old = inline_test_indexes(change.name, texts[change.name].split("\n"))
        if not old:
            continue
        new = inline_test_indexes(change.name, diff.new.lines(change.name))
        if hunks := [hunk for hunk in change.hunks if _lies_in(hunk, "old", old) and _lies_in(hunk, "new", new)]:
            found.append(change._replace(hunks=hunks))
    return found


def with_hunks_undone(data: bytes, hunks: Sequence[Hunk], followed: Callable[[str], str]) -> bytes:
    """A file of the head, with the base's lines in place of these hunks. `followed` adapts each such line."""
    lines = data.decode(errors="surrogateescape").split("\n")
    for hunk in reversed(hunks):
        lines[hunk.new_start - 1 : hunk.end("new") - 1] = map(followed, hunk.removed)
    return "\n".join(lines).encode(errors="surrogateescape")


def _lies_in(hunk: Hunk, side: Side, indexes: set[int]) -> bool:
    return all(index in indexes for index, line in enumerate(hunk.lines(side), hunk.start(side) - 1) if line.strip())
