"""Pairs the cases of two runs, so that a test keeps its identity and its outcome follows it."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from itertools import compress, count, filterfalse

from baseline_gate.formats.cases.stand_ins import is_hook, subtest_owner
from baseline_gate.model.cases import Cases, Outcome
from baseline_gate.model.diff import Diff, Side
from baseline_gate.model.pairing import Pairing
from baseline_gate.pairing import names, subtests
from baseline_gate.pairing.families import Family, FamilyMatcher
from baseline_gate.pairing.ids import UNPAIRED, Places, pair_ids
from baseline_gate.pairing.locate import locator
from baseline_gate.pairing.rows import RowMatcher, trace

__all__ = ["UNPAIRED", "CasePairs", "pair_cases"]


@dataclass(slots=True)
class CasePairs:
    old: Cases
    new: Cases
    partners: list[int]  # per new row: its old row, or UNPAIRED. The rows of a new leg borrow those of another.
    removed: list[int] = field(default_factory=list)  # old rows
    renamed: list[int] = field(default_factory=list)  # new rows
    guessed: set[int] = field(default_factory=set)  # the renamed rows that only the diff's wording paired
    merged: list[tuple[int, int]] = field(default_factory=list)  # an old row, and the new row that took it in
    reduced: list[tuple[int, list[int]]] = field(default_factory=list)  # a new row, and its family's lost old rows
    silenced: list[int] = field(default_factory=list)  # old rows whose whole module is now skipped
    unexplained: list[int] = field(default_factory=list)  # removed rows that a failed run may not have reached
    lost_legs: dict[str, list[int]] = field(default_factory=dict)  # with their old rows, which are not in `removed`
    gained_legs: set[str] = field(default_factory=set)
    echoes: set[int] = field(default_factory=set)  # new rows that fail only because a subtest does
    assumed: dict[int, Outcome] = field(default_factory=dict)  # what a new row counts as before, if not its partner's

    def before(self, row: int) -> Outcome | None:
        partner = self.partners[row]
        return None if partner == UNPAIRED else self.assumed.get(row, self.old.outcome(partner))

    def added(self) -> list[int]:
        if UNPAIRED not in self.partners:
            return []
        return [row for row, partner in enumerate(self.partners) if partner == UNPAIRED]

    def failing(self) -> list[int]:
        return [row for row in self.new.rows(Outcome.FAILED) if row not in self.echoes]

    def newly_failing(self) -> list[int]:
        return [row for row in self.failing() if self.before(row) != Outcome.FAILED]


def pair_cases(old: Cases, new: Cases, diff: Diff | None, *, suspect: bool = False) -> CasePairs:
    """Pairs by id, then by family. `suspect` asks which absences are unexplained even if no test newly fails."""
    matcher = RowMatcher(old, new)
    partners, gone = pair_ids(matcher, Places(old.files, new.files), set(diff.paths) if diff else None)
    pairs = CasePairs(old, new, partners, gained_legs=matcher.legs.gained, echoes=subtests.echoes(new))
    if gone:
        _pair_the_rest(pairs, matcher, gone, diff, suspect)
    _follow_shifted_failures(pairs, matcher, gone)
    _lend_partners(pairs, matcher)
    _unmask_parents(pairs)
    return pairs


def _pair_the_rest(pairs: CasePairs, matcher: RowMatcher, gone: list[int], diff: Diff | None, suspect: bool) -> None:
    old, new = pairs.old, pairs.new
    rows = Pairing(_outside_legs(pairs, matcher, gone), pairs.added())
    matcher.pair(rows, lambda row: _stable_id(old, row), lambda row: _stable_id(new, row))
    for before, after in rows.pairs:
        pairs.partners[after] = before
    absent = _outside_skipped_modules(pairs, rows.old, rows.new)
    vanished = _families("old", old, (row for row in absent if not _is_mended_hook(old, row, diff)))
    appeared = _families("new", new, rows.new)
    _pair_reparametrized(pairs, matcher, vanished, appeared)

    families = FamilyMatcher(vanished.values(), appeared.values(), diff)
    families.pair_moved()
    certain = len(families.pairing.pairs)
    families.pair_renamed()
    for index, (source, target) in enumerate(families.pairing.pairs):
        joined = _join(pairs, matcher, source, target, target.rows[0])
        pairs.renamed += joined
        if index >= certain:
            pairs.guessed.update(joined)
    pairs.removed += [row for family in families.pairing.old for row in family.rows]
    _set_lost_legs_aside(pairs, matcher)
    if pairs.removed and (suspect or pairs.newly_failing()):
        unexplained = filterfalse(families.is_explained, families.pairing.old)
        removed = set(pairs.removed)
        pairs.unexplained = [row for family in unexplained for row in family.rows if row in removed]


def _stable_id(cases: Cases, row: int) -> Hashable | None:
    """An id without its addresses and UUIDs, if it has any."""
    plain = cases.plain_id(row)
    stable = names.stable(plain)
    return None if stable == plain else (stable, cases.files[row])


def _test_of(cases: Cases, row: int) -> Hashable:
    """What the rows of one test have in common on all legs."""
    context = cases.contexts[row]
    return cases.suites[row], cases.names[row], cases.files[row] or context.package, context.group


def _outside_legs(pairs: CasePairs, matcher: RowMatcher, gone: list[int]) -> list[int]:
    """Settle the rows of tests that left one leg and still run on another. Return the others."""
    old, new, legs = pairs.old, pairs.new, matcher.legs
    if new.folded:
        present = set(zip(new.suites, new.names, strict=True))
        return [row for row in gone if old.key(row) not in present]
    if not old.namesakes.legs:
        return gone
    running = defaultdict(set)
    for row, partner in enumerate(pairs.partners):
        if partner != UNPAIRED:
            running[_test_of(old, partner)].add(old.leg(partner) if legs.unnamed else legs.new(row))
    rest = []
    for row in gone:
        on = running.get(_test_of(old, row))
        if on and (old.leg(row) if legs.unnamed else legs.old(row)) not in on:
            pairs.removed.append(row)
        else:
            rest.append(row)
    return rest


def _set_lost_legs_aside(pairs: CasePairs, matcher: RowMatcher) -> None:
    """A leg is lost if its tests still run on others. If none of them does, they were removed."""
    legs = matcher.legs
    if not legs.lost:
        pairs.removed.sort()
        return
    running = {_test_of(pairs.old, partner) for partner in pairs.partners if partner != UNPAIRED}
    absent = [*pairs.removed, *(row for _, rows in pairs.reduced for row in rows)]
    lost_legs = legs.lost & {legs.old(row) for row in absent if _test_of(pairs.old, row) in running}

    def outside(rows: Iterable[int]) -> list[int]:
        rest = []
        for row in rows:
            if legs.old(row) in lost_legs:
                pairs.lost_legs.setdefault(legs.old(row), []).append(row)
            else:
                rest.append(row)
        return rest

    pairs.removed = outside(sorted(pairs.removed))
    reduced = [(row, outside(lost)) for row, lost in pairs.reduced]
    pairs.reduced = [(row, lost) for row, lost in reduced if lost]


def _is_mended_hook(old: Cases, row: int, diff: Diff | None) -> bool:
    """Whether the row stood for a failing hook, and not for tests that went with their file."""
    if not is_hook(old.names[row]):
        return False
    if diff is None:
        return True
    changes = [diff.change("old", path) for path in locator(diff.old, "").files_of(old, row)]
    return not (changes and all(change and change.new is None for change in changes))


_Families = dict[tuple[str, str, str], Family]


def _family_key(cases: Cases, row: int) -> tuple[str, str, str]:
    name = cases.names[row]
    return cases.suites[row], subtest_owner(name) or names.family(name), cases.files[row]


def _families(side: Side, cases: Cases, rows: Iterable[int]) -> _Families:
    families: _Families = {}
    for row in rows:
        key = _family_key(cases, row)
        if key not in families:
            families[key] = Family(side, *key)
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


def _pair_reparametrized(pairs: CasePairs, matcher: RowMatcher, vanished: _Families, appeared: _Families) -> None:
    """Pairs the families that kept their suite and name, and changed their parameters."""
    old, suites = pairs.old, {suite for suite, _, _ in vanished}
    for row in compress(count(), map(suites.__contains__, pairs.new.suites)):
        key = _family_key(pairs.new, row)
        if key not in vanished:
            continue
        namesake = pairs.new.names[row] == key[1] and all(old.names[each] == key[1] for each in vanished[key].rows)
        if not namesake:
            _join(pairs, matcher, vanished.pop(key), appeared.pop(key, Family("new", *key)), row)


def _join(pairs: CasePairs, matcher: RowMatcher, old: Family, new: Family, survivor: int) -> list[int]:
    """Pairs two families' cases by parameter, then in order. Returns the new rows that found a partner."""
    if len(old.rows) == len(new.rows) == 1:
        pairs.partners[new.rows[0]] = old.rows[0]
        return new.rows
    rows = Pairing(old.rows, new.rows)

    def by(reading: Callable[[str], str]) -> None:
        matcher.pair(
            rows,
            lambda row: reading(pairs.old.names[row].removeprefix(old.name)),
            lambda row: reading(pairs.new.names[row].removeprefix(new.name)),
            renamed=old.suite != new.suite,
        )

    by(lambda parameters: parameters)
    by(names.without_numbers)
    by(lambda parameters: "")
    for before, after in rows.pairs:
        pairs.partners[after] = before
    lost = [row for row in rows.old if not _is_failed_subtest(pairs.old, row)]
    if lost:
        pairs.reduced.append((survivor, lost))
    return [after for _, after in rows.pairs]


