"""The gate's one flow, which every command and event shares: find the baseline, measure, compare, judge."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from baseline_gate.gate.baseline import Search, Store
from baseline_gate.gate.configuration import config_path
from baseline_gate.gate.subject import UNCHANGED, Request, Subject, load_subject
from baseline_gate.investigate import Inquiry, investigate
from baseline_gate.measure.measurement import measure, now
from baseline_gate.model.cases import Outcome
from baseline_gate.model.config import Config
from baseline_gate.model.diff import Diff
from baseline_gate.model.evidence import Evidence
from baseline_gate.model.history import extended
from baseline_gate.model.report import Report
from baseline_gate.model.snapshot import Baseline, CheckResult, Snapshot
from baseline_gate.pairing.comparison import CheckPair, compare
from baseline_gate.rules.facts import Facts
from baseline_gate.rules.summary import history_entry, summarize
from baseline_gate.workspace.git import Repo
from baseline_gate.workspace.trees import GitTree, diff_between
from baseline_gate.workspace.worktree import in_place

__all__ = ["Examination", "Request", "conclude", "examine", "failed_report", "next_baseline"]


@dataclass(frozen=True)
class Examination:
    subject: Subject
    head: Snapshot
    facts: Facts

    @property
    def template(self) -> str | None:
        return self.subject.template


def examine(repo: Repo, request: Request, store: Store) -> Examination:
    """Everything that runs or reads. The base goes first, so that a `setup` leaves the machine set up for the head."""
    subject = load_subject(repo, request)
    baseline, base_config = _find_baseline(subject, store)
    head = _with_base_outputs(subject, baseline, _measure_head(subject, baseline))
    pairs = compare(baseline, head, _diffs(subject, baseline))
    facts = Facts(
        pairs=pairs,
        baseline=baseline,
        policy=subject.policy,
        head_config=subject.config,
        base_config=base_config,
        config_path=config_path(repo, request),
        diff=subject.diff,
        tree=subject.head.tree,
        folder=repo.prefix,
        evidence=_investigate(subject, pairs),
        quick=request.quick,
        branch_run=request.branch_run,
    )
    return Examination(subject, replace(head, checks={pair.name: pair.head for pair in pairs}), facts)


def conclude(examination: Examination, scope: Sequence[str] = (), requires: Sequence[str] = ()) -> Report:
    report = summarize(replace(examination.facts, scope=scope, requires=requires), examination.head)
    return replace(report, discovered=examination.subject.found.source == "discovery")


def next_baseline(examination: Examination, report: Report) -> Snapshot:
    """The head's snapshot, with the branch's history carried forward."""
    head, facts = examination.head, examination.facts
    entry = history_entry(facts, report, examination.subject.repo.subject(head.commit))
    checks = {name: _without_flukes(result, facts.evidence) for name, result in head.checks.items()}
    return replace(head, checks=checks, history=extended(facts.baseline.history, entry))


def failed_report(message: str) -> Report:
    return Report(timestamp=now(), result="error", error=message)


def _find_baseline(subject: Subject, store: Store) -> tuple[Baseline, Config | None]:
    """The baseline, and the configuration that says which checks the base had."""
    own = subject.base_found.config if subject.base_found else None
    if subject.base is None:
        return Baseline(None, notes=("There is no earlier commit to compare with.",)), None
    search = Search(store, subject.base, subject.head.tree, list(subject.notes))
    stored = None if subject.request.fresh else search.ask(store.exact)
    # The base's own run knows best what its workflow's inputs were, unless this change brings the first configuration.
    trusted = store.origin == "artifact" and not (subject.found.source == "file" and own is None)
    if stored and trusted and own and subject.request.has_inputs:
        own = own.model_copy(update={"checks": own.checks | stored.config.checks})
    wanted = [name for name in subject.config.checks if name not in subject.skipped]
    return search.choose(stored, subject.base_checks, wanted, trusted=trusted), own


def _measure_head(subject: Subject, baseline: Baseline) -> Snapshot:
    config, request = subject.config, subject.request
    results = {}
    for name, reason in subject.skipped.items():
        check = config.checks[name]
        if reason == UNCHANGED and name in baseline.checks and name not in baseline.ancestors:
            results[name] = replace(baseline.checks[name], carried=True)
        elif not (request.branch_run and check.runnable):  # a branch's baseline should be whole
            results[name] = CheckResult(name, check.kind, "skipped", check.run, problem=reason)
    with in_place(subject.repo, subject.head.tree) as workspace:
        measured = measure(workspace, config, config.checks.keys() - results.keys(), quick=request.quick)
    order = {name: rank for rank, name in enumerate(config.ordered())}
    checks = dict(sorted((measured | results).items(), key=lambda item: order.get(item[0], -1)))
    working_tree = subject.head.tree.commit if subject.head.dirty else None
    return Snapshot(subject.head.commit or "", now(), config, checks, working_tree, request.quick)


def _with_base_outputs(subject: Subject, baseline: Baseline, head: Snapshot) -> Snapshot:
    """A new probe with no expectation is held to the base's output, which no snapshot has."""
    request = subject.request
    if not (subject.base and request.extra_runs and any(c.probes for c in head.checks.values())) or request.branch_run:
        return head
    from baseline_gate.probes.replay import replayed

    checks = replayed(head.checks, baseline, subject.base, subject.base_checks, subject.head.tree, subject.config)
    return replace(head, checks=checks)


def _investigate(subject: Subject, pairs: Sequence[CheckPair]) -> Evidence:
    if subject.request.quick or not subject.request.extra_runs:
        return Evidence()
    inquiry = Inquiry(
        head=subject.head.tree,
        base=subject.base,
        config=subject.config,
        base_config=subject.base_checks,
        diff=subject.diff,
        pairs=pairs,
        seconds=subject.policy.investigate_seconds,
        branch_run=subject.request.branch_run,
    )
    return investigate(inquiry)


def _without_flukes(result: CheckResult, evidence: Evidence) -> CheckResult:
    """Stored as failing, a flaky test would excuse the next change that really breaks it."""
    flaky = {
        test for (check, test), found in evidence.retrials.items() if check == result.name and found.verdict == "flaky"
    }
    if not (flaky and result.cases):
        return result
    cases = replace(result.cases, outcomes=result.cases.outcomes.copy())
    for row in cases.rows(Outcome.FAILED):
        if cases.id(row) in flaky:
            cases.outcomes[row] = Outcome.FLAKY
    return replace(result, cases=cases)


def _diffs(subject: Subject, baseline: Baseline) -> dict[str, Diff]:
    repo, head = subject.repo, subject.head.tree
    older = {commit for commit in baseline.ancestors.values() if repo.resolve(commit)}
    diffs = {commit: diff_between(GitTree(repo, commit), head) for commit in older}
    return diffs | ({subject.base.commit: subject.diff} if subject.base and subject.diff else {})
