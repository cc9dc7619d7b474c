"""`baseline-gate action`: the event decides which flow runs."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

from baseline_gate.action.process import fork_below_init, hide_own_memory
from baseline_gate.action.signals import hold_signals
from baseline_gate.model.errors import Cancelled, GateError

if TYPE_CHECKING:
    from baseline_gate.action.job import Job

# Each module has `run(job) -> int`, which returns the exit code.
FLOWS = {
    "pull_request": "pull_request",
    "pull_request_target": "pull_request",
    "merge_group": "merge_group",
    "push": "branch",
    "schedule": "branch",
    "workflow_dispatch": "branch",
    "workflow_run": "workflow_run",
    "issue_comment": "issue_comment",
}


def run() -> int:
    # Before the slow imports, so that an early cancel waits until there is a status to report it on.
    hold_signals()
    hide_own_memory()
    if os.getpid() == 1:
        fork_below_init()
    from baseline_gate.action.job import read_job
    from baseline_gate.action.publish import NO_VERDICT

    job = read_job()
    try:
        code = _dispatch(job)
    except (Exception, Cancelled) as error:
        job.console.annotate("error", job.explain(error), title="No verdict")
        job.set_outputs({"result": "error"})
        code = NO_VERDICT
    finally:
        job.console.close()
    return code if job.inputs.fail_step else 0


def _dispatch(job: "Job") -> int:
    event = job.runner.event_name
    if event not in FLOWS:
        known = ", ".join(name for name in FLOWS if name != "pull_request_target")
        raise GateError(f"baseline-gate does not run on the event `{event}`. Trigger it with one of: {known}.")
    if not job.token:
        raise GateError("The input `github-token` is empty. Leave it out, so that the workflow's own token is used.")
    return int(import_module(f"{__name__}.{FLOWS[event]}").run(job))
