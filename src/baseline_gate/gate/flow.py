"""The one flow, over any two revisions: find the baseline, measure, compare, investigate, confirm, mutate, judge."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from baseline_gate.gate.baseline import Store, find_baseline
from baseline_gate.gate.broken_base import retry_broken_base
from baseline_gate.gate.change import Change
from baseline_gate.gate.comparing import facts_of, facts_of_snapshots
from baseline_gate.gate.configuration import config_path
from baseline_gate.gate.confirmation import confirm, left_unconfirmed
from baseline_gate.gate.first_configuration import dropped_checks
from baseline_gate.gate.head import measure_head
from baseline_gate.gate.summary import history_entry, summarize
from baseline_gate.investigate import Investigation, investigate
from baseline_gate.measure.masking import masked
from baseline_gate.model.cases import Outcome
from baseline_gate.model.diff import Diff
from baseline_gate.model.evidence import Evidence
from baseline_gate.model.history import extended
from baseline_gate.model.mutants import MutantResult
from baseline_gate.model.report import Report
from baseline_gate.model.snapshot import Baseline, CheckResult, Snapshot
from baseline_gate.rules.facts import Facts
from baseline_gate.workspace.clock import now
from baseline_gate.workspace.git import Repo
from baseline_gate.workspace.leases import remove_abandoned_worktrees
from baseline_gate.workspace.trees import GitTree, diff_between


class Assessment(NamedTuple):
    """A change, measured and investigated. Judging it runs nothing more."""

    change: Change
    head: Snapshot
    facts: Facts


def assess(change: Change, store: Store) -> Assessment:
    """Run all that a verdict needs. The base goes first, so that `setup` leaves the machine set up for the head."""
    remove_abandoned_worktrees(change.repo)
    baseline, base_config = find_baseline(change, store)
    head = measure_head(change, baseline)
    baseline = retry_broken_base(change, baseline, head)
    facts = facts_of(baseline, base_config, head, _diffs(change, baseline))
    facts = replace(
        facts,
        config_path=config_path(change.repo, change.choice),
        omissions=change.loaded.omissions,
        tree=change.head.tree,
        folder=change.repo.prefix,
        branch_run=change.options.branch_run,
        dropped_checks=dropped_checks(change, baseline),
        empty_submodules=_empty_submodules(change),
        evidence=_investigate(change, facts),
    )
    investigated = _new_failures(facts)
    facts, head = confirm(change, store, facts, head)
    if not _new_failures(facts) <= investigated:  # the base, measured now, no longer excuses them
        facts = replace(facts, evidence=_investigate(change, facts))
    facts = replace(facts, mutants=_try_mutants(change, facts))
    # Only comparing shows that a runner stopped early, and then the check did not complete after all.
    head = replace(head, checks={pair.name: pair.head for pair in facts.pairs})
    return Assessment(change, head, facts)


def conclude(assessment: Assessment, scope: Sequence[str] = (), requires: Sequence[str] = ()) -> Report:
    """Apply the rules. `scope` and `requires` come last, since a pull request's description may change meanwhile."""
    report = summarize(replace(assessment.facts, scope=scope, requires=requires), assessment.head)
    report = masked(report, assessment.change.repo.host.secrets)
    return replace(report, discovered=assessment.change.loaded.source == "discovery")


def judge_snapshots(base: Snapshot, head: Snapshot, repo: Repo | None) -> Report:
    """The flow for two revisions that are measured already."""
    facts = facts_of_snapshots(base, head, repo)
    return summarize(left_unconfirmed(facts, "`compare` runs nothing"), head)


def next_baseline(assessment: Assessment, report: Report) -> Snapshot:
    """The head's snapshot, with the branch's history carried forward."""
    head, facts = assessment.head, assessment.facts
    entry = history_entry(facts, report, assessment.change.repo.subject(head.commit))
    checks = {name: _with_flakes_marked(result, facts.evidence) for name, result in head.checks.items()}
    return replace(head, checks=checks, history=extended(facts.baseline.history, entry))


def failed_report(message: str) -> Report:
    return Report(timestamp=now(), result="error", error=message)


def _diffs(change: Change, baseline: Baseline) -> dict[str, Diff]:
    """The diff to the head from the base, and from each ancestor that stands in for it."""
    ancestors = {commit for commit in baseline.ancestors.values() if change.repo.resolve(commit)}
    diffs = {commit: diff_between(GitTree(change.repo, commit), change.head.tree) for commit in ancestors}
    if change.base and change.diff:
        diffs[change.base.tree.commit] = change.diff
    return diffs


def _investigate(change: Change, facts: Facts) -> Evidence:
    if change.options.quick or change.options.head_only:
        return Evidence()
    return investigate(_investigation(change, facts, change.policy.investigate_seconds))


def _try_mutants(change: Change, facts: Facts) -> list[MutantResult] | None:
    if not change.mutation_seconds:
        return None
    from baseline_gate.investigate.mutants import try_mutants

    return try_mutants(_investigation(change, facts, change.mutation_seconds))


def _investigation(change: Change, facts: Facts, seconds: float) -> Investigation:
    return Investigation(
        head=change.head.tree,
        base=change.base.tree if change.base else None,
        config=change.config,
        base_config=change.config_for_base,
        diff=change.diff,
        pairs=facts.pairs,
        checkout=None if change.head_in_place else change.checkout,
        seconds=seconds,
        branch_run=change.options.branch_run,
    )


def _new_failures(facts: Facts) -> set[tuple[str, str]]:
    complete = ((pair.name, tests) for pair, tests in facts.test_checks() if pair.head.complete)
    return {(name, tests.new.id(row)) for name, tests in complete for row in tests.newly_failing()}


def _empty_submodules(change: Change) -> list[str]:
    """The submodules of either side that the user's checkout has no files of, and so no worktree has."""
    modules = {path for side in (change.head, change.base) if side for path in side.tree.submodules}
    return sorted(path for path in modules if not any((change.repo.root / path).glob("*")))


def _with_flakes_marked(result: CheckResult, evidence: Evidence) -> CheckResult:
    """Record flaky tests as such. Stored as failing, one would excuse the next change that really breaks it."""
    flaky = {
        test for (check, test), found in evidence.retries.items() if check == result.name and found.verdict == "flaky"
    }
    if not (flaky and result.cases):
        return result
    rows = [row for row in result.cases.rows(Outcome.FAILED) if result.cases.id(row) in flaky]
    return replace(result, cases=result.cases.with_outcome(rows, Outcome.FLAKY))
