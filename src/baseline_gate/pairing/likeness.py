"""Whether what a vanished test checked lives on in a test that the change added or edited."""

from collections.abc import Collection, Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple

from baseline_gate.model.diff import Diff
from baseline_gate.pairing import names
from baseline_gate.pairing.locate import locator
from baseline_gate.pairing.offers import Content, Offers
from baseline_gate.pairing.renamed_code import RenamedCode
from baseline_gate.source.checked import Checks, Step, checks_of
from baseline_gate.source.outline import Block

_NEARLY_ALL = 0.9
_MOST = 0.8
_LONG = 5  # steps or subjects; a test with as many is known by most of them


class Fit(NamedTuple):
    """How well a candidate stands for a vanished test."""

    score: float  # for choosing among candidates
    whole: bool  # its content alone shows it, so the other test may take in several


class _Kept(NamedTuple):
    """The shares of a test that a candidate has."""

    subjects: float
    steps: float
    asserted_subjects: float
    asserting_steps: float


class Likeness:
    """Compares tests of the base with candidates of the head, by what they check."""

    def __init__(self, diff: Diff) -> None:
        self._diff = diff
        self._checks: dict[Block, Checks] = {}
        self._renames = RenamedCode(diff)
        self.offers = Offers(diff)

    def fit(self, old: Block, new: Block, *, survivor: bool, same_suite: bool) -> Fit | None:
        """Judge a candidate. The more its title and place agree, the less of the content has to."""
        checks, offer = self.checks(old), self.offers.of(new)
        content = offer.to(checks.words)
        if same_suite and old.parent and new.parent and old.parent.chain != new.parent.chain:  # it is inherited now
            content |= self.offers.attributes_of(old.parent)
        kept = self._kept(checks, content)
        near, in_place = self._diff.successor(old.path) == new.path, self._overlaps(old, new)
        whole = self._is_whole(checks, content, kept, near=near)
        if survivor:
            whole = whole and self._has_gained(checks, offer.before, content)
        if not whole and (survivor or not _is_edit(old, new, checks, content, kept, near=near, in_place=in_place)):
            return None
        resemblance = _overlap(checks.words | checks.values, offer.own.words | offer.own.values)
        titles = names.shared_words(old.name, new.name)
        return Fit(kept.subjects + kept.steps + 3 * resemblance + 2 * titles + (in_place + near) / 4, whole)

    def is_spread(self, old: Block, news: Sequence[Block]) -> Block | None:
        """If each step of a test stands in one of these, as after a split, return the one that has most."""
        checks = self.checks(old)
        contents = {new: self.offers.of(new).to(checks.words) for new in news}

        def has(content: Content, step: Step) -> bool:
            return all(map(content.has, step.values)) and self._share_of_subjects(step.subjects, content) == 1

        held = {new: {step for step in checks.steps if has(content, step)} for new, content in contents.items()}
        together = reduce(or_, (contents[new] for new, steps in held.items() if steps), Content())
        steps = set(checks.steps)
        if len(steps) < 2 or len(set().union(*held.values())) < _NEARLY_ALL * len(steps):
            return None
        if not checks.subjects or self._share_of_subjects(checks.subjects, together) < _MOST:
            return None
        return max(held, key=lambda new: len(held[new]))

    def checks(self, old: Block) -> Checks:
        if old not in self._checks:
            self._checks[old] = checks_of(old.path, old.text())
        return self._checks[old]

    def stands(self, old: Block) -> bool:
        """Whether the head still has the definition."""
        path, chain = self._diff.successor(old.path), old.chain
        if path is None:
            return False
        return len(locator(self._diff.new, "").outline(path).with_chain(chain)) >= len(old.outline.with_chain(chain))

    def place(self, old: Block) -> range:
        """The indexes of the head's lines that took the place of a block's."""
        span, change = old.span(), self._diff.change("old", old.path)

        def moved(line: int) -> range:
            hunk = change.last_hunk("old", line) if change else None
            if hunk and line < hunk.end("old"):
                return range(hunk.start("new") - 1, hunk.end("new") - 1)
            if hunk:
                line += hunk.end("new") - hunk.end("old")
            return range(line - 1, line)

        return range(moved(span.start + 1).start, moved(span.stop).stop)

    def _overlaps(self, old: Block, new: Block) -> bool:
        """Whether the new test stands where the old one did."""
        if self._diff.successor(old.path) != new.path:
            return False
        place, span = self.place(old), new.span()
        return place.start < span.stop and span.start < place.stop

    def _kept(self, checks: Checks, content: Content) -> _Kept:
        return _Kept(
            subjects=self._share_of_subjects(checks.subjects, content),
            steps=_share_of_steps(checks.steps, content),
            asserted_subjects=self._share_of_subjects(checks.asserted, content),
            asserting_steps=_share_of_steps([step for step in checks.steps if step.asserts], content),
        )

    def _is_whole(self, checks: Checks, content: Content, kept: _Kept, *, near: bool) -> bool:
        """Whether the candidate has so much of the test that no title is needed to know it."""
        if not _is_telling(checks):
            return False
        if not checks.steps:
            words = self._share_of_subjects(checks.words, content)
            return kept.subjects == 1 and words >= _MOST
        if near and len(checks.steps) >= _LONG and checks.asserted and kept.asserted_subjects == 1:
            return kept.subjects >= 0.5 and min(kept.steps, kept.asserting_steps) > 2 / 3  # its set-up may differ
        return (
            min(kept.subjects, kept.asserted_subjects) >= _MOST and min(kept.steps, kept.asserting_steps) >= _NEARLY_ALL
        )

    @staticmethod
    def _has_gained(checks: Checks, before: Content, content: Content) -> bool:
        """Whether a test that was there before owes some of its likeness to this change."""
        gained_subjects = checks.subjects & (content.words - before.words)
        return bool(gained_subjects) or _share_of_steps(checks.steps, before) < _share_of_steps(checks.steps, content)

    def _share_of_subjects(self, subjects: Collection[str], content: Content) -> float:
        lost = [subject for subject in subjects if subject not in content.words]
        if not lost:
            return 1
        renamed = self._renames.count(lost, content.subjects.difference(subjects))
        return 1 - (len(lost) - renamed) / len(subjects)


