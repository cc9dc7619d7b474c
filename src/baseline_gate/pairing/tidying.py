"""Recognizes the test files in which a change only adds, deletes or renames whole tests, and so edits none."""

from functools import cached_property

from baseline_gate.model.diff import FileChange, Hunk
from baseline_gate.pairing.case_pairs import CasePairs
from baseline_gate.pairing.locate import Locator

_Place = tuple[str, int]  # a path and a line


class Tidying:
    """The additions, removals and renames of tests that pairing found, as edits to lines."""

    def __init__(self, pairs: CasePairs, old: Locator, new: Locator) -> None:
        self._pairs, self._old, self._new = pairs, old, new

    def explains(self, change: FileChange) -> bool:
        """Whether each changed line of a file belongs to a removed test, or only gives a test its new title."""
        if not change.hunks or change.old != change.new:
            return False
        return all(self._left_of(change.name, hunk) == list(hunk.added) for hunk in change.hunks)

    def only_adds_tests(self, change: FileChange) -> bool:
        """Whether a file keeps all its lines, and each new one is blank or belongs to a test that is wholly new."""
        if not change.hunks or change.old != change.new or any(hunk.removed for hunk in change.hunks):
            return False
        return all(self._holds_only_new_tests(change.name, hunk) for hunk in change.hunks)

    def _holds_only_new_tests(self, path: str, hunk: Hunk) -> bool:
        lines = dict(enumerate(hunk.added, hunk.new_start))
        spans = filter(None, (self._added_tests.get((path, number)) for number in lines))
        in_tests = {number for span in spans if span[-1] in lines for number in span}
        return not any(line.strip() for number, line in lines.items() if number not in in_tests)

    def _left_of(self, path: str, hunk: Hunk) -> list[str]:
        """What the removals and the renames alone would leave of a hunk's old lines."""
        lines = dict(enumerate(hunk.removed, hunk.old_start))
        spans = filter(None, (self._removed_tests.get((path, number)) for number in lines))
        deleted = {number for span in spans if span[-1] in lines for number in span}
        if deleted:  # the blank lines around a test go with it
            lines = {number: line for number, line in lines.items() if number not in deleted and line.strip()}
        return [line.replace(*self._new_titles.get((path, number), ("", "")), 1) for number, line in lines.items()]

    @cached_property
    def _added_tests(self) -> dict[_Place, range]:
        """The lines of each added test, by the first of them."""
        blocks = filter(None, (self._new.block(self._pairs.new, row) for row in self._pairs.added()))
        spans = [(block.path, block.span()) for block in set(blocks)]
        return {(path, span.start + 1): range(span.start + 1, span.stop + 1) for path, span in spans}

    @cached_property
    def _removed_tests(self) -> dict[_Place, range]:
        """The lines of each removed test, by the first of them."""
        spans = [(family.block.path, family.block.span()) for family in self._pairs.vanished if family.block]
        return {(path, span.start + 1): range(span.start + 1, span.stop + 1) for path, span in spans}

    @cached_property
    def _new_titles(self) -> dict[_Place, tuple[str, str]]:
        """The old and the new title of each renamed test, by its place on the base."""
        pairs, titles = self._pairs, {}
        for row in pairs.renamed:
            old = self._old.block(pairs.old, pairs.partners[row])
            new = self._new.block(pairs.new, row)
            if old and new:
                titles[old.path, old.line] = old.spelling, new.spelling
        return titles
