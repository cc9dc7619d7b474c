"""What the commands on a developer's machine share."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from baseline_gate.gate.change import Change, Options, working_tree_change
from baseline_gate.gate.configuration import ConfigChoice
from baseline_gate.model.errors import GateError
from baseline_gate.model.secrets import SecretValues
from baseline_gate.render.progress import Progress
from baseline_gate.workspace.git import Repo
from baseline_gate.workspace.host import Host
from baseline_gate.workspace.leases import exclusive


def local_host(*, verbose: bool = False) -> Host:
    return Host(dict(os.environ), Progress(verbose, SecretValues.of(os.environ)))


def open_repo(*, verbose: bool = False) -> Repo:
    return Repo.open(Path.cwd(), local_host(verbose=verbose))


@contextmanager
def own_checkout(*, verbose: bool) -> Iterator[Repo]:
    """The repository, for a command that runs checks in the user's checkout. Another gate waits meanwhile."""
    repo = open_repo(verbose=verbose)
    with exclusive(repo):
        yield repo


def local_change(
    repo: Repo, ref: str | None, config: str | None, options: Options, output: Path | None = None
) -> Change:
    """The change from the merge base with `ref` to the working tree. `output` is a file that the command will write."""
    return working_tree_change(
        repo, find_base(repo, ref), ConfigChoice(config=config), options, outputs=from_root(repo, output)
    )


def find_base(repo: Repo, ref: str | None) -> str | None:
    """The merge base with `ref`, or with the default branch. None before the first commit."""
    head = repo.resolve("HEAD")
    if head is None:
        return None
    refs = [ref] if ref else repo.default_branches()
    if not refs:
        raise GateError("Cannot tell which branch is the default one. Name the base with --base REF.")
    commits = [commit for name in refs if (commit := repo.resolve(name))]
    if not commits:
        raise GateError(f"--base {ref} is no branch, tag or commit of this repository. Check its name, or fetch it.")
    # In the middle of a merge, what is being merged in is part of the history, not of the change.
    merging = repo.resolve("MERGE_HEAD")
    base = repo.merge_base(commits[0], head, merging) if merging else repo.merge_base(head, *commits)
    if base is None:
        raise GateError(
            f"HEAD and {refs[0]} share no commit. In a shallow clone, run `git fetch --unshallow`; "
            "otherwise name another base with --base REF."
        )
    return base


def from_root(repo: Repo, *paths: Path | None) -> tuple[str, ...]:
    return tuple(os.path.relpath(path.resolve(), repo.root) for path in paths if path)
