"""Pairs the test families that vanished with those that appeared: moves first, then renames."""

import posixpath
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import product

from baseline_gate.model.diff import Diff, Side
from baseline_gate.model.pairing import Pairing
from baseline_gate.pairing import names
from baseline_gate.pairing.locate import locator
from baseline_gate.pairing.sites import Bodies, Site, Sites

_ALL_PAIRS = 400  # a hunk with more candidate pairs than this is paired in order
_TELLING_BODY = 5  # tokens; a shorter body, such as `pass`, identifies nothing


@dataclass(slots=True, eq=False)
class Family:
    """A test function with all its parameter cases."""

    side: Side
    suite: str
    name: str
    file: str
    rows: list[int] = field(default_factory=list)


class FamilyMatcher:
    def __init__(self, old: Iterable[Family], new: Iterable[Family], diff: Diff | None) -> None:
        self.pairing = Pairing(old, new)
        self._diff = diff

    def pair_moved(self) -> None:
        """Pairs the families that kept their name."""
        if self._diff:
            moved = _suite_mover(self._diff)
            self.pairing.by(lambda f: (moved(f.suite), f.name), lambda f: (names.parts(f.suite), f.name))
        self.pairing.by(lambda f: (names.parts(f.suite)[-1], f.name), unique=True)
        self.pairing.by(lambda f: f.name or None, unique=True)

    def pair_renamed(self) -> None:
        """Pairs families by their place and body in the diff. These are guesses, and never excuse a pinned test."""
        if not (self._diff and self.pairing.old and self.pairing.new):
            return
        bodies = Bodies(self._diff, self._sites["old"], self._sites["new"])
        own = {f: self._sites[f.side].take(names.own_terms(f.name), self._files(f)) for f in self._unpaired()}
        self._pair_in_hunks(own, bodies, lambda family, site: "")
        group = {f: next(iter(self._group_sites(f)), None) for f in self._unpaired()}
        self._pair_in_hunks(group, bodies, lambda family, site: family.name.replace(site.term, "", 1))

        def body(family: Family) -> Hashable | None:
            site = own[family]
            tokens = self._sites[family.side].body(site) if site else ()
            return tokens if len(tokens) >= _TELLING_BODY else None

        self.pairing.by(body, unique=True)
        # A title that stands on no changed line was filled in from a template.
        self.pairing.by(lambda family: _template(family) if " " in family.name and not own[family] else None)

    def is_explained(self, family: Family) -> bool:
        """Whether the diff shows a reason for an old family to be gone."""
        if self._diff is None:
            return False
        terms = [*names.own_terms(family.name), *names.group_terms(family.suite, family.name)]
        files = self._files(family)
        changes = (self._diff.change("old", path) for path in files)
        deleted = any(change and change.new is None for change in changes)
        return deleted or bool(self._sites["old"].find(terms, files))

    def _pair_in_hunks(
        self, sites: dict[Family, Site | None], bodies: Bodies, rest: Callable[[Family, Site], str]
    ) -> None:
        """Pairs families whose sites share a hunk, if they agree on `rest` and have a like name or body."""

        def key(family: Family) -> Hashable | None:
            site = sites[family]
            return (site.hunk, rest(family, site)) if site else None

        for olds, news in self.pairing.groups(key):
            few = len(olds) * len(news) <= _ALL_PAIRS
            options = list(product(olds, news) if few else zip(olds, news, strict=False))
            # Among several candidates the body decides first. For a single one, the cheaper test does.
            criteria = (bodies.kept, _alike) if len(options) > 1 else (_alike, bodies.kept)
            for is_same, (old, new) in product(criteria, options):
                old_site, new_site = sites[old], sites[new]
                unpaired = old in self.pairing.old and new in self.pairing.new
                if unpaired and old_site and new_site and is_same(old_site, new_site):
                    self.pairing.join(old, new)

    def _unpaired(self) -> list[Family]:
        return [*self.pairing.old, *self.pairing.new]

    def _group_sites(self, family: Family) -> list[Site]:
        return self._sites[family.side].find(names.group_terms(family.suite, family.name), self._files(family))

    def _files(self, family: Family) -> list[str]:
        assert self._diff
        return list(locator(self._diff.tree(family.side), "").files(family.suite, family.file))

    @cached_property
    def _sites(self) -> dict[Side, Sites]:
        assert self._diff
        wanted: dict[Side, set[str]] = {"old": set(), "new": set()}
        for family in self._unpaired():
            wanted[family.side].update(names.own_terms(family.name), names.group_terms(family.suite, family.name))
        return {side: Sites(self._diff, side, terms - {""}) for side, terms in wanted.items()}


def _alike(old: Site, new: Site) -> bool:
    return names.alike(old.term, new.term)


def _template(family: Family) -> Hashable:
    """What the titles of one template have in common: their file, and their words without numbers and strings."""
    words = tuple(word for word in family.name.split() if word.isalpha())
    return family.file or family.suite.strip().replace(family.name.strip(), ""), words


def _suite_mover(diff: Diff) -> Callable[[str], tuple[str, ...]]:
    """Applies git's file renames to a suite, which may name a file from any of its parent folders."""
    moves = {}
    for change in diff.changes:
        if change.old and change.new and change.old != change.new:
            old, new = names.file_parts(change.old), names.file_parts(change.new)
            shared = len(posixpath.commonprefix([list(old[:-1]), list(new[:-1])]))
            moves.update({old[start:]: new[start:] for start in range(shared + 1)})

    @cache
    def moved(suite: str) -> tuple[str, ...]:
        parts = names.parts(suite)
        size = next((size for size in range(len(parts), 0, -1) if parts[:size] in moves), 0)
        return moves[parts[:size]] + parts[size:] if size else parts

    return moved
