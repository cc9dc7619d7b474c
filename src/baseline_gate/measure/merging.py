"""Merges one check's reports into one result, with paths and names that are the same in every checkout."""

import posixpath
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from itertools import groupby
from typing import TypeVar

from baseline_gate.formats.cases.stand_ins import is_hook
from baseline_gate.model.cases import Cases, Problem
from baseline_gate.model.diagnostics import Diagnostic
from baseline_gate.model.namesakes import Context
from baseline_gate.model.parsed import Parsed
from baseline_gate.model.scratch import in_own_project
from baseline_gate.pairing.paths import Resolver

T = TypeVar("T")
Reports = Sequence[tuple[str, Parsed]]  # with each one's file name


@dataclass(frozen=True)
class Merger:
    resolver: Resolver
    tracked: Collection[str]
    root: str

    def cases(self, reports: Reports, *, succeeded: bool) -> Cases | None:
        """The cases of all the reports, which are changed in place. `succeeded` says that the command exited 0."""
        parts = [(name, parsed.cases) for name, parsed in reports if parsed.cases is not None]
        for name, cases in parts:
            if any(cases.files):
                cases.files = _mapped(cases.files, partial(self._file, near=name))
            if self.root in "".join(set(cases.suites)):
                cases.suites = _mapped(cases.suites, self._portable)
            if self.root in "".join(cases.names):
                cases.names = list(map(self._portable, cases.names))
            cases.details = {row: self._portable(detail) for row, detail in cases.details.items()}
            cases.contexts = self._contexts(name, cases.contexts, alone=len(parts) == 1)
            if succeeded:
                cases.problems = [problem for problem in cases.problems if not _was_overcome(cases, problem)]
        if not parts:
            return None
        merged, *others = (cases for _, cases in parts)
        for cases in others:
            merged.extend(cases)
        return merged

    def diagnostics(self, reports: Reports) -> list[Diagnostic] | None:
        """Each diagnostic once, though shards and legs repeat each other, and a header has several spellings."""
        parts = [(name, parsed) for name, parsed in reports if parsed.diagnostics is not None]
        merged: list[Diagnostic] = []
        sources: dict[Diagnostic, tuple[int, str]] = {}  # the report and the spelling that first gave it
        for part, (name, parsed) in enumerate(parts):
            resolve = cache(partial(self._file, roots=parsed.roots, near=name))
            for diagnostic in parsed.diagnostics or ():
                source, path = (part, diagnostic.path), resolve(diagnostic.path)
                if path != diagnostic.path or self.root in diagnostic.message:
                    diagnostic = diagnostic._replace(path=path, message=self._portable(diagnostic.message))
                if sources.setdefault(diagnostic, source) == source:
                    merged.append(diagnostic)
        return merged if parts else None

    def oldest_reader(self, reports: Reports) -> int:
        """The first version of the readers that gets the same diagnostics from these reports."""
        versions = [parsed.oldest_reader for _, parsed in reports]
        for name, parsed in reports:
            if not self._package(name):
                continue
            paths = {diagnostic.path for diagnostic in parsed.diagnostics or () if diagnostic.path in self.tracked}
            if any(self.resolver.resolve(path, near=name) != self.resolver.resolve(path) for path in paths):
                versions.append(2)  # the first version took a package's file for its namesake at the root
        return max(versions, default=1)

    def _file(self, written: str, near: str, roots: Sequence[str] = ()) -> str:
        return self.resolver.resolve(written, roots, near) if written else ""

    def _contexts(self, report: str, contexts: list[Context], *, alone: bool) -> list[Context]:
        package = self._package(report)
        placed = {each: each._replace(report=report, package=package) for each, _ in groupby(contexts)}
        if not alone and len({each.group for each in placed}) == 1:
            # One suite around a whole report names the run, as after its leg, and sets no test apart.
            placed = {each: context._replace(group="") for each, context in placed.items()}
        return _mapped(contexts, placed.__getitem__)

    def _package(self, report: str) -> str:
        """The innermost tracked folder around a report."""
        folder = posixpath.dirname(in_own_project(report))
        while folder.strip("/") and folder not in self._folders:
            folder = posixpath.dirname(folder)
        return folder.strip("/")

    @cached_property
    def _folders(self) -> set[str]:
        parts = [folder.split("/") for folder in {path.rpartition("/")[0] for path in self.tracked}]
        return {"/".join(names[:size]) for names in parts for size in range(1, len(names) + 1)}

    def _portable(self, text: str) -> str:
        return text.replace(f"{self.root}/", "") if self.root in text else text


def _mapped(column: list[T], convert: Callable[[T], T]) -> list[T]:
    """Convert a column of cases, in which most rows repeat the one before."""
    convert, rows = cache(convert), []
    for value, run in groupby(column):
        rows += [convert(value)] * len(list(run))
    return rows


def _was_overcome(cases: Cases, problem: Problem) -> bool:
    """Whether a suite that could not start has run after all, on a retry. Its stand-in's row still tells of it."""
    row = problem.row
    if row is None or row + 1 == len(cases) or not is_hook(cases.names[row]):
        return False
    suite = cases.suites[row]
    return cases.suites[row + 1] == suite and not cases.fails(row + 1) and suite not in cases.suites[:row]
