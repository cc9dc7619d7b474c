"""`issue_comment`: judge the stored report again with the acceptances as they now stand. Nothing is run."""

from collections.abc import Sequence
from functools import cache

from baseline_gate.action.acceptances import commands_in, rejection, with_acceptances
from baseline_gate.action.artifacts import base_template, stored_report
from baseline_gate.action.guard import publish_error
from baseline_gate.action.job import Job, Target
from baseline_gate.action.publish import NO_VERDICT, publish
from baseline_gate.action.signals import cancellable
from baseline_gate.github import comments
from baseline_gate.github.directives import slash_commands
from baseline_gate.github.events import IssueCommentEvent, read_event
from baseline_gate.github.faults import ApiError
from baseline_gate.github.values import Comment, CommitStatus, Pull, RunAttempt
from baseline_gate.model.errors import GateError
from baseline_gate.model.report import Report
from baseline_gate.render.text import escape
from baseline_gate.rules.verdict import refusal

MOST_ANSWERS = 20
LATER = "An acceptance stays in this thread, and the next run applies it."


def run(job: Job) -> int:
    """Handles a comment's event. A fault leaves the status as it is, unless an acceptance was withdrawn."""
    event = read_event(IssueCommentEvent, job.runner.event_path)
    bodies = (event.comment.body, event.earlier_body)
    if event.issue.pull_request is None or not any(map(slash_commands, bodies)):
        job.console.say("This is no command on a pull request.")
        return 0
    if job.bad_inputs:
        raise GateError(job.bad_inputs)
    with cancellable():
        return _answer(job, event)


def _answer(job: Job, event: IssueCommentEvent) -> int:
    pull = job.api.pull(event.issue.number)
    try:
        thread = job.api.comments(pull.number)
        asking = next((comment for comment in thread if comment.id == event.comment.id), None)
        answers, ids = _read_commands(job, asking) if asking else ([], [])
    except ApiError as error:
        _revoke_success(job, event, [], error)
        raise
    code = 0
    if ids or event.action != "created":  # an edit or a deletion may withdraw an acceptance
        try:
            report, code = _judge_again(job, pull, thread)
            answers += _refusals(report, ids, comments.of_other_gates(thread, job.inputs.name))
        except GateError as error:
            job.warn(error)
            _revoke_success(job, event, thread, error)
            if ids:
                answers.append(f"{escape(str(error))} {LATER}")
            code = NO_VERDICT if isinstance(error, ApiError) else 0
    if asking and answers:
        _reply(job, pull, thread, asking, answers)
    return code


def _read_commands(job: Job, comment: Comment) -> tuple[list[str], list[str]]:
    """The answers to the comment's rejected commands, and the ids that the others accept."""
    can_write = cache(job.api.can_write)
    answers: list[str] = []
    ids: list[str] = []
    for command in commands_in(comment):
        why = rejection(comment, command, can_write)
        if why:
            answers.append(why)
        else:
            ids += command.ids
    return answers, ids


def _judge_again(job: Job, pull: Pull, thread: Sequence[Comment]) -> tuple[Report, int]:
    status = job.api.status(pull.head, job.inputs.name)
    attempt = _verdict_behind(job, pull, status)
    stored = stored_report(job, attempt.run, pull.head, pull.head_repository)
    if stored and stored.run_attempt != attempt.number:
        stored = None
    # An `error` beside a stored verdict is that of a publisher that met an outage.
    if status and status.state == "error" and (stored is None or stored.is_failed_run):
        raise GateError("The latest run gave no verdict, and that cannot be accepted. Fix the cause, or run it again.")
    if stored is None:
        raise GateError("The latest run's report is not stored. Run it again.")
    if stored.base_branch != pull.base_branch:
        raise GateError("The base branch changed after the latest run. Push, or edit the description, to start one.")
    report = with_acceptances(job, stored, thread)
    template = base_template(job, report, pull.base_branch)
    if job.api.pull(pull.number).head != pull.head or job.api.status(pull.head, job.inputs.name) != status:
        raise GateError("A newer run has begun.")
    return report, publish(job, _target(job, pull, attempt), report, thread, template)


def _target(job: Job, pull: Pull, attempt: RunAttempt) -> Target:
    return Target(
        commit=pull.head,
        context=job.inputs.name,
        attempt=attempt,
        pull=pull.number,
        base_branch=pull.base_branch,
        relayed=True,
    )


def _revoke_success(job: Job, event: IssueCommentEvent, thread: Sequence[Comment], cause: GateError) -> None:
    """Ends a green status that may rest on a withdrawn acceptance, where the report could not be judged again."""
    if not _withdraws(job, event, thread):
        return
    pull = job.api.pull(event.issue.number)
    status = job.api.status(pull.head, job.inputs.name)
    if pull.open and status and status.state == "success" and status.attempt:
        message = f"An acceptance was withdrawn, so run the workflow again. {cause}"
        publish_error(job, _target(job, pull, status.attempt), message)


def _withdraws(job: Job, event: IssueCommentEvent, thread: Sequence[Comment]) -> bool:
    """Whether the edit or deletion took away an id that counted and that no other comment accepts. In doubt, it did."""
    author = event.comment.user.login if event.comment.user else ""
    earlier = Comment(event.comment.id, author, by_person=True, body=event.earlier_body, url="")
    try:
        ids = set(_read_commands(job, earlier)[1])
        for comment in thread:
            if any(finding_id in comment.body for finding_id in ids):
                ids -= set(_read_commands(job, comment)[1])
    except ApiError:
        return event.action != "created"
    return bool(ids)


def _verdict_behind(job: Job, pull: Pull, status: CommitStatus | None) -> RunAttempt:
    """The run that the status stands for. Any other run's report may be outdated."""
    if not pull.open:
        raise GateError("The pull request is closed.")
    if status is None or status.state == "pending":
        raise GateError("There is no verdict on the latest commit yet.")
    if status.attempt is None or job.api.run(status.attempt.run).event != "pull_request":
        raise GateError("The status was not set by a run of this pull request. Run the workflow again.")
    return status.attempt


def _refusals(report: Report, ids: Sequence[str], other_gates: Sequence[Comment]) -> list[str]:
    """Why ids cannot be accepted. One that another gate of the repository shows is that gate's to answer."""
    known = {finding.id for finding in report.findings}
    answers = []
    for finding_id in ids:
        elsewhere = finding_id not in known and any(finding_id in comment.body for comment in other_gates)
        why = refusal(report, finding_id)
        if why and not elsewhere:
            answers.append(f"`{finding_id}`: {escape(why)}")
    return answers


def _reply(job: Job, pull: Pull, thread: Sequence[Comment], asking: Comment, answers: Sequence[str]) -> None:
    lines = [f"- {answer}" for answer in dict.fromkeys(answers)][:MOST_ANSWERS]
    text = "\n".join([f"**{escape(job.inputs.name)}** did not apply [this request]({asking.url}):", "", *lines])
    job.console.say(text)
    with job.warning_on_error():
        comments.write(job.api, pull.number, thread, comments.reply_marker(job.inputs.name, asking.id), text)