def _is_failed_subtest(cases: Cases, row: int) -> bool:
    return cases.outcomes[row] == Outcome.FAILED and subtest_owner(cases.names[row]) is not None


def _follow_shifted_failures(pairs: CasePairs, matcher: RowMatcher, gone: Iterable[int]) -> None:
    """Follow an old failure to its new number, where cases are numbered and their family gained or lost one."""
    old, new, partners = pairs.old, pairs.new, pairs.partners
    failing = pairs.newly_failing()
    if not failing or not old.failed:
        return
    successors = {partner: row for row, partner in enumerate(partners) if partner != UNPAIRED}
    mended = [row for row in old.rows(Outcome.FAILED) if row not in successors or not new.fails(successors[row])]
    if not mended:
        return
    resized = {_family_key(old, row) for row in gone} | {_family_key(new, row) for row in pairs.added()}

    def key(cases: Cases, row: int, leg: str) -> Hashable | None:
        family, words = _family_key(cases, row), trace(cases, row)
        return (family, names.without_numbers(cases.names[row]), words, leg) if words and family in resized else None

    rows = Pairing(mended, failing)
    rows.by(lambda row: key(old, row, matcher.legs.old(row)), lambda row: key(new, row, matcher.legs.new(row)))
    for before, after in rows.pairs:
        displaced, partners[after] = partners[after], before
        if before in successors:
            partners[successors[before]] = displaced
            successors[displaced] = successors[before]


