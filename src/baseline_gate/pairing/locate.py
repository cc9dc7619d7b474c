"""Finds the file and line of a test, also where its report names no file."""

from collections.abc import Collection, Iterator, Sequence, Set
from functools import cached_property, lru_cache
from typing import NamedTuple

from baseline_gate.model.cases import Cases
from baseline_gate.model.diff import Tree
from baseline_gate.pairing import names
from baseline_gate.pairing.blocks import Index, best_blocks
from baseline_gate.pairing.layout import Layout, layout_of, tests_first
from baseline_gate.source.definitions import definition
from baseline_gate.source.import_paths import ImportPaths
from baseline_gate.source.outline import Block, Outline, sole_definition
from baseline_gate.source.paths import is_prose, is_test, language_of

_MAX_FILES = 5000  # searched for a test whose suite names no file


class Location(NamedTuple):
    path: str | None = None
    line: int | None = None


class Locator:
    """Finds tests in one tree. Files below `folder` come first."""

    def __init__(self, tree: Tree, folder: str = "") -> None:
        self._tree = tree
        self._folder = f"{folder}/" if folder else ""
        self._import_paths = ImportPaths(tree.paths, tree.lines)
        self._suites: dict[str, Sequence[str]] = {}
        self._outlines: dict[str, Outline] = {}
        self._first_sought: dict[str, str] = {}  # a file -> a test's name
        self._indexes: dict[tuple[str, ...], Index] = {}

    def locate(self, cases: Cases, row: int) -> Location:
        files = self.files_of(cases, row)
        if cases.suites[row] and _is_own_file(files) and (line := self._first_in(files[0], cases.names[row])):
            return Location(files[0], line)
        block = self.block(cases, row)
        if _is_own_file(files) and (block is None or block.path != files[0]):
            # Inherited or generated: its class is the nearest thing to a definition.
            suite = self.suite_block(cases, row)
            return Location(files[0], suite.line if suite else None)
        if block:
            return Location(block.path, block.line)
        return Location(files[0]) if len(files) == 1 else Location()

    def _first_in(self, path: str, name: str) -> int | None:
        """The line of the first test that is sought in a file, if it is plain to see. Later ones share an outline."""
        is_first = path not in self._outlines and self._first_sought.setdefault(path, name) == name
        return sole_definition(path, self._tree.lines(path), name) if is_first else None

    def block(self, cases: Cases, row: int) -> Block | None:
        """The test's own definition. The repeats of an id take the definitions of its name in turn."""
        found = self.definitions(cases, row)
        if len(found) > 1:
            return found[cases.namesakes.positions.get(row, 0) % len(found)]
        return found[0] if found else None

    def definitions(self, cases: Cases, row: int) -> Sequence[Block]:
        """The definitions that fit the test best: in its own files, or else in any file of tests."""
        if headed := self._headed(cases, row):
            return headed
        files = self.files_of(cases, row)
        name, around = cases.names[row], f"{cases.suites[row]} {cases.contexts[row].group}"
        if cases.files[row] in files or any(map(_may_hold_tests, files)):
            if found := best_blocks(self._index(files), name, around):
                return found
            if len(files) == 1 and not names.family(name).rpartition("::")[2].isidentifier():
                return ()  # only a method is inherited from another file
        found = best_blocks(self._everywhere, name, around) or best_blocks(self._index(files), name, around)
        return [block for block in found if block.path.startswith(f"{cases.contexts[row].package}/")] or found

    def _headed(self, cases: Cases, row: int) -> Sequence[Block]:
        """The test around a row that is only one of its assertions, and has the test's title as its group."""
        title = cases.contexts[row].group
        if not title or cases.suites[row] or cases.files[row]:
            return ()
        found = self._everywhere.by_term.get(title, ())
        is_defined_inside = any(block.parent in found for block in self._everywhere.by_term.get(cases.names[row], ()))
        return () if is_defined_inside else found

    def suite_block(self, cases: Cases, row: int) -> Block | None:
        """The class that the test's suite names."""
        files = self.files_of(cases, row)
        blocks = self.outline(files[0]).by_term.get(names.parts(cases.suites[row])[-1]) if len(files) == 1 else None
        return blocks[0] if blocks else None

    def read_ahead(self, cases: Cases, rows: Collection[int]) -> None:
        """Read at once the files of tests that are about to be located."""
        options = (self.files_of(cases, row) for row in rows)
        self._tree.texts({files[0] for files in options if _is_own_file(files) and files[0] not in self._outlines})

    def outlines(self, paths: Collection[str]) -> list[Outline]:
        """The outlines of many files, which are read at once."""
        self._tree.texts([path for path in paths if path not in self._outlines])
        return [self.outline(path) for path in paths]

    def outline(self, path: str) -> Outline:
        if path not in self._outlines:
            self._outlines[path] = Outline(path, self._tree.lines(path))
        return self._outlines[path]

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
            if _is_own_file(files):
                if files[0] in paths:
                    yield from rows
            elif not any(_is_own_file([path]) for path in files) or not paths.isdisjoint(files):
                yield from (row for row in rows if self.locate(cases, row).path in paths)

    def files(self, suite: str, reported: str = "") -> Sequence[str]:
        """The files that a suite can mean: a module, a class, a path or a package."""
        if reported and reported in self._tree.paths:
            return [reported]
        if suite not in self._suites:
            self._suites[suite] = self._named_by(suite)
        return self._suites[suite]

    def _named_by(self, suite: str) -> Sequence[str]:
        if is_prose(suite) and suite in self._documents:
            return [self._documents[suite]]
        found = self._in_package(suite) or self._layout.files(suite)
        return [path for path in found if path.startswith(self._folder)] or found

    def _in_package(self, suite: str) -> Sequence[str]:
        """The test files of the package whose import path the suite is."""
        tests = self._layout.package_tests
        folder = self._import_paths.local(suite) if tests else None
        return tests.get(folder, ()) if folder is not None else ()

    @cached_property
    def _documents(self) -> dict[str, str]:
        """The documents, whose examples may run as tests, by the names that they then have as suites."""
        return {path.removeprefix(self._folder).replace("/", "."): path for path in self._tree.paths if is_prose(path)}

    @cached_property
    def _layout(self) -> Layout:
        return layout_of(tuple(self._tree.paths), self._folder)

    def _index(self, paths: Sequence[str]) -> Index:
        key = tuple(paths)
        if key not in self._indexes:
            self._indexes[key] = Index.of([self.outline(path) for path in paths])
        return self._indexes[key]

    @cached_property
    def _everywhere(self) -> Index:
        paths = tests_first(filter(_may_hold_tests, self._layout.code))
        paths.sort(key=lambda path: not path.startswith(self._folder))
        return Index.of([self.outline(path) for path in paths[:_MAX_FILES]], any_file=True)


@lru_cache(maxsize=4)
def locator(tree: Tree, folder: str) -> Locator:
    """One Locator for each tree, so that pairing, investigating and judging index it once."""
    return Locator(tree, folder)


def _may_hold_tests(path: str) -> bool:
    return is_test(path) or language_of(path).has_inline_tests


def _is_own_file(files: Sequence[str]) -> bool:
    """Whether a suite's tests surely belong to this one file. With inline tests, it may only share a crate's name."""
    return len(files) == 1 and is_test(files[0]) and not language_of(files[0]).has_inline_tests
