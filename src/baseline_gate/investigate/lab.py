"""One worktree that is switched from commit to commit, and the time budget of all that runs in it."""

import time
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property
from typing import Self

from baseline_gate.investigate.inquiry import Inquiry
from baseline_gate.investigate.states import dependencies
from baseline_gate.measure.check import run_check
from baseline_gate.measure.measurement import set_up
from baseline_gate.model.config import SETUP, Check, Config
from baseline_gate.model.snapshot import CheckResult
from baseline_gate.workspace.isolation import borrow_dependencies, repoint
from baseline_gate.workspace.lending import lend, lendable
from baseline_gate.workspace.shell import Shell
from baseline_gate.workspace.trees import GitTree
from baseline_gate.workspace.worktree import Workspace, in_place, prepare_reports, worktree

_INSTALLED = ("node_modules", ".venv", "venv")


class OutOfTime(Exception):
    pass


class Lab:
    """Makes no worktree until something runs."""

    def __init__(self, inquiry: Inquiry) -> None:
        self.inquiry = inquiry
        self._repo = inquiry.head.repo
        self._deadline = time.monotonic() + inquiry.seconds
        self._cleanup = ExitStack()
        self._workspace: Workspace | None = None
        self._state: tuple[str, bool] | None = None
        self._obstacle: CheckResult | None = None
        self._reinstall = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        self._close()
        if self._reinstall and error is None:
            # A worktree's `setup` may have installed its own code or versions where the user's are.
            with in_place(self._repo, self.inquiry.head) as workspace:
                set_up(workspace, self.inquiry.config, clean=False)

    @cached_property
    def lendable(self) -> list[str]:
        return lendable(self.inquiry.head, self.inquiry.config)

    def config(self, tree: GitTree) -> Config:
        return self.inquiry.base_config if tree is self.inquiry.base else self.inquiry.config

    def run(self, tree: GitTree, name: str, check: Check, *, bare: bool = False) -> CheckResult:
        """The check's result on `tree`, or that of the setup or build that failed. `bare` lends no ignored file."""
        self._remaining()
        state = tree.commit, bare and bool(self.lendable)
        if state != self._state or self._workspace is None:
            self._state = None
            self._workspace = self._switch(tree)
            lend(self._repo, self._workspace.repo, () if bare else self.lendable)
            self._obstacle = self._prepare(self._workspace, self.config(tree))
            self._state = state
        return self._obstacle or self._timed(self._workspace, name, check)

    def _switch(self, tree: GitTree) -> Workspace:
        """Installed packages are kept for as long as the same ones are wanted. Nothing else is."""
        old, config = self._workspace, self.config(tree)
        if old is None or dependencies(old.tree) != dependencies(tree) or self.config(old.tree).setup != config.setup:
            self._close()
            return self._cleanup.enter_context(worktree(self._repo, tree, config, ""))
        old.shell.close()
        old.repo.git("checkout", "--quiet", "--force", "--detach", tree.commit)
        old.repo.git("clean", "-ffdxq", *(f"--exclude={name}" for name in _INSTALLED))
        old.repo.folder.mkdir(parents=True, exist_ok=True)
        if not config.setup:
            borrow_dependencies(self._repo, old.repo, tree, config)
        return replace(old, tree=tree, shell=self._cleanup.enter_context(Shell(old.shell.folder, old.shell.host)))

    def _prepare(self, workspace: Workspace, config: Config) -> CheckResult | None:
        commands = filter(None, [config.clean, config.setup])
        steps: Iterable[tuple[str, Check]] = [
            *((SETUP, Check(run=command)) for command in commands),
            *((name, check) for name, check in config.checks.items() if self._is_needed(name, check)),
        ]
        for name, check in steps:
            prepare_reports(workspace, config)
            if name == SETUP:
                self._reinstall |= self._installs_otherwise(workspace.tree)
            result = self._attempt(workspace, name, check)
            if not result.complete or result.exit_code:
                return result
        prepare_reports(workspace, config)
        return None

    def _attempt(self, workspace: Workspace, name: str, check: Check) -> CheckResult:
        """An install that is cut off may have removed the user's and put nothing in its place."""
        before, self._reinstall = self._reinstall, self._reinstall or name == SETUP
        result = self._timed(workspace, name, check)
        if result.status == "pass":
            self._reinstall = before
        return result

    def _installs_otherwise(self, tree: GitTree) -> bool:
        same_setup = self.config(tree).setup == self.inquiry.config.setup
        return not same_setup or dependencies(tree) != dependencies(self.inquiry.head)

    def _is_needed(self, name: str, check: Check) -> bool:
        """A build that its `paths` spared the head is no precondition of the tests."""
        spared = any(p.name == name and (p.head.carried or p.head.status == "skipped") for p in self.inquiry.pairs)
        return check.kind == "build" and bool(check.run) and not spared

    def _timed(self, workspace: Workspace, name: str, check: Check) -> CheckResult:
        limited = check.model_copy(update={"timeout": min(check.timeout, self._remaining())})
        result = run_check(workspace, name, limited, echo=self._repo.host.log.output)
        if result.exit_code is None and limited.timeout < check.timeout:
            raise OutOfTime
        return result

    def _remaining(self) -> float:
        if (seconds := self._deadline - time.monotonic()) <= 0:
            raise OutOfTime
        return seconds

    def _close(self) -> None:
        if self._workspace:
            self._workspace.shell.close()
            self._reinstall |= repoint(self._workspace.repo.host.env)
        self._workspace = None
        self._cleanup.close()
