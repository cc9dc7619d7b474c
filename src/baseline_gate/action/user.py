"""The user that commands run as in the container, who is unknown to the image."""

import grp
import os
import pwd
import tempfile
from contextlib import suppress
from pathlib import Path

from baseline_gate.workspace.host import Host

_SYSTEM_PATH = ("/usr/local/sbin", "/usr/local/bin", "/usr/sbin", "/usr/bin", "/sbin", "/bin")


def checkout_owner(workspace: Path, working_directory: str) -> tuple[int, int] | None:
    """The uid and gid that commands get, or None for the gate's own.

    The git directory decides. In a job with `container:`, the workspace's folder is the runner's and its files are not.
    """
    if os.geteuid() != 0 or not workspace.is_dir():
        return None
    folder = workspace / working_directory
    candidates = (parent / ".git" for parent in (folder, *folder.parents) if parent.is_relative_to(workspace))
    found = next((path for path in candidates if path.exists()), workspace).stat()
    return (found.st_uid, found.st_gid) if found.st_uid else None


def log_in(host: Host) -> dict[str, str]:
    """Gives the host's user a home and an account, and returns the variables of a login."""
    path = [folder for folder in host.env.get("PATH", "").split(os.pathsep) if folder]
    login = {}
    if host.user:
        home = Path(host.env.get("HOME", ""))
        if not (home.is_absolute() and home.is_dir() and home.stat().st_uid == host.user[0]):
            home = Path(tempfile.mkdtemp(prefix="baseline-gate-home-"))
            host.own(home)
        name = _account(*host.user, home)
        login = {"HOME": str(home), "USER": name, "LOGNAME": name}
        path.append(str(home / ".local" / "bin"))
    # A job can replace PATH with the runner's.
    return login | {"PATH": os.pathsep.join(dict.fromkeys([*path, *_SYSTEM_PATH]))}


def _account(uid: int, gid: int, home: Path) -> str:
    """The user's name. An entry is added if there is none: ssh, the JVM and databases ask for it, and not for $USER."""
    users = {entry.pw_uid: entry.pw_name for entry in pwd.getpwall()}
    if uid in users:
        return users[uid]
    groups = {entry.gr_gid: entry.gr_name for entry in grp.getgrall()}
    name = f"runner{uid}" if "runner" in (*users.values(), *groups.values()) else "runner"
    _append(Path("/etc/passwd"), f"{name}:x:{uid}:{gid}::{home}:/bin/bash\n")
    if gid not in groups:
        _append(Path("/etc/group"), f"{name}:x:{gid}:\n")
    return name


def _append(path: Path, line: str) -> None:
    with suppress(OSError), path.open("a") as file:  # most commands do without, as on a read-only file system
        file.write(line)
