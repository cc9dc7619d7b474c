"""The status that a cancelled run leaves. It has learnt nothing about the change, so it replaces no verdict.

This runs in a signal handler, and so writes nothing to the log.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from baseline_gate.action.job import Job, Target
from baseline_gate.action.statuses import post_status, status_of, verdict_now
from baseline_gate.gate.flow import failed_report
from baseline_gate.github.faults import ApiError
from baseline_gate.github.values import CommitStatus
from baseline_gate.model.errors import CANCELLED

SUPERSEDED = "The run was cancelled. Another run on this commit is under way."
KEPT = "The run was cancelled. The earlier result on this commit stands."


@dataclass(frozen=True)
class Ending:
    message: str
    took_status: bool = False  # the commit has no verdict now, which the comment must say too


def end_cancelled(job: Job, target: Target) -> Ending:
    """Leaves the status to another run, or puts the last result back, or else sets `error`."""
    try:
        history = job.api.statuses(target.commit, target.context)
    except ApiError:
        history = []
    latest = history[0] if history else None
    superseded = _another_is_under_way(job, target, history)
    if superseded and (latest is None or latest.state != "success"):
        return Ending(SUPERSEDED)
    if latest and latest.state == "error":
        return Ending(KEPT)

    last = next((status for status in history if status.state != "pending"), None)
    verdict = verdict_now(job, target, last, covered=last is not latest) if last else None
    if verdict:
        if verdict != latest:
            post_status(job, target, verdict)
        return Ending(KEPT)
    message = SUPERSEDED if superseded else CANCELLED
    post_status(job, target, status_of(job, target, failed_report(message)))
    return Ending(message, took_status=True)


def _another_is_under_way(job: Job, target: Target, history: Sequence[CommitStatus]) -> bool:
    """Whether another run of this workflow on this commit has yet to give its result."""
    try:
        own = job.api.run(target.attempt.run)
        runs = job.api.runs(own.event, target.commit)
    except ApiError:
        return False
    answered = {status.attempt for status in history if status.state != "pending"}
    others = (run for run in runs if run.attempt.run != own.attempt.run and run.workflow == own.workflow)
    return any(not run.completed and run.attempt not in answered for run in others)
