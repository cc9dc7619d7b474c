"""Acceptances are read from the pull request's comments on every run. Nothing else records them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

from baseline_gate.action.job import Job
from baseline_gate.github.comments import marker_of
from baseline_gate.github.directives import USAGE, Request, requests
from baseline_gate.github.faults import ApiError
from baseline_gate.github.values import Comment
from baseline_gate.model.report import Acceptance, Report
from baseline_gate.rules.verdict import decide, refusal


def requests_in(comment: Comment) -> list[Request]:
    """The gate's own comments show the command without giving it."""
    return [] if marker_of(comment) else requests(comment.body)


def objection(comment: Comment, request: Request, can_write: Callable[[str], bool]) -> str | None:
    """Why a request does not count, whatever it names. The text is Markdown."""
    if not comment.by_person:
        return "Only a person can accept a finding, not a bot or an app."
    if request.verb != "accept" or not request.ids:
        return f"The command is `{USAGE}`, with ids from the gate's comment."
    if not request.reason:
        return "An acceptance needs a reason. Write it after the ids, on the same line."
    if not can_write(comment.author):
        return "Accepting a finding takes write permission on this repository."
    return None


def accepted(job: Job, report: Report, thread: Sequence[Comment]) -> Report:
    report = decide(report)
    can_write = cache(job.api.can_write)
    acceptances = [
        Acceptance(request.ids, comment.author, request.reason, comment.url)
        for comment in thread
        for request in requests_in(comment)
        # The ids come first, so that a request about nothing costs no call.
        if any(refusal(report, finding) is None for finding in request.ids)
        and objection(comment, request, can_write) is None
    ]
    return decide(report, acceptances) if acceptances else report


def with_overrides(job: Job, number: int, report: Report) -> tuple[Report, list[Comment] | None]:
    """Also returns the comments, unless they cannot be listed. What cannot be read accepts nothing."""
    thread = None
    try:
        thread = job.api.comments(number)
        return accepted(job, report, thread), thread
    except ApiError as error:
        job.warn(error)
        report = decide(report)
        if report.result == "fail":
            report = replace(report, unverified=(*report.unverified, f"Acceptances were not read. {error}"))
        return report, thread
