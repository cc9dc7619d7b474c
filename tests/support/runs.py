"""Test runs whose cases come from several files, reports or hosts."""

from dataclasses import replace

from baseline_gate.model.cases import Cases, Outcome
from baseline_gate.model.namesakes import Context
from tests.support.results import ran


def at(*tests, file="", **context):
    """Cases as `ran` takes them, all from one file and with the fields of one `Context`."""
    cases = ran(*tests).cases
    return replace(cases, files=[file] * len(cases), contexts=[Context(**context)] * len(cases))


def reported(*parts):
    """One run with the cases of each `at`."""
    cases = Cases()
    for part in parts:
        cases.extend(part)
    return replace(ran("s::a fail" if cases.failed else "s::a"), cases=cases)


def failing_with(result, *details):
    """The run with these words for its failures, in order."""
    words = dict(zip(result.cases.rows(Outcome.FAILED), details, strict=True))
    return replace(result, cases=replace(result.cases, details=words))


def as_version_1(result):
    return replace(result, cases=replace(result.cases, folded=True))
