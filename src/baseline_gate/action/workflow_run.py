"""`workflow_run`: publish for a pull request's run that could not, being read-only or having been killed."""

from collections.abc import Sequence
from dataclasses import replace

from baseline_gate.action.acceptances import read_acceptances
from baseline_gate.action.artifacts import base_template, stored_report
from baseline_gate.action.guard import guarded, publish_cancel, publish_error
from baseline_gate.action.job import Job, Target
from baseline_gate.action.publish import NO_VERDICT, publish
from baseline_gate.github.events import WorkflowRun, WorkflowRunEvent, read_event
from baseline_gate.github.faults import ApiError
from baseline_gate.github.values import CommitStatus, Pull, RunAttempt
from baseline_gate.model.errors import GateError
from baseline_gate.model.report import Report

NEVER_RAN = ("skipped", "action_required")


def run(job: Job) -> int:
    event = read_event(WorkflowRunEvent, job.runner.event_path)
    finished = event.workflow_run
    if event.action != "completed" or finished.event != "pull_request" or finished.conclusion in NEVER_RAN:
        return _nothing(job, "that was no finished run of a pull request")
    attempt = RunAttempt(finished.id, finished.run_attempt)
    history = job.api.statuses(finished.head_sha, job.inputs.name)
    own = [status for status in history if status.run == finished.id]
    if own and _is_settled(own[0], attempt) and not _is_second_try(job, own, attempt):
        return _nothing(job, "that run has set the status")
    target = Target(
        commit=finished.head_sha,
        context=job.inputs.name,
        attempt=attempt,
        head_repository=finished.head_repository.id if finished.head_repository else None,
        competes=True,
        relayed=True,
    )
    try:
        pulls = _pulls(job, finished)
    except ApiError as error:
        if finished.conclusion == "cancelled" or _has_result(own, attempt):
            raise
        publish_error(job, target, str(error))
        return NO_VERDICT
    if not pulls:
        if own and history[0].state == "pending":
            publish_error(job, target, "The run ended without a verdict.")
        return _nothing(job, "no open pull request has that commit as its head any more")
    target = replace(target, pull=pulls[0].number, base_branch=pulls[0].base_branch)
    return guarded(job, target, lambda: _relay(job, target, finished, pulls, own))


def _nothing(job: Job, why: str) -> int:
    job.console.say(f"There is nothing to publish: {why}.")
    return 0


def _is_settled(status: CommitStatus, attempt: RunAttempt) -> bool:
    """Whether a run's status is this attempt's verdict, or a later attempt's. An error may be this workflow's own."""
    if status.attempt is None:
        return False
    return status.attempt > attempt or (status.attempt == attempt and status.is_verdict)


def _is_second_try(job: Job, own: Sequence[CommitStatus], attempt: RunAttempt) -> bool:
    """Whether this workflow has published the attempt before. It may have set the status and lost the comment."""
    could_write = any(status.state == "pending" for status in own)
    return own[0].attempt == attempt and (job.attempt.number > 1 or not could_write)


def _has_result(own: Sequence[CommitStatus], attempt: RunAttempt) -> bool:
    return bool(own) and own[0].attempt == attempt and own[0].state != "pending"


def _pulls(job: Job, finished: WorkflowRun) -> list[Pull]:
    """The open pull requests with the run's head commit and repository. The event lists none for a fork."""
    if not (finished.head_repository and finished.head_branch):
        return []
    named = job.api.open_pulls(finished.head_repository.full_name.partition("/")[0], finished.head_branch)
    head = (finished.head_sha, finished.head_repository.id)
    return [pull for pull in named if (pull.head, pull.head_repository) == head]


def _relay(job: Job, target: Target, finished: WorkflowRun, pulls: list[Pull], own: Sequence[CommitStatus]) -> int:
    """Publishes the run's stored report. `own` are the run's statuses so far, newest first."""
    cancelled = finished.conclusion == "cancelled"
    has_result = _has_result(own, target.attempt)
    try:
        report = stored_report(job, finished.id, target.commit, target.head_repository)
    except GateError as error:
        if not (cancelled or has_result):
            raise
        job.warn(error)  # it must replace neither another run's verdict nor this run's own result
        if has_result and isinstance(error, ApiError):
            return NO_VERDICT
        report = None

    # Re-running other jobs makes a new attempt in which the gate has no part, and its report is the old one.
    number = min(report.run_attempt or 1, finished.run_attempt) if report else 0
    measured = RunAttempt(finished.id, number)
    if own and own[0].is_verdict and not has_result and _is_settled(own[0], measured):
        return _nothing(job, "the gate gave no new verdict in that attempt")
    if any(status.state == "pending" and _is_settled(status, measured) for status in own):
        report = None  # the gate began again after it stored that one

    if report is None and has_result:
        return _nothing(job, "that run has set the status")
    if report is None and cancelled:
        return NO_VERDICT if publish_cancel(job, target).took_status else 0
    if report is None:
        raise GateError(f"The run stored no report (it ended as {finished.conclusion}). See its log, and run it again.")
    pull = _judged_pull(report, pulls)
    target = replace(target, attempt=measured, pull=pull.number, base_branch=pull.base_branch)
    template = base_template(job, report, pull.base_branch)
    report, thread = read_acceptances(job, pull.number, report)
    return publish(job, target, report, thread, template)


def _judged_pull(report: Report, pulls: list[Pull]) -> Pull:
    """The pull request that the report is about. One branch can be proposed to several bases."""
    for pull in pulls:
        if pull.base_branch == report.base_branch:
            return pull
    raise GateError("The base branch changed after that run began. Re-run the newest run, or push.")
