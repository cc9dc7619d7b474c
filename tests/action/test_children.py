"""What the project's commands get, and what they cannot do."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

from tests.action.scenes import GOOD, ONE_DELETED, config, propose
from tests.loopback import Runner
from tests.support.project import GATE

OWNER = 4321


def environment_seen(hub, runner, env):
    pull = propose(hub, GOOD, toml=config("env -0 >seen.env"))
    job = runner.prepare(hub.pull_request(pull))
    job.env |= {name: value.format(token=job.env["INPUT_GITHUB-TOKEN"]) for name, value in env.items()}
    assert job.start().finish().result == "pass", job.log
    return dict(line.split("=", 1) for line in (job.workspace / "seen.env").read_text().split("\0")[:-1])


def test_commands_get_no_token_and_no_command_file(hub, runner):
    given = {"GH_TOKEN": "{token}", "REMOTE": "https://x:{token}@example.invalid", "DATABASE": "/no/such/folder"}
    files = {"GITHUB_ARTIFACTS": "/artifacts", "GITHUB_NEXT_YEARS": "/work/_temp/_runner_file_commands/next_0a1b"}
    seen = environment_seen(hub, runner, given | files | {"ACTIONS_ID_TOKEN_REQUEST_TOKEN": "an-oidc-credential"})
    assert not [name for name, value in seen.items() if any(secret in value for secret in hub.secrets())]
    assert not [name for name in seen if name.startswith(("INPUT_", "ACTIONS_"))]
    assert not {"GITHUB_OUTPUT", "GITHUB_ENV", "GITHUB_PATH", "GITHUB_STATE", "GITHUB_STEP_SUMMARY", *files} & set(seen)
    assert (seen["DATABASE"], seen["CI"]) == ("/no/such/folder", "true")


def test_the_runners_leftovers_are_dropped(hub, runner, tmp_path):
    cache = "/opt/no-such-toolcache/Python/3.12/x64"
    given = {"LD_LIBRARY_PATH": f"{cache}/lib:{tmp_path}", "pythonLocation": cache, "JAVA_HOME": cache}
    seen = environment_seen(hub, runner, given | {"PATH": f"{cache}/bin"})
    assert seen["LD_LIBRARY_PATH"] == str(tmp_path) and not {"pythonLocation", "JAVA_HOME"} & set(seen)
    assert "/usr/bin" in seen["PATH"].split(":")


def test_on_the_host_the_jobs_environment_is_kept(hub, runner, tmp_path):
    given = {"UV_CACHE_DIR": str(tmp_path / "not-made-yet"), "PATH": "/usr/bin:/bin"}
    seen = environment_seen(hub, runner, given | {"BASELINE_GATE_STAGE": str(tmp_path / "stage")})
    assert given.items() <= seen.items() and "INPUT_GITHUB-TOKEN" not in seen


@pytest.fixture
def shared(hub):
    """A runner in a folder that other users can enter, which pytest's own is not."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        yield Runner(hub, folder)


needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="needs root")


def in_a_container(job):
    """The command that starts the gate as process 1, with accounts of its own."""
    for name in ("passwd", "group"):
        shutil.copy(f"/etc/{name}", job.folder)
    mounts = "; ".join(f"mount --bind {job.folder}/{name} /etc/{name}" for name in ("passwd", "group"))
    return ["unshare", "--pid", "--fork", "--mount-proc", "bash", "-ec", f"{mounts}; exec {GATE} action"]


@needs_root
def test_commands_run_as_the_checkouts_owner_who_has_an_account(hub, shared):
    command = """
        touch "$HOME/writable"
        test "$(id -u):$(id -G)" = 4321:4321
        test "$(id -un):$(id -gn):$(getent passwd 4321 | cut -d: -f6)" = "$USER:$USER:$HOME"
    """
    job = shared.prepare(hub.pull_request(propose(hub, GOOD, toml=config(command))))
    for path in (job.workspace, *job.workspace.rglob("*")):
        os.chown(path, OWNER, OWNER, follow_symlinks=False)
    assert job.start(in_a_container(job)).finish().result == "pass", job.log
    assert job.report["baseline"]["origin"] == "measured"
    assert not [path for path in job.workspace.rglob("*") if path.lstat().st_uid != OWNER]


