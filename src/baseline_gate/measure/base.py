"""Measures the base commit in a worktree."""

from collections.abc import Collection
from dataclasses import replace

from baseline_gate.measure.measurement import measure
from baseline_gate.model.cases import Outcome
from baseline_gate.model.config import Config
from baseline_gate.model.snapshot import CheckResult
from baseline_gate.workspace.lending import lend, lendable
from baseline_gate.workspace.trees import GitTree
from baseline_gate.workspace.worktree import worktree


def measure_base(base: GitTree, head: GitTree, config: Config, names: Collection[str]) -> dict[str, CheckResult]:
    """The named checks, after the builds that they may depend on."""
    with worktree(base.repo, base, config, "base ") as workspace:
        results = measure(workspace, config, {*config.builds(), *names})
        # A test that fails for want of an ignored file would excuse a change that breaks it. Such files come second
        # and count only where they help, because some may have been generated from the change's code.
        failing = [name for name, result in results.items() if result.complete and _failures(result)]
        if failing and (files := lendable(head, config)):
            lend(base.repo, workspace.repo, files)
            again = measure(workspace, config.model_copy(update={"setup": None, "clean": None}), failing)
            for name, result in again.items():
                if result.complete and _failures(result) < _failures(results[name]):
                    results[name] = replace(result, fingerprint=results[name].fingerprint)
    return results


def _failures(result: CheckResult) -> set[str]:
    tests = map(result.cases.id, result.cases.rows(Outcome.FAILED)) if result.cases else ()
    return {*tests, *(probe.id for probe in result.probes or () if not probe.passed)}
