"""Files that git calls modified only because it would now store them otherwise."""

import stat
from collections.abc import Mapping

from baseline_gate.workspace.git import Repo


def hide_renormalized(repo: Repo, env: Mapping[str, str]) -> None:
    """Mark as unchanged, in the index that `env` names, the files that still are as git checked them out.

    A file that was committed with CRLF before its line in .gitattributes is one: adding it would change its line ends.
    """
    # Together with --stage, this would list every file and read each one, which a sparse checkout must first fetch.
    modified = repo.rows("ls-files", "-z", "--modified", "--eol", env=env)
    with_crlf = {row.partition("\t")[2] for row in modified if row.startswith(("i/crlf", "i/mixed"))}
    if not with_crlf:
        return
    unedited = []
    for row in repo.rows("ls-files", "-z", "--stage", env=env):
        entry, _, name = row.partition("\t")
        mode, blob, stage = entry.split()
        if name in with_crlf and stage == "0" and _is_as_checked_out(repo, name, mode, blob):
            unedited.append(name)
    repo.assume_unchanged(unedited, env)


def _is_as_checked_out(repo: Repo, name: str, mode: str, blob: str) -> bool:
    file = repo.root / name
    if file.is_symlink() or not file.is_file():
        return False
    mode_on_disk = "100755" if file.stat().st_mode & stat.S_IXUSR else "100644"
    if mode_on_disk != mode:
        return False
    content = file.read_bytes()
    if content == repo.raw("cat-file", "blob", blob):
        return True
    return content == repo.raw("cat-file", "--filters", f"--path={name}", blob)
