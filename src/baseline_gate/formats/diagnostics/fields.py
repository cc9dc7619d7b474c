"""Reads a diagnostic's level and line, as any tool writes them."""

from functools import lru_cache

from baseline_gate.formats.limits import MAX_LINE_NUMBER
from baseline_gate.model.diagnostics import Level

_LEVELS: dict[str, Level] = {
    "fatal": "error",
    "fatal error": "error",
    "error": "error",
    "failure": "error",
    "warning": "warning",
    "warn": "warning",
    "convention": "warning",
    "refactor": "warning",
    "info": "note",
    "information": "note",
    "note": "note",
    "notice": "note",
    "message": "note",
    "suggestion": "note",
    "style": "note",
    "none": "note",
}


@lru_cache(maxsize=32)
def level(word: str | None) -> Level:
    return _LEVELS.get((word or "").strip().lower(), "unstated")


def line_number(value: object) -> int:
    """Read a line number, or give 0 where the tool gave none that can be true."""
    if isinstance(value, str) and len(value) < 12 and value.strip().isdecimal():
        value = int(value.strip())
    return value if isinstance(value, int) and 0 < value <= MAX_LINE_NUMBER else 0
