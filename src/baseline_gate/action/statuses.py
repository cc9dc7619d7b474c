"""Sets the commit status. Runs on one commit end in any order, so each first looks at what the others have said.

A run with a higher id began later, so its test merge is the same or a newer one. A re-run keeps its test merge.
"""

from collections.abc import Sequence
from dataclasses import replace

from baseline_gate.action.acceptances import with_acceptances
from baseline_gate.action.artifacts import stored_report
from baseline_gate.action.job import Job, Target
from baseline_gate.github.faults import ApiError
from baseline_gate.github.values import CommitStatus, StatusState
from baseline_gate.model.errors import GateError
from baseline_gate.model.report import Report, Result
from baseline_gate.render.headline import headline

STATES: dict[Result, StatusState] = {
    "pass": "success",
    "warn": "success",
    "overridden": "success",
    "fail": "failure",
    "error": "error",
}


def status_of(job: Job, target: Target, report: Report) -> CommitStatus:
    return CommitStatus(STATES[report.result], headline(report), target.attempt.url(job.runner.repository_url))


def post_status(job: Job, target: Target, status: CommitStatus) -> None:
    description = job.secrets.redact(status.description)
    job.api.set_status(target.commit, target.context, status.state, description, status.target_url)


def set_status(job: Job, target: Target, status: CommitStatus) -> ApiError | None:
    """Posts a status. A fault is a warning, and is returned."""
    try:
        post_status(job, target, status)
    except ApiError as error:
        job.warn(error, read_only=target.read_only)
        return error
    return None


def set_pending(job: Job, target: Target) -> None:
    """Says that this run has begun, unless it is a re-run that would hide the result of a later run.

    A first attempt seldom begins after a later run has ended, so it does not ask. At its end it puts that result back.
    """
    history = read_history(job, target) if target.attempt.number > 1 else []
    if all(status.state == "pending" for status in _of_later_runs(history, target)):
        url = target.attempt.url(job.runner.repository_url)
        set_status(job, target, CommitStatus("pending", "Comparing with the baseline", url))


def read_history(job: Job, target: Target) -> list[CommitStatus]:
    """The statuses that a target's result competes with, newest first. A fault must not cost that result."""
    if target.competes:
        with job.warning_on_error():
            return job.api.statuses(target.commit, target.context)
    return []


def gives_way(job: Job, target: Target, report: Report, history: Sequence[CommitStatus]) -> bool:
    """Whether a later run's status stands in place of this report's. If this run has covered it, it is set again."""
    later = next((status for status in _of_later_runs(history, target) if _outranks(job, target, status, report)), None)
    if later is None:
        return False
    if history[0].run == target.attempt.run and later.state != "pending":
        restored = later if later.state == "error" else verdict_now(job, target, later, covered=True)
        if restored is None:
            return False
        set_status(job, target, restored)
    job.console.say(f"A later run has the status and the comment, so this one leaves them: {later.target_url}")
    return True


def set_result(job: Job, target: Target, report: Report, history: Sequence[CommitStatus]) -> ApiError | None:
    """Sets the report's status. A later run that was under way in `history` may have ended just before."""
    status = status_of(job, target, report)
    if history and history[0] == status:
        return None
    fault = set_status(job, target, status)
    if any(later.state == "pending" for later in _of_later_runs(history, target)):
        gives_way(job, target, report, read_history(job, target))
    return fault


def verdict_now(job: Job, target: Target, status: CommitStatus, *, covered: bool) -> CommitStatus | None:
    """An earlier verdict, with the acceptances as they are now. None if it is no verdict, or no longer holds.

    While it was `covered` by a pending status, a withdrawn acceptance went unanswered. So a success comes back only
    if its report can be read.
    """
    if status.state == "error":
        return None
    if target.pull is None or status.attempt is None:
        return status
    try:
        report = stored_report(job, status.run, target.commit, target.head_repository)
        if report and not report.is_failed_run:
            if report.base_branch != job.api.pull(target.pull).base_branch:
                return None
            report = with_acceptances(job, report, job.api.comments(target.pull))
            now = status_of(job, replace(target, attempt=status.attempt), report)
            return status if now.state == status.state else now
    except GateError:
        pass
    return None if covered and status.state == "success" else status


def _of_later_runs(history: Sequence[CommitStatus], target: Target) -> list[CommitStatus]:
    """Each later run's last result, or its pending status if it has none."""
    by_run: dict[int, CommitStatus] = {}
    for status in history:
        known = by_run.get(status.run)
        if status.run > target.attempt.run and (known is None or known.state == "pending"):
            by_run[status.run] = status
    return list(by_run.values())


def _outranks(job: Job, target: Target, later: CommitStatus, report: Report) -> bool:
    """Whether a later run's status counts for more than this run's report. Where that cannot be told, it does."""
    try:
        if later.state == "pending":
            return report.result == "error" and not job.api.run(later.run).completed
        theirs = stored_report(job, later.run, target.commit, target.head_repository)
    except GateError:
        return True
    if theirs is None:
        return later.state != "error"  # a run that was cancelled or killed says nothing about the change
    if target.pull and theirs.pull_request != target.pull:
        return False  # the commit is proposed twice, and neither test merge is the newer one
    same_base = bool(report.baseline and theirs.baseline and report.baseline.commit == theirs.baseline.commit)
    return not (same_base and report.timestamp > theirs.timestamp)
