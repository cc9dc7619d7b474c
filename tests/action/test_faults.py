"""Whatever fails, the status that stays is true."""

import os
import signal
import sys
import time

import pytest

from tests.action.scenes import BROKEN, DENIED, GOOD, ONE_DELETED, SECONDARY, config, propose
from tests.loopback import WRITE, Fault
from tests.support.project import GATE

FAULTS = {
    "down": {"status": 503},
    "answer-lost-once": {"status": 502, "applied": True, "times": 1},
    "every-answer-lost": {"status": 0, "applied": True},
    "limited-once": SECONDARY | {"times": 1},
    "denied": DENIED,
}


@pytest.mark.parametrize(
    ("change", "kind"),
    [*((ONE_DELETED, kind) for kind in FAULTS if kind != "limited-once"), (GOOD, "down"), (GOOD, "limited-once")],
    ids=lambda value: value if isinstance(value, str) else "good" if value is GOOD else "bad",
)
def test_a_fault_at_each_call_in_turn_gives_no_false_success_and_no_second_comment(hub, runner, change, kind):
    pull = propose(hub, change)
    runner.run(hub.push())
    baseline = list(hub.artifacts)
    calls = runner.run(hub.pull_request(pull)).called()
    truth, code = ("success", 0) if change is GOOD else ("failure", 1)
    assert hub.state(pull.head_sha) == truth and len(calls) >= 14

    for index, name in enumerate(calls):
        fault = Fault(name, skip=calls[:index].count(name), **FAULTS[kind])
        hub.faults, hub.statuses, hub.comments, hub.artifacts = [fault], [], [], list(baseline)
        job = runner.run(hub.pull_request(pull))
        where = f"call {index}, {name}:\n{job.log}"
        assert fault.hits and "Traceback" not in job.log, where
        assert len(hub.comments) <= 1, where
        assert not any(secret in job.log + job.summary + "".join(hub.said(pull)) for secret in hub.secrets()), where
        if fault.times == 1:
            assert (job.code, hub.state(pull.head_sha), len(hub.comments)) == (code, truth, 1), where
        elif name == "create_status":
            lost = change is GOOD and hub.state(pull.head_sha) != truth
            assert job.code == (2 if lost else code) and set(hub.states(pull.head_sha)) <= {"pending", truth}, where
        elif name == "fetch" or (name == "get_pull" and change is GOOD):
            assert (job.code, hub.state(pull.head_sha)) == (2, "error"), where
        else:
            assert (job.code, hub.state(pull.head_sha)) == (code, truth), where


def test_a_call_that_hangs_is_given_up_and_tried_again(hub, runner):
    pull = propose(hub, GOOD)
    hub.faults.append(Fault("get_pull", 404, delay=10, times=1))
    job = runner.run(hub.pull_request(pull), env={"BASELINE_GATE_API_TIMEOUT": "2"})
    assert (hub.state(pull.head_sha), job.called().count("get_pull")) == ("success", 2)


def test_a_comment_that_cannot_be_updated_is_not_posted_again(hub, runner, project):
    pull = propose(hub, GOOD)
    runner.run(hub.pull_request(pull))
    project.commit(BROKEN)
    hub.faults.append(Fault("edit_comment"))
    job = runner.run(hub.pull_request(pull))
    assert (hub.state(pull.head_sha), len(hub.comments)) == ("failure", 1)
    assert "Could not update the comment" in job.complaints


@pytest.mark.parametrize("line", [f"{scope}: {level}" for scope, level in WRITE.items()])
def test_a_403_names_the_permission_to_add(hub, runner, line):
    pull = propose(hub, BROKEN)
    granted = {scope: level for scope, level in WRITE.items() if not line.startswith(scope)}
    job = runner.run(hub.pull_request(pull), permissions=granted)
    assert job.code != 0
    assert f"Add `{line}` under `permissions:`" in job.complaints + job.log


