"""The names that a change took out of the code, and those that it brought in."""

import re
from collections.abc import Collection
from functools import cached_property
from itertools import product
from typing import NamedTuple

from baseline_gate.model.diff import Diff, Side
from baseline_gate.pairing import names
from baseline_gate.source.definitions import declared_names, defined_names
from baseline_gate.source.paths import is_code

_NEAR = 10  # lines at the start of a hunk


class _Names(NamedTuple):
    """Of one side's changed lines."""

    defined: set[str]
    declared: set[str]
    used: set[str]


class RenamedCode:
    """Tells which names in a test may differ only because the code was renamed."""

    def __init__(self, diff: Diff) -> None:
        self._diff = diff

    def count(self, lost: Collection[str], gained: Collection[str]) -> int:
        """How many of the names that a test lost may have become names that its successor gained."""
        fresh = self._fresh.intersection(gained)
        return min(len(fresh), sum(name in self._gone and self._may_have_become(name, fresh) for name in lost))

    def _may_have_become(self, name: str, fresh: Collection[str]) -> bool:
        """Whether a new name took the place of this one, or is like it. A name that stays in use needs more."""
        if any((name, other) in self._replaced or names.extends(name, other) for other in fresh):
            return True
        return name not in self._sides["new"].used and any(names.shared_words(name, other) for other in fresh)

    @cached_property
    def _gone(self) -> set[str]:
        old, new = self._sides["old"], self._sides["new"]
        return (old.defined - new.defined) | (old.declared - new.declared)

    @cached_property
    def _fresh(self) -> set[str]:
        old, new = self._sides["old"], self._sides["new"]
        return (new.defined - old.defined) | (new.declared - old.declared)

    @cached_property
    def _replaced(self) -> set[tuple[str, str]]:
        """The definitions that stand in each other's place, and the files that were renamed."""
        pairs = set()
        for change in self._diff.changes:
            if change.old and change.new and is_code(change.new):
                pairs.add((f"./{names.stem(change.old)}", f"./{names.stem(change.new)}"))
                for hunk in change.hunks:
                    olds, news = (declared_names(change.new, lines[:_NEAR]) for lines in (hunk.removed, hunk.added))
                    pairs.update(product(olds, news))
        return pairs

    @cached_property
    def _sides(self) -> dict[Side, _Names]:
        return {"old": self._read("old"), "new": self._read("new")}

    def _read(self, side: Side) -> _Names:
        found = _Names(set(), set(), set())
        for change in self._diff.changes:
            path = change.path(side)
            if path and is_code(path):
                lines = [line for hunk in change.hunks for line in hunk.lines(side)]
                found.defined.update(name for line in lines for name in defined_names(path, line))
                found.declared.update(declared_names(path, lines))
                found.used.update(re.findall(r"\w+", "\n".join(lines)))
                if change.old in self._diff.renames:
                    found.defined.add(f"./{names.stem(path)}")  # as a test that loads the file has it
        return found
