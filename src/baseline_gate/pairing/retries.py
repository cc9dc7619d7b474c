"""Tells a runner's retries from namesakes, where its report lists both as repeats of one id."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from baseline_gate.formats.cases.stand_ins import is_hook
from baseline_gate.model.cases import Cases, Outcome
from baseline_gate.model.diff import Diff, Side
from baseline_gate.model.namesakes import Key
from baseline_gate.pairing import names
from baseline_gate.pairing.locate import locator


def without_retries(cases: Cases, other: Cases, diff: Diff | None, side: Side) -> Cases:
    """Fold the retries of a run that exited 0. `other` is the run of the other commit, and `side` is this one's."""
    if not cases.failed:
        return cases
    repeats = _Repeats(cases, other, diff, side)
    outcomes = cases.outcomes.copy()
    dropped: set[int] = set()
    for row in repeats.retried_hooks():
        outcomes[row] = Outcome.FLAKY
    for tests, attempts in repeats.retried_tests():
        dropped.update(attempts)
        # Which of several namesakes an attempt belongs to is not known, so then all must pass.
        deciding = attempts if len(tests) > 1 else attempts[-1:]
        if all(cases.outcomes[row] == Outcome.PASSED for row in deciding):
            for row in tests:
                if outcomes[row] == Outcome.FAILED:
                    outcomes[row] = Outcome.FLAKY
    if outcomes == cases.outcomes and not dropped:
        return cases
    return replace(cases, outcomes=outcomes).without(dropped)


class _Repeats:
    """Finds the retries among one run's repeated ids."""

    def __init__(self, cases: Cases, other: Cases, diff: Diff | None, side: Side) -> None:
        self._cases, self._other, self._diff, self._side = cases, other, diff, side

    def retried_tests(self) -> Iterator[tuple[Sequence[int], Sequence[int]]]:
        """Yield the first attempts of an id, and its later ones. A runner may retry a failure's neighbours with it."""
        cases = self._cases
        repeats = list(self._repeats())
        retried = {cases.suites[rows[0]] for rows in repeats if Outcome.FAILED in map(cases.outcome, rows[:-1])}
        for rows in repeats:
            if cases.suites[rows[0]] not in retried:
                continue
            known = self._times_in_other(rows[0])
            firsts = max(known, 1)
            tests, attempts = rows[:firsts], rows[firsts:]
            fails_later_only = Outcome.FAILED in set(map(cases.outcome, attempts)) - set(map(cases.outcome, tests))
            if attempts and not fails_later_only and not self._may_be_namesakes(rows[0], known):
                yield tests, attempts

    def retried_hooks(self) -> Iterator[int]:
        """Yield each failed hook after which all the tests of its untouched suite passed."""
        cases = self._cases
        for rows in cases.runs():
            first = rows[0]
            if cases.outcomes[first] != Outcome.FAILED or not is_hook(cases.names[first]):
                continue
            later = set(map(cases.outcome, rows[1:]))
            passed = Outcome.PASSED in later and Outcome.FAILED not in later
            if passed and not self._times_in_other(first) and not self._is_edited(first):
                yield first

    def _repeats(self) -> Iterator[list[int]]:
        cases = self._cases
        failing = {cases.suites[row] for row in cases.rows(Outcome.FAILED)}
        for (suite, _), rows in cases.namesakes.rows.items():
            if suite in failing:
                by_place = defaultdict(list)
                for row in rows:
                    by_place[cases.files[row], cases.contexts[row]].append(row)
                yield from (repeats for repeats in by_place.values() if len(repeats) > 1)

    def _times_in_other(self, row: int) -> int:
        """How often one leg of the other run lists the row's id in one place."""
        key, other = self._cases.key(row), self._other
        if key not in other.namesakes.rows:
            return int(key in self._other_keys)
        return max(Counter((other.files[each], other.contexts[each]) for each in other.namesakes.rows[key]).values())

    def _may_be_namesakes(self, row: int, known: int) -> bool:
        """Whether something other than a retry can be why this run has the id more often."""
        cases, doubtful = self._cases, self._other.folded
        if not names.family(cases.names[row]) and (doubtful or not known):
            return True  # named by its parameters alone, as the cases of many tests are
        if self._diff is None or not (doubtful or self._is_edited(row)):
            return False
        return len(locator(self._diff.tree(self._side), "").definitions(cases, row)) != 1

    def _is_edited(self, row: int) -> bool:
        if self._diff is None:
            return False
        files = locator(self._diff.tree(self._side), "").files_of(self._cases, row)
        return any(self._diff.change(self._side, path) for path in files)

    @cached_property
    def _other_keys(self) -> set[Key]:
        return set(zip(self._other.suites, self._other.names, strict=True))
