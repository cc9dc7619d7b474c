"""Applies every rule, and grades what they find by the policy."""

from dataclasses import replace

from baseline_gate.model.report import Finding
from baseline_gate.model.severity import SEVERITIES, Grade
from baseline_gate.rules.facts import Facts
from baseline_gate.rules.rule import Rule, Rulebook


def judge(facts: Facts, rulebook: Rulebook) -> tuple[list[Finding], list[str]]:
    """Return the findings, worst first, and the lines for "Not verified"."""
    findings, unverified = [], []
    for declared in rulebook.declared:
        if declared.find is None or (isinstance(declared, Rule) and _is_wasted(declared, facts)):
            continue
        for found in declared.find(facts):
            if isinstance(found, str):
                unverified.append(found)
                continue
            severity = _grade(found, rulebook.rules[found.rule], facts)
            if severity != "off" and _is_shown(severity, facts):
                findings.append(replace(found, severity=severity, advice=_advice(found, facts)))
    findings.sort(key=lambda found: (SEVERITIES.index(found.severity), rulebook.rules[found.rule].rank))
    return findings, [*dict.fromkeys(unverified), *facts.evidence.unverified]


def _advice(found: Finding, facts: Facts) -> str:
    why = facts.unconfirmed.get((found.rule, found.check))
    return f"{found.advice} This is unconfirmed: {why}.".lstrip() if why else found.advice


def _is_wasted(rule: Rule, facts: Facts) -> bool:
    """Whether a rule is costly and the report would leave its finding out."""
    return rule.costly and not _is_shown(rule.severity_under(facts.policy), facts)


def _is_shown(severity: Grade, facts: Facts) -> bool:
    return severity == "critical" if facts.quick else severity != "off"


def _grade(found: Finding, rule: Rule, facts: Facts) -> Grade:
    """Grade a finding. The policy's `severity` comes first, then the grade that the rule gave this one finding."""
    chosen = rule.id in facts.policy.severity
    severity = rule.severity_under(facts.policy)
    if not chosen and found.severity != rule.severity:
        severity = found.severity
    if not facts.branch_run:
        return severity
    # What merged has been judged already. A branch is red only while something on it does not work, old or new.
    if not rule.breaks_branch:
        return "warning" if severity == "critical" else severity
    if not chosen and rule.severity == "warning":
        return "critical"
    return severity
