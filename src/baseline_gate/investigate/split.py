"""Splits a change into its tests and its code."""

import re
from dataclasses import dataclass
from typing import Self

from baseline_gate.model.diff import Diff, FileChange
from baseline_gate.source.paths import is_test, supports_tests

_PROSE = re.compile(r"\.(?:md|rst)$")


@dataclass(frozen=True)
class Split:
    """The changed files that are tests and those that are code. Prose is neither."""

    tests: list[FileChange]  # with their fixtures, helpers and snapshots
    code: list[FileChange]

    @classmethod
    def of(cls, diff: Diff) -> Self:
        tests, code = [], []
        for change in diff.changes:
            if all(is_test(path) or supports_tests(path) for path in paths_of(change)):
                tests.append(change)
            elif not all(_PROSE.search(path) for path in paths_of(change)):
                code.append(change)
        return cls(tests, code)


def paths_of(*changes: FileChange) -> list[str]:
    """The old and the new path of each changed file."""
    return [path for change in changes for path in (change.old, change.new) if path]
