"""Uses the source to tell apart namesakes that their report does not."""

from collections import Counter

from baseline_gate.model.cases import Cases
from baseline_gate.model.diff import Diff, FileChange, Side
from baseline_gate.pairing import names
from baseline_gate.pairing.ids import Places
from baseline_gate.pairing.locate import locator
from baseline_gate.source.definitions import lines_defining_tests
from baseline_gate.source.paths import is_code, is_test


def find_places(old: Cases, new: Cases, diff: Diff | None) -> Places:
    """Each row's file. Where the report does not give it, it is looked up for the names that left a file."""
    edited = [change for change in diff.changes if _removes_definitions(change)] if diff else []
    if not (diff and edited):
        return Places(old.files, new.files)
    vague = _vague_rows(old, diff, "old")
    departed = {title for change in edited for title in _departed(diff, change)} if vague else set()
    if not departed:
        return Places(old.files, new.files)
    keys = {old.key(row) for row in vague if not departed.isdisjoint(names.own_terms(names.family(old.names[row])))}
    return Places(_placed(old, diff, "old", keys), _placed(new, diff, "new", keys))


def _removes_definitions(change: FileChange) -> bool:
    path = change.old
    if not (path and is_test(path) and is_code(path)):
        return False
    return any(next(lines_defining_tests(path, hunk.removed), None) for hunk in change.hunks)


def _vague_rows(cases: Cases, diff: Diff, side: Side) -> list[int]:
    """The rows whose report and suite do not name one file of tests."""
    found = locator(diff.tree(side), "")
    rows: list[int] = []
    for run in cases.runs():
        files = found.files(cases.suites[run.start])
        if not cases.files[run.start] and not (len(files) == 1 and is_test(files[0])):
            rows += run
    return rows


def _departed(diff: Diff, change: FileChange) -> set[str]:
    """The titles that a file has fewer of."""

    def titles(side: Side) -> Counter[str]:
        path = change.path(side)
        return Counter(block.name for block in locator(diff.tree(side), "").outline(path).blocks) if path else Counter()

    return set(titles("old") - titles("new"))


def _placed(cases: Cases, diff: Diff, side: Side, keys: set[tuple[str, str]]) -> list[str]:
    found, places = locator(diff.tree(side), ""), list(cases.files)
    for row, key in enumerate(zip(cases.suites, cases.names, strict=True)):
        if key in keys and not places[row] and (block := found.block(cases, row)):
            places[row] = block.path
    return places
