"""Pairs rows that nothing in their names tells apart: namesakes, legs, and cases whose parameters changed."""

import re
from collections.abc import Callable, Hashable, Sequence
from itertools import product

from baseline_gate.model.cases import Cases, Outcome
from baseline_gate.model.pairing import Key, Pairing
from baseline_gate.pairing import names
from baseline_gate.pairing.legs import Legs, likeness

_POSITION = re.compile(r"(?<=:)\d+|(?<=line )\d+")
_MOST_LEGS = 50  # that are compared by their names; this keeps a huge matrix linear


def trace(cases: Cases, row: int) -> str | None:
    """A failure's words without line numbers, if they say more than one line and so can identify it."""
    detail = cases.details.get(row, "")
    if cases.outcomes[row] != Outcome.FAILED or "\n" not in detail:
        return None
    return _POSITION.sub("", names.stable(detail))


def anything(row: int) -> bool:
    """The key under which all rows are alike."""
    return True


def only(takes_part: Callable[[int], bool]) -> Key[int]:
    """The key under which the rows that take part are alike, and the others sit the pass out."""
    return lambda row: True if takes_part(row) else None


def _message(cases: Cases, row: int) -> str | None:
    if cases.outcomes[row] != Outcome.FAILED:
        return None
    return names.stable(cases.details.get(row, "").partition("\n")[0])


class RowMatcher:
    """Pairs rows leg by leg, and so that an old failure excuses only itself."""

    def __init__(self, old: Cases, new: Cases) -> None:
        self.old, self.new = old, new
        self.legs = Legs(old, new)

    def pair(self, rows: Pairing[int], old_key: Key[int], new_key: Key[int], *, renamed: bool = False) -> None:
        """Pair the rows that share a key: within each leg, and then across shards.

        The report of a `renamed` test may be named after it, so then a lost leg and a gained one can be the same.
        """
        for olds, news in rows.groups(old_key, new_key):
            group = Pairing(olds, news)
            for same_leg in group.groups(self.legs.old, self.legs.new):
                for pair in self._twins(*same_leg):
                    group.join(*pair)
            self._pair_across_shards(group, renamed)
            for pair in group.pairs:
                rows.join(*pair)

    def may_be_one_run(self, old: int, new: int) -> bool:
        return self.legs.may_trade(self.legs.old(old), self.legs.new(new))

    def _pair_across_shards(self, rows: Pairing[int], renamed: bool) -> None:
        if not (rows.old and rows.new):
            return
        old_legs = list(dict.fromkeys(map(self.legs.old, rows.old)))[:_MOST_LEGS]
        new_legs = list(dict.fromkeys(map(self.legs.new, rows.new)))[:_MOST_LEGS]
        for was, now in sorted(product(old_legs, new_legs), key=lambda legs: -likeness(*legs)):
            if renamed or self.legs.may_trade(was, now):
                olds = [row for row in rows.old if self.legs.old(row) == was]
                news = [row for row in rows.new if self.legs.new(row) == now]
                for pair in self._twins(olds, news):
                    rows.join(*pair)

    def _twins(self, olds: Sequence[int], news: Sequence[int]) -> list[tuple[int, int]]:
        """Pair rows by what happened to them. In doubt, a failure is paired with a row that did not fail."""
        if len(olds) == len(news) == 1:
            return [(olds[0], news[0])]
        if len(olds) == len(news) and all(self.old.outcomes[row] == Outcome.PASSED for row in olds):
            return list(zip(olds, news, strict=True))  # an extra run finds a repeat by its place, so it keeps that
        rows = Pairing(olds, news)

        def by(key: Callable[[Cases, int], Hashable | None]) -> None:
            rows.by(lambda row: key(self.old, row), lambda row: key(self.new, row))

        by(trace)
        if len(olds) == len(news) and not self.legs.unnamed:
            # A short message may be that of a twin, so it must come from the same place too.
            for old, new in zip(olds, news, strict=True):
                message = _message(self.old, old)
                if message is not None and message == _message(self.new, new) and old in rows.old and new in rows.new:
                    rows.join(old, new)
        else:
            by(_message)

        before, now = self.old.outcomes, self.new.outcomes
        rows.by(only(lambda row: before[row] != Outcome.FAILED), only(lambda row: now[row] == Outcome.FAILED))
        by(lambda cases, row: None if cases.outcomes[row] == Outcome.FAILED else cases.outcomes[row])
        rows.by(anything, only(lambda row: now[row] != Outcome.FAILED))
        rows.by(anything)
        return rows.pairs
