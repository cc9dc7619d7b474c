"""Follows namesakes by their bodies, where one has taken the place, and so the id, of another."""

import re
from bisect import bisect_right
from collections.abc import Hashable
from itertools import islice

from baseline_gate.model.cases import Cases
from baseline_gate.model.diff import Diff, Hunk, Side
from baseline_gate.model.pairing import Pairing
from baseline_gate.pairing import names
from baseline_gate.pairing.case_pairs import UNPAIRED, CasePairs
from baseline_gate.pairing.locate import locator
from baseline_gate.pairing.rows import RowMatcher, trace
from baseline_gate.source.checked import checks_of
from baseline_gate.source.outline import Block
from baseline_gate.source.paths import is_code, is_test

_MOST_TITLES = 200  # that are looked for in untouched files
_MOST_ELSEWHERE = 500  # rows of those files
_REPEAT = re.compile(r"#\d\d\b")


def follow_bodies(pairs: CasePairs, matcher: RowMatcher, gone: list[int], diff: Diff) -> tuple[list[int], set[int]]:
    """Correct the pairs by id. Return the old rows that are gone now, and the new rows that only copy an old test."""
    old, new, partners = pairs.old, pairs.new, pairs.partners
    titles = _contested_titles(old, gone, diff)
    if not titles or old.folded or new.folded:
        return gone, set()
    before, after = _blocks(old, diff, "old", titles), _blocks(new, diff, "new", titles)
    bodies = {block: (block.name, "".join(block.text().split())) for block in {*before.values(), *after.values()}}

    def is_doubtful(row: int) -> bool:
        partner = partners[row]
        if partner not in before or bodies[before[partner]] == bodies[after[row]]:
            return False
        return trace(new, row) is None or trace(new, row) != trace(old, partner)

    doubtful = {row: partners[row] for row in after if is_doubtful(row)}
    olds = sorted({*doubtful.values(), *(row for row in gone if row in before)})
    rows = Pairing(olds, [row for row in after if row in doubtful or partners[row] == UNPAIRED])
    for row in doubtful:
        partners[row] = UNPAIRED

    def key(cases: Cases, row: int, block: Block, *, in_place: bool) -> Hashable:
        name = _REPEAT.sub("", cases.names[row])
        case = name if block.is_template else name.removeprefix(names.family(name))
        place = (block.path, block.chain, cases.suites[row]) if in_place else None
        return bodies[block], case, place

    def pair_by_body(*, in_place: bool) -> None:
        matcher.pair(
            rows,
            lambda row: key(old, row, before[row], in_place=in_place),
            lambda row: key(new, row, after[row], in_place=in_place),
        )

    if doubtful:
        pair_by_body(in_place=True)
        stayed = len(rows.pairs)
        pair_by_body(in_place=False)
        pairs.renamed += (now for was, now in rows.pairs[stayed:] if old.key(was) != new.key(now))
    known = {bodies[block] for block in before.values()}
    copies = {row for row in rows.new if bodies[after[row]] in known}
    for row, partner in doubtful.items():
        # Unless it is a copy of an unrelated test, it was edited in its place.
        if row in rows.new and partner in rows.old and (row not in copies or _is_related(before[partner], after[row])):
            rows.join(partner, row)
    for was, now in rows.pairs:
        partners[now] = was
    lost = {*gone, *doubtful.values()}.difference(was for was, _ in rows.pairs)
    wanted = {bodies[before[row]] for row in lost if row in before}
    return sorted(lost), {row for row in copies if row in rows.new and bodies[after[row]] not in wanted}


def _is_related(old: Block, new: Block) -> bool:
    was, now = checks_of(old.path, old.text()), checks_of(new.path, new.text())
    return 2 * len(was.subjects & now.words) >= len(was.subjects)


def _contested_titles(old: Cases, gone: list[int], diff: Diff) -> set[str]:
    """The titles of which the change both takes lines and gives some, or takes some from one of several."""
    twins = (locator(diff.old, "").block(old, row) for row in gone if old.key(row) in old.namesakes.rows)
    losing = [*_touched(diff, "old"), *filter(None, twins)]
    if not losing:
        return set()
    gaining = {block.name for block in _touched(diff, "new")}
    shared = bool(old.namesakes.rows)
    return {
        block.name
        for block in losing
        if shared or block.name in gaining or len(block.outline.by_term.get(block.name, ())) > 1
    }


def _touched(diff: Diff, side: Side) -> list[Block]:
    """The blocks in which one side has changed lines."""
    edited: dict[str, list[Hunk]] = {}
    for change in diff.changes:
        path = change.path(side)
        hunks = [hunk for hunk in change.hunks if hunk.lines(side)]
        if path and hunks and is_test(path) and is_code(path):
            edited[path] = hunks
    found: list[Block] = []
    for outline in locator(diff.tree(side), "").outlines(edited):
        lines = [block.line for block in outline.blocks]
        for hunk in edited[outline.path]:
            first = max(bisect_right(lines, hunk.start(side)) - 1, 0)
            found += outline.blocks[first : bisect_right(lines, hunk.end(side) - 1)]
    return found


def _blocks(cases: Cases, diff: Diff, side: Side, titles: set[str]) -> dict[int, Block]:
    """The definitions of the rows that have these titles."""
    found = locator(diff.tree(side), "")
    paths = {path for change in diff.changes if (path := change.path(side)) and is_test(path)}
    rows = set(found.rows_in(cases, paths))
    if len(titles) <= _MOST_TITLES:
        endings = tuple(titles)
        elsewhere = (row for row, name in enumerate(cases.names) if name.endswith(endings) and row not in rows)
        rows.update(list(islice(elsewhere, _MOST_ELSEWHERE)))
    blocks = ((row, found.block(cases, row)) for row in sorted(rows))
    return {row: block for row, block in blocks if block and block.name in titles}
