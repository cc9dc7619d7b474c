"""Runs an investigation's commands in one worktree, within its time budget."""

import time
from typing import Self

from baseline_gate.investigate.investigation import Investigation
from baseline_gate.measure.check import run_check
from baseline_gate.measure.worktree import Prepared, Worktree
from baseline_gate.model.config import Check, Config
from baseline_gate.model.snapshot import CheckResult
from baseline_gate.workspace.trees import GitTree
from baseline_gate.workspace.worktree import Workspace


class OutOfTime(Exception):
    """The investigation's time budget is spent."""


class TimedWorktree:
    """Runs checks on any commit. It raises `OutOfTime` once the budget is spent."""

    def __init__(self, investigation: Investigation) -> None:
        self._investigation = investigation
        self._deadline = time.monotonic() + investigation.seconds
        head_in_place = investigation.checkout is None
        checkout = investigation.checkout or investigation.head
        self._worktree = Worktree(checkout, investigation.config, "", restore=head_in_place, run=self._run_step)
        self._prepared: Prepared | None = None
        self._state: tuple[str, list[str]] | None = None  # the prepared commit, and the ignored files that it has

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        self._worktree.__exit__(error)

    def config(self, tree: GitTree) -> Config:
        """The configuration that `tree` runs by. A mix of both sides gets the head's."""
        return self._investigation.base_config if tree is self._investigation.base else self._investigation.config

    def run(self, tree: GitTree, name: str, check: Check, *, ignored_files: bool = True) -> CheckResult:
        """The check's result on `tree`, or that of the setup or build that failed."""
        prepared = self.prepare(tree, ignored_files=ignored_files)
        return prepared.failure or self.run_in(prepared.workspace, name, check)

    def prepare(self, tree: GitTree, *, ignored_files: bool = True) -> Prepared:
        """Check `tree` out, set it up and build it, unless that is done already."""
        self._seconds_left()  # no checkout once the time is up
        config = self.config(tree)
        files = self._ignored_files(tree) if ignored_files else []
        if self._prepared is None or self._state != (tree.commit, files):
            self._prepared = None  # preparing may fail halfway
            self._prepared = self._worktree.prepare(tree, config, self._builds(config), ignored_files=files)
            self._state = tree.commit, files
        return self._prepared

    def run_in(self, workspace: Workspace, name: str, check: Check) -> CheckResult:
        """Run a check in the prepared worktree."""
        limited = check.model_copy(update={"timeout": min(check.timeout, self._seconds_left())})
        result = run_check(workspace, name, limited, echo=workspace.repo.host.log.output)
        if result.exit_code is None and limited.timeout < check.timeout:
            raise OutOfTime
        return result

    def _ignored_files(self, tree: GitTree) -> list[str]:
        """The base gets nothing that the change's run left behind."""
        return self._worktree.older_files if tree is self._investigation.base else self._worktree.ignored_files

    def _builds(self, config: Config) -> list[str]:
        """The builds to run. One that its `paths` spared the head is no precondition of the tests."""
        spared = {pair.name for pair in self._investigation.pairs if pair.head.carried or pair.head.status == "skipped"}
        builds = [name for name, check in config.checks.items() if check.kind == "build" and check.run]
        return [name for name in builds if name not in spared]

    def _run_step(self, workspace: Workspace, _: Config, name: str, check: Check) -> CheckResult:
        return self.run_in(workspace, name, check)

    def _seconds_left(self) -> float:
        seconds = self._deadline - time.monotonic()
        if seconds <= 0:
            raise OutOfTime
        return seconds
