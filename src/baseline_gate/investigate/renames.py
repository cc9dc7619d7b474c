"""Recognizes the names that a change to the code replaced, so that a test which only follows them is not edited."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property, partial

from baseline_gate.model.diff import Diff, FileChange, Side
from baseline_gate.pairing import names

_WORD = re.compile(r"\w+")
_STRING = re.compile(r"""("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')""")
_REFERENCE = re.compile(r"""["'][\w@~.-]*[./][\w./-]+["']""")  # a module's path, or the target of a mock
_DECLARED = re.compile(
    r"""\b(?:def|class|fun|fn|function|interface|enum|type|struct|package|const|let|va[lr])\s+(\w+)
      | \bfunc\s+(?:\([^)]*\)\s*)?(\w+)
      | ^\s*(?:self\.|this\.|exports\.)?(\w+)\s*(?::[^=]+)?=(?!=)       # a constant or an attribute
      | ^\s+(\w+)(?::\ \S|\s+[\w*\[\].]+$)                              # a field
      | \b(?:public|protected|private|static)\b[^(=]*?(\w+)\s*[(=;]
      | ^\s*(?:async\s+)?(\w+)\([^()]*\)[^(){]*\{$                       # a method in JavaScript
    """,
    re.VERBOSE,
)
_PARAMETER = re.compile(r"[(,]\s*\**(\w+)\s*(?=[:=,)])")


class Renames:
    def __init__(self, diff: Diff, code: Sequence[FileChange]) -> None:
        self._declared: Callable[[Side], set[str]] = cache(partial(_declared, diff, code))
        swaps = [(a, b) for a, b in _swaps(diff.changes) if a != b]
        gone = self._declared("old") - self._declared("new") if swaps else ()
        self._names = {a: b for a, b in swaps if a in gone and b in self.introduced}

    @cached_property
    def introduced(self) -> set[str]:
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
        for line in diff.tree(side).lines(path):
            found.update(name for match in _DECLARED.findall(line) for name in match if name)
            if line.lstrip().startswith(("def ", "async def ", "fun ")):  # callers may name these parameters
                found.update(_PARAMETER.findall(line))
    return found


def _swaps(changes: Iterable[FileChange]) -> Iterator[tuple[str, str]]:
    """The words that took each other's place in a path, or in a line that otherwise kept its shape."""
    for change in changes:
        pairs = [pair for hunk in change.hunks for pair in zip(hunk.removed, hunk.added, strict=False)]
        for removed, added in [*pairs, (change.old or "", change.new or "")]:
            a, b = _WORD.findall(removed), _WORD.findall(added)
            if len(a) == len(b):
                yield from zip(a, b, strict=True)
