"""Pairs the rows that have the same id in both runs. This settles nearly all of them."""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from baseline_gate.model.cases import Cases, Outcome
from baseline_gate.model.namesakes import Key
from baseline_gate.model.pairing import Pairing
from baseline_gate.pairing.case_pairs import UNPAIRED, Partners
from baseline_gate.pairing.rows import RowMatcher, anything, only

_JOINT = " › "  # after a prefix


class Places(NamedTuple):
    """Each row's file on both sides; empty where it is not known."""

    old: Sequence[str]
    new: Sequence[str]


def pair_ids(matcher: RowMatcher, places: Places, changed: Collection[str] | None) -> tuple[Partners, list[int]]:
    """Return each new row's partner, and the old rows that have none.

    A test that left one of the `changed` files is not paired with its namesake in another. None stands for every file.
    """
    old, new = matcher.old, matcher.new
    shared = old.namesakes.rows.keys() | new.namesakes.rows.keys()
    if not shared and old.names == new.names and old.suites == new.suites and places.old == places.new:
        return array("i", range(len(new))), []

    def stays(before: int, after: int) -> bool:
        was, now = places.old[before], places.new[after]
        if was == now or not (was and now) or new.folded or old.folded:
            return True
        return changed is not None and was not in changed

    partners = array("i", [UNPAIRED]) * len(new)
    old_rows, new_rows = _pair_stretches(matcher, places, partners, {suite for suite, _ in shared})
    waiting = _by_key(old, old_rows)
    gone: list[int] = []
    for key, news in _by_key(new, new_rows).items():
        olds = waiting.pop(key, [])
        if len(olds) == len(news) == 1 and matcher.may_be_one_run(olds[0], news[0]):
            pairs = [(olds[0], news[0])] if stays(olds[0], news[0]) else []
        elif _line_up(matcher, places, olds, news):
            pairs = list(zip(olds, news, strict=True))
        else:
            pairs = _pair_namesakes(matcher, places, olds, news, changed)
        for before, after in pairs:
            partners[after] = before
        if len(pairs) < len(olds):
            gone += set(olds).difference(before for before, _ in pairs)
    return partners, sorted([*gone, *(row for rows in waiting.values() for row in rows)])


def pair_prefixed(old: Cases, new: Cases, rows: Pairing[int]) -> None:
    """Pair a run with one in which every name gained or lost a prefix, as when a runner starts to name the files."""
    if len(rows.old) < len(old):
        return
    for short, long in ((old, new), (new, old)):
        known = set(short.names)
        prefixed = ((row, name) for row, name in enumerate(long.names) if _JOINT in name)
        options = [(row, *split) for row, name in prefixed for split in _splits(name) if split[1] in known]
        # Of several names that end alike, the one whose prefix fits most others is meant.
        support = Counter(prefix for _, prefix, _ in options)
        chosen = {rest: long.names[row] for row, prefix, rest in sorted(options, key=lambda each: support[each[1]])}
        lengthened = [chosen.get(name) for name in short.names]
        if short is old:
            rows.by(lengthened.__getitem__, new.names.__getitem__)
        else:
            rows.by(old.names.__getitem__, lengthened.__getitem__)


def _splits(name: str) -> list[tuple[str, str]]:
    """Each way to take a prefix off a name."""
    return [(name[: found.start()], name[found.end() :]) for found in re.finditer(_JOINT, name)]


def _pair_stretches(
    matcher: RowMatcher, places: Places, partners: Partners, crowded: Collection[str]
) -> tuple[list[int], list[int]]:
    """Pair whole the unchanged stretches of the suites that have no namesakes. Return the other rows."""
    old, new = matcher.old, matcher.new
    whole: dict[Key, range] = {}
    old_rows: list[int] = []
    for run in old.runs():
        if old.suites[run.start] in crowded:
            old_rows += run
        else:
            whole[old.key(run.start)] = run
    new_rows: list[int] = []
    for run in new.runs():
        key = new.key(run.start)
        was = whole.get(key)
        before = slice(was.start, was.stop) if was else slice(0)
        after = slice(run.start, run.stop)
        if old.names[before] == new.names[after] and places.old[before] == places.new[after]:
            partners[after] = array("i", whole.pop(key))
        else:
            new_rows += run
    return [*old_rows, *(row for run in whole.values() for row in run)], new_rows


def _by_key(cases: Cases, rows: Iterable[int]) -> dict[Key, list[int]]:
    groups = defaultdict(list)
    for row in rows:
        groups[cases.suites[row], cases.names[row]].append(row)
    return groups


def _line_up(matcher: RowMatcher, places: Places, olds: Sequence[int], news: Sequence[int]) -> bool:
    """Whether an id's rows pair in order, as they do on the legs of an unchanged matrix."""
    old, new = matcher.old, matcher.new
    return len(olds) == len(news) and all(
        places.old[before] == places.new[after]
        and old.outcomes[before] == new.outcomes[after] != Outcome.FAILED
        and old.contexts[before].group == new.contexts[after].group
        and matcher.legs.old(before) == matcher.legs.new(after)
        for before, after in zip(olds, news, strict=True)
    )


def _pair_namesakes(
    matcher: RowMatcher, places: Places, olds: list[int], news: list[int], changed: Collection[str] | None
) -> list[tuple[int, int]]:
    """Pair the rows of one id by their file and group, and then those that can only have moved."""
    old, new = matcher.old, matcher.new
    if not olds:
        return []
    if old.folded or new.folded:  # its one row has the worst outcome of them all
        return [(max(olds, key=old.outcome), max(news, key=new.outcome))]
    rows = Pairing(olds, news)

    def was(row: int) -> str:
        return places.old[row] or old.contexts[row].package

    def now(row: int) -> str:
        return places.new[row] or new.contexts[row].package

    matcher.pair(rows, lambda row: (was(row), old.contexts[row].group), lambda row: (now(row), new.contexts[row].group))
    # A row whose place is still there has lost a leg or a repeat, and is not some other place's test.
    kept = {(was(row), old.contexts[row].group) for row, _ in rows.pairs}

    def is_free(row: int) -> bool:
        return (was(row), old.contexts[row].group) not in kept

    def is_untouched(row: int) -> bool:
        return not places.old[row] or (changed is not None and places.old[row] not in changed)

    matcher.pair(rows, lambda row: was(row) if is_free(row) else None, now)
    matcher.pair(rows, only(lambda row: is_free(row) and is_untouched(row)), anything)
    return rows.pairs
