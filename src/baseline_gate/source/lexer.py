"""Tells comments and strings from code, in more languages than there are grammars at hand."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

_DOUBLE = r'"(?:\\.|[^"\\\n])*+"'
_SINGLE = r"'(?:\\.|[^'\\\n])*+'"
_CHARACTER = r"'(?:\\[^'\n]*+'?|[^'\\\n])'"
_TRIPLE = r'"""(?:\\.|[^\\])*?"""'
_LONG = r'"(?:\\.|[^"\\])*+"'
_SLASHES = r"//[^\n]*|/\*.*?(?:\*/|\Z)"
_HASH = r"\#[^\n]*"

# Extensions: (comments, strings)
_SYNTAX = {
    "py pyi": (_HASH, (_TRIPLE, _TRIPLE.replace('"', "'"), _DOUBLE, _SINGLE)),
    "js jsx mjs cjs ts tsx mts cts vue svelte": (
        rf"{_SLASHES}|<!--.*?(?:-->|\Z)",
        (_DOUBLE, _SINGLE, r"`(?:\\.|[^`\\])*+`", r"[=(,:]\s*/(?![/*])(?:\\.|\[[^\]\n]*+\]|[^/\\\n])++/"),
    ),
    "json jsonc json5": (_SLASHES, (_DOUBLE, _SINGLE)),
    "go": (_SLASHES, (_DOUBLE, _CHARACTER, "`[^`]*`")),
    "java swift": (_SLASHES, (_TRIPLE, _DOUBLE, _CHARACTER)),
    "kt kts scala cs": (_SLASHES, ('""".*?"""', '@"(?:""|[^"])*+"', _DOUBLE, _CHARACTER)),
    "dart gradle": (_SLASHES, (_TRIPLE, _TRIPLE.replace('"', "'"), _DOUBLE, _SINGLE)),
    "rs": (_SLASHES, (r'r(?P<fence>\#*)".*?"(?P=fence)', _LONG, _CHARACTER)),
    "c h cc cpp cxx hpp": (_SLASHES, (r'R"(?P<fence>\w*)\(.*?\)(?P=fence)"', _DOUBLE, _CHARACTER)),
    "php": (rf"{_SLASHES}|\#(?!\[)[^\n]*", (_LONG, _LONG.replace('"', "'"))),
    "rb sh bash": (
        rf"(?<![^\s;]){_HASH}",
        (r"<<[-~]?['\"]?(?P<fence>[A-Z_]+)\b.*?\n\s*(?P=fence)\b", _LONG, "'[^']*'"),
    ),
}
_BY_EXTENSION = {name: syntax for names, syntax in _SYNTAX.items() for name in names.split()}


class Span(NamedTuple):
    start: int
    end: int
    is_comment: bool


def spans(extension: str, text: str) -> Iterator[Span]:
    """Every comment and string, in order."""
    for match in _pattern(extension).finditer(text):
        yield Span(*match.span(), match["comment"] is not None)


def uncommented(extension: str, text: str) -> str:
    """With the line numbers kept. An unknown language is left as it is."""
    if extension not in _BY_EXTENSION:
        return text
    return _pattern(extension).sub(lambda match: "\n" * match[0].count("\n") if match["comment"] else match[0], text)


@cache
def _pattern(extension: str) -> re.Pattern[str]:
    comments, strings = _BY_EXTENSION[extension]
    return re.compile("|".join([f"(?P<comment>{comments})", *strings]), re.DOTALL)
