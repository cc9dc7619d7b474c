"""A failure's own words, cut to what a reader needs."""

import re

from baseline_gate.formats.encoding import strip_ansi
from baseline_gate.model.cases import MAX_DETAIL, Problem, ProblemKind
from baseline_gate.model.words import clipped

_SPELLED_COLOUR = re.compile(r"#x1B\[[0-9;]*m")  # how pytest writes an escape character
# CTest counts such a test as failed, though its JUnit report has it as skipped.
CTEST_COULD_NOT_START = (
    "Unable to find executable",
    "Required Files Missing",
    "Fixture dependency failed",
    "Failed to change working directory",
)


def plain(text: str) -> str:
    """Remove colour codes, raw or spelled out."""
    return _SPELLED_COLOUR.sub("", strip_ansi(text))


def detail(message: str | None, trace: str | None = None) -> str:
    """Join the message and the trace. A long trace keeps both ends, since either may name the line."""
    message = clipped(plain((message or "").strip()[: 4 * MAX_DETAIL]), MAX_DETAIL // 2)
    trace = (trace or "").strip()
    if len(trace) > 8 * MAX_DETAIL:
        trace = trace[: 4 * MAX_DETAIL] + trace[-4 * MAX_DETAIL :]
    trace = plain(trace)
    text = trace if trace.startswith(message) else f"{message}\n{trace}".strip()
    if len(text) <= MAX_DETAIL:
        return text
    tail = MAX_DETAIL // 4
    return f"{text[: MAX_DETAIL - tail - 3]}\n…\n{text[-tail:]}"


def problem(kind: ProblemKind, what: str, cause: str | None = None) -> Problem:
    """Word a problem as one sentence, with the first line of the cause."""
    line = plain((cause or "").strip()[:MAX_DETAIL]).partition("\n")[0].strip()
    return Problem(kind, f"{what}: {clipped(line, 300).rstrip('.:')}." if line else f"{what}.")
