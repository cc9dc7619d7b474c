"""The one way to prepare a worktree: checkout, submodules, dependencies, ignored files, setup and builds."""

from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from baseline_gate.measure.measurement import (
    ProbeRunner,
    StepRunner,
    first_failure,
    prepare,
    raise_on_failure,
    run_checks,
    run_step,
    select,
)
from baseline_gate.model.cases import Outcome
from baseline_gate.model.config import SETUP, Check, Config
from baseline_gate.model.snapshot import CheckResult
from baseline_gate.workspace.ignored_files import copy_ignored_files, list_ignored_files
from baseline_gate.workspace.isolation import repoint
from baseline_gate.workspace.trees import GitTree, manifests
from baseline_gate.workspace.worktree import Workspace, in_place, switch, worktree


@dataclass(frozen=True)
class Prepared:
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

    def prepare(
        self, tree: GitTree, config: Config, names: Collection[str] = (), *, ignored_files: bool = False
    ) -> Prepared:
        """Make the worktree ready for the named checks of `tree`. What was prepared before can no longer be used.

        The builds that run are those among `names`, and those that every check may depend on.
        """
        workspace = self._check_out(tree, config)
        if ignored_files:
            copy_ignored_files(self._checkout.repo, workspace.repo, self.ignored_files)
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
        prepared = temporary.prepare(tree, config)
        raise_on_failure(prepared.results)
        yield prepared.workspace


def measure_commit(
    tree: GitTree, config: Config, names: Collection[str], *, checkout: GitTree, label: str, run_probes: ProbeRunner
) -> dict[str, CheckResult]:
    """Measure the named checks of any commit in a worktree, after the builds that they may depend on."""
    with Worktree(checkout, config, label) as temporary:

        def measure(wanted: Collection[str], *, ignored_files: bool) -> dict[str, CheckResult]:
            prepared = temporary.prepare(tree, config, wanted, ignored_files=ignored_files)
            checks = select(config, {*config.builds(), *wanted})
            return run_checks(prepared.workspace, config, checks, prepared.results, run_probes)

        results = measure(names, ignored_files=False)
        # A test that fails for want of an ignored file would excuse a change that breaks it. Such files come second
        # and count only where they help, because some may have been generated from another commit's code.
        failing = [name for name, result in results.items() if result.complete and _failures(result)]
        if failing and temporary.ignored_files:
            builds = [name for name, result in results.items() if result.kind == "build"]
            again = measure({*builds, *failing}, ignored_files=True)
            for name in failing:
                if again[name].complete and _failures(again[name]) < _failures(results[name]):
                    results[name] = again[name]
    return results


def _failures(result: CheckResult) -> set[str]:
    """The ids of the tests and probes that failed."""
    tests = map(result.cases.id, result.cases.rows(Outcome.FAILED)) if result.cases else ()
    return {*tests, *(probe.id for probe in result.probes or () if not probe.passed)}
