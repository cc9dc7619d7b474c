"""The lines of a definition, told by indentation, which works in any language that is formatted."""

from collections.abc import Sequence


def definition(lines: Sequence[str], index: int) -> list[str]:
    """From its decorators to the end of its body, without blank lines."""
    depth, start, end = indent(lines[index]), index, index + 1
    while start and lines[start - 1].strip() and _is_decoration(lines, start - 1, depth):
        start -= 1
    while end < len(lines) and (_is_inside(lines[end], depth) or not lines[end].strip()):
        end += 1
    return [text for text in lines[start:end] if text.strip()]


def indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _is_decoration(lines: Sequence[str], index: int, depth: int) -> bool:
    while index > 0 and lines[index].strip() and _is_inside(lines[index], depth):
        index -= 1
    return lines[index].lstrip().startswith("@")


def _is_inside(line: str, depth: int) -> bool:
    return indent(line) > depth or line.lstrip().startswith((")", "]", "{"))
