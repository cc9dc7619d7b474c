"""`snapshot`: measures the working tree and stores it, without ever hiding a regression."""

from dataclasses import replace
from pathlib import Path

from baseline_gate.commands.local import from_root
from baseline_gate.formats.snapshot_file import dump_snapshot
from baseline_gate.gate.change import Change, Options, working_tree_change
from baseline_gate.gate.configuration import ConfigChoice
from baseline_gate.gate.flow import assess, conclude, judge_snapshots, next_baseline
from baseline_gate.gate.quick import trace_tests
from baseline_gate.gate.rulebook import RULES
from baseline_gate.gate.store import LocalStore, read_snapshot
from baseline_gate.model.errors import GateError, ReportError
from baseline_gate.model.snapshot import Snapshot
from baseline_gate.model.words import listed
from baseline_gate.workspace.files import write_atomically
from baseline_gate.workspace.git import Repo
from baseline_gate.workspace.trees import GitTree, diff_between


def snapshot(repo: Repo, config: str | None, output: Path | None, accept: str | None) -> int:
    """Measures and stores, and returns the exit code. `accept` is the reason to replace a better snapshot."""
    store, log = LocalStore(repo, config), repo.host.log
    commit = repo.resolve("HEAD")
    if commit is None:
        raise GateError("The repository has no commit yet. Commit first, so that the snapshot has one to belong to.")
    parents = repo.parents(commit)
    parent = repo.resolve(parents[0]) if parents else None  # a shallow clone may lack it
    options = Options(branch_run=True, head_only=True)
    change = working_tree_change(repo, parent, ConfigChoice(config=config), options, outputs=from_root(repo, output))
    if output is None:
        _require_clean(change, commit)
    assessment = assess(change, store)
    new = next_baseline(assessment, conclude(assessment))
    if new.unfit and output is None:
        raise GateError(f"Nothing was stored, because {new.unfit}. Mend that, or write a file with --output.")

    target = output or store.path(commit)
    worse = _regressions(repo, target, new, replaceable=output is None)
    if worse:
        if not accept:
            log.say(f'{target} was left as it is: {"; ".join(worse)}. To replace it, add --accept "REASON".')
            return 1
        entry = new.history[-1]
        entry = replace(entry, regressions=(*entry.regressions, f"Replaced a better snapshot: {accept}"))
        new = replace(new, history=(*new.history[:-1], entry))
    if output:
        write_atomically(output, dump_snapshot(new))
    else:
        store.keep(new)
    caveat = f" It is not fit to be a baseline, because {new.unfit}." if new.unfit else ""
    log.say(f"Stored the snapshot of {commit[:7]} in {target}.{caveat}")
    if output is None:
        trace_tests(change, new.checks)
    return 0


def _require_clean(change: Change, commit: str) -> None:
    if change.head.dirty:
        paths = diff_between(GitTree(change.repo, commit), change.head.tree).paths
        raise GateError(
            f"The working tree has uncommitted changes ({listed(paths)}), so it is no baseline for its "
            "commit. Commit them, or write a file with --output."
        )


def _regressions(repo: Repo, target: Path, new: Snapshot, *, replaceable: bool) -> list[str]:
    """How `new` is worse than the snapshot at `target`. Unless it is `replaceable`, an unreadable file counts too."""
    if not target.is_file() or not target.stat().st_size:
        return []
    try:
        old = read_snapshot(target)
    except ReportError as error:
        return [] if replaceable else [str(error).rstrip(".")]
    report = judge_snapshots(old, new, repo)
    return [found.message for found in report.of("critical") + report.of("warning") if not RULES[found.rule].neutral]
