"""Copies into a worktree the files that tests may need and git does not hold, such as `.env` or downloaded data."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from baseline_gate.model.config import Config
from baseline_gate.source.paths import is_code
from baseline_gate.workspace.environments import PACKAGE_MARKERS, is_build_output, is_cache
from baseline_gate.workspace.files import matching_files
from baseline_gate.workspace.git import Repo
from baseline_gate.workspace.trees import GitTree

_MAX_FILES = 5000
_MAX_BYTES = 200 << 20


def list_ignored_files(checkout: GitTree, config: Config) -> list[str]:
    """The checkout's untracked files, without dependencies, caches, reports and what a build will make anew."""
    repo = checkout.repo
    untracked = map(os.fsdecode, repo.raw("ls-files", "-z", "--others", "--directory").split(b"\0")[:-1])
    patterns = [pattern for check in config.checks.values() for pattern in check.reports]
    reports = {path for pattern in patterns for path in matching_files(repo.folder, pattern)}
    has_build = any(check.kind == "build" and check.run for check in config.checks.values())
    starts = [repo.root / name for name in untracked if not (has_build and is_build_output(name))]
    found, room = [], _MAX_BYTES
    for file in islice((file for start in starts for file in _files(start)), _MAX_FILES):
        path, size = file.relative_to(repo.root).as_posix(), file.lstat().st_size
        built = has_build and (is_code(path) or is_build_output(path))
        if not (path in checkout.paths or file in reports or built or size > room):
            found.append(path)
            room -= size
    return found


def copy_ignored_files(checkout: Repo, worktree: Repo, paths: Iterable[str]) -> None:
    """Copy the files that the worktree lacks. Links would let a test write to the user's own."""
    for path in paths:
        target = worktree.root / path
        if os.path.lexists(target) or not target.resolve().is_relative_to(worktree.root):
            continue
        with suppress(OSError):  # it has gone since, or this commit has a file in its folder's place
            for folder in reversed([folder for folder in target.parents if not folder.exists()]):
                folder.mkdir()
                worktree.host.own(folder)
            shutil.copy2(checkout.root / path, target)
            worktree.host.own(target)


def _files(path: Path) -> Iterator[Path]:
    """The regular files at or below `path`, outside caches, installed packages and other repositories."""
    if is_cache(path.name) or path.is_symlink():
        return
    with suppress(OSError):
        if path.is_file():
            yield path
        elif not any((path / marker).exists() for marker in (*PACKAGE_MARKERS, ".git")):
            for child in sorted(path.iterdir()):
                yield from _files(child)
