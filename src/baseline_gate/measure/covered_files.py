"""Finds the repository's own files in coverage reports."""

import posixpath
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from baseline_gate.model.coverage import Coverage, FileCoverage, merge
from baseline_gate.model.gaps import Gap
from baseline_gate.model.parsed import Parsed
from baseline_gate.model.words import listed
from baseline_gate.pairing.paths import Resolver
from baseline_gate.source.paths import inside_third_party
from baseline_gate.workspace.environments import is_manifest


@dataclass
class CoveredFiles:
    coverage: Coverage | None = None  # None where no report has any
    problems: list[str] = field(default_factory=list)  # a sentence for each report that is about none of our files
    gaps: list[Gap] = field(default_factory=list)


def covered_files(resolver: Resolver, tracked: Collection[str], reports: Sequence[tuple[str, Parsed]]) -> CoveredFiles:
    """Merge the coverage of the named reports, less the files that are not the repository's own."""
    result = CoveredFiles()
    parts: list[tuple[str, FileCoverage]] = []
    for name, parsed in reports:
        if parsed.coverage is None:
            continue
        result.coverage = {}
        meanings = _meanings(resolver, parsed.coverage, parsed.roots, name)
        if meanings and not any(meanings.values()):
            result.problems.append(_mismatch(tracked, name, next(iter(meanings))))
        ambiguous = {}
        for written, options in meanings.items():
            file = parsed.coverage[written]
            if len(options) == 1:
                parts.append((options[0], file))
            elif options and file.lines:
                # Its lines are ours and count in the total, but they are given to none of the files.
                parts.append((f"({name})/{written}", file))
                ambiguous[written] = options
        if ambiguous:
            result.gaps.append(_ambiguity(name, ambiguous))
    if result.coverage is not None:
        projects = _project_folders(tracked) if any(inside_third_party(path) for path, _ in parts) else set()
        result.coverage = merge(part for part in parts if not _is_vendored(part[0], projects))
    return result


def _meanings(resolver: Resolver, paths: Collection[str], roots: Sequence[str], name: str) -> dict[str, list[str]]:
    """The tracked files that each path of one report may mean."""
    home = None if roots else resolver.home(paths, name)
    meanings = {path: resolver.exact(path, roots, name, home) for path in paths}
    made_here = any(meanings.values())
    for path, options in meanings.items():
        # In a report that was made here, a system header is not our header of the same name.
        if not options and not (made_here and resolver.is_outside(path)):
            options += resolver.similar(path, roots, name)
    return meanings


def _project_folders(tracked: Collection[str]) -> set[str]:
    return {"", *(posixpath.dirname(path) for path in tracked if is_manifest(path))}


def _is_vendored(path: str, projects: Collection[str]) -> bool:
    """Whether a file is a committed dependency. Deeper in a project, a folder of that name may be its own code."""
    inner = inside_third_party(path)
    return bool(inner) and posixpath.dirname(path.removesuffix(f"/{inner}")) in projects


def _ambiguity(name: str, ambiguous: dict[str, list[str]]) -> Gap:
    paths = [f"`{path}` ({listed([f'`{option}`' for option in options])})" for path, options in ambiguous.items()]
    return Gap("ambiguous", f"a path in `{name}` that fits several files counts only in the total: {listed(paths)}")


def _mismatch(tracked: Collection[str], name: str, written: str) -> str:
    ending = "." + written.rpartition(".")[2]
    ours = next((path for path in tracked if path.endswith(ending)), None) or next(iter(tracked), "none")
    return (
        f"no path in {name} matches a file of the repository: it has {written}, the repository has {ours}. "
        "Have the coverage tool write paths relative to the project"
    )
