"""What a running gate holds in a repository. A lock ends with its process, so a killed run blocks nothing."""

import fcntl
import os
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from baseline_gate.workspace.git import Repo

RUNNING_VARIABLE = "BASELINE_GATE_RUNNING_IN"  # tells a gate that a check starts which checkout is held for it
_PREFIX = "baseline-gate-"


@contextmanager
def exclusive(repo: Repo) -> Iterator[None]:
    """Wait until no other gate runs commands in this checkout, since both would write the same reports."""
    descriptor = os.open(repo.git_path("--git-dir"), os.O_RDONLY)
    try:
        if repo.host.env.get(RUNNING_VARIABLE) != str(repo.root) and not _try_lock(descriptor):
            with repo.host.log.running("Waiting for another gate in this checkout"):
                fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


@dataclass(frozen=True)
class WorktreeFolder:
    """A temporary folder for worktrees, with a record by which a later run can clear up after a killed one."""

    path: Path
    _record: BinaryIO

    def announce(self, repo: Repo) -> None:
        """Note that `repo`, or a submodule, is about to register a worktree in this folder."""
        self._record.write(b"\0" + os.fsencode(repo.git_path("--git-common-dir")))


@contextmanager
def worktree_folder(repo: Repo) -> Iterator[WorktreeFolder]:
    """Make a folder for worktrees. It is removed with them afterwards, or else by the next run."""
    path = Path(tempfile.gettempdir(), _PREFIX + secrets.token_hex(8)).resolve()
    record = repo.git_path("--git-common-dir") / f"{path.name}.lease"
    with record.open("xb", buffering=0) as file:
        _try_lock(file.fileno())
        try:
            file.write(os.fsencode(path))
            path.mkdir(mode=0o700)
            repo.host.own(path)
            yield WorktreeFolder(path, file)
        finally:
            _clear_up(record)


def remove_abandoned_worktrees(repo: Repo) -> None:
    for record in repo.git_path("--git-common-dir").glob(f"{_PREFIX}*.lease"):
        with suppress(OSError), record.open("rb") as file:
            # An empty record may be one whose gate is just about to lock it.
            if file.read(1) and _try_lock(file.fileno(), unsupported=False):
                _clear_up(record)


def _clear_up(record: Path) -> None:
    """Remove a folder and what git knows of its worktrees, in whatever state they were left."""
    folder, *git_folders = (Path(os.fsdecode(part)) for part in record.read_bytes().split(b"\0"))
    if folder.name == record.stem:  # the project's commands could have edited the record
        for git_folder in git_folders:
            for pointer in git_folder.glob("worktrees/*/gitdir"):
                with suppress(OSError):
                    if folder.name in Path(os.fsdecode(pointer.read_bytes())).parts:
                        shutil.rmtree(pointer.parent)
        _remove_tree(folder)
    record.unlink(missing_ok=True)


def _remove_tree(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    if folder.is_dir() and not folder.is_symlink():  # some tools leave folders that cannot be written
        for inner, _, _ in os.walk(folder):
            with suppress(OSError):
                Path(inner).chmod(0o700)
        shutil.rmtree(folder, ignore_errors=True)


def _try_lock(descriptor: int, *, unsupported: bool = True) -> bool:
    """Take a lock without waiting. `unsupported` is the answer on a file system that has no locks."""
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    except OSError:
        return unsupported
    return True
