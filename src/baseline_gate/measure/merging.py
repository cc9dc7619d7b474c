"""Merges one check's reports into one result, with paths and names that are the same in every checkout."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import filterfalse

from baseline_gate.model.cases import Cases, Outcome
from baseline_gate.model.coverage import Coverage, merge
from baseline_gate.model.diagnostics import Diagnostic
from baseline_gate.model.parsed import Parsed
from baseline_gate.pairing.paths import Resolver

Reports = Sequence[tuple[str, Parsed]]  # with each one's file name


@dataclass(frozen=True)
class Merger:
    resolver: Resolver
    tracked: Collection[str]
    root: str

    def cases(self, reports: Reports, *, succeeded: bool) -> Cases | None:
        parts = [(name, parsed.cases) for name, parsed in reports if parsed.cases is not None]
        for name, cases in parts:
            files = {file: file and self.resolver.resolve(file, near=name) for file in set(cases.files)}
            suites = {suite: self._portable(suite) for suite in set(cases.suites)}
            cases.files = list(map(files.__getitem__, cases.files))
            cases.suites = list(map(suites.__getitem__, cases.suites))
            cases.names = list(map(self._portable, cases.names))
            cases.details = {row: self._portable(detail) for row, detail in cases.details.items()}
        # Only within one report, in a run that succeeded, can a later pass be a retry and not another matrix leg.
        folded = [_fold([cases], retries=succeeded) for _, cases in parts]
        return _fold(folded, retries=False) if len(folded) > 1 else next(iter(folded), None)

    def coverage(self, reports: Reports) -> tuple[Coverage | None, list[str]]:
        """The merged coverage, and a sentence for each report that is about no file of the repository."""
        parts, problems = [], []
        for name, parsed in reports:
            if parsed.coverage is None:
                continue
            files = [(self.resolver.resolve(path, parsed.roots, name), file) for path, file in parsed.coverage.items()]
            parts.append(files)
            if files and not any(path in self.tracked for path, _ in files):
                problems.append(self._mismatch(name, next(iter(parsed.coverage))))
        return merge(item for files in parts for item in files) if parts else None, problems

    def diagnostics(self, reports: Reports) -> list[Diagnostic] | None:
        parts = [(name, parsed) for name, parsed in reports if parsed.diagnostics is not None]
        resolve = cache(self.resolver.resolve)
        merged: list[Diagnostic] = []
        for name, parsed in parts:
            earlier = set(merged)  # shards and matrix legs repeat each other
            found = (
                Diagnostic(path and resolve(path, parsed.roots, name), line, level, code, self._portable(message))
                for path, line, level, code, message in parsed.diagnostics or ()
            )
            merged += filterfalse(earlier.__contains__, found) if earlier else found
        return merged if parts else None

    def _portable(self, text: str) -> str:
        return text.replace(f"{self.root}/", "") if self.root in text else text

    def _mismatch(self, name: str, written: str) -> str:
        ending = "." + written.rpartition(".")[2]
        ours = next((path for path in self.tracked if path.endswith(ending)), None) or next(iter(self.tracked), "none")
        return (
            f"no path in {name} matches a file of the repository: it has {written}, the repository has {ours}. "
            "Have the coverage tool write paths relative to the project"
        )


def _fold(parts: Sequence[Cases], *, retries: bool) -> Cases:
    """One row per id, with its worst outcome."""
    if len(parts) == 1 and len(set(map(hash, zip(parts[0].suites, parts[0].names, strict=True)))) == len(parts[0]):
        return parts[0]
    folded = Cases(problems=[problem for part in parts for problem in part.problems])
    rows: dict[tuple[str, str], int] = {}
    for part in parts:
        for index, key in enumerate(zip(part.suites, part.names, strict=True)):
            outcome, detail = part.outcome(index), part.details.get(index, "")
            row = rows.setdefault(key, len(folded))
            if row == len(folded):
                folded.add(*key, outcome, detail, part.files[index])
            elif retries and outcome == Outcome.PASSED and folded.outcomes[row] == Outcome.FAILED:
                folded.outcomes[row] = Outcome.FLAKY
            elif outcome > folded.outcomes[row]:
                folded.outcomes[row] = outcome
                folded.details[row] = detail
    return folded
