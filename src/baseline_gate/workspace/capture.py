"""Records the working tree as a commit, so that uncommitted work can be read and checked out like any other."""

import shutil
from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from baseline_gate.source.paths import matcher
from baseline_gate.workspace.environments import LEFTOVERS, PACKAGE_MARKERS
from baseline_gate.workspace.git import SUBMODULE_MODE, Repo, nul_terminated
from baseline_gate.workspace.lfs import hide_unedited
from baseline_gate.workspace.line_ends import hide_renormalized
from baseline_gate.workspace.scratch import temporary
from baseline_gate.workspace.trees import IDENTITY, GitTree

_MAX_UNTRACKED = 50 << 20


class Head(NamedTuple):
    """The user's checkout, as `capture` found it."""

    commit: str | None  # None before the first commit
    tree: GitTree  # with uncommitted work

    @property
    def dirty(self) -> bool:
        return self.tree.commit != self.commit


def capture(repo: Repo, *, untracked: bool, is_report: Callable[[str], bool] = lambda path: False) -> Head:
    """Record the working tree as a commit on no branch. A copy of the index is used, so the user's stays as it is."""
    commit = repo.resolve("HEAD")
    with temporary(repo.host) as folder:
        index = folder / "index"
        env = {"GIT_INDEX_FILE": str(index), **IDENTITY}
        users_index = repo.git_path("--git-path", "index")
        if users_index.exists():
            shutil.copy2(users_index, index)  # with its time, by which git spots files edited just after it was written
            repo.host.own(index)
            hide_unedited(repo, env)
            hide_renormalized(repo, env)
            repo.git("add", "--update", env=env)
            _add_submodule_edits(repo, env, untracked, is_report)
        new = [path for path in _new_files(repo, env) if not is_report(path)] if untracked else []
        if new:
            repo.git("update-index", "--add", "-z", "--stdin", env=env, stdin=nul_terminated(new))
        tree = repo.git("write-tree", env=env)
    if commit and tree == repo.git("rev-parse", f"{commit}^{{tree}}"):
        return Head(commit, GitTree(repo, commit))
    parent = ["-p", commit] if commit else []
    made = repo.git("commit-tree", "--no-gpg-sign", *parent, "-m", "Working tree", tree, env=IDENTITY)
    return Head(commit, GitTree(repo, made))


def _add_submodule_edits(repo: Repo, env: Mapping[str, str], untracked: bool, is_report: Callable[[str], bool]) -> None:
    """Point the index at a commit of each submodule's working tree. Git itself records only the submodule's HEAD."""
    if not (repo.root / ".gitmodules").exists():
        return
    for row in repo.rows("ls-files", "-z", "--stage", env=env):
        path = row.partition("\t")[2]
        module = repo.submodule(path) if row.startswith(SUBMODULE_MODE) else None
        if module:
            head = capture(module, untracked=untracked, is_report=partial(_is_report_in, path, is_report))
            if head.dirty:
                repo.git("update-index", "--cacheinfo", SUBMODULE_MODE, head.tree.commit, path, env=env)


def _is_report_in(submodule: str, is_report: Callable[[str], bool], path: str) -> bool:
    return is_report(f"{submodule}/{path}")


def _new_files(repo: Repo, env: Mapping[str, str]) -> list[str]:
    """Untracked files, without environments and data sets, which would swell the git directory."""
    paths = repo.rows("ls-files", "-z", "--others", "--exclude-standard", env=env)
    if not paths:
        return []
    markers = tuple(f"/{marker}" for marker in PACKAGE_MARKERS)
    environments = tuple(path.rpartition("/")[0] + "/" for path in paths if path.endswith(markers))
    leftover = matcher(LEFTOVERS)  # even where .gitignore forgets them
    files = (path for path in paths if not (path.endswith("/") or path.startswith(environments) or leftover(path)))
    return [path for path in files if (repo.root / path).lstat().st_size <= _MAX_UNTRACKED]
