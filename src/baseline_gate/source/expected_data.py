"""Finds the files outside the test folders that only tests use, such as a table of expected values."""

import posixpath
import re
from functools import cached_property

from baseline_gate.model.diff import Tree
from baseline_gate.source.definitions import inline_test_indexes
from baseline_gate.source.paths import is_code, is_own_code, is_prose, is_test, language_of

_HELPER_NAME = re.compile(
    r"_*(?:fixtures?|golden|snapshots?|expected|expectations|mocks?|test[-_]?(?:data|cases|utils?|helpers?|support))_*",
    re.IGNORECASE,
)
_SOURCE_ROOTS = {"src", "lib", "main", "resources"}  # tests name these for other reasons


class TestInputs:
    """The files that tests name. One is left out if other code names it at least as exactly."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree

    def __contains__(self, path: str) -> bool:
        patterns = _mentions(path)
        for count, pattern in enumerate(patterns, 1):
            if any(map(pattern.search, self._test_texts)):
                return not any(self._is_named_by_code(path, each) for each in patterns[:count])
        return False

    def _is_named_by_code(self, path: str, pattern: re.Pattern[str]) -> bool:
        folder = posixpath.dirname(path)
        helpers = f"{folder}/" if _HELPER_NAME.fullmatch(posixpath.basename(folder)) else path
        return any(pattern.search(text) for name, text in self._code_texts.items() if not name.startswith(helpers))

    @cached_property
    def _test_texts(self) -> list[str]:
        texts = self._tree.texts([path for path in self._own_code if is_test(path)])
        inline = self._tree.texts([path for path in self._own_code if _is_source_with_tests(path)])
        return [*texts.values(), *(_part(path, text, tests=True) for path, text in inline.items())]

    @cached_property
    def _code_texts(self) -> dict[str, str]:
        texts = self._tree.texts([path for path in self._own_code if not is_test(path)])
        return {path: _part(path, text, tests=False) for path, text in texts.items()}

    @cached_property
    def _own_code(self) -> list[str]:
        return list(filter(is_own_code, self._tree.paths))


def _is_source_with_tests(path: str) -> bool:
    return language_of(path).has_inline_tests and not is_test(path)


def _part(path: str, text: str, *, tests: bool) -> str:
    """Either the tests inside a source file, or the rest of it."""
    if not _is_source_with_tests(path):
        return text
    lines = text.split("\n")
    inside = inline_test_indexes(path, lines)
    return "\n".join(line for index, line in enumerate(lines) if (index in inside) == tests)


def _mentions(path: str) -> list[re.Pattern[str]]:
    """The ways to name a file, the most exact first: its name, its stem, then its folders from the inside."""
    *folders, name = path.split("/")
    stem = name.partition(".")[0]
    if is_code(path):
        # Only tests import a library's public modules too, so a module needs the name of a helper.
        helpers = filter(_HELPER_NAME.fullmatch, [stem, *reversed(folders)])
        return [re.compile(rf"(?:import|from|require|use)\b[^\n]*\b{word}\b|/{word}[\"'/]") for word in helpers]
    is_manual = is_prose(path) and (stem.isupper() or not {"doc", "docs"}.isdisjoint(folders))
    if is_manual or any(part.startswith(".") for part in (*folders, name)):
        return []
    places = [folder for folder in reversed(folders) if folder not in _SOURCE_ROOTS]
    # Each starts with its literal word, which the search finds fast, and then looks back.
    words = [re.escape(word) for word in (name, stem, *places)]
    return [re.compile(rf"{word}(?<=[\"'`/]{word})[\"'`/]") for word in words]
