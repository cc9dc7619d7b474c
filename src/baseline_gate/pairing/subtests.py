"""Cases that hold other cases, as a test does its subtests."""

from collections.abc import Iterable, Iterator

from baseline_gate.formats.cases.stand_ins import only_echoes
from baseline_gate.model.cases import Cases, Outcome
from baseline_gate.pairing import names

_Parent = tuple[str, str, str]  # the report, and the id in two parts


def parents_among(cases: Cases, rows: Iterable[int], children: Iterable[int]) -> set[int]:
    """Those of `rows` that hold one of `children`."""
    held = {parent for child in children for parent in _parents(cases, child)}
    return {row for row in rows if (cases.contexts[row].report, cases.suites[row], cases.names[row]) in held}


def possible_children(cases: Cases) -> list[int]:
    """Enough rows to find every parent by: one of each suite, and those whose names hold a path."""
    rows = [run.start for run in cases.runs()]
    if "/" in "".join(cases.names):
        rows += (row for row, name in enumerate(cases.names) if "/" in name)
    return rows


def echoes(cases: Cases) -> set[int]:
    """The rows that fail only because a subtest of theirs does."""
    failed = cases.rows(Outcome.FAILED)
    return {row for row in parents_among(cases, failed, failed) if only_echoes(cases.details.get(row, ""))}


def _parents(cases: Cases, row: int) -> Iterator[_Parent]:
    """A report puts the parent's name in front of the subtest's, or at the end of its suite."""
    report, suite, name = cases.contexts[row].report, cases.suites[row], cases.names[row]
    if "/" in name and name.startswith(f"{names.family(name)}/"):
        while "/" in name:
            name = name.rpartition("/")[0]
            yield report, suite, name
    while suite:
        suite, _, name = suite.rpartition(" > ")
        yield report, suite, name
