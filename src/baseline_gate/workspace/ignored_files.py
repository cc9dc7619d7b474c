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
    untracked = repo.rows("ls-files", "-z", "--others", "--directory")
    patterns = [pattern for check in config.checks.values() for pattern in check.reports]
    reports = {path for pattern in patterns for path in matching_files(repo.folder, pattern)}
    has_build = any(check.kind == "build" and check.run for check in config.checks.values())
    starts = [repo.root / name for name in untracked if not (has_build and is_build_output(name))]
    starts.sort(key=os.path.isdir)  # so that a large folder does not crowd out `.env`
    found, room = [], _MAX_BYTES
    for file in islice((file for start in starts for file in _files(start, repo.root)), _MAX_FILES):
        path, size = file.relative_to(repo.root).as_posix(), file.stat().st_size
        built = has_build and may_be_generated(path)
        if not (path in checkout.paths or file in reports or built or size > room):
            found.append(path)
            room -= size
    return found


def older_than_run(checkout: Repo, paths: Iterable[str]) -> list[str]:
    """The files that no command of this run wrote. Any other may hold what the checkout's code made."""
    older = []
    for path in paths:
        with suppress(OSError):
            file = checkout.root / path
            if max(file.stat().st_ctime, file.lstat().st_ctime) < checkout.host.started:
                older.append(path)
    return older


def may_be_generated(path: str) -> bool:
    """Whether an ignored file may have been made from the checkout's code, as opposed to settings and data."""
    return is_code(path) or is_build_output(path)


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
            source = checkout.root / path
            if _links_within(source, checkout.root):  # what it names is the checkout's, and the worktree has its own
                target.symlink_to(worktree.root / source.resolve().relative_to(checkout.root))
            else:
                shutil.copy2(source, target)
            worktree.host.own(target)


def _files(path: Path, root: Path, entered: tuple[Path, ...] = ()) -> Iterator[Path]:
    """The files at or below `path`, outside caches, installed packages and other repositories.

    A link that leaves the checkout is followed. `entered` are the real folders on the way here.
    """
    with suppress(OSError):
        if is_cache(path.name) or not path.exists():
            return
        if path.is_file() or _links_within(path, root):
            yield path
            return
        real = path.resolve()
        is_loop = any(folder.is_relative_to(real) for folder in (root, *entered))
        if not is_loop and not any((path / marker).exists() for marker in (*PACKAGE_MARKERS, ".git")):
            for child in sorted(path.iterdir()):
                yield from _files(child, root, (*entered, real))


def _links_within(path: Path, root: Path) -> bool:
    return path.is_symlink() and path.resolve().is_relative_to(root)
