"""Publishes for a flow that fails or is cancelled, so that its commit is not left pending."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from baseline_gate.action.cancelling import Ending, end_cancelled
from baseline_gate.action.job import Job, Target
from baseline_gate.action.publish import NO_VERDICT, record, write_comment
from baseline_gate.action.signals import cancellable
from baseline_gate.action.statuses import gives_way, read_history, set_result
from baseline_gate.gate.flow import failed_report
from baseline_gate.github.annotations import annotate
from baseline_gate.github.faults import HURRIED
from baseline_gate.model.errors import CANCELLED, Cancelled, GateError
from baseline_gate.model.report import Report


def guarded(job: Job, target: Target, flow: Callable[[], int]) -> int:
    """Runs a flow. If it raises or is cancelled, publishes that it has no verdict."""
    hurried = replace(job, retries=HURRIED)
    ending: Ending | None = None

    def end_at_once() -> None:
        nonlocal ending
        with suppress(Exception):  # it is tried again below, where a fault can be logged
            ending = end_cancelled(hurried, target)

    try:
        with cancellable(end_at_once):
            if job.bad_inputs:
                raise GateError(job.bad_inputs)
            return flow()
    except Cancelled:
        publish_cancel(hurried, target, ending)
    except Exception as error:
        publish_error(job, target, job.explain(error))
    return NO_VERDICT


def publish_error(job: Job, target: Target, message: str) -> None:
    """Publishes that there is no verdict. The status goes first, since what went wrong may go wrong again."""
    report = failed_report(message)
    history = read_history(job, target)
    if not gives_way(job, target, report, history):
        set_result(job, target, report, history)
        _replace_comment(job, target, report)
    annotate(job.console, report)
    record(job, target, report)


def publish_cancel(job: Job, target: Target, ending: Ending | None = None) -> Ending:
    """Publishes for a cancelled run. `ending` is given if its status has been seen to."""
    if ending is None:
        ending = Ending(CANCELLED)
        with job.warning_on_error(read_only=target.read_only):
            ending = end_cancelled(job, target)
    report = failed_report(ending.message)
    if ending.took_status:
        _replace_comment(job, target, report)
        annotate(job.console, report)
    record(job, target, report, store=False)  # the artifact would replace that of an earlier attempt
    return ending


def _replace_comment(job: Job, target: Target, report: Report) -> None:
    if target.pull is None:
        return
    with job.warning_on_error(read_only=target.read_only):
        if job.api.pull(target.pull).head == target.commit:
            write_comment(job, target, replace(report, head_commit=target.commit), job.api.comments(target.pull))
