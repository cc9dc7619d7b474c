"""Puts arguments into a user's command line so that they stay text, wherever the placeholder stands."""

import re
import shlex
from collections.abc import Sequence

# Syntax and programs that read their text once more, by rules that cannot be told from here.
_READS_AGAIN = re.compile(r"`|<<|\$'|(?<![\w./-])(?:\S*/)?(?:eval|ssh|make|just|task|watch|parallel|xargs)\s")
_INERT = re.compile(r"[\w@%+=:,./\[\]-]+")
_SUBSTITUTION = re.compile(r"\$[({]|`|\n")
_QUOTED = re.compile(r"""\\.|'[^']*'|"(?:\\.|[^"\\])*"|(?<!\S)#[^\n]*\n|(?P<open>['"])""", re.DOTALL)


def fill(command: str, placeholder: str, arguments: Sequence[str]) -> str | None:
    """`command` with the arguments in place of each placeholder, or None if one could be run as a command there."""
    before, *rest = command.split(placeholder)
    filled = before
    for part in rest:
        text = _text_after(before, arguments)
        if text is None:
            return None
        filled += text + part
        before += placeholder + part
    return filled


def takes_any_text(command: str, placeholder: str) -> bool:
    """Whether the placeholder stands where no argument has to be refused."""
    return fill(command, placeholder, ["$(text)"]) is not None


def _text_after(before: str, arguments: Sequence[str]) -> str | None:
    """The arguments as they must be written after the text `before`."""
    quote, inside = _open_quote(before)
    is_unclear = _READS_AGAIN.search(before) or _open_quote(inside.replace('\\"', '"'))[0] or "$(" in inside
    if is_unclear or (quote and any(map(_SUBSTITUTION.search, arguments))):
        return " ".join(arguments) if all(map(_INERT.fullmatch, arguments)) else None
    words = shlex.join(arguments)
    if quote == "'":
        return words.replace("'", "'\\''")
    if quote == '"':
        return re.sub(r'[\\$`"]', r"\\\g<0>", words)
    return words


def _open_quote(text: str) -> tuple[str, str]:
    """The quotation mark that is still open at the end of `text`, if any, and what follows it."""
    for match in _QUOTED.finditer(text):
        if match["open"]:
            return match["open"], text[match.end() :]
    return "", ""