@needs_root
@pytest.mark.parametrize("on_host", [True, False])
def test_a_job_container_has_roots_files_in_a_folder_of_the_runners_user(hub, runner, tmp_path, on_host):
    pull = propose(hub, GOOD, toml=config("git status; test $(id -u) = 0"))
    job = runner.prepare(hub.pull_request(pull), env={"BASELINE_GATE_STAGE": str(tmp_path) if on_host else None})
    os.chown(job.workspace, OWNER, OWNER)
    assert (job.start().finish().result, job.report["baseline"]["origin"]) == ("pass", "measured"), job.log


@needs_root
def test_as_process_1_the_gate_reaps_orphans_and_passes_on_its_exit_code(hub, runner):
    orphan = "(sleep 0.1 & echo $! >orphan); timeout 20 sh -c 'while kill -0 $(cat orphan); do sleep 0.05; done'"
    job = runner.prepare(hub.pull_request(propose(hub, ONE_DELETED, toml=config(orphan))))
    assert (job.start(in_a_container(job)).finish().code, job.rules) == (1, {"test-removed"}), job.log


@needs_root
def test_a_cancel_reaches_the_gate_through_process_1(hub, runner):
    pull = propose(hub, {"slow": ""}, toml=config("if [ -e slow ]; then touch started; sleep 120; fi"))
    job = runner.prepare(hub.pull_request(pull))
    unshare = job.start(in_a_container(job)).process.pid
    while job.process.poll() is None and not (job.workspace / "started").exists():
        time.sleep(0.05)
    [first] = subprocess.check_output(["pgrep", "-P", str(unshare)]).split()
    os.kill(int(first), signal.SIGINT)
    assert (job.finish().code, hub.state(pull.head_sha)) == (2, "error"), job.log


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
def test_a_command_of_the_gates_own_user_cannot_read_the_gates_environment(hub, runner):
    command = """
        gate=$(awk '/^PPid/ {print $2}' "/proc/$PPID/status")  # a command's parent is its supervisor
        grep -q action "/proc/$gate/cmdline"
        if cat "/proc/$gate/environ" >/dev/null || grep -qs TOKEN "/proc/$PPID/environ"; then exit 9; fi
        cat "/proc/$$/environ" >/dev/null
    """
    job = runner.prepare(hub.pull_request(propose(hub, GOOD, toml=config(command))))
    # As in Docker, where root may not trace other processes.
    unprivileged = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if os.geteuid() == 0 else []
    assert job.start([*unprivileged, GATE, "action"]).finish().result == "pass", job.log


@pytest.fixture
def apt(tmp_path):
    """Puts programs in place of apt-get and sudo, so that the test installs nothing."""
    folder = tmp_path / "bin"
    folder.mkdir()
    scripts = {
        "apt-get": f'echo "$*" >>{tmp_path}/apt.log\n'
        'case "$*" in *absent*) echo "E: Unable to locate package absent" >&2; exit 100;; esac',
        "sudo": 'shift; exec "$@"',
    }
    for name, script in scripts.items():
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
    return {"PATH": f"{folder}:{os.environ['PATH']}"}


def test_apt_packages_are_installed_before_the_commands_run(hub, runner, apt, tmp_path):
    pull = propose(hub, GOOD, toml=config(f"grep -q 'install .* g++ libpq-dev=15.1-1$' {tmp_path}/apt.log"))
    assert runner.run(hub.pull_request(pull), {"apt-packages": "g++\nlibpq-dev=15.1-1"}, env=apt).result == "pass"
    job = runner.run(hub.pull_request(pull), {"apt-packages": "absent"}, env=apt)
    assert hub.state(pull.head_sha) == "error" and "Unable to locate package absent" in job.complaints


def test_a_link_in_place_of_the_report_is_not_followed(hub, runner, project, tmp_path):
    pull = propose(hub, GOOD)
    (tmp_path / "precious").write_text("kept")
    (project.root / ".baseline-gate").mkdir()
    (project.root / ".baseline-gate/baseline-gate.report.json").symlink_to(tmp_path / "precious")
    project.commit()
    assert runner.run(hub.pull_request(pull)).report["result"] == "pass"
    assert (tmp_path / "precious").read_text() == "kept"
