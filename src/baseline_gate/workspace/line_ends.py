"""Files that git calls modified only because it would now store them otherwise."""

import os
from collections.abc import Mapping

from baseline_gate.workspace.git import Repo

_MODES = {False: b"100644", True: b"100755"}  # by whether the file is executable


def hide_renormalized(repo: Repo, env: Mapping[str, str]) -> None:
    """Mark as unchanged, in the index that `env` names, the files that still are as git checked them out.

    A file that was committed with CRLF before its line in .gitattributes is one: adding it would change its line ends.
    """
    # Together with --stage, this would list every file and read each one, which a sparse checkout must first fetch.
    modified = repo.raw("ls-files", "-z", "--modified", "--eol", env=env).split(b"\0")
    with_crlf = {row.partition(b"\t")[2] for row in modified if row.startswith((b"i/crlf", b"i/mixed"))}
    if not with_crlf:
        return
    unedited = []
    for row in repo.raw("ls-files", "-z", "--stage", env=env).split(b"\0")[:-1]:
        entry, _, name = row.partition(b"\t")
        mode, blob, stage = entry.split()
        if name in with_crlf and stage == b"0" and _is_as_checked_out(repo, os.fsdecode(name), mode, blob.decode()):
            unedited.append(name + b"\0")
    if unedited:
        repo.git("update-index", "--assume-unchanged", "-z", "--stdin", env=env, stdin=b"".join(unedited))


def _is_as_checked_out(repo: Repo, name: str, mode: bytes, blob: str) -> bool:
    file = repo.root / name
    if file.is_symlink() or not file.is_file() or _MODES[bool(file.stat().st_mode & 0o100)] != mode:
        return False
    content = file.read_bytes()
    if content == repo.raw("cat-file", "blob", blob):
        return True
    return content == repo.raw("cat-file", "--filters", f"--path={name}", blob)
