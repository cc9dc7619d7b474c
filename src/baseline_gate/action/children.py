"""The user and the environment that git and the project's commands get."""

import os
import re
import shlex
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from baseline_gate.action.settings import RunnerEnvironment
from baseline_gate.action.user import checkout_owner, log_in
from baseline_gate.github.redaction import Secrets
from baseline_gate.model.errors import GateError
from baseline_gate.workspace.environments import is_toolchain_variable
from baseline_gate.workspace.git import config_variables
from baseline_gate.workspace.host import Host, Log
from baseline_gate.workspace.shell import Shell

# The gate's own settings, the runner's credentials, and the files through which a step gives commands.
_WITHHELD = re.compile(
    r"INPUT_.*|BASELINE_GATE_(STAGE|JOB_LIBRARIES)|ACTIONS_(RUNTIME|RESULTS|CACHE|ID_TOKEN)_.*"
    r"|GITHUB_(OUTPUT|ENV|PATH|STATE|STEP_SUMMARY|ARTIFACTS|ARTIFACTS_LIST)"
)
# Where the runner keeps those files, on its machine and in a container. This covers the ones that it has yet to add.
_COMMAND_FILE = re.compile(r"(.*/_runner_file_commands|/github/file_commands)/[^/]+")
_APT_SECONDS = 1800


def make_host(
    given: Mapping[str, str], runner: RunnerEnvironment, working_directory: str, secrets: Secrets, log: Log
) -> Host:
    """Builds the user and the environment for child processes from the step's own environment."""
    env = {}
    for name, value in _with_the_jobs_libraries(given).items():
        if _WITHHELD.fullmatch(name) or _COMMAND_FILE.fullmatch(value):
            continue
        if secrets.occur_in(value):
            log.say(f"{name} holds a token of the gate's, so commands do not get it.")
        else:
            env[name] = value
    if runner.stage:  # on the runner itself, where the job's environment is right as it is
        host = Host(env, log)
    else:
        host = Host(_without_leftovers(env, runner.workspace), log, checkout_owner(runner.workspace, working_directory))
        host = replace(host, env={**host.env, **log_in(host)})
    return replace(host, env={**host.env, **_safe_directory(host, runner.workspace)})


def _with_the_jobs_libraries(given: Mapping[str, str]) -> dict[str, str]:
    """Undoes the host action's addition to LD_LIBRARY_PATH, which only the gate's own Python needs."""
    env = dict(given)
    jobs_own = env.get("BASELINE_GATE_JOB_LIBRARIES")
    if jobs_own:
        env["LD_LIBRARY_PATH"] = jobs_own
    elif jobs_own is not None:
        env.pop("LD_LIBRARY_PATH", None)
    return env


def _safe_directory(host: Host, workspace: Path) -> dict[str, str]:
    """The variables that make git accept a workspace of another user's, as a job with `container:` has."""
    uid = host.user[0] if host.user else os.geteuid()
    if not workspace.is_dir() or workspace.stat().st_uid == uid:
        return {}
    folder = str(workspace.resolve())
    # Before 2.38, git reads this setting only from the system's file or the user's.
    system = host.env.get("GIT_CONFIG_SYSTEM", "/etc/gitconfig")
    with tempfile.NamedTemporaryFile("w", prefix="baseline-gate-", delete=False) as file:
        file.write(f'[include]\npath = "{system}"\n[safe]\ndirectory = "{folder}"\n')
        os.fchmod(file.fileno(), 0o644)
    return {"GIT_CONFIG_SYSTEM": file.name, **config_variables(host.env, [("safe.directory", folder)])}


def _without_leftovers(env: Mapping[str, str], workspace: Path) -> dict[str, str]:
    """Drop the toolchain folders that setup-* actions export: they are the runner's, and not in the container."""

    def is_real(folder: str) -> bool:  # or can still be made, as in the workspace
        path = Path(folder)
        return not path.is_absolute() or path.is_relative_to(workspace) or os.access(path, os.F_OK)

    kept = {}
    for name, value in env.items():
        if not is_toolchain_variable(name):
            kept[name] = value
            continue
        folders = [folder for folder in value.split(os.pathsep) if folder and is_real(folder)]
        if folders:
            kept[name] = os.pathsep.join(folders)
    return kept


def install_packages(host: Host, packages: Sequence[str]) -> None:
    if not packages:
        return
    sudo = "" if os.geteuid() == 0 else "sudo -n "
    apt = f"{sudo}env DEBIAN_FRONTEND=noninteractive apt-get -q -o Acquire::Retries=3"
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
