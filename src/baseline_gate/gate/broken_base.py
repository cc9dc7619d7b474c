"""Tells a base that the change mends from one that the gate failed to check out, set up or run."""

from collections.abc import Collection
from dataclasses import replace

from baseline_gate.gate.change import Change
from baseline_gate.gate.head import measure_after_head
from baseline_gate.measure.measurement import first_failure
from baseline_gate.measure.worktree import same_code
from baseline_gate.model.config import SETUP
from baseline_gate.model.errors import GateError
from baseline_gate.model.snapshot import Baseline, CheckResult, Snapshot


def retry_broken_base(change: Change, baseline: Baseline, head: Snapshot) -> Baseline:
    """Try the base once more for the checks that work on the head. What stays `unprepared` is the gate's failure."""
    wanted = [name for name in baseline.unprepared if name in head.checks and head.checks[name].complete]
    if not wanted or change.base is None or change.options.branch_run:
        return replace(baseline, unprepared={})
    baseline = replace(baseline, unprepared={name: baseline.unprepared[name] for name in wanted})
    try:
        results = measure_after_head(change, change.base.tree, change.config_for_base, wanted, "base ")
        calls = {name: baseline.calls.get(name, 0) + result.calls.total for name, result in results.items()}
        baseline = _with_recovered(change, replace(baseline, calls={**baseline.calls, **calls}), results)
        if baseline.unprepared and _is_mended(change, [name for name in wanted if results[name].status == "error"]):
            return replace(baseline, unprepared={})
    except GateError:
        pass  # the first cause is on record
    return baseline


def _with_recovered(change: Change, baseline: Baseline, results: dict[str, CheckResult]) -> Baseline:
    # A failure that the change's dependencies may have caused must not become old debt.
    trusted = ("pass",) if change.taints_base else ("pass", "fail")
    usable = {name: each for name, each in results.items() if each.status in trusted and name != SETUP}
    if not usable.keys() & baseline.unprepared:
        return baseline
    ancestors = {name: commit for name, commit in baseline.ancestors.items() if name not in usable}
    return replace(
        baseline,
        origin="ancestor" if ancestors else "measured",
        checks={name: result for name, result in baseline.checks.items() if name != SETUP} | usable,
        broken={name: status for name, status in baseline.broken.items() if name not in usable},
        incomplete={name: result for name, result in baseline.incomplete.items() if name not in usable},
        unprepared={name: cause for name, cause in baseline.unprepared.items() if name not in usable},
        ancestors=ancestors,
        fresh=baseline.fresh | usable.keys(),
        notes=(*baseline.notes, "A second attempt measured the base."),
    )


def _is_mended(change: Change, names: Collection[str]) -> bool:
    """Whether the head gets through in a worktree too, so that the diff makes the difference and not the place."""
    assert change.base
    if same_code(change.base.tree, change.head.tree):
        return False
    if not change.head_in_place:
        return True
    results = measure_after_head(change, change.head.tree, change.config, names, "")
    return first_failure(results) is None and all(result.complete for result in results.values())
