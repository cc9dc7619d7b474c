"""Splits a package script into commands and words. Words keep their quotes, so that they can be joined again."""

import re
from collections.abc import Collection, Sequence

Words = tuple[str, ...]

_PART = r"""[^\s'"\\;&|()`$]|\\.|'[^']*'|"(?:\\.|[^"\\])*+"|\$\([^()]*\)|`[^`]*`|\$|(?<=>)&"""
_TOKEN = re.compile(rf"(?:{_PART})++|&&|\|\||\S", re.DOTALL)
_SEPARATORS = ("&&", ";")
# With one of these, the meaning of a part depends on its neighbours.
_CONTROL = frozenset(("||", "&", "(", ")", "{", "'", '"', "`", "if", "for", "while", "case"))


def chain(script: str) -> list[Words] | None:
    """The commands that a script runs one after another. None if it is more than such a chain."""
    commands: list[list[str]] = [[]]
    for token in _TOKEN.findall(script.strip().replace("\n", " ; ")):
        if token in _CONTROL:
            return None
        if token in _SEPARATORS:
            commands.append([])
        else:
            commands[-1].append(token)
    return [tuple(words) for words in commands if words]


def unquoted(word: str) -> str:
    return word.replace('"', "").replace("'", "")


def has_option(words: Sequence[str], *options: str) -> bool:
    return any(word.partition("=")[0] in options for word in words)


def without(words: Sequence[str], flags: Collection[str] = (), valued: Collection[str] = ()) -> Words:
    """The words without these options. Those in `valued` take a value. A flag may be given a number or a boolean."""
    kept = []
    previous = ""
    for word in words:
        is_value = previous in valued or (previous in flags and re.fullmatch(r"\d+|true|false", word))
        option = word.partition("=")[0]
        if not is_value and option not in flags and option not in valued:
            kept.append(word)
        previous = word
    return tuple(kept)
