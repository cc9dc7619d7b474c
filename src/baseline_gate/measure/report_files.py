"""Finds a check's report files, makes sure that they are this run's, and reads them."""

import io
import os
import threading
from collections.abc import Collection, Iterable, Sequence
from functools import partial
from pathlib import Path

from baseline_gate.formats.reports import read_report
from baseline_gate.measure.own_reports import Stamp, own_files, stamp
from baseline_gate.model.errors import ReportError, UnknownFormatError
from baseline_gate.model.parsed import Parsed
from baseline_gate.workspace.files import matching_files
from baseline_gate.workspace.worktree import Workspace

_LARGE = 2 << 20  # from this size, a second process pays for its start
_SAMPLE = 1 << 16

Stamps = dict[Path, Stamp | None]


def name_of(workspace: Workspace, path: Path) -> str:
    name = os.path.normpath(path).removeprefix(f"{workspace.repo.root}/")
    return os.fsencode(name).decode(errors="replace")  # as a tree spells a name that is not UTF-8


def clear_old(workspace: Workspace, patterns: Iterable[str], spared: Collection[Path]) -> Stamps:
    """Delete the reports that an earlier check wrote. Whatever else matches is only noted, so that it is not read."""
    paths = {path for pattern in patterns for path in matching_files(workspace.repo.folder, pattern)}
    for path in own_files(workspace, paths - set(spared)):
        if path.exists() and _is_report(path):  # two names may lead to one file
            path.unlink()
    return {path: stamp(path) for path in paths}


def fresh(workspace: Workspace, patterns: Iterable[str], old: Stamps) -> tuple[list[Path], list[str]]:
    """The files that this run wrote, and a sentence for each pattern that has none."""
    paths: dict[Path, None] = {}
    problems = []
    for pattern in patterns:
        found = matching_files(workspace.repo.folder, pattern)
        written = [path for path in found if old.get(path) != stamp(path)]
        paths.update(dict.fromkeys(written))
        if not written:
            stale = ": the file there is older than this run" if found else ""
            problems.append(f"the report {pattern} was not written{stale}")
    return list(paths), problems


def read_file(path: Path, name: str, *, of_analyser: bool = False) -> Parsed | ReportError:
    try:
        with path.open("rb") as stream:
            return read_report(stream, name, of_analyser=of_analyser)
    except ReportError as error:
        return error
    except OSError as error:
        return ReportError(f"{name} cannot be read: {error.strerror}.")


def read_all(paths: Sequence[Path], names: Sequence[str], *, of_analyser: bool = False) -> list[Parsed | ReportError]:
    """Read the files in order. Several large ones are shared out between this process and others."""
    read = partial(read_file, of_analyser=of_analyser)
    large = sum(path.stat().st_size >= _LARGE for path in paths)
    cores = min(large, os.cpu_count() or 1)
    if cores < 2 or threading.active_count() > 1:  # forking beside other threads can deadlock
        return list(map(read, paths, names))
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    with ProcessPoolExecutor(cores - 1, multiprocessing.get_context("fork")) as pool:
        indexes = range(len(paths))
        futures = {index: pool.submit(read, paths[index], names[index]) for index in indexes if index % cores}
        own = {index: read(paths[index], names[index]) for index in indexes[::cores]}
        return [own[index] if index in own else futures[index].result() for index in indexes]


def _is_report(path: Path) -> bool:
    with path.open("rb") as stream:
        start = stream.read(_SAMPLE)
    try:
        read_report(io.BytesIO(start), path.name)
    except UnknownFormatError:
        return not start.strip()
    except ReportError:
        pass  # a known format, cut off by the sampling
    return True
