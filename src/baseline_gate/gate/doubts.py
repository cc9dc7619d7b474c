"""Finds the findings that would hold a change although its diff does not explain them."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from baseline_gate.gate.rulebook import RULES
from baseline_gate.model.cases import Outcome
from baseline_gate.model.config import SETUP
from baseline_gate.model.coverage import with_hits_of
from baseline_gate.model.severity import Grade
from baseline_gate.pairing.case_pairs import CasePairs
from baseline_gate.pairing.cases import unexplained
from baseline_gate.pairing.comparison import CheckPair
from baseline_gate.pairing.diagnostics import is_on_changed_line
from baseline_gate.pairing.drift import loses_untouched_lines
from baseline_gate.rules import checks, coverage, diagnostics, missing_evidence, pinned_tests, removed_tests, tests
from baseline_gate.rules.facts import Facts
from baseline_gate.rules.judge import judge
from baseline_gate.rules.rule import Rule, Rulebook


class Doubt(NamedTuple):
    """A blocking finding that another measurement of the base may clear."""

    rule: str
    finding_check: str | None  # None for a finding about several checks
    check: str  # the one to measure again
    repeatable: bool = False  # even a base that was measured in this run may give another result

    @property
    def is_coverage(self) -> bool:
        return self.rule in (coverage.coverage_dropped.id, coverage.coverage_eroded.id)

    @property
    def is_failing_test(self) -> bool:
        return self.rule == tests.test_failing.id


def find_doubts(facts: Facts) -> list[Doubt]:
    """List the doubts. A push has none: it is red while anything is broken, old or new."""
    if facts.branch_run:
        return []
    doubts = []
    for rule, is_unexplained in _SIGNS:
        if not _blocks(rule.severity_under(facts.policy), facts):
            continue
        findings, _ = judge(facts, Rulebook(RULES, [rule]))
        blocking = [found for found in findings if _blocks(found.severity, facts)]
        for found in blocking:
            for pair in facts.pairs:
                if pair.head.probes is not None or pair.head.outage:
                    continue  # probes have been run on the base already, where that can tell anything
                has_base = pair.base is not None or (pair.name == SETUP and bool(facts.baseline.checks))
                if found.check in (None, pair.name) and has_base and is_unexplained(facts, pair):
                    doubts.append(Doubt(rule.id, found.check, pair.name, _is_repeatable(rule, facts, pair)))
    return doubts


def find_masked_losses(facts: Facts) -> list[Doubt]:
    """The coverage drops that would hold the change, had a test that now passes not failed on the base.

    If that was a flake, the lines that it missed there pass for a gain, and make up for a real loss elsewhere.
    """
    recovered = {pair.name for pair, paired in facts.test_checks() if _has_recovered_test(paired)}
    if not recovered:
        return []
    pairs = [_without_untouched_gains(pair) if pair.name in recovered else pair for pair in facts.pairs]
    return [doubt for doubt in find_doubts(replace(facts, pairs=pairs)) if doubt.is_coverage]


def analysed_files(facts: Facts, pair: CheckPair) -> set[str]:
    """The files outside the commit that have new diagnostics, such as ignored ones."""
    new = pair.diagnostics.new if pair.diagnostics else ()
    known = facts.tree.paths if facts.tree else ()
    return {each.path for each in new if each.path and each.path not in known}


def _has_recovered_test(paired: CasePairs) -> bool:
    failed = {*paired.old.rows(Outcome.FAILED), *paired.old.rows(Outcome.FLAKY)}
    return not all(map(paired.new.fails, paired.paired_with(failed)))


def _without_untouched_gains(pair: CheckPair) -> CheckPair:
    if not (pair.base and pair.base.coverage and pair.head.coverage):
        return pair
    return replace(pair, base=replace(pair.base, coverage=with_hits_of(pair.base.coverage, pair.head.coverage)))


def _blocks(severity: Grade, facts: Facts) -> bool:
    return severity == "critical" or (severity == "warning" and facts.policy.fail_on == "warning")


def _is_repeatable(rule: Rule, facts: Facts, pair: CheckPair) -> bool:
    if rule in (coverage.coverage_dropped, coverage.coverage_eroded):
        return True
    if rule in (diagnostics.error_introduced, diagnostics.warning_introduced):
        return bool(analysed_files(facts, pair))
    return bool(pair.tests and pair.tests.changed_failures) and _has_untried_failure(facts, pair)


def _runs_as_before(facts: Facts, pair: CheckPair) -> bool:
    """Whether the change leaves the check's definition alone."""
    old, new = facts.base_config or facts.head_config, facts.head_config
    if pair.name not in old.checks or pair.name not in new.checks:
        return old.setup == new.setup
    return old.fingerprint(pair.name) == new.fingerprint(pair.name)


