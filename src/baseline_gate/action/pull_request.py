"""`pull_request`: measure the change, judge it, and say so on its head commit."""

from dataclasses import replace

from baseline_gate.action.acceptances import read_acceptances
from baseline_gate.action.guard import guarded
from baseline_gate.action.job import Job, Target
from baseline_gate.action.measuring import begin, measure
from baseline_gate.action.publish import publish
from baseline_gate.gate.change import Options
from baseline_gate.gate.flow import conclude
from baseline_gate.github.directives import declarations
from baseline_gate.github.events import PullRequestEvent, read_event
from baseline_gate.github.faults import ApiError
from baseline_gate.model.errors import GateError
from baseline_gate.model.report import Report

REFUSED = (
    "baseline-gate refuses `pull_request_target`: it would run the pull request's code with a token that can write. "
    "Use `pull_request`, and the `workflow_run` workflow from `baseline-gate init` to publish for forks."
)


def run(job: Job) -> int:
    event = read_event(PullRequestEvent, job.runner.event_path)
    pull = event.pull_request
    if pull.state == "closed":  # `edited` comes for these too
        job.console.say("The pull request is closed, so there is nothing to judge.")
        return 0
    target = Target(
        commit=pull.head.sha,
        context=job.inputs.name,
        attempt=job.attempt,
        pull=pull.number,
        base_branch=pull.base.ref,
        head_repository=pull.head.repo.id if pull.head.repo else None,
        competes=True,
        read_only=pull.from_fork or job.runner.actor == "dependabot[bot]",
    )
    return guarded(job, target, lambda: _judge(job, target, event))


def _judge(job: Job, target: Target, event: PullRequestEvent) -> int:
    if job.runner.event_name == "pull_request_target":
        raise GateError(REFUSED)
    checkout = begin(job, target)
    assessment = measure(checkout, checkout.pull_request_base(event), event.pull_request.base.ref, Options())
    try:
        # Only now, and not from the event: a re-run replays that, and measuring takes time.
        pull = job.api.pull(event.pull_request.number)
    except ApiError as error:
        return _unconfirmed(job, target, conclude(assessment), error)
    if pull.base_branch != target.base_branch:
        raise GateError(
            f"The base branch changed from {target.base_branch} to {pull.base_branch} after this run began. Re-run "
            "the newest run, or push; with `edited` among the `pull_request` types, a new run starts by itself."
        )
    declared = declarations(pull.body)
    report = conclude(assessment, declared.scope, declared.requires)
    report = replace(report, unverified=(*report.unverified, *declared.unread))
    report, thread = read_acceptances(job, pull.number, report)
    if pull.head != target.commit:
        job.console.say("The pull request has a newer commit, so its comment is left alone.")
        thread = None
    return publish(job, target, report, thread, assessment.change.template)


def _unconfirmed(job: Job, target: Target, report: Report, error: ApiError) -> int:
    """Publishes for a pull request that cannot be read. Its scope and base are unknown, so only a failure stands."""
    if report.result == "fail":
        job.warn(error)
    elif report.result != "error":
        report = replace(report, result="error", error=str(error))
    return publish(job, target, report)
