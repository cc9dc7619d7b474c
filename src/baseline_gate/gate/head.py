"""Measures the head of a change: in the user's checkout if it is the working tree, else in a worktree."""

from collections.abc import Collection
from dataclasses import replace

from baseline_gate.gate.change import Change
from baseline_gate.measure.base import measure_base
from baseline_gate.measure.measurement import measure, now
from baseline_gate.model.snapshot import Baseline, CheckResult, Snapshot
from baseline_gate.workspace.worktree import in_place


def measure_head(change: Change, baseline: Baseline) -> Snapshot:
    config, head = change.config, change.head
    results = _skipped(change, baseline)
    wanted = config.checks.keys() - results.keys()
    at_hand = {name: result for name, result in head.results(config).items() if name in wanted and result.complete}
    results |= at_hand | _run(change, wanted - at_hand.keys())

    rank = {name: position for position, name in enumerate(config.ordered())}
    checks = dict(sorted(results.items(), key=lambda item: rank.get(item[0], -1)))  # a failed `setup` comes first
    working_tree = head.tree.commit if head.dirty else None
    return Snapshot(head.commit or "", now(), config, checks, working_tree, change.options.quick)


def _skipped(change: Change, baseline: Baseline) -> dict[str, CheckResult]:
    """The results of the checks that do not run: the base's where that still holds, else the reason."""
    results = {}
    for name, reason in change.skipped.items():
        check = change.config.checks[name]
        if change.may_carry(name) and name in baseline.checks and name not in baseline.ancestors:
            results[name] = replace(baseline.checks[name], carried=True)
        elif not (change.options.branch_run and check.runnable):  # a branch's baseline should be whole
            results[name] = CheckResult(name, check.kind, "skipped", check.run, problem=reason)
    return results


def _run(change: Change, names: Collection[str]) -> dict[str, CheckResult]:
    if change.head.in_place:
        with in_place(change.repo, change.head.tree) as workspace:
            return measure(workspace, change.config, names, quick=change.options.quick)
    return measure_base(change.head.tree, change.head.tree, change.config, names) if names else {}