def _is_edit(
    old: Block, new: Block, checks: Checks, content: Content, kept: _Kept, *, near: bool, in_place: bool
) -> bool:
    """Whether a new test has the title or the place of an old one, and enough of its content to bear that out."""
    same_class = bool(old.parent and new.parent and old.parent.name == new.parent.name)
    steps = kept.steps if checks.steps else 0
    if in_place and _is_telling(checks) and kept.subjects >= _MOST and min(steps, kept.asserting_steps) > 0.5:
        return True
    if old.name == new.name:
        if near:
            return in_place or kept.subjects >= 0.5 or (len(checks.values) > 1 and steps >= _MOST)
        return kept.subjects > 0.5 and (kept.steps > 0 or same_class)
    if not (near or same_class):
        return False
    if names.extends(old.name, new.name) and kept.steps > 0.5:
        named = any(names.words(subject) <= names.words(old.name) for subject in checks.subjects & content.subjects)
        if named or kept.subjects >= _MOST:
            return True
    if not names.alike(old.name, new.name) or kept.subjects < 0.5:
        return False
    if in_place and len(checks.subjects) >= _LONG and kept.subjects >= _MOST:
        return True
    return steps > 0.5 or (names.extends(old.name, new.name) and (in_place or steps > 0))


def _share_of_steps(steps: Sequence[Step], content: Content) -> float:
    return sum(all(map(content.has, step.values)) for step in steps) / len(steps) if steps else 1


def _overlap(a: frozenset[str], b: frozenset[str]) -> float:
    return len(a & b) / (len(a | b) or 1)


def _is_telling(checks: Checks) -> bool:
    """Whether a test has enough content to be recognised by it."""
    return len(checks.subjects) + len(checks.values) >= 2
