"""`workflow_run`: publish for a pull request's run that could not, being read-only or having been killed."""

from dataclasses import replace

from baseline_gate.action.artifacts import base_template, stored_report
from baseline_gate.action.guard import guarded
from baseline_gate.action.job import Job, Target
from baseline_gate.action.overrides import with_overrides
from baseline_gate.action.publish import publish, set_status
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
        job.console.say("There is nothing to publish: that was no finished run of a pull request.")
        return 0
    attempt = RunAttempt(finished.id, finished.run_attempt)
    status = job.api.status(finished.head_sha, job.inputs.name)
    if status and _settled(status, attempt):
        job.console.say("There is nothing to publish: that run, or a later one, has set the status.")
        return 0
    target = Target(commit=finished.head_sha, context=job.inputs.name, attempt=attempt, relayed=True)
    try:
        pulls = _pulls(job, finished)
    except ApiError as error:
        set_status(job, target, "error", f"No verdict: {error}")
        raise
    if not pulls:
        job.console.say("No open pull request has that commit as its head any more.")
        if status and status.state == "pending":
            set_status(job, target, "error", "No verdict: the run ended without one")
        return 0
    target = replace(target, pull=pulls[0].number, base_branch=pulls[0].base_branch)
    return guarded(job, target, lambda: _relay(job, target, finished, pulls, status))


def _settled(status: CommitStatus, attempt: RunAttempt) -> bool:
    if status.attempt is None:
        return False
    return status.attempt > attempt or (status.attempt == attempt and status.state != "pending")


def _pulls(job: Job, finished: WorkflowRun) -> list[Pull]:
    """The open pull requests with the run's head commit and repository. The event lists none for a fork."""
    if not (finished.head_repository and finished.head_branch):
        return []
    named = job.api.open_pulls(finished.head_repository.full_name.partition("/")[0], finished.head_branch)
    return [p for p in named if (p.head, p.head_repository) == (finished.head_sha, finished.head_repository.id)]


def _relay(job: Job, target: Target, finished: WorkflowRun, pulls: list[Pull], status: CommitStatus | None) -> int:
    report = stored_report(job, finished.id, target.commit, pulls[0].head_repository)
    # Re-running other jobs makes a new attempt in which the gate has no part, and its report is the old one.
    measured = RunAttempt(finished.id, min(report.run_attempt or 1, finished.run_attempt) if report else 0)
    if status and status.attempt and status.attempt.run == finished.id and _settled(status, measured):
        if status.state != "pending":
            job.console.say("There is nothing to publish: the gate did not run again in that attempt.")
            return 0
        report = None
    if report is None:
        raise GateError(f"The run stored no report (it ended as {finished.conclusion}). See its log, and run it again.")
    pull = _judged_pull(report, pulls)
    target = replace(target, attempt=measured, pull=pull.number, base_branch=pull.base_branch)
    template = base_template(job, report, pull.base_branch)
    report, thread = with_overrides(job, pull.number, report)
    return publish(job, target, report, thread, template)


def _judged_pull(report: Report, pulls: list[Pull]) -> Pull:
    """The pull request that the report is about. One branch can be proposed to several bases."""
    for pull in pulls:
        if pull.base_branch == report.base_branch:
            return pull
    raise GateError("The base branch changed after that run began. Re-run the newest run, or push.")
