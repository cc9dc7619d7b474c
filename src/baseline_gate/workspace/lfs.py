"""Git LFS. A checkout may hold each file's content or only its pointer, and a worktree gets the same."""

import hashlib
import re
import shutil
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from baseline_gate.model.errors import GateError
from baseline_gate.workspace.git import GitError, Repo, nul_terminated

POINTERS_ONLY = {"GIT_LFS_SKIP_SMUDGE": "1"}
_FILES = ":(top,attr:filter=lfs)"
_POINTER = re.compile(rb"version https://git-lfs\.github\.com/spec/v1\n(?:ext-.*\n)*oid sha256:([0-9a-f]{64})\n")
_LONGEST_POINTER = 1024


def hide_unedited(repo: Repo, env: Mapping[str, str]) -> None:
    """Marks unedited LFS files as unchanged in the index that `env` names. Without the program, git cannot tell."""
    if not _is_used(repo) or repo.can_filter_lfs:
        return
    unedited = []
    for path in repo.rows("diff-files", "--name-only", "-z", "--", _FILES, env=env):
        pointer = _POINTER.match(repo.raw("cat-file", "blob", f":0:{path}", env=env))
        if pointer and _has_content(repo.root / path, pointer[1]):
            unedited.append(path)
    repo.assume_unchanged(unedited, env)


def fill_pointers(checkout: Repo, root: Path) -> None:
    """Puts the content in place of each pointer of the worktree at `root`, unless the checkout has a pointer too."""
    if not _is_used(checkout):
        return
    worktree = Repo(root, root, checkout.host)
    digests = {path: _pointed_to(root / path) for path in worktree.rows("ls-files", "-z", "--", _FILES)}
    pointers = {path: digest for path, digest in digests.items() if digest}
    shared = [path for path in pointers if (checkout.root / path).is_file()]
    filled = [path for path in shared if not _pointed_to(checkout.root / path)]
    try:
        _fill(checkout, worktree, {path: pointers[path] for path in filled})
    except GateError as error:
        raise GateError(f"its Git LFS files are not available ({error})") from None
    # A file that the change removes has no counterpart to go by, so it goes by the others.
    if len(filled) == len(shared):
        with suppress(GateError):
            _fill(checkout, worktree, {path: pointers[path] for path in pointers.keys() - set(shared)})


def _fill(checkout: Repo, worktree: Repo, pointers: Mapping[str, bytes]) -> None:
    if not pointers:
        return
    if checkout.can_filter_lfs:
        _smudge(worktree, list(pointers))
        return
    for path, digest in pointers.items():
        if not _has_content(checkout.root / path, digest):
            raise GateError(f"{path} differs from the checkout's, and git-lfs is not installed")
        shutil.copyfile(checkout.root / path, worktree.root / path)


def _smudge(worktree: Repo, paths: Sequence[str]) -> None:
    """Has git-lfs write the files, which downloads those that it lacks."""
    command = ("checkout-index", "--index", "--force", "-z", "--stdin")
    for path in paths:
        (worktree.root / path).unlink()  # or git would find it up to date
    try:
        worktree.git(*command, env={"GIT_LFS_SKIP_SMUDGE": "0", **worktree.credentials}, stdin=nul_terminated(paths))
    except GitError:
        worktree.git(*command, env=POINTERS_ONLY, stdin=nul_terminated(paths))
        raise


def _is_used(repo: Repo) -> bool:
    """Whether the checkout uses LFS. A container may lack its settings, but sees the objects that the runner got."""
    return bool(repo.lfs_settings) or (repo.root / ".git" / "lfs").is_dir()


def _pointed_to(file: Path) -> bytes | None:
    """The SHA-256 that a pointer file names. None for any other file."""
    if file.is_symlink() or not file.is_file() or file.stat().st_size > _LONGEST_POINTER:
        return None
    pointer = _POINTER.match(file.read_bytes())
    return pointer[1] if pointer else None


def _has_content(file: Path, digest: bytes) -> bool:
    if not file.is_file():
        return False
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest().encode() == digest
