"""The shell, with real processes."""

import os
import time
from pathlib import Path

import pytest

from baseline_gate.workspace.host import Host
from baseline_gate.workspace.shell import Shell
from tests.support.project import environment


@pytest.fixture
def shell(tmp_path):
    with Shell(tmp_path, Host(environment(), log=None)) as shell:
        yield shell


def output(shell, command, timeout=60, **options):
    with shell.run(command, timeout, **options) as finished:
        return finished.exit_code, finished.tail()


def is_running(pid):
    return Path(f"/proc/{pid}").exists()


@pytest.mark.parametrize(
    "start",
    [
        "sh server.sh &",
        "setsid sh server.sh >/dev/null 2>&1 &",
        "(env -i setsid sh server.sh &) </dev/null >/dev/null 2>&1",
        "setsid sh -c 'trap \"\" TERM; setsid sh server.sh; sleep 60' &",
    ],
)
def test_what_a_command_starts_lives_until_the_shell_closes(shell, tmp_path, start):
    (tmp_path / "server.sh").write_text("echo $$ > pid; exec sleep 60\n")
    _, pid = output(shell, f"{start}\nuntil [ -s pid ]; do sleep 0.01; done; cat pid")
    assert output(shell, f"kill -0 {pid}") == (0, "")

    shell.close()
    assert not is_running(pid)


def test_a_time_out_ends_daemons_too(shell, tmp_path):
    assert output(shell, "setsid sleep 60 & echo $! > pid; sleep 60", timeout=3)[0] is None
    assert not is_running((tmp_path / "pid").read_text().strip())


def test_an_orphan_that_ends_is_reaped_at_once(shell):
    assert output(shell, "pid=$(sleep 0.1 >/dev/null & echo $!); while kill -0 $pid; do sleep 0.02; done")[0] == 0


def test_a_background_server_may_log_without_limit(shell):
    output(shell, "(until [ -e request ]; do sleep 0.02; done; head -c 5000000 /dev/zero; touch answer) &")
    assert output(shell, "touch request; until [ -e answer ]; do sleep 0.02; done") == (0, "")


def test_a_command_gets_its_environment_and_signals_unchanged(tmp_path):
    with Shell(tmp_path, Host({"PATH": os.environ["PATH"], "ODD": os.fsdecode(b"\xe9")}, log=None)) as shell:
        names = output(shell, "env | cut -d= -f1 | sort")[1].split()
        assert set(names) - {"_", "SHLVL"} == {"ODD", "PATH", "PWD"}
        assert output(shell, "yes | head -1") == (128 + 13, "y")


def test_input_and_exit_codes_pass_through(shell):
    started = time.monotonic()
    assert output(shell, "cat; sleep 60 & exit 7", stdin=b"given") == (7, "given")
    assert output(shell, "kill -9 $$")[0] == 128 + 9
    assert time.monotonic() - started < 50
