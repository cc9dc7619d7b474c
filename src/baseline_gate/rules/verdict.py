"""The result that follows from the findings and from what people accepted."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from baseline_gate.model.report import Acceptance, Finding, Report, Result, finding_id

_LARGEST_SIZE = 1000  # a drop of 100 points, in tenths


def decide(report: Report, acceptances: Sequence[Acceptance] = ()) -> Report:
    """Mark the accepted findings and set the result. Acceptances that the report itself holds are dropped."""
    acceptable = {found.id for found in report.blocking if found.acceptable}
    findings = tuple(
        replace(found, accepted=_acceptance(found, acceptances) if found.id in acceptable else None)
        for found in report.findings
    )
    decided = replace(report, findings=findings)
    if report.is_failed_run or not report.checks:
        return replace(decided, result="error")
    if decided.is_inconclusive:
        return replace(decided, result="error", error=decided.unaccepted[0].message)
    return replace(decided, result=_result(decided), error=None)


def refusal(report: Report, accepted_id: str) -> str | None:
    """Say why an id cannot be accepted, or return None if it can."""
    found = next((found for found in report.findings if _covers(accepted_id, found)), None)
    if found is None:
        return "the latest report has no finding with this id; an id changes when the finding's items do"
    if found.id not in {blocker.id for blocker in report.blocking}:
        return f"{found.rule} does not block this change"
    if not found.acceptable:
        return f"this {found.rule} cannot be accepted. {found.advice}".rstrip(". ")
    return None


def sized_id(rule: str, check: str | None, size: int) -> str:
    """Make the id of a finding with a size, so that an acceptance says how much was accepted and nothing is stored."""
    return finding_id(rule, check, [str(size)])


def _acceptance(found: Finding, acceptances: Sequence[Acceptance]) -> Acceptance | None:
    for acceptance in acceptances:
        if any(_covers(accepted_id, found) for accepted_id in acceptance.ids):
            return acceptance
    return None


def _covers(accepted_id: str, found: Finding) -> bool:
    """Whether accepting an id accepts a finding: it is the finding's own, or that of the same drop at a larger size."""
    if accepted_id == found.id:
        return True
    if found.size is None:
        return False
    accepted_size = _sizes_by_id(found.rule, found.check).get(accepted_id)
    return accepted_size is not None and found.size <= accepted_size


@lru_cache(maxsize=8)
def _sizes_by_id(rule: str, check: str | None) -> dict[str, int]:
    """Invert `sized_id`. A person's comment holds only the id, which is a hash, so the size has to be looked up."""
    return {sized_id(rule, check, size): size for size in range(_LARGEST_SIZE + 1)}


def _result(report: Report) -> Result:
    if report.blocking:
        return "fail" if report.unaccepted else "overridden"
    return "warn" if report.of("warning") else "pass"
