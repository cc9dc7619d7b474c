"""`push`, `schedule` and `workflow_dispatch`: judge a commit against the one before, and store it as a baseline."""

from baseline_gate.action.artifacts import store_artifact
from baseline_gate.action.guard import guarded
from baseline_gate.action.job import Job, Target
from baseline_gate.action.measuring import begin, measure
from baseline_gate.action.publish import publish
from baseline_gate.action.settings import BRANCH_SUFFIX
from baseline_gate.formats.snapshot_file import dump_snapshot
from baseline_gate.gate.change import Options
from baseline_gate.gate.flow import conclude, next_baseline
from baseline_gate.github.archive import BASELINE, HISTORY
from baseline_gate.github.events import BranchEvent, read_event
from baseline_gate.model.snapshot import Snapshot
from baseline_gate.render.history import render_history


def run(job: Job) -> int:
    event = read_event(BranchEvent, job.runner.event_path)
    if event.deleted:
        job.console.say("This push deletes a ref, so there is nothing to measure.")
        return 0
    target = Target(commit=job.runner.sha, context=job.inputs.name + BRANCH_SUFFIX, attempt=job.attempt)
    return guarded(job, target, lambda: _judge(job, target, event))


def _judge(job: Job, target: Target, event: BranchEvent) -> int:
    checkout = begin(job, target)
    checkout.expect(target.commit)
    branch = job.runner.ref.removeprefix("refs/heads/") if job.runner.ref.startswith("refs/heads/") else ""
    assessment = measure(checkout, checkout.push_base(event.before), branch, Options(branch_run=True))
    report = conclude(assessment)
    if branch:
        _store(job, next_baseline(assessment, report))
    else:
        job.console.say("No baseline is stored for a tag.")
    return publish(job, target, report, template=assessment.change.template)


def _store(job: Job, snapshot: Snapshot) -> None:
    if snapshot.unfit:
        job.warn(f"No baseline is stored: {snapshot.unfit}.")
        return
    store_artifact(job, BASELINE, snapshot.commit, dump_snapshot(snapshot))
    store_artifact(job, HISTORY, snapshot.commit, render_history(snapshot.history, job.runner.repository_url).encode())
