"""Finds the files that a suite's name spells, by their paths alone."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

from baseline_gate.pairing import names
from baseline_gate.source.paths import is_code, is_test, language_of

_Endings = dict[tuple[str, ...], list[str]]


class Layout:
    """The paths of a tree's code. `folder` is empty, or ends with a slash."""

    def __init__(self, paths: Iterable[str], folder: str) -> None:
        self._folder = folder
        self._suites: dict[str, Sequence[str]] = {}
        self.code = list(filter(is_code, paths))

    def files(self, suite: str) -> Sequence[str]:
        """The modules that the start of a suite's name means, or else the test files of the package at its end."""
        if suite not in self._suites:
            self._suites[suite] = tests_first(self._search(names.parts(suite)))
        return self._suites[suite]

    @cached_property
    def package_tests(self) -> dict[str, list[str]]:
        """By folder, the test files of the languages that test a package as a whole."""
        folders = defaultdict(list)
        for path in self._package_files:
            folders[posixpath.dirname(path)].append(path)
        return dict(folders)

    def _search(self, parts: tuple[str, ...]) -> Sequence[str]:
        for size in range(len(parts), 0, -1):
            if found := self._modules.get(parts[:size]):
                return found
        for start in range(len(parts) + 1):
            if found := self._packages.get(parts[start:]):
                return found
        return []

    @cached_property
    def _modules(self) -> _Endings:
        modules = [path for path in self.code if not language_of(path).package_test_suffix]
        return _by_endings({path: names.file_parts(path) for path in modules})

    @cached_property
    def _package_files(self) -> list[str]:
        return list(filter(_is_package_test, self.code))

    @cached_property
    def _packages(self) -> _Endings:
        tests = self._package_files
        packages = _by_endings({path: names.parts(posixpath.dirname(path)) for path in tests})
        packages[()] = [path for path in tests if "/" not in path.removeprefix(self._folder)]
        return packages


@lru_cache(maxsize=4)
def layout_of(paths: tuple[str, ...], folder: str) -> Layout:
    """One Layout for all trees with these paths, as both sides of a change that only edits files have."""
    return Layout(paths, folder)


def tests_first(paths: Iterable[str]) -> list[str]:
    return sorted(paths, key=is_test, reverse=True)


def _is_package_test(path: str) -> bool:
    suffix = language_of(path).package_test_suffix
    return bool(suffix) and path.endswith(suffix)


def _by_endings(files: dict[str, tuple[str, ...]]) -> _Endings:
    endings = defaultdict(list)
    for path, parts in files.items():
        for start in range(len(parts)):
            endings[parts[start:]].append(path)
    return dict(endings)
