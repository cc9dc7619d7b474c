"""Measures a revision: in the user's checkout if it is the working tree, else in a worktree."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from baseline_gate.gate.change import Change
from baseline_gate.measure.commits import measure_commit
from baseline_gate.measure.measurement import CheckRunner, Echo, measure
from baseline_gate.model.config import Check, Config
from baseline_gate.model.snapshot import Baseline, CheckResult, Snapshot
from baseline_gate.model.words import listed
from baseline_gate.workspace.clock import now
from baseline_gate.workspace.trees import GitTree
from baseline_gate.workspace.worktree import Workspace, in_place

if TYPE_CHECKING:
    from baseline_gate.probes.confirming import HeadProbes


def measure_head(change: Change, baseline: Baseline) -> Snapshot:
    """Give a result for each of the head's checks: carried, at hand, or run now."""
    config, head = change.config, change.head
    results = _skipped(change, baseline)
    wanted = config.checks.keys() - results.keys()
    at_hand = {name: result for name, result in head.results(config).items() if name in wanted and result.complete}
    probes = _head_probes(change, baseline) if any(config.checks[name].kind == "probes" for name in wanted) else None
    results |= at_hand
    if change.options.quick and change.head_in_place:
        from baseline_gate.gate.quick import run_quickly  # a full run never selects

        results |= run_quickly(change, baseline, wanted - at_hand.keys())
    else:
        results |= _run(change, wanted - at_hand.keys(), probes.measure if probes else _run_probes)
    results |= _without_stale_reports(change, baseline, results)
    if probes:
        results = probes.confirm(results)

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


def measure_in_worktree(
    change: Change, tree: GitTree, config: Config, names: Collection[str], label: str
) -> dict[str, CheckResult]:
    return measure_commit(tree, config, names, checkout=change.checkout, label=label, run_probes=_run_probes)


def measure_after_head(
    change: Change, tree: GitTree, config: Config, names: Collection[str], label: str, analysed: Collection[str] = ()
) -> dict[str, CheckResult]:
    """Measure in a worktree once the head has run, and leave the machine set up for the head."""
    restore = change.config if change.head_in_place else None
    return measure_commit(
        tree,
        config,
        names,
        checkout=change.checkout,
        label=label,
        run_probes=_run_probes,
        restore=restore,
        analysed=analysed,
    )


def _run(change: Change, names: Collection[str], run_probes: CheckRunner) -> dict[str, CheckResult]:
    tree, config = change.head.tree, change.config
    if change.head_in_place:
        with in_place(change.repo, tree) as workspace:
            return measure(workspace, config, names, run_probes=run_probes)
    if not names:
        return {}
    return measure_commit(tree, config, names, checkout=change.checkout, label="", run_probes=run_probes)


def _head_probes(change: Change, baseline: Baseline) -> "HeadProbes":
    """Make what measures the head's probes, and runs those in doubt again on both sides."""
    from baseline_gate.probes.confirming import HeadProbes
    from baseline_gate.probes.revisions import Revisions

    options = change.options
    if change.base is None:
        return HeadProbes(baseline, change.policy, None, runs_base=False, branch_run=options.branch_run)
    revisions = Revisions(
        change.base.tree, change.config_for_base, change.head.tree, change.config, change.checkout, change.head_in_place
    )
    runs_base = change.missing_baseline == "measure" and not (options.head_only or options.branch_run)
    return HeadProbes(baseline, change.policy, revisions, runs_base, options.branch_run)


def _without_stale_reports(
    change: Change, baseline: Baseline, results: Mapping[str, CheckResult]
) -> dict[str, CheckResult]:
    """Measure in a worktree the checks whose command left one of the base's reports as it found it.

    A build tool skips tests whose reports are up to date, and the gate may not delete those of the user's own runs.
    """
    if not change.head_in_place:
        return {}
    names = [name for name, result in results.items() if _left_stale_report(change, baseline.checks.get(name), result)]
    if not names:
        return {}
    change.repo.host.log.say(f"Reports of {listed(names)} are older than this run, so it runs in a clean worktree.")
    again = measure_after_head(change, change.head.tree, change.config, names, "")
    return {name: again[name] for name in names if again[name].complete}


def _left_stale_report(change: Change, base: CheckResult | None, head: CheckResult) -> bool:
    """Whether an untracked report that the base's run wrote lies in the checkout, and the head's did not write it."""
    if base is None or head.exit_code is None:
        return False
    check = change.config.checks.get(head.name)
    if change.options.quick and check and (check.quick or head.left_out is not None):
        return False  # a quick command need not write every report
    unread = set(base.reports) - set(head.reports)
    return any(path not in change.head.tree.paths and (change.repo.root / path).is_file() for path in unread)


def _run_probes(workspace: Workspace, name: str, check: Check, *, spared: Collection[Path], echo: Echo) -> CheckResult:
    from baseline_gate.probes.measuring import run_probes  # few projects have probes

    return run_probes(workspace, name, check, spared=spared, echo=echo)
