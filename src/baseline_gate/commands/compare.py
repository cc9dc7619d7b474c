"""`compare`: judges one snapshot against another."""

from pathlib import Path

from baseline_gate.commands.local import open_repo
from baseline_gate.gate.store import read_snapshot
from baseline_gate.model.errors import GateError
from baseline_gate.model.report import Report
from baseline_gate.model.snapshot import Baseline, Snapshot
from baseline_gate.pairing.comparison import compare
from baseline_gate.rules.facts import Facts
from baseline_gate.rules.summary import summarize
from baseline_gate.workspace.git import Repo
from baseline_gate.workspace.trees import GitTree, diff_between


def compare_files(base: Path, head: Path) -> Report:
    try:
        repo = open_repo()
    except GateError:
        repo = None  # two files can be judged anywhere
    return compare_snapshots(read_snapshot(base), read_snapshot(head), repo)


def compare_snapshots(base: Snapshot, head: Snapshot, repo: Repo | None) -> Report:
    """With a repository that has both commits, renames and changed lines are followed as in `check`."""
    commits = [repo and repo.resolve(side.working_tree or side.commit) for side in (base, head)]
    diff = (
        diff_between(GitTree(repo, commits[0]), GitTree(repo, commits[1]))
        if repo and commits[0] and commits[1]
        else None
    )
    checks = {name: result for name, result in base.checks.items() if result.complete}
    baseline = Baseline(
        base.commit,
        "file" if checks else None,
        checks,
        broken={name: result.status for name, result in base.checks.items() if result.status in ("error", "not-run")},
        history=base.history,
        notes=(f"The base's snapshot is not fit to be a baseline: {base.unfit}.",) if base.unfit else (),
    )
    facts = Facts(
        pairs=compare(baseline, head, {base.commit: diff} if diff else {}),
        baseline=baseline,
        policy=base.config.policy,
        head_config=head.config,
        base_config=base.config,
        diff=diff,
        tree=diff.new if diff else None,
        folder=repo.prefix if repo and diff else "",
        quick=head.quick,
    )
    return summarize(facts, head)
