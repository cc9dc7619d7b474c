"""The lines that matter in a failure's text. pytest marks the failing statement with `>` and its error with `E`."""

from collections.abc import Iterable


def marked_lines(lines: Iterable[str]) -> list[str]:
    return [line for line in lines if line.startswith((">  ", "E  "))]


def has_marked_error(lines: Iterable[str]) -> bool:
    return any(line.startswith("E  ") for line in lines)
