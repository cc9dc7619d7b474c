"""`check`: judges the working tree against its merge base."""

from collections.abc import Sequence
from dataclasses import replace

from baseline_gate.gate.change import Change
from baseline_gate.gate.flow import assess, conclude
from baseline_gate.gate.store import LocalStore
from baseline_gate.model.report import Report
from baseline_gate.model.words import count
from baseline_gate.rules.checks import baseline_missing
from baseline_gate.rules.verdict import decide

_OWN_BASE = "Nothing to compare: this is the default branch, with no uncommitted work"
_NAME_A_BASE = "To judge its last commit, add `--base HEAD~1`."


def check(change: Change, scope: Sequence[str], requires: Sequence[str]) -> Report:
    is_own_base = _is_own_base(change)
    if is_own_base:
        change = replace(change, base=None)  # measured against itself, a commit would excuse all that it broke
    assessment = assess(change, LocalStore(change.repo, change.choice.config))
    report, results = conclude(assessment, scope, requires), assessment.head.checks
    can_select = any(definition.rerun for definition in change.config.checks.values())
    if report.current.tests_failed and can_select and not report.quick:
        from baseline_gate.gate.quick import remember_failures  # a passing change need not load it

        remember_failures(change, results)
    if is_own_base:
        report = _with_nothing_to_compare(report)
    notes = tuple(
        f"`{name}` has no command, so its reports may be older than the working tree."
        for name, definition in change.config.checks.items()
        if not definition.runnable
    )
    left_out = tuple(
        f"`{name}` left out {count(len(result.left_out), 'test')} that the edits cannot reach."
        for name, result in results.items()
        if result.left_out
    )
    return replace(report, unverified=left_out + report.unverified + notes)


def _is_own_base(change: Change) -> bool:
    """Whether the checkout is the default branch, and holds nothing that its base lacks."""
    if change.base is None or change.head.tree.commit != change.base.commit:
        return False
    branch = change.repo.current_branch()
    own_refs = (f"refs/heads/{branch}", f"refs/remotes/origin/{branch}")
    return any(ref in own_refs for ref in change.repo.default_branches())


def _with_nothing_to_compare(report: Report) -> Report:
    """Give the true reason why there is no baseline. No policy makes it critical, since there is no change to hold."""
    findings = tuple(
        replace(found, message=_OWN_BASE, advice=_NAME_A_BASE, severity="warning")
        if found.rule == baseline_missing.id
        else found
        for found in report.findings
    )
    return decide(replace(report, findings=findings, baseline_notes=(f"{_OWN_BASE}. {_NAME_A_BASE}",)))
