"""Bounds far above real use, which keep a damaged report from exhausting the machine. docs/formats.md lists them."""

from baseline_gate.model.errors import ReportError

MIB = 1 << 20
MAX_FILE = 2048 * MIB
MAX_BITMAPS = 256 * MIB
MAX_LINE_NUMBER = 10_000_000
MAX_BRANCHES_ON_A_LINE = 10_000
MAX_TAP_DEPTH = 100
MAX_TEXT_LINE = 10_000  # characters; the rest of a longer line is dropped


def whole_number(text: str | None, what: str) -> int:
    if text is None:
        raise ReportError(f"{what} is missing")
    try:
        return int(text)
    except ValueError:
        raise ReportError(f"{what} is not a number: {text[:40]!r}") from None
