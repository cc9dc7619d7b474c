"""Pairs two measured revisions into the facts that the rules read."""

from collections.abc import Mapping
from dataclasses import replace

from baseline_gate.model.config import Config
from baseline_gate.model.diff import Diff
from baseline_gate.model.snapshot import Baseline, Snapshot
from baseline_gate.pairing.comparison import compare
from baseline_gate.rules.facts import Facts
from baseline_gate.workspace.git import Repo
from baseline_gate.workspace.trees import GitTree, diff_between


def facts_of(baseline: Baseline, base_config: Config | None, head: Snapshot, diffs: Mapping[str, Diff]) -> Facts:
    return Facts(
        pairs=compare(baseline, head, diffs),
        baseline=baseline,
        policy=(base_config or Config()).policy,
        head_config=head.config,
        base_config=base_config,
        diff=diffs.get(baseline.commit or ""),
        quick=head.quick,
    )


def facts_of_snapshots(base: Snapshot, head: Snapshot, repo: Repo | None) -> Facts:
    """Pair two snapshots. With both commits in `repo`, their diff is followed."""
    old, new = (repo.resolve(side.working_tree or side.commit) if repo else None for side in (base, head))
    if not (repo and old and new):
        return facts_of(recorded_baseline(base), base.config, head, {})
    diff = diff_between(GitTree(repo, old), GitTree(repo, new))
    facts = facts_of(recorded_baseline(base), base.config, head, {base.commit: diff})
    return replace(facts, tree=diff.new, folder=repo.prefix)


def recorded_baseline(snapshot: Snapshot) -> Baseline:
    """A snapshot file as a baseline, whatever it holds."""
    checks = {name: result for name, result in snapshot.checks.items() if result.complete}
    notes = []
    if snapshot.unfit:
        notes.append(f"The base's snapshot is not fit to be a baseline: {snapshot.unfit}.")
    if snapshot.unknown_settings:
        notes.append(f"This gate ignores settings that it does not know: {', '.join(snapshot.unknown_settings)}.")
    return Baseline(
        snapshot.commit,
        "file" if checks else None,
        checks,
        broken={name: each.status for name, each in snapshot.checks.items() if each.status in ("error", "not-run")},
        history=snapshot.history,
        notes=tuple(notes),
        incomplete={name: each for name, each in snapshot.checks.items() if each.status == "error"},
    )
