"""What a task asks an installer for."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

ALL = "*"  # stands for every extra or group

# What pip allows after a requirement: a comment, a line continuation or an option such as --hash.
_PIP_SUFFIX = re.compile(r"(?:^|\s)#|\\|\s--")
_OWN_FOLDER = re.compile(r"\./?(?:\[(.*)\])?")
_INDEX_OPTIONS = ("-i", "--index-url", "--extra-index-url", "-f", "--find-links", "--index", "--default-index")
_FIELDS = {
    **dict.fromkeys(("-r", "--requirement", "--requirements"), "files"),
    **dict.fromkeys(("-c", "--constraint", "--constraints"), "constraints"),
    **dict.fromkeys(("-E", "--extra", "--extras"), "extras"),
    **dict.fromkeys(("-G", "--group", "--only-group", "--with"), "groups"),
}
_IGNORED_VALUES = ("-p", "--python", "--no-binary", "--only-binary", "--upgrade-strategy", "--resolution", "--target")


@dataclass(frozen=True)
class Needs:
    requirements: tuple[str, ...] = ()  # specifiers, paths and URLs
    files: tuple[str, ...] = ()
    constraints: tuple[str, ...] = ()
    extras: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()
    indexes: tuple[str, ...] = ()  # options, each with its value in one word

    def __add__(self, other: "Needs") -> "Needs":
        pairs = zip(astuple(self), astuple(other), strict=True)
        return Needs(*(tuple(dict.fromkeys(ours + theirs)) for ours, theirs in pairs))

    def __bool__(self) -> bool:
        return any(astuple(self))


def needs_in(arguments: Sequence[str]) -> Needs:
    """Reads the arguments of `pip install`, or of its like in uv, Poetry or PDM."""
    needs = Needs()
    words = iter(part for word in arguments for part in _option_and_value(word))
    for word in words:
        own_folder = _OWN_FOLDER.fullmatch(word)
        if word in _FIELDS:
            needs += Needs(**{_FIELDS[word]: _items(next(words, "").removeprefix("./"))})
        elif word in _INDEX_OPTIONS:
            separator = "=" if word.startswith("--") else ""
            needs += Needs(indexes=(word + separator + next(words, ""),))
        elif word in _IGNORED_VALUES:
            next(words, "")
        elif word == "--all-extras":
            needs += Needs(extras=(ALL,))
        elif own_folder:
            needs += Needs(extras=_items(own_folder[1] or ""))
        elif not word.startswith("-"):
            needs += Needs(requirements=(word,))
    return needs


def needs_in_lines(lines: Iterable[str]) -> Needs:
    """Reads lines as in a requirements file."""
    stripped = [_PIP_SUFFIX.split(line.strip())[0].strip() for line in lines]
    split = [line.split() if line.startswith("-") else [line] for line in stripped if line]
    return needs_in([word for words in split for word in words])


def requirement_name(line: str) -> str | None:
    """The normalised name of the package that a line requires, if it names one."""
    try:
        return canonicalize_name(Requirement(_PIP_SUFFIX.split(line)[0].strip()).name)
    except InvalidRequirement:
        return None


def requirement_names(lines: Iterable[str]) -> set[str]:
    return set(filter(None, map(requirement_name, lines)))


def _option_and_value(word: str) -> list[str]:
    if word.startswith("--"):
        return word.split("=", 1)
    return [word[:2], word[2:].strip()] if re.match(r"-[rceifEG].", word) else [word]


def _items(text: str) -> tuple[str, ...]:
    return tuple(text.replace(",", " ").split())
