"""Runs one command, and outlives all that it starts. This is a program of its own, and imports nothing of the gate's.

Its argument is a socket. The gate sends the command there, and gets the exit code back. When the gate hangs up, or is
killed, whatever the command left running is ended. On Linux that includes daemons, since orphans become children of
this process; elsewhere it is the command's process group.
"""

import ctypes
import marshal
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

GRACE = 1.0  # seconds between SIGTERM and SIGKILL
_PR_SET_CHILD_SUBREAPER = 36


def main(channel: int) -> None:
    os.set_inheritable(channel, False)
    requests = os.fdopen(channel, "rb")
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    command = _start(**marshal.load(requests))
    os.closerange(0, 3)  # the gate reads the output until the last writer is gone
    threading.Thread(target=_reap, args=(command, channel), daemon=True).start()
    with suppress(OSError):
        requests.read()
    _end_all(command)


def _start(
    program: str,
    args: list[str],
    cwd: str,
    env: dict[str, str],
    user: int | None = None,
    group: int | None = None,
    **_: object,
) -> int:
    """Start a program in a session of its own, and return its process id."""
    pid = os.fork()
    if pid:
        return pid
    try:
        os.setsid()
        for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores these, and a program would inherit that
            signal.signal(number, signal.SIG_DFL)
        if user is not None and group is not None:
            os.setgroups([])
            os.setgid(group)
            os.setuid(user)
        os.chdir(cwd)
        os.execve(program, args, env)
    except (OSError, ValueError) as error:
        print(f"Cannot start {program}: {error}", file=sys.stderr, flush=True)
    os._exit(126)


def _reap(command: int, channel: int) -> None:
    """Collect every child that ends, send the command's exit code, and exit once nothing is left."""
    with suppress(ChildProcessError):
        while True:
            pid, status = os.wait()
            if pid == command:
                code = os.waitstatus_to_exitcode(status)
                with suppress(OSError):
                    os.write(channel, bytes([code if code >= 0 else 128 - code]))
    if not _send(os.killpg, command, 0):
        os._exit(0)


def _end_all(command: int) -> None:
    """Ask everything to end, and after a moment insist. Each round may orphan further processes."""
    asked: set[int] = set()
    started = time.monotonic()
    _send(os.killpg, command, signal.SIGTERM)
    while time.monotonic() < started + 5 * GRACE:
        insist = time.monotonic() > started + GRACE
        alive = _send(os.killpg, command, signal.SIGKILL if insist else 0)
        for child in _children():
            gentle = 0 if child in asked else signal.SIGTERM
            alive |= _send(os.kill, child, signal.SIGKILL if insist else gentle)
            asked.add(child)
        if not alive:
            return
        time.sleep(0.01)


def _children() -> list[int]:
    if sys.platform != "linux":
        return []
    found = []
    for name in os.listdir("/proc"):  # noqa: PTH208 - pathlib is slow to import
        if name.isdecimal():
            with suppress(OSError, IndexError), open(f"/proc/{name}/stat", "rb") as file:  # noqa: PTH123
                parent = int(file.read().rpartition(b")")[2].split()[1])
                if parent == os.getpid():
                    found.append(int(name))
    return found


def _send(kill: Callable[[int, int], None], target: int, number: int) -> bool:
    """Send a signal. Says whether anything was there that may be signalled."""
    try:
        kill(target, number)
    except (ProcessLookupError, PermissionError):
        return False
    return True


if __name__ == "__main__":
    main(int(sys.argv[1]))
    os._exit(0)
