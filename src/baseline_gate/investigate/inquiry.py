"""What an investigation starts from."""

from collections.abc import Sequence
from dataclasses import dataclass

from baseline_gate.model.config import Config
from baseline_gate.model.diff import Diff
from baseline_gate.pairing.comparison import CheckPair
from baseline_gate.workspace.trees import GitTree


@dataclass(frozen=True, kw_only=True)
class Inquiry:
    head: GitTree  # with uncommitted work
    base: GitTree | None
    config: Config
    base_config: Config
    diff: Diff | None
    pairs: Sequence[CheckPair]
    seconds: float
    branch_run: bool
    checkout: GitTree | None = None  # the user's checkout, where that is not the head; nothing then runs in it

    @property
    def suites(self) -> list[CheckPair]:
        """The checks that reported tests in this run."""
        known = self.config.checks
        return [pair for pair in self.pairs if pair.tests and pair.head.kind != "probes" and pair.name in known]

    @property
    def comparable(self) -> bool:
        """Whether both sides' tests are known, so that it can be said which ones tell them apart."""
        whole = all(p.head.complete and p.base and p.base.cases is not None for p in self.suites)
        return whole and not self.branch_run
