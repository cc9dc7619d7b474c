"""Measures the base commit in a worktree."""

from collections.abc import Collection

from baseline_gate.measure.measurement import lazy_probes
from baseline_gate.measure.worktree import measure_commit
from baseline_gate.model.config import Config
from baseline_gate.model.snapshot import CheckResult
from baseline_gate.workspace.trees import GitTree


def measure_base(base: GitTree, head: GitTree, config: Config, names: Collection[str]) -> dict[str, CheckResult]:
    return measure_commit(base, config, names, checkout=head, label="base ", run_probes=lazy_probes)
