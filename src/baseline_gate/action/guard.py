"""Whatever goes wrong in a flow, its commit gets the status `error`, and never stays pending."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from baseline_gate.action.job import Job, Target
from baseline_gate.action.publish import NO_VERDICT, comment, post_status, record, set_status
from baseline_gate.action.signals import cancellable
from baseline_gate.gate.flow import failed_report
from baseline_gate.github.annotations import annotate
from baseline_gate.github.faults import HURRIED
from baseline_gate.model.errors import CANCELLED, Cancelled, GateError
from baseline_gate.model.report import Report
from baseline_gate.render.headline import headline


def guarded(job: Job, target: Target, flow: Callable[[], int]) -> int:
    """Runs a flow. If it raises or is cancelled, publishes that there is no verdict."""
    hurried = replace(job, retries=HURRIED)
    posted = False

    def post_at_once() -> None:
        nonlocal posted
        with suppress(GateError):  # a signal handler must not write to the log
            post_status(hurried, target, "error", headline(failed_report(CANCELLED)))
            posted = True

    try:
        with cancellable(post_at_once):
            if job.bad_inputs:
                raise GateError(job.bad_inputs)
            return flow()
    except (Exception, Cancelled) as error:
        job = hurried if isinstance(error, Cancelled) else job
        report = failed_report(job.explain(error))

    if not posted:  # first, since what went wrong may go wrong again below
        set_status(job, target, "error", headline(report))
    annotate(job.console, report)
    _replace_comment(job, target, report)
    record(job, target, report)
    return NO_VERDICT


def _replace_comment(job: Job, target: Target, report: Report) -> None:
    if target.pull is None:
        return
    with job.warning_on_error(read_only=target.read_only):
        if job.api.pull(target.pull).head == target.commit:
            comment(job, target, replace(report, head_commit=target.commit), job.api.comments(target.pull))
