"""Applies every rule, and grades what they find by the policy."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from baseline_gate.model.catalogue import RULES, SEVERITIES, Severity
from baseline_gate.model.config import Policy
from baseline_gate.model.report import Finding
from baseline_gate.probes import rules as probes
from baseline_gate.rules import (
    checks,
    coverage,
    dependents,
    diagnostics,
    gate_changes,
    insight,
    patch,
    pinned,
    scope,
    suppressions,
    tests,
    weakened,
)
from baseline_gate.rules.facts import Conclusions, Facts

_RULES: tuple[Callable[[Facts], Conclusions], ...] = (
    checks.check_failed,
    checks.check_errored,
    checks.check_removed,
    checks.check_fixed,
    checks.baseline_missing,
    checks.baseline_approximate,
    checks.unmeasured,
    tests.test_failing,
    tests.test_still_failing,
    tests.test_flaky,
    tests.test_removed,
    tests.test_cases_reduced,
    tests.test_skipped,
    tests.test_renamed,
    tests.test_added,
    tests.test_fixed,
    tests.test_unskipped,
    pinned.tripwire_broken,
    diagnostics.error_introduced,
    diagnostics.warning_introduced,
    diagnostics.error_outstanding,
    diagnostics.diagnostic_fixed,
    coverage.coverage_dropped,
    coverage.coverage_eroded,
    coverage.coverage_raised,
    scope.out_of_scope,
    *insight.RULES,
    *probes.RULES,
)
# These read and parse files, so they run only when their finding would be shown.
_COSTLY: dict[str, Callable[[Facts], Conclusions]] = {
    "change-untested": patch.change_untested,
    "gate-changed": gate_changes.gate_changed,
    "suppression-added": suppressions.suppression_added,
    "test-weakened": weakened.test_weakened,
    "dependents-affected": dependents.dependents_affected,
    "contract-touched": dependents.contract_touched,
}
_OLD_DEBT = ("test-still-failing", "error-outstanding")
_RANKS = {rule: rank for rank, rule in enumerate(RULES)}


def judge(facts: Facts) -> tuple[list[Finding], list[str]]:
    """The findings, worst first, and what was not verified."""
    rules = [*_RULES, *(rule for name, rule in _COSTLY.items() if _is_shown(name, facts))]
    conclusions = [conclusion for rule in rules for conclusion in rule(facts)]
    graded = (_graded(found, facts) for found in conclusions if isinstance(found, Finding))
    findings = [found for found in graded if found and (found.severity == "critical" or not facts.quick)]
    findings.sort(key=lambda found: (SEVERITIES.index(found.severity), _RANKS[found.rule]))
    return findings, [*dict.fromkeys(gap for gap in conclusions if isinstance(gap, str)), *facts.evidence.unverified]


def severity_in_force(rule: str, policy: Policy) -> Severity | Literal["off"]:
    raised = policy.missing_baseline == "fail" if rule == "baseline-missing" else policy.strict and rule in _OLD_DEBT
    return policy.severity.get(rule, "critical" if raised else RULES[rule].severity)


def _is_shown(rule: str, facts: Facts) -> bool:
    severity = severity_in_force(rule, facts.policy)
    return severity == "critical" if facts.quick else severity != "off"


def _graded(found: Finding, facts: Facts) -> Finding | None:
    severity = severity_in_force(found.rule, facts.policy)
    if found.severity != RULES[found.rule].severity and found.rule not in facts.policy.severity:
        severity = found.severity  # the rule itself saw reason to grade this one otherwise
    if severity == "off":
        return None
    if facts.branch_run:
        # What merged has been judged already. A branch is red only while something on it does not work.
        if found.rule == "test-still-failing" and found.rule not in facts.policy.severity:
            severity = "critical"
        elif severity == "critical" and not RULES[found.rule].breaks_branch:
            severity = "warning"
    return replace(found, severity=severity)