def wait_for(path):
    deadline = time.monotonic() + 60
    while not (path.exists() and path.read_text()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return int(path.read_text())


@pytest.fixture
def once_green(hub, runner):
    pull = propose(hub, GOOD, toml=config('if [ -n "${STALL:-}" ]; then echo $$ >"$STALL"; exec sleep 120; fi'))
    runner.run(hub.pull_request(pull))
    assert "Ship" in hub.said(pull)[0]
    return pull


def assert_no_verdict(hub, pull, job, cause):
    assert (job.code, job.result, hub.state(pull.head_sha)) == (2, "error", "error"), job.log
    [comment] = hub.said(pull)
    assert "No verdict" in comment and cause in comment.replace("\\", "") and "Ship" not in comment
    assert cause in job.complaints and job.report["result"] == "error"


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_cancel_ends_in_error_within_the_runners_seven_seconds(hub, runner, project, once_green, tmp_path, number):
    project.commit({"notes.txt": "one"})
    job = runner.prepare(hub.pull_request(once_green), env={"STALL": str(tmp_path / "pid")}).start()
    command = wait_for(tmp_path / "pid")
    began = time.monotonic()
    job.process.send_signal(number)
    job.finish()
    assert time.monotonic() - began < 7
    assert_no_verdict(hub, once_green, job, "cancelled")
    assert hub.states(once_green.head_sha) == ["pending", "error"]
    with pytest.raises(ProcessLookupError):
        os.kill(command, 0)


def test_a_cancel_interrupts_a_wait_for_the_rate_limit(hub, runner, project, once_green):
    project.commit({"notes.txt": "one"})
    hub.faults.append(Fault("list_artifacts", 429, headers={"Retry-After": "100"}))
    job = runner.prepare(hub.pull_request(once_green))
    hub.before["list_artifacts"] = lambda: job.process.send_signal(signal.SIGINT)
    assert_no_verdict(hub, once_green, job.start().finish(), "cancelled")


def test_a_crash_ends_in_error(hub, runner, once_green):
    crash = (
        "import runpy, sys, baseline_gate.gate.flow as gate\n"
        "gate.conclude = lambda *_: 1 / 0\n"
        f"sys.argv = [{GATE!r}, 'action']; runpy.run_path({GATE!r}, run_name='__main__')"
    )
    job = runner.prepare(hub.pull_request(once_green)).start([sys.executable, "-c", crash]).finish()
    assert_no_verdict(hub, once_green, job, "ZeroDivisionError")
    assert "Traceback" in job.log


@pytest.mark.parametrize(
    ("inputs", "cause"),
    [
        ({"fail-step": "maybe"}, "write true or false"),
        ({"name": "gate/branch"}, "not ending in"),
        ({"apt-packages": "make; id"}, "is not a Debian package name"),
        ({"working-directory": "nowhere"}, "does not exist"),
        ({"working-directory": ".."}, "out of the workspace"),
        ({"config": "absent.toml"}, "absent.toml"),
    ],
    ids=str,
)
def test_a_bad_input_ends_in_error(hub, runner, once_green, inputs, cause):
    job = runner.run(hub.pull_request(once_green), inputs)
    assert_no_verdict(hub, once_green, job, cause)
    assert "Traceback" not in job.log


def test_a_bad_configuration_ends_in_error(hub, runner, project, once_green):
    project.commit({"baseline-gate.toml": config(policy="stirct = true")})
    assert_no_verdict(hub, once_green, runner.run(hub.pull_request(once_green)), "stirct")


@pytest.mark.parametrize(
    ("env", "cause"),
    [
        ({"GITHUB_API_URL": None}, "GITHUB_API_URL"),
        ({"GITHUB_EVENT_NAME": "release"}, "does not run on the event `release`"),
        ({"GITHUB_EVENT_NAME": "merge_group"}, "does not hold this kind of event"),
        ({"GITHUB_EVENT_PATH": "absent.json"}, "Could not read the event"),
        ({"INPUT_GITHUB-TOKEN": ""}, "`github-token` is empty"),
    ],
    ids=str,
)
def test_a_step_that_cannot_tell_where_to_publish_says_why(hub, runner, env, cause):
    job = runner.run(hub.pull_request(propose(hub, GOOD)), env=env)
    assert (job.code, job.calls) == (2, [])
    assert cause in job.log and "Traceback" not in job.log
