"""Picks out lines that look like diagnostics, in no particular tool's layout.

Its caller keeps only those that name a file of the repository, which rules out most of what else has this shape.
"""

import re

from baseline_gate.formats.diagnostics.fields import line_number
from baseline_gate.model.diagnostics import Diagnostic, Level

_FILE = r"(?P<path>(?:file://|[A-Za-z]:(?=\\))?[^\s:()\[\]<>\"'`=,|]+)"
_LINE = r"(?::|\(|:\[|,? (?:line|on line) |: line )(?P<line>\d+)(?:[:,] ?\d+)*[)\]]?"
# A level, a logger's tag, or the name of a workspace's package.
_PREFIX = r"(?:(?:\[[\w :./@-]{1,40}\]|[\w@/.:-]{1,60}) +){0,3}?"
_FORMS = (
    re.compile(rf"\s*::(?:error|warning) (?:[^,]*,)??file={_FILE},line=(?P<line>\d+)"),  # for GitHub's log
    re.compile(rf"In {_FILE} line (?P<line>\d+):$"),
    re.compile(rf"\s*{_PREFIX}{_FILE}{_LINE}[:,]?\s+\S"),
    re.compile(rf"(?:(?i:\[?(?:error|warning|warn)\]?:?)) +{_FILE}(?P<line>):? \S"),
    re.compile(rf"{_FILE}(?P<line>): (?i:error|warning)\b"),
)
_POINTER = re.compile(rf"\s*(?:-->|[╭┌,][─-]\[?|Location:) ?{_FILE}:(?P<line>\d+)")  # its message is above it
_ROW = re.compile(r"\s*(?P<line>\d+)(?::\d+:? +\S| +\| +(?:ERROR|WARNING) )")  # its file is above it
# What explains another diagnostic, or belongs to a stack trace.
_ASIDE = re.compile(
    r"\s*(?:[\"'{<]|at |from |In file included from |inlined from |(?:= )?(?:note|help)\b|g?make\b)"
    r"|.*?(?:\d\)?: +(?:note|help|required (?:from|by|for)|recursively required|in .*expansion of)\b|: note: )"
)
_LESSER = re.compile(r"(?i)^\s*w: |\b(?:warn(?:ing)?|info)\b")


def lookalike(line: str, previous: str, heading: str) -> Diagnostic | None:
    """Read a line loosely. Its level is "warning" if it says so, and its message is the whole line."""
    if _ASIDE.match(line):
        return None
    pointer = _POINTER.match(line)
    if pointer:
        return None if _ASIDE.match(previous) else _diagnostic(pointer["path"], pointer["line"], previous)
    row = _ROW.match(line)
    if row and heading and line[0].isspace():
        return _diagnostic(heading, row["line"], line)
    for form in _FORMS:
        if found := form.match(line):
            return _diagnostic(found["path"], found["line"], line)
    return None


def _diagnostic(path: str, line: str, text: str) -> Diagnostic:
    level: Level = "warning" if _LESSER.search(text) else "unstated"
    return Diagnostic(path, line_number(line), level, "", " ".join(text.split()))
