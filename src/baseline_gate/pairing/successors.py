"""Finds what became of the test families that vanished: moves first, then renames, then merges."""

import posixpath
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property

from baseline_gate.model.diff import Diff
from baseline_gate.model.pairing import Pairing
from baseline_gate.pairing import names
from baseline_gate.pairing.families import Family
from baseline_gate.pairing.likeness import Fit, Likeness
from baseline_gate.pairing.mentions import Mentions
from baseline_gate.source.outline import Block

_TELLING_BODY = 20  # characters; a shorter body, such as `pass`, identifies nothing
_SAME_SUITE = 0.125  # added to a score, to break a tie
_MOST_CANDIDATES = 40  # of each kind for one test, which keeps a huge change linear

Candidate = tuple[Family, Block]


@dataclass(slots=True)
class Succession:
    """A family of the head, and the vanished ones that live on in it."""

    new: Family
    olds: list[Family] = field(default_factory=list)
    certain: bool = False  # its name shows it, and not only its content
    quiet: bool = False  # nobody renamed it: its name differs from run to run


class Successors:
    """Matches vanished families with those of the head. `found` and `unmatched` hold the result."""

    def __init__(self, old: Iterable[Family], new: Iterable[Family], diff: Diff | None) -> None:
        self._pairing = Pairing(old, new)
        self._diff = diff
        self._bodies: dict[Block, str] = {}
        self.found: dict[Family, Succession] = {}

    @property
    def unmatched(self) -> list[Family]:
        return list(self._pairing.old)

    def match(self, edited: Callable[[], Iterable[Family]], block_of: Callable[[Family], Block | None]) -> None:
        """Run every pass. `edited` gives the surviving families of edited files, and `block_of` a family's source."""
        self._by_name()
        if self._diff is None or not self._pairing.old:
            return
        self._by_body(self._diff)
        self._by_mention(self._diff)
        if any(family.block for family in self._pairing.old):
            families = dict.fromkeys([*self._pairing.new, *edited()])
            self._by_content(self._diff, [(family, block) for family in families if (block := block_of(family))])

    def _by_name(self) -> None:
        """Pair the families that follow a renamed file, and those of which nothing but the name is known."""
        if self._diff:
            diff, moved = self._diff, _suite_mover(self._diff)

            def old_place(family: Family) -> Hashable:
                return diff.successor(family.file), moved(family.scope), _chain(family)

            self._pair(old_place, lambda f: (f.file, names.parts(f.scope), _chain(f)), certain=True)
        for key in (lambda f: (names.parts(f.suite)[-1], f.name), lambda f: f.name or None):
            for olds, news in self._pairing.groups(key):
                if len(olds) == len(news) == 1 and not (olds[0].block and news[0].block):
                    self._join(olds[0], news[0], certain=True)

    def _by_body(self, diff: Diff) -> None:
        """Pair the families whose bodies are the same, the nearest first."""

        def key(*, title: bool, file: bool, suite: bool) -> Callable[[Family], Hashable | None]:
            def of(family: Family) -> Hashable | None:
                if family.block is None:
                    return None
                body = self._body(family.block)
                if len(body) < _TELLING_BODY and not (title and file):
                    return None
                path = diff.successor(family.block.path) if family.side == "old" else family.block.path
                return (
                    body,
                    family.block.name if title else None,
                    path if file else None,
                    names.parts(family.scope)[-1] if suite else None,
                )

            return of

        self._pair(key(title=False, file=True, suite=True), unique=True)
        for title in (True, False):
            for file, suite in ((True, True), (False, True), (True, False), (False, False)):
                self._pair(key(title=title, file=file, suite=suite))

    def _by_mention(self, diff: Diff) -> None:
        """Pair the families whose definitions cannot be found."""
        if all(family.block for family in (*self._pairing.old, *self._pairing.new)):
            return
        mentions = Mentions(diff)
        for pair, quiet in ((mentions.pair_generated, True), (mentions.pair_renamed, False)):
            families = Pairing(self._pairing.old, self._pairing.new)
            pair(families)
            for old, new in families.pairs:
                self._join(old, new).quiet = quiet

    def _by_content(self, diff: Diff, offered: Sequence[Candidate]) -> None:
        likeness = Likeness(diff)
        candidates = _Candidates(diff, likeness, offered)
        for find in (candidates.nearest, candidates.sharing):
            fits = [
                (fit, old, new)
                for old in self._pairing.old
                if old.block
                for new, block in find(old.block)
                if (fit := self._fit(likeness, old, old.block, new, block))
            ]
            fits.sort(key=lambda each: -each[0].score)
            for fit, old, new in fits:
                is_free = new in self._pairing.new
                if old in self._pairing.old and (is_free or (fit.whole and self._may_take_in(new, old))):
                    self._join(old, new)
        for old in list(self._pairing.old):
            if old.block and not likeness.stands(old.block):
                near = {block: new for new, block in candidates.nearest(old.block) if new.survivor is None}
                block = likeness.is_spread(old.block, list(near))
                if block and self._may_take_in(near[block], old):
                    self._join(old, near[block])

    def _fit(self, likeness: Likeness, old: Family, before: Block, new: Family, after: Block) -> Fit | None:
        survivor = new.survivor is not None or new.block is None
        # A definition that still stands was left out of the run. Only its own new name can account for that.
        if likeness.stands(before) and (survivor or before.chain != after.chain):
            return None
        fit = likeness.fit(before, after, survivor=survivor, same_suite=old.scope == new.scope)
        if fit and old.scope == new.scope:
            return Fit(fit.score + _SAME_SUITE, fit.whole)
        return fit

    def _may_take_in(self, new: Family, old: Family) -> bool:
        """Whether `new` can stand for `old` too. Equal bodies in two suites differ by their set-up, so not for both."""
        others = self.found[new].olds if new in self.found else []

        def is_copy(other: Family) -> bool:
            if not (old.block and other.block):
                return True
            same_place = (old.block.path, old.block.parent) == (other.block.path, other.block.parent)
            together = same_place and old.scope == other.scope
            return not together and self._body(old.block) == self._body(other.block)

        return not any(map(is_copy, others))

    def _body(self, block: Block) -> str:
        if block not in self._bodies:
            self._bodies[block] = "".join(block.text().split())
        return self._bodies[block]

    def _pair(
        self,
        old_key: Callable[[Family], Hashable | None],
        new_key: Callable[[Family], Hashable | None] | None = None,
        *,
        unique: bool = False,
        certain: bool = False,
    ) -> None:
        for olds, news in self._pairing.groups(old_key, new_key):
            if not unique or len(olds) == len(news) == 1:
                for old, new in zip(olds, news, strict=False):
                    self._join(old, new, certain=certain)

    def _join(self, old: Family, new: Family, *, certain: bool = False) -> Succession:
        del self._pairing.old[old]
        self._pairing.new.pop(new, None)
        if new not in self.found:
            self.found[new] = Succession(new, certain=certain or old.name == new.name)
        self.found[new].olds.append(old)
        return self.found[new]


