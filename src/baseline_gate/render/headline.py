"""The verdict and its main reason, in one line."""

from baseline_gate.model.report import Report, Result
from baseline_gate.model.words import clipped, count, listed
from baseline_gate.render.text import one_line

_VERDICTS: dict[Result, str] = {"pass": "Ship", "warn": "Investigate", "fail": "Hold", "error": "No verdict"}
_ORIGINS = {
    "artifact": "from its artifact",
    "cache": "from the local store",
    "measured": "measured in this run",
    "ancestor": "in part or whole from an ancestor's snapshot",
    "file": "from a file",
}


def verdict(report: Report) -> str:
    """Word the result. An overridden one names the people who accepted."""
    if report.result != "overridden":
        return _VERDICTS[report.result]
    people = dict.fromkeys(found.accepted.by for found in report.blocking if found.accepted)
    return f"Accepted by {listed(list(people))}"


def reason(report: Report) -> str:
    """Give the main reason for the verdict: the leading finding, or what a pass amounts to."""
    if report.result == "error":
        return clipped((report.error or "nothing was measured").strip().partition("\n")[0], 160)
    leading = report.unaccepted or report.blocking or report.of("warning")
    if leading:
        more = f" (+{len(leading) - 1} more)" if len(leading) > 1 else ""
        return clipped(leading[0].message, 160) + more
    ran = [check for check in report.checks if check.status not in ("skipped", "carried")]
    if report.quick and any(check.kind == "probes" for check in report.checks):
        return "no new errors in a quick run, which skipped the probes" if ran else "a quick run skipped the probes"
    if not ran:
        return "no check applies to the changed files"
    if report.is_rebuild and report.probes:  # it has nothing to regress from
        return ", ".join(f"{table.check} {table.passed} of {table.total}" for table in report.probes)
    gains = report.of("improvement")
    return f"{_scope_of_pass(report)}, {count(len(gains), 'improvement')}" if gains else _scope_of_pass(report)


def _scope_of_pass(report: Report) -> str:
    """Claim no more than the run could see."""
    if report.baseline is None:
        return "nothing to compare with"
    if report.quick:
        return "no new errors in a quick run"
    blind = [
        f"`{check.name}`" for check in report.checks if check.kind == "tests" and check.current.tests_total is None
    ]
    if blind:
        return f"nothing new fails, with {listed(blind)} judged by exit code only"
    return "no regressions"


def headline(report: Report) -> str:
    """Join the verdict and its reason as plain text, for a status or a terminal."""
    return one_line(f"{verdict(report)}: {reason(report)}").replace("`", "")


def provenance(report: Report) -> str:
    """Say where the baseline came from."""
    return _ORIGINS[report.baseline.origin] if report.baseline else ""
