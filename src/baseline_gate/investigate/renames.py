"""Recognizes the names that a change to the code replaced, so that a test which only follows them is not edited."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property, partial

from baseline_gate.model.diff import Diff, FileChange, Side
from baseline_gate.pairing import names
from baseline_gate.source.definitions import declared_names
from baseline_gate.source.renames import replacements

_WORD = re.compile(r"\w+")
_STRING = re.compile(r"""("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')""")
_REFERENCE = re.compile(r"""["'][\w@~.-]*[./][\w./-]+["']""")  # a module's path, or the target of a mock


class Renames:
    def __init__(self, diff: Diff, code: Sequence[FileChange]) -> None:
        self._declared: Callable[[Side], set[str]] = cache(partial(_declared, diff, code))
        replaced = list(replacements(diff.changes))
        gone = self._declared("old") - self._declared("new") if replaced else ()
        self._names = {each.old: each.new for each in replaced if each.old in gone and each.new in self.introduced}

    @cached_property
    def introduced(self) -> set[str]:
        """The names that only the new code declares."""
        return self._declared("new") - self._declared("old")

    def followed(self, line: str) -> str:
        """The line with the new names. What a test expects in a string stays as it was."""
        pieces = _STRING.split(line)
        return "".join(
            piece if index % 2 and not _REFERENCE.fullmatch(piece) else _WORD.sub(self._renamed, piece)
            for index, piece in enumerate(pieces)
        )

    def applied(self, data: bytes, change: FileChange) -> bytes:
        """A test file's base version, following the renames. The lines that the change kept need none."""
        lines = data.decode(errors="surrogateescape").split("\n")
        for hunk in change.hunks:
            span = slice(hunk.old_start - 1, hunk.end("old") - 1)
            lines[span] = map(self.followed, lines[span])
        return "\n".join(lines).encode(errors="surrogateescape")

    def _renamed(self, word: re.Match[str]) -> str:
        return self._names.get(word[0], word[0])


def _declared(diff: Diff, code: Iterable[FileChange], side: Side) -> set[str]:
    found: set[str] = set()
    for path in filter(None, (change.path(side) for change in code)):
        found.update(names.file_parts(path))
        found.update(declared_names(path, diff.tree(side).lines(path)))
    return found
