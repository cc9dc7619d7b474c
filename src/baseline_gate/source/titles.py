"""The titles of tests that a call defines, as in `it("adds", ...)`."""

import re
from collections.abc import Iterator

_STRING = r"""(?P<string>"(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+'|`(?:\\.|[^`\\])*+`)"""
_TOKEN = re.compile(rf"{_STRING}|[()\[\]{{}},]|[^\s+'\"`()\[\]{{}},]+", re.DOTALL)
_ARGUMENTS_FIRST = re.compile(r"\.(?:each|for|\w*[iI]f)$")  # a table or a condition comes before the title
_INTERPOLATED = r"[$#]\{[^}]*\}"
_FILLED_FROM_TABLE = rf"{_INTERPOLATED}|%[sdifjopO#$]|\$[\w.#]+"
_HOLE = "\0"
_LONGEST_TITLE = 100  # tokens

Title = tuple[str, ...]  # the text between its holes; one piece where it is written out


def read_title(text: str, start: int, call: str) -> tuple[Title, str] | None:
    """Read the title that follows the name of a `call` at `start`. Return it, and how the source spells it."""
    tokens = _TOKEN.finditer(text, start)
    first = next(tokens, None)
    has_table = bool(_ARGUMENTS_FIRST.search(call))
    if first and has_table:
        if first[0] == "(":
            _skip_brackets(tokens)
        first = next(tokens, None)
    if first is None or not (first["string"] or first[0] == "("):
        return None
    parts = [first] if first["string"] else _first_argument(tokens)
    if not parts:
        return None
    holes = _FILLED_FROM_TABLE if has_table else _INTERPOLATED
    written = "".join(re.sub(holes, _HOLE, part[0][1:-1]) if part["string"] else _HOLE for part in parts)
    spaced = " ".join(written.replace("\\", "").split())
    return tuple(re.split(f"{_HOLE}+", spaced)), text[parts[0].start() : parts[-1].end()]


def fits(title: Title, name: str) -> bool:
    """Whether a name holds the title's pieces in order."""
    position = 0
    for piece in title:
        position = name.find(piece.strip(), position)
        if position < 0:
            return False
        position += len(piece.strip())
    return True


def _first_argument(tokens: Iterator[re.Match[str]]) -> list[re.Match[str]]:
    """The tokens of the first argument, but for those in brackets. Empty if it does not end as a title does."""
    parts: list[re.Match[str]] = []
    for token in tokens:
        if token[0] == "," or (token[0] == ")" and len(parts) == 1 and parts[0]["string"]):
            return parts
        if token[0] in ")]}" or len(parts) > _LONGEST_TITLE:
            break
        if token[0] in "([{":
            _skip_brackets(tokens)
        parts.append(token)
    return []


def _skip_brackets(tokens: Iterator[re.Match[str]]) -> None:
    depth = 1
    for token in tokens:
        if token[0] in "([{":
            depth += 1
        elif token[0] in ")]}":
            depth -= 1
        if not depth:
            return
