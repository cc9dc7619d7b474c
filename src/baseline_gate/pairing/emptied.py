"""Finds tests that lost every assertion, by their lines alone. It serves where no grammar reads a test."""

import re
from collections.abc import Iterable, Sequence

from baseline_gate.model.diff import Diff
from baseline_gate.source.assertions import assertions, effective_lines
from baseline_gate.source.paths import is_code

_CALL = re.compile(r"@[\w.]+|\w+(?=\s*\()")


def files_losing_assertions(diff: Diff) -> set[str]:
    """Find the files with an edit that takes out more assertions than it puts in."""
    paths = set()
    for change in diff.changes:
        if change.new is None or not is_code(change.new):
            continue
        for hunk in change.hunks:
            removed = assertions(change.new, hunk.removed)
            if removed and len(removed) > len(assertions(change.new, effective_lines(change.new, hunk.added))):
                paths.add(change.new)
    return paths


def lost_assertions(path: str, name: str, old: Sequence[str], new: Sequence[str]) -> list[str]:
    """The assertions of a test that has none left, and no new helper or decorator that may do its checking."""
    before, after = effective_lines(path, old), effective_lines(path, new)
    if not after or assertions(path, after) or _calls(after) - _calls(before) - {name}:
        return []
    return assertions(path, before)


def _calls(lines: Iterable[str]) -> set[str]:
    return set(_CALL.findall("\n".join(lines)))