def _passed_before(facts: Facts, pair: CheckPair) -> bool:
    return _runs_as_before(facts, pair) and not (pair.base and pair.base.failed_outright)


def _has_untried_failure(facts: Facts, pair: CheckPair) -> bool:
    """Whether an old test newly fails, and the investigation could not ask the base about it."""
    if pair.tests is None or pair.name in facts.evidence.settled:
        return False
    return any(pair.tests.before(row) is not None for row in pair.tests.newly_failing())


def _has_vanished_test(_: Facts, pair: CheckPair) -> bool:
    paired = pair.tests
    return paired is not None and bool(paired.lost_legs or unexplained(paired, pair.diff))


def _has_idle_test(_: Facts, pair: CheckPair) -> bool:
    """Whether an old test is newly skipped or has fewer cases. Either may follow from what is installed."""
    paired = pair.tests
    if paired is None:
        return False
    skipped = (paired.before(row) not in (None, Outcome.SKIPPED) for row in paired.new.rows(Outcome.SKIPPED))
    return bool(paired.silenced or paired.reduced or paired.lost_legs) or any(skipped)


def _has_lapsed_test(facts: Facts, pair: CheckPair) -> bool:
    return any(sign(facts, pair) for sign in (_has_untried_failure, _has_vanished_test, _has_idle_test))


def _has_untouched_error(_: Facts, pair: CheckPair) -> bool:
    new = pair.diagnostics.new if pair.diagnostics else ()
    return any(pair.head.level(each) == "error" and not is_on_changed_line(each, pair.diff) for each in new)


def _has_untouched_warning(_: Facts, pair: CheckPair) -> bool:
    new = pair.diagnostics.new if pair.diagnostics else ()
    return any(pair.head.level(each) != "error" and not is_on_changed_line(each, pair.diff) for each in new)


def _has_untouched_loss(_: Facts, pair: CheckPair) -> bool:
    old = pair.base.coverage if pair.base else None
    new = pair.head.coverage
    return bool(old and new and loses_untouched_lines(old, new, pair.diff))


def _has_new_gap(_: Facts, pair: CheckPair) -> bool:
    return pair.base is not None and pair.base.gaps != pair.head.gaps


# For each rule that compares with the base: the sign that a check has something which the diff does not explain.
_SIGNS: list[tuple[Rule, Callable[[Facts, CheckPair], bool]]] = [
    (checks.check_failed, _passed_before),
    (checks.check_errored, _runs_as_before),
    (checks.check_removed, _runs_as_before),
    (pinned_tests.tripwire_broken, _has_lapsed_test),
    (tests.test_failing, _has_untried_failure),
    (removed_tests.test_removed, _has_vanished_test),
    (tests.test_skipped, _has_idle_test),
    (removed_tests.test_cases_reduced, _has_idle_test),
    (diagnostics.error_introduced, _has_untouched_error),
    (diagnostics.warning_introduced, _has_untouched_warning),
    (coverage.coverage_dropped, _has_untouched_loss),
    (coverage.coverage_eroded, _has_untouched_loss),
    (missing_evidence.evidence_missing, _has_new_gap),
]
