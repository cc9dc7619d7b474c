"""Reads what people tell the gate in a pull request's description and in its comments."""

import re
from dataclasses import dataclass
from itertools import pairwise, takewhile

from baseline_gate.model.words import clipped

USAGE = "/baseline-gate accept ID [ID…] REASON"
LONGEST_REASON = 500

_DECLARATION = re.compile(r" {0,3}(scope|requires):(.*)", re.IGNORECASE | re.ASCII)
_WORD = re.compile(r"`[^`]+`|,|(?:\{[^{}]*\}|[^\s,`])+")
_COMMAND = re.compile(r" {0,3}/baseline-gate(?:\s+(.*))?")
_ID = re.compile(r"[0-9a-f]{8}")


@dataclass(frozen=True, slots=True)
class Declarations:
    """The `Scope:` and `Requires:` lines of a description."""

    scope: tuple[str, ...]
    requires: tuple[str, ...]
    unread: tuple[str, ...]  # what to tell the author about lines that were not applied


@dataclass(frozen=True, slots=True)
class SlashCommand:
    """One `/baseline-gate` line, which may lack any of its parts."""

    verb: str
    ids: tuple[str, ...]
    reason: str


def declarations(description: str) -> Declarations:
    """Reads lines such as `Scope: src/cart/**, tests/**`."""
    found: dict[str, list[str]] = {"Scope": [], "Requires": []}
    unread = []
    for line in _matching_lines(_DECLARATION, description):
        label, words = line[1].title(), _WORD.findall(line[2].rstrip(". "))
        if _is_prose(words):
            unread.append(f"A `{label}:` line of the description is not applied: it is no list separated by commas.")
        else:
            found[label] += [word.strip("`") for word in words if word != ","]
    return Declarations(_unique(found["Scope"]), _unique(found["Requires"]), _unique(unread))


def slash_commands(comment: str) -> list[SlashCommand]:
    """Reads the `/baseline-gate` lines of a comment."""
    return [_slash_command((line[1] or "").split()) for line in _matching_lines(_COMMAND, comment)]


def _matching_lines(pattern: re.Pattern[str], markdown: str) -> list[re.Match[str]]:
    if not pattern.search(markdown):
        return []
    from baseline_gate.github.markdown import own_lines  # most texts need no parser, which is slow to load

    matches = (pattern.fullmatch(line) for line in own_lines(markdown))
    return [match for match in matches if match]


def _unique(values: list[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(values))


def _is_prose(words: list[str]) -> bool:
    """Whether the words are a sentence. Taken for globs, "Scope: only the cart" would put every file out of scope."""
    unseparated = (pair for pair in pairwise(words) if "," not in pair)
    return any(word.isalpha() for pair in unseparated for word in pair)


def _slash_command(words: list[str]) -> SlashCommand:
    verb, *rest = words or [""]
    ids = tuple(takewhile(_ID.fullmatch, (word.strip("`,:") for word in rest)))
    reason = " ".join(rest[len(ids) :])
    # The pasted line's own placeholder, or a lone dash, is no reason.
    if re.sub(r"\W", "", reason).lower() in ("", "reason"):
        reason = ""
    return SlashCommand(verb, ids, clipped(reason, LONGEST_REASON))
