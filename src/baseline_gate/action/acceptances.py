"""Reads acceptances from the pull request's comments, anew on every run. Nothing else records them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

from baseline_gate.action.job import Job
from baseline_gate.github.comments import marker_of
from baseline_gate.github.directives import USAGE, SlashCommand, slash_commands
from baseline_gate.github.faults import ApiError
from baseline_gate.github.values import Comment
from baseline_gate.model.report import Acceptance, Report
from baseline_gate.rules.verdict import decide, refusal


def commands_in(comment: Comment) -> list[SlashCommand]:
    """The commands that a comment gives. The gate's own comments only show one."""
    return [] if marker_of(comment) else slash_commands(comment.body)


def rejection(comment: Comment, command: SlashCommand, can_write: Callable[[str], bool]) -> str | None:
    """Why a command does not count, whatever it names. The text is Markdown."""
    if not comment.by_person:
        return "Only a person can accept a finding, not a bot or an app."
    if command.verb != "accept" or not command.ids:
        return f"The command is `{USAGE}`, with ids from the gate's comment."
    if not command.reason:
        return "An acceptance needs a reason. Write it after the ids, on the same line."
    if not can_write(comment.author):
        return "Accepting a finding takes write permission on this repository."
    return None


def with_acceptances(job: Job, report: Report, thread: Sequence[Comment]) -> Report:
    """The report, decided again with the acceptances among the comments and no others."""
    report = decide(report)
    can_write = cache(job.api.can_write)
    acceptances = [
        Acceptance(command.ids, comment.author, command.reason, comment.url)
        for comment in thread
        for command in commands_in(comment)
        # The ids come first, so that a command about nothing costs no call.
        if any(refusal(report, finding) is None for finding in command.ids)
        and rejection(comment, command, can_write) is None
    ]
    return decide(report, acceptances) if acceptances else report


def read_acceptances(job: Job, number: int, report: Report) -> tuple[Report, list[Comment] | None]:
    """Applies a pull request's acceptances, and also returns its comments. What cannot be read accepts nothing."""
    thread = None
    try:
        thread = job.api.comments(number)
        return with_acceptances(job, report, thread), thread
    except ApiError as error:
        job.warn(error)
        report = decide(report)
        if report.awaits_acceptance:
            report = replace(report, unverified=(*report.unverified, f"Acceptances were not read. {error}"))
        return report, thread
