"""Pairs the cases of two runs, so that a test keeps its identity and its outcome follows it."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from itertools import filterfalse

from baseline_gate.formats.cases.stand_ins import is_hook
from baseline_gate.model.cases import Cases, Outcome
from baseline_gate.model.diff import Diff
from baseline_gate.model.pairing import Pairing
from baseline_gate.pairing import names, subtests
from baseline_gate.pairing.bodies import follow_bodies
from baseline_gate.pairing.case_pairs import UNPAIRED, CasePairs
from baseline_gate.pairing.descent import Descent
from baseline_gate.pairing.families import family_name
from baseline_gate.pairing.ids import pair_ids, pair_prefixed
from baseline_gate.pairing.locate import locator
from baseline_gate.pairing.mentions import Mentions
from baseline_gate.pairing.places import find_places
from baseline_gate.pairing.rows import RowMatcher, trace


def pair_cases(old: Cases, new: Cases, diff: Diff | None) -> CasePairs:
    """Pair by id, then by body, then by family."""
    matcher = RowMatcher(old, new)
    partners, gone = pair_ids(matcher, find_places(old, new, diff), set(diff.paths) if diff else None)
    pairs = CasePairs(old, new, partners, gained_legs=matcher.legs.gained, echoes=subtests.echoes(new))
    gone, copies = follow_bodies(pairs, matcher, gone, diff) if diff else (gone, set())
    if gone:
        _pair_the_rest(pairs, matcher, gone, copies, diff)
    _follow_shifted_failures(pairs, matcher, gone)
    _lend_partners(pairs, matcher)
    _unmask_parents(pairs)
    return pairs


def unexplained(pairs: CasePairs, diff: Diff | None) -> list[int]:
    """The removed rows for whose absence the diff shows no reason."""
    families = filterfalse(Mentions(diff).explain, pairs.vanished) if diff else pairs.vanished
    removed = set(pairs.removed)
    return [row for family in families for row in family.rows if row in removed] if removed else []


def _pair_the_rest(pairs: CasePairs, matcher: RowMatcher, gone: list[int], copies: set[int], diff: Diff | None) -> None:
    old, new = pairs.old, pairs.new
    rows = Pairing(_outside_legs(pairs, matcher, gone), filterfalse(copies.__contains__, pairs.added()))
    matcher.pair(rows, lambda row: _stable_id(old, row), lambda row: _stable_id(new, row))
    pair_prefixed(old, new, rows)
    for before, after in rows.pairs:
        pairs.partners[after] = before
    absent = [row for row in _outside_skipped_modules(pairs, rows.old, rows.new) if not _is_mended_hook(old, row, diff)]
    pairs.vanished = Descent(pairs, matcher, diff).follow(absent, rows.new)
    pairs.removed += [row for family in pairs.vanished for row in family.rows]
    _drop_emptied_parents(pairs)
    _set_lost_legs_aside(pairs, matcher)
    pairs.may_have_stopped = bool(pairs.newly_failing())


def _drop_emptied_parents(pairs: CasePairs) -> None:
    """Take a group off the removed rows if all that it held lives on. It was no test of its own."""
    old, removed = pairs.old, pairs.removed
    if removed:
        emptied = subtests.parents_among(old, removed, subtests.possible_children(old))
        emptied -= subtests.parents_among(old, emptied, set(removed) - emptied)
        pairs.removed = [row for row in removed if row not in emptied]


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
    """Move the rows of lost legs out of the removed ones. A leg is lost only if its tests still run on others."""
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
    if old.outcomes[row] not in (Outcome.FAILED, Outcome.FLAKY) or not is_hook(old.names[row]):
        return False
    if diff is None:
        return True
    changes = [diff.change("old", path) for path in locator(diff.old, "").files_of(old, row)]
    return not (changes and all(change and change.new is None for change in changes))


def _family_key(cases: Cases, row: int) -> tuple[str, str, str]:
    return cases.suites[row], family_name(cases.names[row]), cases.files[row]


def _outside_skipped_modules(pairs: CasePairs, gone: Iterable[int], added: Iterable[int]) -> list[int]:
    """Set aside the rows of a skipped module, which a report has as one case with no suite. Return the others."""
    old, new = pairs.old, pairs.new

    def is_module(cases: Cases, row: int) -> bool:
        return not cases.suites[row] and cases.outcomes[row] == Outcome.SKIPPED

    def modules(suite: str) -> set[str]:
        return {suite, suite.rpartition(".")[0]}

    skipped = {new.names[row] for row in added if is_module(new, row)}
    running = {module for run in new.runs() for module in modules(new.suites[run.start])}
    rest = []
    for row in gone:
        if skipped and skipped & modules(old.suites[row]):
            pairs.silenced.append(row)
        elif not (is_module(old, row) and old.names[row] in running):
            rest.append(row)
    return rest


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
    """Pair the tests that ran only on a lost leg with their rows on the leg that took its place."""
    lost = {_test_of(pairs.old, row): row for rows in pairs.lost_legs.values() for row in rows}
    for row in pairs.added():
        if matcher.legs.new(row) in matcher.legs.gained and _test_of(pairs.new, row) in lost:
            pairs.partners[row] = lost[_test_of(pairs.new, row)]


def _unmask_parents(pairs: CasePairs) -> None:
    """Count a parent that only echoed a subtest's failure as passing on the base: it had none of its own."""
    rows = [row for row in pairs.paired_with(subtests.echoes(pairs.old)) if row not in pairs.echoes]
    pairs.assumed.update(dict.fromkeys(rows, Outcome.PASSED))
