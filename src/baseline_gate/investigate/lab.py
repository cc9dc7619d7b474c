"""Runs an investigation's commands in one worktree, within its time budget."""

import time
from typing import Self

from baseline_gate.investigate.inquiry import Inquiry
from baseline_gate.measure.check import run_check
from baseline_gate.measure.worktree import Prepared, Worktree
from baseline_gate.model.config import Check, Config
from baseline_gate.model.snapshot import CheckResult
from baseline_gate.workspace.trees import GitTree
from baseline_gate.workspace.worktree import Workspace


class OutOfTime(Exception):
    pass


class Lab:
    """Runs checks on any commit. It raises `OutOfTime` once the budget is spent."""

    def __init__(self, inquiry: Inquiry) -> None:
        self.inquiry = inquiry
        self._deadline = time.monotonic() + inquiry.seconds
        head_in_place = inquiry.checkout is None
        checkout = inquiry.checkout or inquiry.head
        self._worktree = Worktree(checkout, inquiry.config, "", restore=head_in_place, run=self._run_in_time)
        self._prepared: Prepared | None = None
        self._state: tuple[str, bool] | None = None  # the prepared commit, and whether it has the ignored files

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        self._worktree.__exit__(error)

    def config(self, tree: GitTree) -> Config:
        return self.inquiry.base_config if tree is self.inquiry.base else self.inquiry.config

    def run(self, tree: GitTree, name: str, check: Check, *, bare: bool = False) -> CheckResult:
        """The check's result on `tree`, or that of the setup or build that failed. `bare` copies no ignored file."""
        self._seconds_left()
        config = self.config(tree)
        ignored_files = not bare and bool(self._worktree.ignored_files)
        if self._prepared is None or self._state != (tree.commit, ignored_files):
            self._prepared = None  # preparing may fail halfway
            self._prepared = self._worktree.prepare(tree, config, self._builds(config), ignored_files=ignored_files)
            self._state = tree.commit, ignored_files
        return self._prepared.failure or self._run_in_time(self._prepared.workspace, config, name, check)

    def _builds(self, config: Config) -> list[str]:
        """The builds to run. One that its `paths` spared the head is no precondition of the tests."""
        spared = {pair.name for pair in self.inquiry.pairs if pair.head.carried or pair.head.status == "skipped"}
        builds = [name for name, check in config.checks.items() if check.kind == "build" and check.run]
        return [name for name in builds if name not in spared]

    def _run_in_time(self, workspace: Workspace, _: Config, name: str, check: Check) -> CheckResult:
        limited = check.model_copy(update={"timeout": min(check.timeout, self._seconds_left())})
        result = run_check(workspace, name, limited, echo=workspace.repo.host.log.output)
        if result.exit_code is None and limited.timeout < check.timeout:
            raise OutOfTime
        return result

    def _seconds_left(self) -> float:
        seconds = self._deadline - time.monotonic()
        if seconds <= 0:
            raise OutOfTime
        return seconds
