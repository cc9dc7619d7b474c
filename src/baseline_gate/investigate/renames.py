"""Recognizes the names that a change to the code replaced, so that a test which only follows them is not edited."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, cached_property, partial

from baseline_gate.model.diff import Diff, FileChange, Side
from baseline_gate.pairing import names
from baseline_gate.source.definitions import declared_names
from baseline_gate.source.renames import replacements

_WORD = re.compile(r"\w+")
_STRING = re.compile(r"""("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')""")
_IMPORTED_MODULE = re.compile(r"\s*from [\w.]+ ")
_REFERENCE = re.compile(r"""["'][\w@~.-]*[./][\w./-]+["']""")  # a module's path, or the target of a mock


class Renames:
    """The names that a change to the code replaced, each with its new one."""

    def __init__(self, diff: Diff, code: Sequence[FileChange]) -> None:
        self._declared: Callable[[Side], set[str]] = cache(partial(_declared, diff, code))
        self._code = code
        replaced = list(replacements(diff.changes))
        self._names: dict[str, str] = {}
        self._namesakes: dict[str, str] = {}  # definitions whose file keeps their old name
        if replaced and not _added_names(code).isdisjoint(each.new for each in replaced):
            gone = self._known("old") - self._known("new")
            undefined = self._declared("old") - self._declared("new")
            fresh = [each for each in replaced if each.new in self.introduced]
            self._names = {each.old: each.new for each in fresh if each.old in gone}
            self._namesakes = {each.old: each.new for each in fresh if each.old in undefined} | self._names

    @cached_property
    def introduced(self) -> set[str]:
        """The names that only the new code declares."""
        return self._known("new") - self._known("old")

    def followed(self, line: str) -> str:
        """The line with the new names. What a test expects in a string stays as it was."""
        module = _IMPORTED_MODULE.match(line)
        start = module.end() if module else 0
        pieces = _STRING.split(line[start:])
        for index, piece in enumerate(pieces):
            if index % 2 == 0:
                pieces[index] = _replaced(piece, self._namesakes)
            elif _REFERENCE.fullmatch(piece):
                pieces[index] = _replaced(piece, self._names)
        return _replaced(line[:start], self._names) + "".join(pieces)

    def applied(self, data: bytes, change: FileChange) -> bytes:
        """A test file's base version, following the renames. The lines that the change kept need none."""
        lines = data.decode(errors="surrogateescape").split("\n")
        for hunk in change.hunks:
            span = slice(hunk.old_start - 1, hunk.end("old") - 1)
            lines[span] = map(self.followed, lines[span])
        return "\n".join(lines).encode(errors="surrogateescape")

    def _known(self, side: Side) -> set[str]:
        """The names that the code declares, and those of its files."""
        paths = filter(None, (change.path(side) for change in self._code))
        return self._declared(side).union(*map(names.file_parts, paths))


def _replaced(text: str, new_names: Mapping[str, str]) -> str:
    return _WORD.sub(lambda word: new_names.get(word[0], word[0]), text)


def _added_names(code: Iterable[FileChange]) -> set[str]:
    """The names in the added lines and the paths. Only these can be new, and they are far fewer than a file's."""
    found: set[str] = set()
    for change in code:
        found.update(declared_names(change.name, [line for hunk in change.hunks for line in hunk.added]))
        found.update(names.file_parts(change.name))
    return found


def _declared(diff: Diff, code: Iterable[FileChange], side: Side) -> set[str]:
    paths = filter(None, (change.path(side) for change in code))
    return {name for path in paths for name in declared_names(path, diff.tree(side).lines(path))}