def _lend_partners(pairs: CasePairs, matcher: RowMatcher) -> None:
    """Give a partner to the rows that the base cannot tell of: those of a new leg, and those of a folded id."""
    old, new, legs = pairs.old, pairs.new, matcher.legs
    if not (old.folded or legs.gained):
        return
    groups = defaultdict(list)
    for rows in new.namesakes.rows.values():
        for row in rows:
            groups[new.key(row) if old.folded else _test_of(new, row)].append(row)
    for rows in groups.values():
        known = [pairs.partners[row] for row in rows if pairs.partners[row] != UNPAIRED]
        if not known:
            continue
        # A failure on a new leg is old only if the test failed on every other.
        lender = min(known, key=old.fails)
        for row in rows:
            if pairs.partners[row] == UNPAIRED and (old.folded or legs.new(row) in legs.gained):
                pairs.partners[row] = lender
                if not new.fails(row):
                    pairs.assumed[row] = new.outcome(row)
        # A namesake that failed beside one that passed was folded into a pass on a retry.
        if old.folded and old.outcomes[lender] == Outcome.FLAKY and not all(map(new.fails, rows)):
            pairs.assumed.update((row, Outcome.FAILED) for row in rows if new.fails(row))
    if legs.gained and not old.folded:
        _lend_from_lost_legs(pairs, matcher)


def _lend_from_lost_legs(pairs: CasePairs, matcher: RowMatcher) -> None:
    """Where one leg took another's place, the tests that ran on that one alone are not new."""
    lost = {_test_of(pairs.old, row): row for rows in pairs.lost_legs.values() for row in rows}
    for row in pairs.added():
        if matcher.legs.new(row) in matcher.legs.gained and _test_of(pairs.new, row) in lost:
            pairs.partners[row] = lost[_test_of(pairs.new, row)]


def _unmask_parents(pairs: CasePairs) -> None:
    """A parent that only echoed a subtest's failure had none of its own, to be excused by or to have fixed."""
    echoed = subtests.echoes(pairs.old)
    if echoed:
        rows = (row for row, partner in enumerate(pairs.partners) if partner in echoed and row not in pairs.echoes)
        pairs.assumed.update(dict.fromkeys(rows, Outcome.PASSED))
