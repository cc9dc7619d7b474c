"""Pairs the cases of two runs, so that a test keeps its identity and its outcome follows it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import compress, count, filterfalse

from baseline_gate.model.cases import Cases, Outcome
from baseline_gate.model.diff import Diff, Side
from baseline_gate.model.pairing import Pairing
from baseline_gate.pairing import names
from baseline_gate.pairing.families import Family, FamilyMatcher

UNPAIRED = -1


@dataclass(slots=True)
class CasePairs:
    old: Cases
    new: Cases
    partners: list[int]  # per new row: its old row, or UNPAIRED
    removed: list[int] = field(default_factory=list)  # old rows
    renamed: list[int] = field(default_factory=list)  # new rows
    guessed: set[int] = field(default_factory=set)  # the renamed rows that only the diff's wording paired
    reduced: list[tuple[int, list[int]]] = field(default_factory=list)  # a new row, and its family's lost old rows
    silenced: list[int] = field(default_factory=list)  # old rows whose whole module is now skipped
    unexplained: list[int] = field(default_factory=list)  # removed rows that a failed run may not have reached

    def before(self, row: int) -> Outcome | None:
        partner = self.partners[row]
        return None if partner == UNPAIRED else self.old.outcome(partner)

    def added(self) -> list[int]:
        if UNPAIRED not in self.partners:
            return []
        return [row for row, partner in enumerate(self.partners) if partner == UNPAIRED]

    def newly_failing(self) -> list[int]:
        return [row for row in self.new.rows(Outcome.FAILED) if self.before(row) != Outcome.FAILED]


def pair_cases(old: Cases, new: Cases, diff: Diff | None, *, suspect: bool = False) -> CasePairs:
    """Pairs by id, then by family. `suspect` asks which absences are unexplained even if no test newly fails."""
    if old.names == new.names and old.suites == new.suites:
        return CasePairs(old, new, list(range(len(new))))
    partners, gone = _same_ids(old, new)
    pairs = CasePairs(old, new, partners)
    if not gone:
        return pairs

    rows = Pairing(gone, pairs.added())
    rows.by(lambda row: names.stable(old.id(row)), lambda row: names.stable(new.id(row)))
    for before, after in rows.pairs:
        pairs.partners[after] = before
    vanished = _families("old", old, _outside_skipped_modules(pairs, rows.old, rows.new))
    appeared = _families("new", new, rows.new)
    _pair_reparametrized(pairs, vanished, appeared)

    matcher = FamilyMatcher(vanished.values(), appeared.values(), diff)
    matcher.pair_moved()
    certain = len(matcher.pairing.pairs)
    matcher.pair_renamed()
    for index, (source, target) in enumerate(matcher.pairing.pairs):
        joined = _join(pairs, source, target, target.rows[0])
        pairs.renamed += joined
        if index >= certain:
            pairs.guessed.update(joined)
    pairs.removed = sorted(row for family in matcher.pairing.old for row in family.rows)
    if pairs.removed and (suspect or pairs.newly_failing()):
        unexplained = filterfalse(matcher.is_explained, matcher.pairing.old)
        pairs.unexplained = [row for family in unexplained for row in family.rows]
    return pairs


def _same_ids(old: Cases, new: Cases) -> tuple[list[int], list[int]]:
    """Each new row's partner, and the old rows with none. Most suites are unchanged, and are paired whole."""
    whole = {(old.suites[run.start], old.names[run.start]): run for run in old.runs()}
    partners = [UNPAIRED] * len(new)
    rest: list[int] = []
    for run in new.runs():
        key = (new.suites[run.start], new.names[run.start])
        was = whole.get(key)
        if was and old.names[was.start : was.stop] == new.names[run.start : run.stop]:
            partners[run.start : run.stop] = whole.pop(key)
        else:
            rest += run
    waiting = {(old.suites[row], old.names[row]): row for run in whole.values() for row in run}
    for row in rest:
        partners[row] = waiting.pop((new.suites[row], new.names[row]), UNPAIRED)
    return partners, list(waiting.values())


_Families = dict[tuple[str, str], Family]


def _families(side: Side, cases: Cases, rows: Iterable[int]) -> _Families:
    families: _Families = {}
    for row in rows:
        key = cases.suites[row], names.family(cases.names[row])
        if key not in families:
            families[key] = Family(side, *key, cases.files[row])
        families[key].rows.append(row)
    return families


def _outside_skipped_modules(pairs: CasePairs, gone: Iterable[int], added: Iterable[int]) -> list[int]:
    """Sets aside the rows of a skipped module, which a report has as one case with no suite. Returns the others."""
    old, new = pairs.old, pairs.new

    def is_module(cases: Cases, row: int) -> bool:
        return not cases.suites[row] and cases.outcomes[row] == Outcome.SKIPPED

    def modules(suite: str) -> set[str]:
        return {suite, suite.rpartition(".")[0]}

    skipped = {new.names[row] for row in added if is_module(new, row)}
    running = {module for suite in set(new.suites) for module in modules(suite)}
    rest = []
    for row in gone:
        if skipped and skipped & modules(old.suites[row]):
            pairs.silenced.append(row)
        elif not (is_module(old, row) and old.names[row] in running):
            rest.append(row)
    return rest


def _pair_reparametrized(pairs: CasePairs, vanished: _Families, appeared: _Families) -> None:
    """Pairs the families that kept their suite and name, and changed their parameters."""
    suites = {suite for suite, _ in vanished}
    for row in compress(count(), map(suites.__contains__, pairs.new.suites)):
        key = (pairs.new.suites[row], names.family(pairs.new.names[row]))
        if key in vanished:
            _join(pairs, vanished.pop(key), appeared.pop(key, Family("new", *key, "")), row)


def _join(pairs: CasePairs, old: Family, new: Family, survivor: int) -> list[int]:
    """Pairs two families' cases by parameter, then in order. Returns the new rows that found a partner."""
    if len(old.rows) == len(new.rows) == 1:
        pairs.partners[new.rows[0]] = old.rows[0]
        return new.rows
    rows = Pairing(old.rows, new.rows)
    rows.by(lambda row: pairs.old.names[row][len(old.name) :], lambda row: pairs.new.names[row][len(new.name) :])
    rows.by(lambda row: True)
    for before, after in rows.pairs:
        pairs.partners[after] = before
    if rows.old:
        pairs.reduced.append((survivor, list(rows.old)))
    return [after for _, after in rows.pairs]
