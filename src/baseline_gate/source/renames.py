"""The words that a change put in each other's place."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from baseline_gate.model.diff import FileChange

_WORD = re.compile(r"\w+")
_LONGEST_LINE = 1000  # characters; a longer line is generated, and says nothing of what a person renamed


class Replacement(NamedTuple):
    old: str
    new: str
    path: str  # of the changed file
    line: str  # as it is now; empty where the word is part of the file's path


def replacements(changes: Iterable[FileChange]) -> Iterator[Replacement]:
    """Finds the replaced words of each renamed path, and of each line that kept its number of words."""
    for change in changes:
        for hunk in change.hunks:
            for removed, added in zip(hunk.removed, hunk.added, strict=False):
                if len(added) > _LONGEST_LINE:
                    continue
                for old, new in _replaced(removed, added):
                    yield Replacement(old, new, change.name, added)
        for old, new in _replaced(change.old or "", change.new or ""):
            yield Replacement(old, new, change.name, "")


def _replaced(before: str, after: str) -> list[tuple[str, str]]:
    olds, news = _WORD.findall(before), _WORD.findall(after)
    if len(olds) != len(news):
        return []
    return [(old, new) for old, new in zip(olds, news, strict=True) if old != new]
