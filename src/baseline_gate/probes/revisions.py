"""The two sides of a change, as places to run probes in."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass

from baseline_gate.measure.measurement import prepare_or_raise
from baseline_gate.measure.worktree import prepared_worktree
from baseline_gate.model.config import Config
from baseline_gate.model.probes import Probe, case_path
from baseline_gate.model.words import listed
from baseline_gate.probes.case_file import load_cases
from baseline_gate.probes.files import read_probes, uses_harness
from baseline_gate.source.imports import named_by_command
from baseline_gate.workspace.trees import GitTree
from baseline_gate.workspace.worktree import Workspace, in_place


@dataclass(frozen=True)
class Revisions:
    """The two sides of a change, each with the configuration that measures it."""

    base: GitTree
    base_config: Config
    head: GitTree
    config: Config
    checkout: GitTree  # the user's, which is the head unless an old commit is judged
    head_in_place: bool = True

    def base_worktree(self) -> AbstractContextManager[Workspace]:
        return prepared_worktree(self.base, self.base_config, checkout=self.checkout, label="base ")

    @contextmanager
    def head_workspace(self) -> Iterator[Workspace]:
        """Set the head up and build it, in the user's checkout if that is where it is."""
        if not self.head_in_place:
            with prepared_worktree(self.head, self.config, checkout=self.checkout, label="") as workspace:
                yield workspace
            return
        with in_place(self.head.repo, self.head) as workspace:
            prepare_or_raise(workspace, self.config)
            yield workspace

    def head_probes(self, name: str) -> list[Probe]:
        """Read the head's case file, if the check has one."""
        check = self.config.checks[name]
        if not check.cases:
            return []
        if self.head_in_place:
            return load_cases(self.head.repo, check).probes
        path = case_path(self.head.repo.prefix, check.cases)
        return read_probes("\n".join(self.head.lines(path)), path, check)

    def obstacle(self, name: str) -> str | None:
        """Say why the base cannot run a check's probes. A complaint about a missing script is no behaviour."""
        check = self.base_config.checks[name]
        if not check.runnable:
            return "an earlier step runs them"
        if uses_harness(check) != uses_harness(self.config.checks[name]):
            return "a harness runs the cases on one side only"
        absent = named_by_command(check.run or "", self.head.repo.prefix, self.head.paths) - self.base.paths.keys()
        return f"the base has no {listed(sorted(absent))}" if absent else None
