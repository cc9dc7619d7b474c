"""Follows the rows whose ids are gone to the families that they live on in, and pairs them there."""

from collections.abc import Callable, Iterable, Sequence
from itertools import product

from baseline_gate.formats.cases.stand_ins import subtest_owner
from baseline_gate.model.cases import Outcome
from baseline_gate.model.diff import Diff, FileChange
from baseline_gate.model.pairing import Pairing
from baseline_gate.pairing import names
from baseline_gate.pairing.case_pairs import UNPAIRED, CasePairs
from baseline_gate.pairing.families import Families, Family
from baseline_gate.pairing.locate import locator
from baseline_gate.pairing.rows import RowMatcher
from baseline_gate.pairing.successors import Succession, Successors
from baseline_gate.source.outline import Block
from baseline_gate.source.paths import is_code

_MOST_COMPARED = 1000  # pairs of names within one family


class Descent:
    """Fills in `pairs` for the rows that no id paired."""

    def __init__(self, pairs: CasePairs, matcher: RowMatcher, diff: Diff | None) -> None:
        self._pairs, self._matcher, self._diff = pairs, matcher, diff
        self._old, self._new = Families("old", pairs.old, diff), Families("new", pairs.new, diff)

    def follow(self, gone: Iterable[int], added: Iterable[int]) -> list[Family]:
        """Record what became of the gone rows. Return the families that have no successor."""
        self._old.add(gone)
        self._new.add(added)
        self._new.add_survivors(self._rows_beside_the_gone())
        vanished = []
        for key, old in self._old.by_key.items():
            new = self._new.by_key.get(key)
            if new and not self._is_namesake(old, new):
                self._join_cases(old, new)
            else:
                vanished.append(old)
        appeared = [family for family in self._new.by_key.values() if family.survivor is None]
        successors = Successors(vanished, appeared, self._diff)
        successors.match(self._edited, self._block_of)
        for succession in successors.found.values():
            self._join_succession(succession)
        return successors.unmatched

    def _rows_beside_the_gone(self) -> list[int]:
        """The paired rows that may be of the same family as a gone one."""
        new, families = self._pairs.new, self._old.by_key.values()
        suites = {family.suite for family in families if family.block is None}
        rows = [row for run in new.runs() if new.suites[run.start] in suites for row in run] if suites else []
        if self._diff:
            after = locator(self._diff.new, "")
            blocks = [family.block for family in families if family.block]
            outlines = after.outlines([block.path for block in blocks])
            paths = {now.path for block, now in zip(blocks, outlines, strict=True) if now.with_chain(block.chain)}
            suites = {family.suite for family in families if family.block and family.block.path in paths}
            if paths:
                rows += after.rows_in(new, paths)
                rows += (row for run in new.runs() if new.suites[run.start] in suites for row in run)
        return [row for row in sorted(set(rows)) if self._pairs.partners[row] != UNPAIRED]

    def _edited(self) -> list[Family]:
        """The surviving families of the files that gained lines, or kept some of a vanished test's."""
        assert self._diff
        changes = [change for change in self._diff.changes if any(hunk.added for hunk in change.hunks)]
        for family in self._old.by_key.values():
            if family.block is None:
                continue
            change = self._diff.change("old", family.block.path)
            if change and _is_partly_kept(family.block, change):
                changes.append(change)
        paths = {change.new for change in changes if change.new and is_code(change.new)}
        rows = locator(self._diff.new, "").rows_in(self._pairs.new, paths) if paths else ()
        self._new.add_survivors(row for row in rows if self._pairs.partners[row] != UNPAIRED)
        survivors = [family for family in self._new.by_key.values() if family.survivor is not None]
        return [family for family in survivors if family.rows or (family.block and family.block.path in paths)]

    def _block_of(self, family: Family) -> Block | None:
        """A family's definition. New cases that are named by their parameters alone have their class to show."""
        assert self._diff
        if family.block or family.name or not family.rows:
            return family.block
        return locator(self._diff.new, "").suite_block(self._pairs.new, family.row)

    def _is_namesake(self, old: Family, new: Family) -> bool:
        """Whether two families with one key share only their name."""
        pairs = self._pairs
        if self._diff and old.block and new.survivor is not None:  # it may have moved in
            return locator(self._diff.old, "").block(pairs.old, pairs.partners[new.survivor]) is not old.block
        plain = all(pairs.old.names[row] == old.name for row in old.rows)
        return old.block is None and plain and not new.rows and pairs.new.names[new.row] == new.name

    def _join_cases(self, old: Family, new: Family) -> None:
        """Pair the rows of one definition, whose parameters or generated titles changed."""
        _, lost = self._join_rows([old], new)
        lost = [row for row in lost if not self._was_repeat(row, old, new)]
        if lost:
            self._pairs.reduced.append((new.row, lost))
        new.survivor = new.row
        new.rows = [row for row in new.rows if self._pairs.partners[row] == UNPAIRED]

    def _was_repeat(self, row: int, old: Family, new: Family) -> bool:
        """Whether the runner listed one test again, after a failure or although its file is untouched."""
        pairs, block = self._pairs, old.block
        if block is None or block.is_template or self._diff is None:
            return False
        same_name = pairs.old.names[row] == pairs.new.names[new.row] == old.name
        return same_name and (pairs.old.fails(row) or not self._diff.change("old", block.path))

    def _join_succession(self, succession: Succession) -> None:
        """Pair the rows of vanished families with their successor's, and record what became of the rest."""
        pairs, new = self._pairs, succession.new
        has_cases = len({pairs.new.names[row] for row in new.rows}) > 1 or pairs.new.names[new.row] != new.name
        joined, lost = self._join_rows(succession.olds, new)
        if not succession.quiet:
            pairs.renamed += (row for row in joined if pairs.old.key(pairs.partners[row]) != pairs.new.key(row))
        if not succession.certain:
            pairs.guessed.update(joined)
        if not lost:
            return
        if len(succession.olds) == 1 and new.survivor is None and (has_cases or succession.certain):
            pairs.reduced.append((new.row, lost))
        elif pairs.new.outcomes[new.row] == Outcome.SKIPPED:
            pairs.silenced += lost
        else:
            pairs.merged += ((row, new.row) for row in lost)

    def _join_rows(self, olds: Sequence[Family], new: Family) -> tuple[list[int], list[int]]:
        """Pair rows by parameter, then in order. Return the new rows that found a partner, and the old that did not."""
        pairs = self._pairs
        if len(olds) == len(olds[0].rows) == len(new.rows) == 1:
            pairs.partners[new.rows[0]] = olds[0].rows[0]
            return new.rows, []
        parameters = {row: _parameters(pairs.old.names[row], old) for old in olds for row in old.rows}
        rows = Pairing(parameters, new.rows)

        def by(reading: Callable[[str], str]) -> None:
            self._matcher.pair(
                rows,
                lambda row: reading(parameters[row]),
                lambda row: reading(_parameters(pairs.new.names[row], new)),
                renamed=olds[0].suite != new.suite,
            )

        by(lambda text: text)
        by(names.without_numbers)
        # A failure is better known by its words than by its name.
        if new.name != olds[0].name and not any(map(pairs.new.fails, rows.new)):
            self._pair_alike(rows)
        by(lambda text: "")
        for before, after in rows.pairs:
            pairs.partners[after] = before
        mended = {row for row in rows.old if pairs.old.fails(row) and subtest_owner(pairs.old.names[row])}
        return [after for _, after in rows.pairs], [row for row in rows.old if row not in mended]

    def _pair_alike(self, rows: Pairing[int]) -> None:
        """Pair the cases of a table with the tests whose names they share most words with."""
        old, new = self._pairs.old, self._pairs.new
        olds = dict.fromkeys(old.names[row] for row in rows.old)
        news = dict.fromkeys(new.names[row] for row in rows.new)
        if len(olds) * len(news) > _MOST_COMPARED:
            return
        chosen: dict[str, str] = {}
        for was, now in sorted(product(olds, news), key=lambda both: -names.shared_words(*both)):
            if was not in chosen and now not in chosen.values():
                chosen[was] = now
        self._matcher.pair(rows, lambda row: chosen.get(old.names[row]), lambda row: new.names[row])


def _is_partly_kept(block: Block, change: FileChange) -> bool:
    hunk = change.last_hunk("old", block.line)
    return hunk is not None and block.line < hunk.end("old") <= block.span().stop


def _parameters(name: str, family: Family) -> str:
    """What sets a case apart within its family: what follows the name, or what is filled into the title."""
    if family.block and family.block.is_template:
        first = family.block.title[0]
        return name[name.rfind(first) + len(first) :] if first and first in name else name
    return name.removeprefix(family.name)
