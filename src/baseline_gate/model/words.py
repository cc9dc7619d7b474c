"""Wording that messages share."""

import difflib
from collections.abc import Iterable, Sequence


def count(number: int, singular: str, plural: str | None = None) -> str:
    """`count(2, "test")` is "2 tests"; `count(1, "test fails", "tests fail")` is "1 test fails"."""
    if number == 1:
        return f"1 {singular}"
    return f"{number:,} {plural or singular + 's'}"


def listed(names: Sequence[str], most: int = 3) -> str:
    """Join the first few names, and say how many more there are."""
    rest = len(names) - most
    return ", ".join(names[:most]) + (f" and {rest:,} more" if rest > 0 else "")


def listed_as_code(names: Iterable[str], most: int = 3) -> str:
    """List names as `listed` does, each in backticks and each once."""
    return listed([f"`{name}`" for name in dict.fromkeys(names)], most)


def nearest(word: str, known: Iterable[str]) -> str:
    """Find the known word that is most like a misspelled one."""
    return difflib.get_close_matches(word, list(known), n=1, cutoff=0)[0]


def clipped(text: str, most: int) -> str:
    """Cut to at most `most` characters, with an ellipsis where something is left out."""
    return text if len(text) <= most else text[: most - 1] + "…"
