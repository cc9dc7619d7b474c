"""`merge_group`: judge a queue entry against the one ahead of it, under the context that pull requests use."""

import re

from baseline_gate.action.guard import guarded
from baseline_gate.action.job import Job, Target
from baseline_gate.action.measuring import begin, measure
from baseline_gate.action.overrides import with_overrides
from baseline_gate.action.publish import publish
from baseline_gate.gate.flow import conclude
from baseline_gate.github.events import MergeGroupEvent, read_event


def run(job: Job) -> int:
    event = read_event(MergeGroupEvent, job.runner.event_path)
    branch = event.merge_group.base_ref.removeprefix("refs/heads/")
    target = Target(commit=event.merge_group.head_sha, context=job.inputs.name, attempt=job.attempt, base_branch=branch)
    return guarded(job, target, lambda: _judge(job, target, event, branch))


def _judge(job: Job, target: Target, event: MergeGroupEvent, branch: str) -> int:
    checkout = begin(job, target)
    checkout.expect(target.commit)
    assessment = measure(checkout, checkout.fetched(event.merge_group.base_sha), branch)
    report = conclude(assessment)
    # The event names its pull request only in the ref.
    queued = re.search(r"/pr-(\d+)-[0-9a-f]+$", event.merge_group.head_ref)
    if queued and report.result == "fail":
        report, _ = with_overrides(job, int(queued[1]), report)
    return publish(job, target, report, template=assessment.change.template)
