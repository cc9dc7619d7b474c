"""Which lines of a test check something."""

import re
from collections.abc import Iterable, Sequence

from baseline_gate.source.comments import without_comments
from baseline_gate.source.paths import language_of


def assertions(path: str, lines: Iterable[str]) -> list[str]:
    """The lines that assert, stripped."""
    pattern = re.compile(language_of(path).assertions)
    return [line.strip() for line in filter(pattern.search, lines)]


def effective_lines(path: str, lines: Sequence[str]) -> list[str]:
    """The lines without comments, and without assertions that cannot fail."""
    code = without_comments(path, "\n".join(lines))
    return re.sub(language_of(path).empty_assertions, "", code, flags=re.MULTILINE).splitlines()
