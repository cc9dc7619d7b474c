"""Lines up the legs of two runs of a matrix."""

import re
from collections import Counter
from collections.abc import Collection, Iterable

from baseline_gate.model.cases import Cases
from baseline_gate.model.diff import Diff
from baseline_gate.model.namesakes import Context

_WORD = re.compile(r"[^\W\d_]+|\d+(?:\.\d+)*")


class Legs:
    """The legs of both sides, named alike. A side that is down to one leg still knows which one that is."""

    def __init__(self, old: Cases, new: Cases) -> None:
        self._old, self._new = old, new
        names = old.namesakes.leg_names | new.namesakes.leg_names
        self._names: dict[Context, str] = {}
        self.lost: set[str] = set()
        self.gained: set[str] = set()
        self.unnamed = False  # every name changed, as those of hosts and of dated reports do
        self._any_kept = False
        known = {names.of(context) for cases in (old, new) for context in cases.namesakes.legs}
        if not known or old.folded or new.folded:
            return
        old_names = {context: names.of(context) for context in set(old.contexts)}
        new_names = {context: names.of(context) for context in set(new.contexts)}
        were, are = known & set(old_names.values()), known & set(new_names.values())
        if were.isdisjoint(are) and len(were) == len(are):
            self.unnamed = True
            return
        self._names = {context: name for context, name in (old_names | new_names).items() if name in known}
        self.lost, self.gained = were - are, are - were
        self._any_kept = not were.isdisjoint(are)

    def old(self, row: int) -> str:
        return self._names.get(self._old.contexts[row], "")

    def new(self, row: int) -> str:
        return self._names.get(self._new.contexts[row], "")

    def may_trade(self, old: str, new: str) -> bool:
        """Whether a test that left one leg and came to another can be one test that changed its shard."""
        return not (old in self.lost and new in self.gained and self._any_kept)


def likeness(old: str, new: str) -> int:
    """How many words two legs' names have in the same place."""
    return sum(a == b for a, b in zip(_WORD.findall(old), _WORD.findall(new), strict=False))


def is_dropped(leg: str, every_leg: Collection[str], diff: Diff) -> bool:
    """Whether the change takes out a word that sets this leg apart, such as its version in a workflow."""
    own = set(_WORD.findall(leg)) - set.intersection(*(set(_WORD.findall(name)) for name in every_leg))
    hunks = [hunk for change in diff.changes for hunk in change.hunks]
    removed = _occurrences(own, (line for hunk in hunks for line in hunk.removed))
    added = _occurrences(own, (line for hunk in hunks for line in hunk.added))
    return bool(removed - added)


def _occurrences(words: Collection[str], lines: Iterable[str]) -> Counter[str]:
    return Counter(word for word in _WORD.findall("\n".join(lines)) if word in words)
