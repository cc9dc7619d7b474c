"""Finds the file and line of a test, also where its report names no file."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from functools import cached_property, lru_cache
from typing import NamedTuple

from baseline_gate.model.cases import Cases
from baseline_gate.model.diff import Tree
from baseline_gate.pairing import names
from baseline_gate.source.definitions import definition, lines_defining_tests
from baseline_gate.source.paths import is_code, is_test, language_of

_MAX_FILES = 5000  # searched for a test whose suite names no file
_MAX_PLACES = 20  # of one term; beyond that, it is a common word and not a name


class Location(NamedTuple):
    path: str | None = None
    line: int | None = None


class Locator:
    def __init__(self, tree: Tree, folder: str = "") -> None:
        self._tree = tree
        self._folder = f"{folder}/" if folder else ""
        self._suites: dict[str, Sequence[str]] = {}
        self._definitions: dict[str, dict[str, list[int]]] = {}

    def locate(self, cases: Cases, row: int) -> Location:
        suite, name = cases.suites[row], names.family(cases.names[row])
        files = self.files_of(cases, row)
        terms = names.own_terms(name)
        for term in terms:
            for path in files:
                if lines := self._defined(path).get(term):
                    # Two classes in one file may have a test of this name.
                    start = self._suite_line(path, suite) or 0
                    return Location(path, next((line for line in lines if line > start), lines[0]))
        if len(files) == 1:  # inherited or generated: its class is the nearest thing to a definition
            return Location(files[0], self._suite_line(files[0], suite))
        for term in terms:
            if found := self._everywhere.get(term):
                groups = names.group_terms(suite, name)
                return max(found, key=lambda at: sum(group in self._defined(at.path or "") for group in groups))
        return Location()

    def definitions(self, cases: Cases, row: int) -> list[Location]:
        """Every line that may define the test."""
        files = self.files_of(cases, row)
        for term in names.own_terms(names.family(cases.names[row])):
            if found := [Location(path, line) for path in files for line in self._defined(path).get(term, ())]:
                return found
        return []

    def files_of(self, cases: Cases, row: int) -> Sequence[str]:
        """The files that a row can come from, within its own package if that has any."""
        files = self.files(cases.suites[row] or names.family(cases.names[row]), cases.files[row])
        package = cases.contexts[row].package
        if len(files) > 1 and package:
            return [path for path in files if path.startswith(f"{package}/")] or files
        return files

    def source(self, cases: Cases, row: int) -> Sequence[str]:
        """A test's lines. Empty if it cannot be found."""
        path, line = self.locate(cases, row)
        return definition(self._tree.lines(path), line - 1) if path and line else ()

    def rows_in(self, cases: Cases, paths: Set[str]) -> Iterator[int]:
        """The rows of the tests that these files define. Most are ruled out by their suite alone, which is cheap."""
        for rows in cases.runs():
            files = self.files(cases.suites[rows[0]], cases.files[rows[0]])
            if not files or not paths.isdisjoint(files):
                yield from (row for row in rows if len(files) == 1 or self.locate(cases, row).path in paths)

    def files(self, suite: str, reported: str = "") -> Sequence[str]:
        """The files that a suite can mean: a module, a class, a path or a package."""
        if reported in self._tree.paths:
            return [reported]
        if suite not in self._suites:
            found = self._search(names.parts(suite))
            self._suites[suite] = [path for path in found if path.startswith(self._folder)] or found
        return self._suites[suite]

    def _suite_line(self, path: str, suite: str) -> int | None:
        lines = self._defined(path).get(names.parts(suite)[-1])
        return lines[0] if lines else None

    def _search(self, parts: tuple[str, ...]) -> Sequence[str]:
        modules = (self._modules.get(parts[:size]) for size in range(len(parts), 0, -1))
        packages = (self._packages.get(parts[start:]) for start in range(len(parts) + 1))
        return next(filter(None, modules), None) or next(filter(None, packages), [])

    @cached_property
    def _code(self) -> list[str]:
        return sorted(filter(is_code, self._tree.paths), key=lambda path: not is_test(path))

    @cached_property
    def _modules(self) -> dict[tuple[str, ...], list[str]]:
        modules = [path for path in self._code if not language_of(path).package_test_suffix]
        return _by_endings({path: names.file_parts(path) for path in modules})

    @cached_property
    def _packages(self) -> dict[tuple[str, ...], list[str]]:
        tests = [path for path in self._code if _is_package_test(path)]
        packages = _by_endings({path: names.parts(posixpath.dirname(path)) for path in tests})
        packages[()] = [path for path in tests if "/" not in path.removeprefix(self._folder)]
        return packages

    def _defined(self, path: str) -> dict[str, list[int]]:
        """The lines that may define a test, by each of their terms."""
        if path not in self._definitions:
            lines = defaultdict(list)
            for number, line in lines_defining_tests(path, self._tree.lines(path)):
                for term in names.terms_of(line, titles=True):
                    lines[term].append(number)
            self._definitions[path] = dict(lines)
        return self._definitions[path]

    @cached_property
    def _everywhere(self) -> dict[str, list[Location]]:
        found: dict[str, list[Location]] = defaultdict(list)
        for path in [path for path in self._code if is_test(path) or language_of(path).has_inline_tests][:_MAX_FILES]:
            for term, lines in self._defined(path).items():
                if len(found[term]) < _MAX_PLACES:
                    found[term].append(Location(path, lines[0]))
        return found


@lru_cache(maxsize=4)
def locator(tree: Tree, folder: str) -> Locator:
    """One Locator for each tree, so that pairing, investigating and judging index it once."""
    return Locator(tree, folder)


def _is_package_test(path: str) -> bool:
    suffix = language_of(path).package_test_suffix
    return bool(suffix) and path.endswith(suffix)


def _by_endings(files: dict[str, tuple[str, ...]]) -> dict[tuple[str, ...], list[str]]:
    endings = defaultdict(list)
    for path, parts in files.items():
        for start in range(len(parts)):
            endings[parts[start:]].append(path)
    return dict(endings)
