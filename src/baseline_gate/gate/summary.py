"""Puts the judgement of some facts into the public report, and into the branch's history."""

from dataclasses import asdict, fields, replace

from baseline_gate.gate.rulebook import RULEBOOK, RULES
from baseline_gate.model.history import Entry
from baseline_gate.model.mutants import mutant_totals
from baseline_gate.model.report import BaselineTotals, CheckSummary, Report
from baseline_gate.model.snapshot import CheckResult, Snapshot, mean_scores, totals
from baseline_gate.model.totals import Totals
from baseline_gate.pairing.comparison import CheckPair
from baseline_gate.probes.comparison import compare_probes
from baseline_gate.probes.decay import next_best_scores
from baseline_gate.probes.tables import probe_tables
from baseline_gate.rules.coverage import lost_its_coverage, next_best
from baseline_gate.rules.discovery import obstacle
from baseline_gate.rules.facts import Facts
from baseline_gate.rules.judge import judge
from baseline_gate.rules.patch import patch_coverage
from baseline_gate.rules.rule import Rule, Rulebook
from baseline_gate.rules.verdict import decide

_TREND = 15  # commits in the comment's sparklines
_MOST_VANISHED = 2000  # names per commit; every later baseline carries them


def _is_history(rule: Rule) -> bool:
    """Whether the branch's history records a rule's findings."""
    return rule.severity == "critical" or rule.in_history


HISTORY_RULEBOOK = Rulebook(RULES, [each for each in RULEBOOK.declared if isinstance(each, Rule) and _is_history(each)])


def summarize(facts: Facts, head: Snapshot, rulebook: Rulebook = RULEBOOK) -> Report:
    """Judge the facts, and put the findings beside both commits' totals."""
    facts = replace(facts, probes=compare_probes(facts))
    findings, unverified = judge(facts, rulebook)
    baseline = facts.baseline
    patch, _ = patch_coverage(facts)
    before = asdict(totals(_comparable(facts), baseline.commit))
    report = Report(
        timestamp=head.timestamp,
        result="pass",
        fail_on="critical" if facts.branch_run else facts.policy.fail_on,
        quick=facts.quick,
        comment_template=facts.policy.comment_template,
        baseline=BaselineTotals(**before, origin=baseline.origin) if baseline.origin else None,
        baseline_notes=baseline.notes,
        current=totals(head.checks.values(), head.commit or None),
        uncommitted=head.working_tree is not None,
        patch_coverage=None if patch.percent is None else round(patch.percent, 2),
        mutants=mutant_totals(facts.mutants or ()),
        checks=tuple(_check(facts, pair) for pair in facts.pairs),
        findings=tuple(findings),
        probes=probe_tables(facts),
        unverified=tuple(unverified),
        trend=tuple(_totals(entry) for entry in baseline.history[-_TREND:]),
    )
    return _unless_untested(decide(report), facts)


def history_entry(facts: Facts, report: Report, subject: str) -> Entry:
    """Make the head's entry in the branch's history."""
    serious = [found for found in report.findings if _is_history(RULES[found.rule])]
    vanished = [tests.old.id(row) for _, tests in facts.test_checks() for row in tests.removed]
    return Entry(
        **asdict(report.current),
        timestamp=report.timestamp,
        subject=subject,
        best_coverage=next_best(facts, report.current.coverage_line),
        scores=mean_scores(pair.head for pair in facts.pairs),
        best_scores=next_best_scores(replace(facts, probes=compare_probes(facts))),
        regressions=tuple(found.message for found in serious),
        vanished=tuple(vanished[:_MOST_VANISHED]),
    )


def _unless_untested(report: Report, facts: Facts) -> Report:
    """Withhold the verdict where discovery could not run the tests. What blocks the change anyway still does."""
    found = obstacle(facts)
    if found is None:
        return report
    if report.blocking:
        return replace(report, unverified=(found.cause.partition("\n")[0], *report.unverified))
    return replace(report, result="error", error=str(found))


def _comparable(facts: Facts) -> list[CheckResult]:
    """The baseline's results, without coverage that the head's total lacks, since that would pass for a rise."""
    results = dict(facts.baseline.checks)
    if any(pair.head.coverage for pair in facts.pairs):
        lost = [pair.name for pair in facts.pairs if lost_its_coverage(facts, pair)]
        results |= {name: replace(results[name], coverage=None) for name in lost}
    return list(results.values())


def _check(facts: Facts, pair: CheckPair) -> CheckSummary:
    head, base = pair.head, pair.base
    return CheckSummary(
        name=head.name,
        kind=head.kind,
        status="carried" if head.carried else head.status,
        command=head.command,
        exit_code=None if head.carried else head.exit_code,
        seconds=0.0 if head.carried else head.seconds,
        current=totals([head]),
        baseline_status=base.status if base else facts.baseline.broken.get(head.name),
        baseline=totals([base]) if base else None,
    )


def _totals(entry: Entry) -> Totals:
    return Totals(**{field.name: getattr(entry, field.name) for field in fields(Totals)})
