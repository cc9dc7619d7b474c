"""Remembers which report files in the user's checkout a check wrote, since the gate may delete no others."""

import json
import os
import threading
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from baseline_gate.model.errors import GateError
from baseline_gate.model.scratch import SCRATCH
from baseline_gate.workspace.files import matching_files, write_atomically
from baseline_gate.workspace.git import GitError, Repo, nul_terminated
from baseline_gate.workspace.worktree import Workspace

_LEDGER = "baseline-gate-reports.json"  # in the git directory: the version of each file that a check wrote
_WRITING = threading.Lock()  # checks may run side by side


class Stamp(NamedTuple):
    """What changes whenever a file is written."""

    version: tuple[int, int, int]  # inode, size and time of the content
    changed: int  # also moves with the file's links and mode, and when a copy keeps its source's time


def stamp(path: Path) -> Stamp | None:
    """A file's stamp. None if it is gone."""
    try:
        status = path.stat()
    except OSError:
        return None
    return Stamp((status.st_ino, status.st_size, status.st_mtime_ns), status.st_ctime_ns)


@contextmanager
def noting_written(workspace: Workspace, patterns: Collection[str]) -> Iterator[None]:
    """Note the files that match `patterns` and are written meanwhile."""
    if workspace.users_checkout:
        yield
        return
    before = _stamps(workspace.repo, patterns)
    yield
    after = _stamps(workspace.repo, patterns)
    written = {path: now.version for path, now in after.items() if now and before.get(path) != now}
    # A file that was there before may be one that the user saved during the run, unless git ignores it.
    rewritten = written.keys() & before.keys()
    for path in rewritten - _ignored(workspace.repo, rewritten):
        del written[path]
    if written:
        _add_to_ledger(workspace.repo, written)


def own_files(workspace: Workspace, paths: Iterable[Path]) -> list[Path]:
    """The files among `paths` that are the gate's: in a worktree, in its own folder, or as a check left them."""
    repo = workspace.repo
    untracked = [path for path in paths if _is_untracked(workspace, path)]
    if workspace.users_checkout or not untracked:
        return untracked
    ledger = _read_ledger(repo)
    return [
        path
        for path in untracked
        if path.resolve().is_relative_to(repo.folder / SCRATCH) or _is_version(path, ledger.get(str(path.resolve())))
    ]


def _is_untracked(workspace: Workspace, path: Path) -> bool:
    """Whether a file lies in the checkout, and neither in git nor in a submodule, wherever links lead."""
    real = path.resolve()
    if path.is_symlink() or not real.is_relative_to(workspace.repo.root):
        return False
    name = real.relative_to(workspace.repo.root)
    spellings = (os.fsencode(each).decode(errors="replace") for each in (name, *name.parents))
    return not any(spelling in workspace.tree.paths for spelling in spellings)


def _is_version(path: Path, version: tuple[int, ...] | None) -> bool:
    now = stamp(path)
    return now is not None and now.version == version


def _stamps(repo: Repo, patterns: Iterable[str]) -> dict[str, Stamp | None]:
    return {str(path.resolve()): stamp(path) for pattern in patterns for path in matching_files(repo.folder, pattern)}


def _ignored(repo: Repo, paths: Collection[str]) -> set[str]:
    if not paths:
        return set()
    try:
        listing = repo.raw("check-ignore", "-z", "--stdin", stdin=nul_terminated(paths))
    except GitError:  # it ignores none of them
        return set()
    return set(map(os.fsdecode, listing.split(b"\0")))


def _read_ledger(repo: Repo) -> dict[str, tuple[int, ...]]:
    try:
        entries = json.loads(repo.git_path("--git-path", _LEDGER).read_bytes())
        return {path: tuple(numbers) for path, numbers in entries.items()}
    except (OSError, ValueError, TypeError, AttributeError):
        return {}  # then nothing is deleted


def _add_to_ledger(repo: Repo, written: Mapping[str, tuple[int, ...]]) -> None:
    with _WRITING, suppress(GateError):
        intact = {path: noted for path, noted in _read_ledger(repo).items() if _is_version(Path(path), noted)}
        ledger = repo.git_path("--git-path", _LEDGER)
        write_atomically(ledger, json.dumps({**intact, **written}).encode())
        repo.host.own(ledger)
