"""The user and the environment that git and the project's commands get."""

import ctypes
import os
import pwd
import re
import shlex
import sys
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from baseline_gate.action.settings import RunnerEnvironment
from baseline_gate.github.redaction import Secrets
from baseline_gate.model.errors import GateError
from baseline_gate.workspace.environments import is_toolchain_variable
from baseline_gate.workspace.host import Host, Log
from baseline_gate.workspace.shell import Shell

# The gate's own settings, the runner's credentials, and the files through which a step gives commands.
_WITHHELD = re.compile(
    r"INPUT_.*|BASELINE_GATE_STAGE|ACTIONS_(RUNTIME|RESULTS|CACHE|ID_TOKEN)_.*"
    r"|GITHUB_(OUTPUT|ENV|PATH|STATE|STEP_SUMMARY)"
)
_SYSTEM_PATH = ("/usr/local/sbin", "/usr/local/bin", "/usr/sbin", "/usr/bin", "/sbin", "/bin")
_PR_SET_DUMPABLE = 4
_APT_SECONDS = 1800


def make_host(given: Mapping[str, str], runner: RunnerEnvironment, secrets: Secrets, log: Log) -> Host:
    """Builds the user and the environment for child processes from the step's own environment."""
    env = {name: value for name, value in given.items() if not _WITHHELD.fullmatch(name)}
    for name in [name for name, value in env.items() if secrets.occur_in(value)]:
        log.say(f"{name} holds a token of the gate's, so commands do not get it.")
        del env[name]
    _hide_own_memory()
    if runner.stage:  # on the runner itself, where the job's environment is right as it is
        return Host(env, log)
    host = Host(_without_leftovers(env, runner.workspace), log, _owner(runner.workspace))
    return replace(host, env={**host.env, **_login(host)})


def _owner(workspace: Path) -> tuple[int, int] | None:
    if os.geteuid() != 0 or not workspace.is_dir():
        return None
    found = workspace.stat()
    return (found.st_uid, found.st_gid) if found.st_uid else None


def _hide_own_memory() -> None:
    """Marks this process as not dumpable, so that others of its user cannot read its environment."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_DUMPABLE, 0, 0, 0, 0)


def _without_leftovers(env: Mapping[str, str], workspace: Path) -> dict[str, str]:
    """Drop the toolchain folders that setup-* actions export: they are the runner's, and not in the container."""

    def is_real(folder: str) -> bool:  # or can still be made, as in the workspace
        path = Path(folder)
        return not path.is_absolute() or path.is_relative_to(workspace) or os.access(path, os.F_OK)

    kept = {}
    for name, value in env.items():
        if not is_toolchain_variable(name):
            kept[name] = value
        elif folders := [folder for folder in value.split(os.pathsep) if folder and is_real(folder)]:
            kept[name] = os.pathsep.join(folders)
    return kept


def _login(host: Host) -> dict[str, str]:
    """The variables of a login. A job can replace PATH with the runner's, and the image does not know the user."""
    path = [folder for folder in host.env.get("PATH", "").split(os.pathsep) if folder]
    login = {}
    if host.user:
        home = Path(host.env.get("HOME", ""))
        if not (home.is_absolute() and home.is_dir() and home.stat().st_uid == host.user[0]):
            home = Path(tempfile.mkdtemp(prefix="baseline-gate-home-"))
            host.own(home)
        name = next((entry.pw_name for entry in pwd.getpwall() if entry.pw_uid == host.user[0]), "runner")
        login = {"HOME": str(home), "USER": name, "LOGNAME": name}
        path.append(str(home / ".local" / "bin"))
    return login | {"PATH": os.pathsep.join(dict.fromkeys([*path, *_SYSTEM_PATH]))}


def install_packages(host: Host, packages: Sequence[str]) -> None:
    if not packages:
        return
    apt = f"{'sudo -n ' if os.geteuid() else ''}env DEBIAN_FRONTEND=noninteractive apt-get -q -o Acquire::Retries=3"
    # Without Pattern-Only, a misspelt name with a dot in it is taken for a regular expression.
    install = f"{apt} -o APT::Cmd::Pattern-Only=true install -y --no-install-recommends {shlex.join(packages)}"
    # As root, and so not with the children's home, where it would leave files that they cannot change.
    root = Host({name: value for name, value in host.env.items() if name != "HOME"}, host.log)
    with (
        host.log.running(f"apt-get install {' '.join(packages)}"),
        Shell(Path("/"), root) as shell,
        shell.run(f"{apt} update\n{install}", _APT_SECONDS, echo=host.log.output) as finished,
    ):
        if finished.exit_code != 0:
            last = finished.tail().rpartition("\n")[2] if finished.exit_code else "it timed out"
            raise GateError(f"Could not install `apt-packages` ({last}). Use the names of Debian packages.")
