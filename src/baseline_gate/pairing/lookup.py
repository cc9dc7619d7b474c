"""Finds a test in the report of another run, which may hold only some of its namesakes."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from baseline_gate.model.cases import Cases, case_id
from baseline_gate.model.namesakes import Namesake
from baseline_gate.pairing import names


def namesake_at(cases: Cases, row: int) -> Namesake | None:
    """What tells a row from the others of its id. None if the id alone does."""
    rows, context = cases.namesakes.rows.get(cases.key(row)), cases.contexts[row]
    file, leg = cases.files[row], cases.leg(row)
    if not (rows or leg):
        return None
    repeats = [each for each in rows or [row] if _is_at(cases, each, file, context.package, context.group)]
    repeats = [each for each in repeats if cases.leg(each) == leg]
    leg_names = cases.namesakes.leg_names if leg else None
    return Namesake(cases.id(row), file, context, leg_names, repeats.index(row), len(repeats))


class Lookup:
    """The rows of one report, by their ids."""

    def __init__(self, cases: Cases) -> None:
        self._cases = cases
        self._exact = _rows_by_id(map(case_id, cases.suites, cases.names))

    @cached_property
    def _stable(self) -> dict[str, list[int]]:
        return _rows_by_id(map(names.stable, map(case_id, self._cases.suites, self._cases.names)))

    def row(self, plain_id: str, namesake: Namesake | None) -> int | None:
        """The test's row, or None if it is not there or cannot be told from its namesakes."""
        cases = self._cases
        rows = self._exact.get(plain_id) or self._stable.get(names.stable(plain_id), [])
        if namesake is None:
            return max(rows, key=cases.outcome, default=None)
        context, leg_names = namesake.context, namesake.leg_names
        rows = [row for row in rows if _is_at(cases, row, namesake.file, context.package, context.group)]
        if leg_names:
            rows = [row for row in rows if leg_names.of(cases.contexts[row]) == leg_names.of(context)]
        return _repeat(cases, rows, namesake)


def _rows_by_id(ids: Iterable[str]) -> dict[str, list[int]]:
    rows = defaultdict(list)
    for row, each in enumerate(ids):
        rows[each].append(row)
    return rows


def _is_at(cases: Cases, row: int, file: str, package: str, group: str) -> bool:
    context = cases.contexts[row]
    return (cases.files[row] or context.package, context.group) == (file or package, group)


def _repeat(cases: Cases, rows: Sequence[int], namesake: Namesake) -> int | None:
    if len(rows) == namesake.repeats:
        return rows[namesake.position]
    # With more rows than before, it is among them, and its outcome is known if they all agree.
    if len(rows) > namesake.repeats and len(set(map(cases.outcome, rows))) == 1:
        return rows[namesake.position]
    return None
