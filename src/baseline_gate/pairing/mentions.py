"""What a change says of tests whose definitions cannot be found, as in a language that the gate does not know."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from baseline_gate.model.diff import Diff, Hunk, Side
from baseline_gate.model.pairing import Pairing
from baseline_gate.pairing import names
from baseline_gate.pairing.families import Family
from baseline_gate.pairing.locate import locator


class _Mention(NamedTuple):
    """A changed line that has a term of a test's name."""

    term: str
    hunk: Hunk
    rest: str  # of the name, where the term is that of a group


class Mentions:
    """Finds the names of tests in the changed lines."""

    def __init__(self, diff: Diff) -> None:
        self._diff = diff

    def explain(self, family: Family) -> bool:
        """Whether the change shows a reason for a family of the base to be gone."""
        changes = [self._diff.change("old", path) for path in self._files(family)]
        if any(change and change.new is None for change in changes):
            return True
        if family.block and (change := self._diff.change("old", family.block.path)):
            span = family.block.span()
            if any(hunk.old_start <= span.stop and span.start + 1 < hunk.end("old") for hunk in change.hunks):
                return True
        return bool(self._own(family) or self._group(family))

    def pair_renamed(self, families: Pairing[Family]) -> None:
        """Pair the families of which one hunk replaces the name, or the group's, by a like one."""
        self._pair_in_hunks(families, self._own)
        self._pair_in_hunks(families, self._group)
        families.by(lambda family: None if family.block or self._own(family) else _template(family))

    def pair_generated(self, families: Pairing[Family]) -> None:
        """Pair the families that an untouched file gives in equal number under other names."""

        def key(family: Family) -> Hashable | None:
            files = [] if family.block else self._files(family)
            untouched = len(files) == 1 and not self._diff.change(family.side, files[0])
            return (family.scope, files[0]) if untouched else None

        for olds, news in families.groups(key):
            if len(olds) == len(news):
                for old, new in zip(olds, news, strict=True):
                    families.join(old, new)

    def _pair_in_hunks(self, families: Pairing[Family], find: Callable[[Family], _Mention | None]) -> None:
        mentions = {family: found for family in (*families.old, *families.new) if (found := find(family))}

        def key(family: Family) -> Hashable | None:
            return (mentions[family].hunk, mentions[family].rest) if family in mentions else None

        def fits(old: Family, new: Family) -> bool:
            return not (old.block and new.block) and names.alike(mentions[old].term, mentions[new].term)

        families.where(key, fits)

    def _own(self, family: Family) -> _Mention | None:
        return next(self._find(family.side, names.own_terms(family.name)), None)

    def _group(self, family: Family) -> _Mention | None:
        found = next(self._find(family.side, names.group_terms(family.suite, family.name)), None)
        return found._replace(rest=family.name.replace(found.term, "", 1)) if found else None

    def _find(self, side: Side, terms: Iterable[str]) -> Iterator[_Mention]:
        hunks = self._hunks[side]
        return (_Mention(term, hunks[term], "") for term in terms if term in hunks)

    def _files(self, family: Family) -> list[str]:
        return list(locator(self._diff.tree(family.side), "").files(family.suite, family.file))

    @cached_property
    def _hunks(self) -> dict[Side, dict[str, Hunk]]:
        """For each side, a hunk that has each term."""
        hunks = [hunk for change in self._diff.changes for hunk in change.hunks]
        sides: tuple[Side, ...] = ("old", "new")
        return {
            side: {term: hunk for hunk in hunks for line in hunk.lines(side) for term in names.terms_of(line)}
            for side in sides
        }


def _template(family: Family) -> Hashable | None:
    """What the titles of one template have in common: their file, and their words without numbers and strings."""
    if " " not in family.name:
        return None
    words = tuple(word for word in family.name.split() if word.isalpha())
    return family.file or family.suite.strip().replace(family.name.strip(), ""), words
