"""The one way to prepare a worktree: checkout, submodules, dependencies, ignored files, setup and builds."""

from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from typing import NamedTuple, Self

from baseline_gate.measure.measurement import StepRunner, first_failure, prepare, raise_on_failure, run_step, select
from baseline_gate.model.config import SETUP, Check, Config
from baseline_gate.model.snapshot import CheckResult
from baseline_gate.source.paths import is_prose
from baseline_gate.workspace.ignored_files import (
    copy_ignored_files,
    list_ignored_files,
    may_be_generated,
    older_than_run,
)
from baseline_gate.workspace.isolation import repoint
from baseline_gate.workspace.trees import GitTree, manifests
from baseline_gate.workspace.worktree import Workspace, in_place, switch, worktree


class Prepared(NamedTuple):
    """A commit that is checked out, set up and built, as far as that succeeded."""

    workspace: Workspace
    results: dict[str, CheckResult]  # of the builds, and of `setup` if it failed

    @property
    def failure(self) -> CheckResult | None:
        """The setup or build after which no check can run."""
        return first_failure(self.results)


class Worktree:
    """A temporary worktree that can be prepared for one commit after another. None is made before the first."""

    def __init__(
        self, checkout: GitTree, config: Config, label: str, *, restore: bool = False, run: StepRunner = run_step
    ) -> None:
        """`checkout` and `config` describe the user's checkout, which supplies ignored files and dependencies.

        `label` starts the log's lines, and `run` runs each setup and build command. With `restore`, `setup` runs
        once more in the checkout at the end, if one in the worktree may have changed what is installed for it.
        """
        self._checkout = checkout
        self._checkout_config = config
        self._label = label
        self._restore = restore
        self._run = run
        self._cleanup = ExitStack()
        self._workspace: Workspace | None = None
        self._setup: str | None = None  # the command that installed the worktree's dependencies
        self._installs_changed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        self._remove()
        if self._restore and self._installs_changed and error is None:
            with in_place(self._checkout.repo, self._checkout) as workspace:
                prepare(workspace, self._checkout_config, {}, clean=False)

    @cached_property
    def ignored_files(self) -> list[str]:
        """The files of the user's checkout that `prepare` can copy."""
        return list_ignored_files(self._checkout, self._checkout_config)

    @cached_property
    def older_files(self) -> list[str]:
        """The ignored files that no command of this run wrote."""
        return older_than_run(self._checkout.repo, self.ignored_files)

    def files_for(self, tree: GitTree) -> list[str]:
        """The ignored files that `tree` can be given without running another commit's code."""
        if same_code(tree, self._checkout):
            return self.older_files
        return [path for path in self.older_files if not may_be_generated(path)]

    def prepare(
        self, tree: GitTree, config: Config, names: Collection[str] = (), *, ignored_files: Collection[str] = ()
    ) -> Prepared:
        """Make the worktree ready for the named checks of `tree`. What was prepared before can no longer be used.

        The builds that run are those among `names`, and those that every check may depend on.
        """
        workspace = self._check_out(tree, config)
        copy_ignored_files(self._checkout.repo, workspace.repo, ignored_files)
        checks = select(config, {*config.builds(), *names})
        return Prepared(workspace, prepare(workspace, config, checks, run=self._run_step))

    def _check_out(self, tree: GitTree, config: Config) -> Workspace:
        """Switch to `tree`. Installed packages stay for as long as the same ones are wanted; nothing else does."""
        repo, old = self._checkout.repo, self._workspace
        if old and self._setup == config.setup and manifests(old.tree) == manifests(tree):
            self._workspace = self._cleanup.enter_context(switch(repo, old, tree, config))
        else:
            self._remove()
            self._workspace = self._cleanup.enter_context(worktree(repo, tree, config, self._label))
        self._setup = config.setup
        return self._workspace

    def _run_step(self, workspace: Workspace, config: Config, name: str, check: Check) -> CheckResult:
        """Run a setup or build command, and note whether it may have changed the checkout's packages."""
        if name != SETUP or not self._restore:
            return self._run(workspace, config, name, check)
        changed_before = self._installs_changed
        # An install that fails or is cut off may have removed the user's packages and put nothing in their place.
        self._installs_changed = True
        result = self._run(workspace, config, name, check)
        if result.status == "pass":
            same_setup = config.setup == self._checkout_config.setup
            same_packages = same_setup and manifests(workspace.tree) == manifests(self._checkout)
            self._installs_changed = changed_before or not same_packages
        return result

    def _remove(self) -> None:
        if self._workspace:
            self._workspace.shell.close()
            self._installs_changed |= repoint(self._workspace.repo.host.env)
        self._workspace = None
        self._cleanup.close()


@contextmanager
def prepared_worktree(tree: GitTree, config: Config, *, checkout: GitTree, label: str) -> Iterator[Workspace]:
    """A worktree of one commit, ready for its checks. Raises `GateError` if its setup or a build fails."""
    with Worktree(checkout, config, label) as temporary:
        prepared = temporary.prepare(tree, config, ignored_files=temporary.files_for(tree))
        raise_on_failure(prepared.results)
        yield prepared.workspace


def same_code(one: GitTree, other: GitTree) -> bool:
    """Whether two commits differ in nothing but prose."""
    return all(is_prose(path) for path, _ in one.entries.items() ^ other.entries.items())
