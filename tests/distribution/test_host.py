"""The composite action."""

import signal
import sys
import time

import pytest

from tests.action.scenes import BROKEN, GOOD, config, propose
from tests.distribution.act import act, isolated, said
from tests.distribution.sources import EXAMPLES, ROOT, load
from tests.loopback import GitHub, Runner
from tests.support.tools import TOOLS

WORKFLOW = (
    (EXAMPLES / "baseline-gate.yml").read_text().replace("baseline-gate@main", "baseline-gate/host@main")
    + """\
        id: gate
      - if: always()
        run: |
          echo "outputs: ${{ steps.gate.outputs.result }} ${{ steps.gate.outputs.critical }}"
          [ -s "${{ steps.gate.outputs.report }}" ] && echo "report: found"
          echo "afterwards: $(python3 --version) on $PATH"
"""
)


@isolated
def test_a_push_stores_the_baseline_that_a_pull_request_is_judged_by(hub, runner, source):
    pull = propose(hub, BROKEN)

    push = act(runner.prepare(hub.push()), WORKFLOW, source).finish()
    assert (push.code, hub.state(hub.tip("main"), "baseline-gate/branch")) == (0, "success"), said(push)
    stored = [list(hub.files(artifact)) for artifact in hub.finalized()]
    assert sorted(stored) == [["history.html"], ["report.json"], ["snapshot.json"]], said(push)

    job = act(runner.prepare(hub.pull_request(pull)), WORKFLOW, source).finish()
    assert (job.code, hub.states(pull.head_sha)) == (1, ["pending", "failure"]), said(job)
    assert "outputs: fail 1\n" in said(job) and "report: found\n" in said(job)
    assert "test_total" in hub.said(pull)[0]
    [report] = hub.stored("report", job.run)  # although the gate's step failed
    assert b'"artifact"' in hub.files(report)["report.json"]


@isolated
def test_an_old_python_and_the_jobs_settings_stay_and_a_failed_upload_keeps_the_verdict(hub, runner, source):
    pull = propose(hub, GOOD, toml=config('[[ $(python3 --version) = "Python 3.9."* && $UV_PYTHON = 3.9 ]]'))
    job = runner.prepare(hub.pull_request(pull), env={"ACTIONS_RUNTIME_TOKEN": "refused"})
    settings = {"UV_PYTHON": "3.9", "PIP_REQUIRE_VIRTUALENV": "1", "UV_CONSTRAINT": "missing.txt"}

    act(job, WORKFLOW, source, TOOLS / "old-python/bin/python3", **settings).finish()

    assert (job.code, hub.state(pull.head_sha)) == (0, "success"), said(job)
    assert "Failure - Main Store the report" in said(job) and not hub.finalized()
    assert "outputs: pass 0\n" in said(job)
    [afterwards] = [line for line in said(job).splitlines() if line.startswith("afterwards: ")]
    assert afterwards.startswith("afterwards: Python 3.9.") and afterwards.endswith(f" on {job.folder / 'bin'}")


def gate_step(job):
    """Starts the gate's own step as GitHub's runner would, with this environment in place of an install."""
    [step] = [step for step in load(ROOT / "host" / "action.yml")["runs"]["steps"] if step.get("id") == "gate"]
    (job.folder / "step.sh").write_text(step["run"])
    if not (job.folder / "temp" / "venv").exists():
        (job.folder / "temp" / "venv").symlink_to(sys.prefix)
    job.env |= {"BASELINE_GATE_STAGE": str(job.folder / "temp" / "stage"), "ACTIONS_RUNTIME_TOKEN": None}
    return job.start(["bash", "--noprofile", "--norc", "-e", "-o", "pipefail", job.folder / "step.sh"])


def test_a_cancel_reaches_the_gate(hub, runner):
    pull = propose(hub, {"slow": ""}, toml=config("if [ -e slow ]; then touch started; sleep 120; fi"))
    job = gate_step(runner.prepare(hub.pull_request(pull)))
    while job.process.poll() is None and not (job.workspace / "started").exists():
        time.sleep(0.05)

    job.process.send_signal(signal.SIGINT)

    assert (job.finish().code, hub.states(pull.head_sha)) == (2, ["pending", "error"]), job.log
    assert "cancelled" in hub.said(pull)[0]


@pytest.mark.parametrize("jobs_own", [None, "/opt/vendor/lib"])
def test_only_the_gate_gets_the_fallback_pythons_library(hub, runner, jobs_own):
    pull = propose(hub, GOOD, toml=config(f'test "${{LD_LIBRARY_PATH-unset}}" = {jobs_own or "unset"}'))
    job = runner.prepare(hub.pull_request(pull), env={"LD_LIBRARY_PATH": jobs_own})
    job.env["BASELINE_GATE_FALLBACK"] = "/tools/Python/3.12.0/x64/bin/python"
    # Like a Python outside the tool cache of hosted runners, this one does not start without its library.
    python = job.folder / "temp/venv/bin/python"
    python.parent.mkdir(parents=True)
    python.write_text(f'#!/bin/bash\n[[ $LD_LIBRARY_PATH = /tools/*/x64/lib* ]] && exec {sys.executable} "$@"\n')
    python.chmod(0o755)

    assert gate_step(job).finish().result == "pass", job.log


def test_nothing_is_uploaded_on_enterprise_server(project, tmp_path):
    with GitHub(project, enterprise=True) as hub:
        propose(hub, GOOD)
        job = gate_step(Runner(hub, tmp_path / "runner").prepare(hub.push())).finish()

    assert job.code == 0, job.log
    assert [name for name in job.outputs if name.endswith("-artifact")] == []
