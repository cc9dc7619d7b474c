"""Finds the code that a change removed together with its tests."""

import posixpath
import re
from collections.abc import Sequence
from functools import cached_property, lru_cache

from baseline_gate.model.diff import Diff
from baseline_gate.pairing import names
from baseline_gate.source.checked import checks_of
from baseline_gate.source.definitions import declared_names, defined_names
from baseline_gate.source.outline import Block
from baseline_gate.source.paths import is_product_code


class RetiredCode:
    """The definitions and modules of the product that no longer exist."""

    def __init__(self, diff: Diff) -> None:
        self._diff = diff
        self._words: dict[str, set[str]] = {}
        self._paths: dict[str, list[str]] = {}  # by the name of each definition that no longer exists
        for change in diff.changes:
            if change.old and is_product_code(change.old):
                removed = _definitions(change.old, [line for hunk in change.hunks for line in hunk.removed])
                if removed:
                    removed -= self._added
                if removed and change.new:  # an overload or a namesake may remain
                    removed -= _definitions(change.new, diff.new.lines(change.new))
                module = [] if change.new else [names.stem(change.old), f"./{names.stem(change.old)}"]
                for name in (*removed, *module):
                    self._paths.setdefault(name, []).append(change.old)

    @cached_property
    def _added(self) -> set[str]:
        """What the added lines define."""
        found = set()
        for change in self._diff.changes:
            if change.new and is_product_code(change.new):
                found |= _definitions(change.new, [line for hunk in change.hunks for line in hunk.added])
        return found

    def __bool__(self) -> bool:
        return bool(self._paths)

    def tested_by(self, test: Block) -> list[str]:
        """The files that lose something which this test of the base used."""
        checks = checks_of(test.path, test.text())
        paths = {
            path
            for name in checks.words
            for path in self._paths.get(name, ())
            if name in checks.subjects or name == names.stem(path)
        }
        return sorted(path for path in paths if self._can_see(test, path))

    def _can_see(self, test: Block, path: str) -> bool:
        """Whether the test lies beside the file, or its own file names that file or its folder."""
        if test.path not in self._words:
            self._words[test.path] = set(re.findall(r"[\w-]+", "\n".join(test.outline.lines)))
        folder = posixpath.dirname(path)
        named = {names.stem(path), posixpath.basename(folder)} & self._words[test.path]
        return bool(named) or folder == posixpath.dirname(test.path)


@lru_cache(maxsize=1)
def retired_code(diff: Diff) -> RetiredCode:
    """The retired code of a diff. It is cached, since a rule is applied again where its finding is in doubt."""
    return RetiredCode(diff)


def _definitions(path: str, lines: Sequence[str]) -> set[str]:
    """The functions and types that the lines define, and what they declare outside any of those."""
    outermost = [line.partition("(")[0] for line in lines if not line[:1].isspace()]
    return {name for line in lines for name in defined_names(path, line)} | declared_names(path, outermost)
