"""A checkout that commands run in: the user's own, or a temporary worktree of any commit."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from baseline_gate.model.config import Config
from baseline_gate.model.errors import GateError
from baseline_gate.pairing.paths import Resolver
from baseline_gate.workspace.environments import PACKAGE_FOLDERS, VARIABLES
from baseline_gate.workspace.git import GitError, Repo
from baseline_gate.workspace.isolation import clear_caches, repoint, share_dependencies, worktree_env
from baseline_gate.workspace.leases import RUNNING_VARIABLE, WorktreeFolder, worktree_folder
from baseline_gate.workspace.lfs import POINTERS_ONLY, fill_pointers
from baseline_gate.workspace.shell import Shell
from baseline_gate.workspace.trees import GitTree


@dataclass(frozen=True)
class Workspace:
    """A checkout, the commit that it holds, and the shell that runs commands in it."""

    repo: Repo  # rooted at this checkout
    tree: GitTree
    shell: Shell
    label: str = ""  # says whose commands these are in the log
    users_checkout: Path | None = None  # for a worktree: the root of the checkout whose code must not run here

    @cached_property
    def resolver(self) -> Resolver:
        return Resolver(self.tree.paths, str(self.repo.root), self.repo.prefix, self.tree.lines)


@contextmanager
def in_place(repo: Repo, tree: GitTree) -> Iterator[Workspace]:
    """The user's own checkout, which holds `tree`."""
    clear_caches(repo, tree)
    with _shell(repo, {RUNNING_VARIABLE: str(repo.root)}) as shell:
        yield Workspace(repo, tree, shell)


@contextmanager
def worktree(repo: Repo, tree: GitTree, config: Config, label: str) -> Iterator[Workspace]:
    """A checkout of `tree` outside the user's folder, removed afterwards."""
    with worktree_folder(repo) as parent, ExitStack() as cleanup:
        root = parent.path / repo.root.name
        _check_out(repo, tree, root, parent)
        host = replace(repo.host, env=worktree_env(repo, root, parent.path))
        cleanup.callback(repoint, host.env)
        copy = Repo(root, root / repo.prefix, host)
        if not copy.folder.is_dir():
            raise GateError(f"the folder {repo.prefix} does not exist there")
        share_dependencies(repo, root, tree, config)
        with _shell(copy) as shell:
            yield Workspace(copy, tree, shell, label, repo.root)


@contextmanager
def switch(repo: Repo, workspace: Workspace, tree: GitTree, config: Config) -> Iterator[Workspace]:
    """Check `tree` out in an existing worktree. Of what git does not hold, only installed packages stay."""
    workspace.shell.close()
    copy = workspace.repo
    copy.git("checkout", "--quiet", "--force", "--detach", tree.commit, env=POINTERS_ONLY)
    fill_pointers(repo, copy.root)
    copy.git("clean", "-ffdxq", *(f"--exclude={name}" for name in PACKAGE_FOLDERS))
    copy.folder.mkdir(parents=True, exist_ok=True)
    share_dependencies(repo, copy.root, tree, config)
    with _shell(copy) as shell:
        yield replace(workspace, tree=tree, shell=shell)


def _shell(repo: Repo, variables: Mapping[str, str] | None = None) -> Shell:
    return Shell(repo.folder, replace(repo.host, env={**repo.host.env, **VARIABLES, **(variables or {})}))


def _check_out(repo: Repo, tree: GitTree, root: Path, parent: WorktreeFolder) -> None:
    """Add a git worktree of `tree` at `root`, and one for each submodule."""
    parent.announce(repo)
    repo.git("worktree", "add", "--quiet", "--detach", "--force", str(root), tree.commit, env=POINTERS_ONLY)
    fill_pointers(repo, root)
    for path, commit in tree.submodules.items():
        module = repo.submodule(path)  # the user's own copy, so no network or credential is needed
        if module:
            try:
                _check_out(module, GitTree(module, commit), root / path, parent)
            except GitError as error:
                raise GateError(f"its commit of the submodule {path} is not available ({error})") from None
