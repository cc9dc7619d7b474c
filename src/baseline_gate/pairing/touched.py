"""Which of a file's tests an edit can affect."""

from collections.abc import Collection

from baseline_gate.model.diff import FileChange, Hunk
from baseline_gate.source.definitions import lines_defining_tests
from baseline_gate.source.outline import Block


def touched_tests(change: FileChange | None, tests: Collection[Block]) -> Collection[Block]:
    """The tests that a hunk lies in. If one lies elsewhere, as in a helper or a constant, any test may depend on it."""
    if change is None:
        return tests
    owners: dict[int, list[Block]] = {}
    for test in tests:
        for index in test.span():
            owners.setdefault(index + 1, []).append(test)
    touched = set()
    for hunk in change.hunks:
        if hunk.new_start - 1 in owners:  # lines may have gone from its end
            touched.update(owners[hunk.new_start - 1])
        elif not hunk.added and hunk.new_start not in owners and not _removes_whole_definitions(change.name, hunk):
            return tests
        touched.update(owners.get(hunk.new_start, ()))
        for number, line in enumerate(hunk.added, hunk.new_start):
            if number not in owners and line.strip(" \t\r});"):
                return tests
            touched.update(owners.get(number, ()))
    return touched


def _removes_whole_definitions(path: str, hunk: Hunk) -> bool:
    lines = [line for line in hunk.removed if line.strip() and not line.lstrip().startswith(("@", "#["))]
    return not lines or any(lines_defining_tests(path, lines[:1]))
