"""Knows the diagnostics whose place is arbitrary, because they are about a whole file or about several."""

import re

from baseline_gate.model.diagnostics import Diagnostic

# Both patterns are searched in the rule's id and the message, joined by a space.
_ABOUT_A_FILE = re.compile(
    r"^\S*\b(?:max-lines|max-classes-per-file|max-dependencies|max-imports)\)? "  # ESLint and its plugins
    r"|^\S*\b(?:C0302|too-many-lines|FileLength(?:Check)?|noExcessiveLinesPerFile) "  # pylint, Checkstyle, Biome
    r"|\b(?:file-length-limit|max-public-structs): "  # revive
    r"|^unformatted | File is not (?:properly formatted|`\w+`-ed)"  # ruff format, golangci-lint
    r"|\blines are duplicate of "  # dupl
)
_ABOUT_SEVERAL_FILES = re.compile(
    r"^\S*\b(?:R0801|duplicate-code|R0401|cyclic-import) "  # pylint puts these on the last file that it read
    r"|\bClone detected in "  # jscpd
    r"|\bstring `.*` has \d+ occurrences"  # goconst
)
_WORD = re.compile(r"[^\W\d][\w./-]*")


def is_about_its_file(diagnostic: Diagnostic) -> bool:
    """Whether the diagnostic's line means nothing, though its file does."""
    return bool(_ABOUT_A_FILE.search(f"{diagnostic.code} {diagnostic.message}"))


def is_about_several_files(diagnostic: Diagnostic) -> bool:
    """Whether neither the diagnostic's line nor its file means anything."""
    return bool(_ABOUT_SEVERAL_FILES.search(f"{diagnostic.code} {diagnostic.message}"))


def subjects(message: str) -> frozenset[str]:
    """The words of such a message, in no order, without its numbers and without the code that it quotes."""
    first, *rest = message.split("\n")
    modules = [line for line in rest if line.startswith("==")]
    return frozenset(_WORD.findall(" ".join([first, *modules])))