class _Candidates:
    """The tests of the head that are worth comparing with a vanished one."""

    def __init__(self, diff: Diff, likeness: Likeness, offered: Sequence[Candidate]) -> None:
        self._diff, self._likeness, self._offered = diff, likeness, offered
        self._by_title: dict[str, list[Candidate]] = defaultdict(list)
        self._by_path: dict[str | None, list[Candidate]] = defaultdict(list)
        for candidate in sorted(offered, key=_line):
            self._by_title[candidate[1].name].append(candidate)
            self._by_path[candidate[1].path].append(candidate)

    def nearest(self, old: Block) -> list[Candidate]:
        """Those around its place, and those of its title."""
        same_file = self._by_path.get(self._diff.successor(old.path), [])
        middle = bisect_left(same_file, self._likeness.place(old).start, key=_line)
        start = max(0, middle - _MOST_CANDIDATES // 3)
        return [*same_file[start : start + _MOST_CANDIDATES], *self._by_title.get(old.name, [])[:_MOST_CANDIDATES]]

    def sharing(self, old: Block) -> list[Candidate]:
        """Those, in any file, that have its rarest values and subjects."""
        checks = self._likeness.checks(old)
        holders = filter(None, map(self._by_feature.get, sorted(checks.values | checks.subjects)))
        return [candidate for found in sorted(holders, key=len)[:2] for candidate in found[:_MOST_CANDIDATES]]

    @cached_property
    def _by_feature(self) -> dict[str, list[Candidate]]:
        index = defaultdict(list)
        for candidate in self._offered:
            content = self._likeness.offers.of(candidate[1]).to(())
            for feature in content.values | content.words:
                index[feature].append(candidate)
        return index


def _line(candidate: Candidate) -> int:
    return candidate[1].line


def _chain(family: Family) -> Hashable:
    return family.block.chain if family.block else family.name


def _suite_mover(diff: Diff) -> Callable[[str], tuple[str, ...]]:
    """Make a function that applies git's renames to a suite, which may name a file from any of its parent folders."""
    moves = {}
    for old_path, new_path in diff.renames.items():
        old, new = names.file_parts(old_path), names.file_parts(new_path)
        shared = len(posixpath.commonprefix([list(old[:-1]), list(new[:-1])]))
        moves.update({old[start:]: new[start:] for start in range(shared + 1)})

    @cache
    def moved(suite: str) -> tuple[str, ...]:
        parts = names.parts(suite)
        size = next((size for size in range(len(parts), 0, -1) if parts[:size] in moves), 0)
        return moves[parts[:size]] + parts[size:] if size else parts

    return moved
