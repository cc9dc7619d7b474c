"""Finds the edits that plainly lie inside functions. They change no signature, so their files need no parsing."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from baseline_gate.model.diff import Diff, FileChange, Hunk
from baseline_gate.source.definitions import indent
from baseline_gate.source.paths import language_of


def beyond_bodies(diff: Diff, changes: Iterable[FileChange]) -> list[FileChange]:
    """Those of the changes that may touch more than the bodies of functions."""
    inside = _inside_bodies(diff)
    return [change for change in changes if change.name not in inside]


@lru_cache(maxsize=1)
def _inside_bodies(diff: Diff) -> set[str]:
    edited = [each for each in diff.changes if each.old == each.new and language_of(each.name).function_header]
    texts = diff.old.texts([change.name for change in edited])
    inside = set()
    for change in edited:
        depths = list(_function_depths(texts[change.name], language_of(change.name).function_header))
        if change.hunks and all(_is_inside(hunk, depths) for hunk in change.hunks):
            inside.add(change.name)
    return inside


def _function_depths(text: str, header: str) -> Iterator[int | None]:
    """For each line, the indentation of the outermost function that is open after it."""
    is_header, depth = re.compile(header).fullmatch, None
    for line in text.split("\n"):
        if line.strip() and (depth is None or indent(line) <= depth):
            depth = indent(line) if is_header(line.rstrip()) else None
        yield depth


def _is_inside(hunk: Hunk, depths: list[int | None]) -> bool:
    depth = depths[hunk.old_start - 2] if 2 <= hunk.old_start <= len(depths) else None
    return depth is not None and all(indent(line) > depth for line in (*hunk.removed, *hunk.added) if line.strip())
