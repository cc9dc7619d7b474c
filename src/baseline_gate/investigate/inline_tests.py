"""Takes apart the edits to a source file that holds tests too."""

from collections.abc import Callable, Sequence

from baseline_gate.model.diff import Diff, FileChange, Hunk, Side
from baseline_gate.source.paths import language_of


def hunks_in_tests(diff: Diff, change: FileChange) -> list[Hunk]:
    """The hunks that touch only the tests inside a source file, if it had any."""
    find = language_of(change.name).inline_tests
    if find is None or change.old != change.new:
        return []
    inside: dict[Side, set[int]] = {
        side: {index + 1 for span in find(diff.tree(side).lines(change.name)) for index in span}
        for side in ("old", "new")
    }
    if not inside["old"]:
        return []
    return [hunk for hunk in change.hunks if all(_lies_in(hunk, side, lines) for side, lines in inside.items())]


def with_hunks_undone(data: bytes, hunks: Sequence[Hunk], followed: Callable[[str], str]) -> bytes:
    """A file of the head, with the base's lines in place of these hunks. `followed` adapts each such line."""
    lines = data.decode(errors="surrogateescape").split("\n")
    for hunk in reversed(hunks):
        lines[hunk.new_start - 1 : hunk.end("new") - 1] = map(followed, hunk.removed)
    return "\n".join(lines).encode(errors="surrogateescape")


def _lies_in(hunk: Hunk, side: Side, numbers: set[int]) -> bool:
    return all(number in numbers for number, line in enumerate(hunk.lines(side), hunk.start(side)) if line.strip())
