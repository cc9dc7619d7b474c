"""`merge_group`: judge a queue entry, under the context that pull requests use.

A queue may merge a whole group on its last entry's status, so that status covers the entries ahead too.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from baseline_gate.action.acceptances import with_acceptances
from baseline_gate.action.checkout import Checkout
from baseline_gate.action.guard import guarded
from baseline_gate.action.job import Job, Target
from baseline_gate.action.measuring import begin, measure, store_of
from baseline_gate.action.publish import publish
from baseline_gate.gate.change import Options
from baseline_gate.gate.flow import Assessment, assess, conclude
from baseline_gate.gate.series import last_step, step_before
from baseline_gate.github.events import MergeGroup, MergeGroupEvent, read_event
from baseline_gate.github.faults import ApiError
from baseline_gate.github.values import Comment
from baseline_gate.model.errors import GateError
from baseline_gate.model.report import Report
from baseline_gate.model.words import listed

_NOT_GREEN = ("fail", "error")


@dataclass(frozen=True)
class Entry:
    """One pull request in the queue, merged onto the entry ahead."""

    commit: str
    base: str
    pull: int | None

    def __str__(self) -> str:
        return f"pull request {self.pull}" if self.pull else self.commit[:7]


def run(job: Job) -> int:
    group = read_event(MergeGroupEvent, job.runner.event_path).merge_group
    branch = group.base_ref.removeprefix("refs/heads/")
    target = Target(commit=group.head_sha, context=job.inputs.name, attempt=job.attempt, base_branch=branch)
    return guarded(job, target, lambda: _judge(job, target, group, branch))


def _judge(job: Job, target: Target, group: MergeGroup, branch: str) -> int:
    checkout = begin(job, target)
    checkout.expect(target.commit)
    own = Entry(target.commit, checkout.fetched(group.base_sha), _pull_number(group.head_ref))
    ahead, queued = _entries_ahead(checkout, own, branch)
    entries = [*ahead, own]
    # What has only just left the queue has no stored baseline yet, and that is no fault of this entry's.
    whole = measure(checkout, entries[0].base, branch, Options(measure_base=bool(ahead) or own.base in queued))
    report = _with_entries_acceptances(job, conclude(whole), entries)

    states = {entry: _state(job, entry) for entry in ahead}
    red = [entry for entry in ahead if states[entry] in ("failure", "error")]
    if red and report.result not in _NOT_GREEN:
        raise GateError(f"An entry ahead in the merge queue is not green: {red[0]}. This one would merge it too.")
    if ahead:
        note = f"This verdict also covers what is ahead in the merge queue: {listed([str(entry) for entry in ahead])}."
        report = replace(report, baseline_notes=(*report.baseline_notes, note))
    if ahead and not red and report.result == "fail":
        unjudged = _after_last_success(ahead, states)
        report = _entry_by_entry(checkout, whole, [*unjudged, own], branch) or report
    return publish(job, target, report, template=whole.change.template)


def _entries_ahead(checkout: Checkout, own: Entry, branch: str) -> tuple[list[Entry], dict[str, int | None]]:
    """The entries between the branch and this one, first to merge first. Also all known entries' pull requests."""
    job = checkout.job
    branches = checkout.remote_branches(branch, f"gh-readonly-queue/{branch}/*")
    tip = branches.pop(branch, None)
    # An entry's branch is deleted as soon as it merges, and its run may be listed late.
    queued = {commit: _pull_number(name) for name, commit in branches.items()}
    with job.warning_on_error():
        queued |= {run.commit: _pull_number(run.branch) for run in job.api.runs("merge_group")}
    base = own.base if tip == own.base else checkout.merge_base(own.base, branch)
    ahead = []
    for commit in checkout.repo.git("rev-list", "--first-parent", "--reverse", f"{base}..{own.base}").split():
        if commit in queued or commit == own.base:  # a queue that rebases has several commits for one entry
            ahead.append(Entry(commit, base, queued.get(commit)))
            base = commit
    return ahead, queued


def _pull_number(branch: str) -> int | None:
    """The pull request of a queue entry, which only its branch names."""
    found = re.search(r"/pr-(\d+)-[0-9a-f]+$", branch)
    return int(found[1]) if found else None


def _state(job: Job, entry: Entry) -> str | None:
    status = job.api.status(entry.commit, job.inputs.name)
    return status.state if status else None


def _after_last_success(ahead: Sequence[Entry], states: dict[Entry, str | None]) -> Sequence[Entry]:
    """The entries that no green status covers yet."""
    green = [position for position, entry in enumerate(ahead) if states[entry] == "success"]
    return ahead[green[-1] + 1 :] if green else ahead


def _entry_by_entry(checkout: Checkout, whole: Assessment, entries: Sequence[Entry], branch: str) -> Report | None:
    """The last entry's own report, unless an earlier one is not green or an entry's base cannot be measured.

    A group can fail where each entry passes: two accepted deletions make one finding with an id of its own.
    """
    job, store = checkout.job, store_of(checkout, branch)
    *earlier, last = entries
    step = assess(last_step(whole, last.base), store)
    if not _has_every_baseline(step, whole):
        return None
    report = _with_entries_acceptances(job, conclude(step), [last])
    if report.result in _NOT_GREEN:
        return report
    for entry in reversed(earlier):
        change = step_before(step, checkout.fetched(entry.base))
        if change is None:
            return None
        step = assess(change, store)
        if not _has_every_baseline(step, whole):
            return None
        if _with_entries_acceptances(job, conclude(step), [entry]).result in _NOT_GREEN:
            return None
    return report


def _has_every_baseline(step: Assessment, whole: Assessment) -> bool:
    """Whether a step was compared as fully as the whole group. A check without `run` has no baseline inside a queue."""
    baseline, change = step.facts.baseline, step.change
    needed = (whole.facts.baseline.checks.keys() & change.config.checks.keys()) - change.skipped.keys()
    return needed <= baseline.checks.keys() - baseline.ancestors.keys()


def _with_entries_acceptances(job: Job, report: Report, entries: Sequence[Entry]) -> Report:
    """Applies what was accepted in the entries' pull requests. What cannot be read accepts nothing."""
    if not report.awaits_acceptance:
        return report
    thread: list[Comment] = []
    for entry in entries:
        if entry.pull:
            with job.warning_on_error():
                thread += job.api.comments(entry.pull)
    try:
        return with_acceptances(job, report, thread)
    except ApiError as error:
        job.warn(error)
        return report
