"""Runs one command, and outlives all that it starts. This is a program of its own, and imports nothing of the gate's.

Its argument is a socket. The gate sends the command there, and gets the exit code back. When the gate hangs up, or is
killed, whatever the command left running is ended. On Linux that includes daemons, since orphans become children of
this process; elsewhere it is the command's process group.

Every command waits for its start, so it does without `signal`, `threading` and `contextlib`, which take a third of it.
"""
# ruff: noqa: SIM105

import _thread
import ctypes
import marshal
import os
import sys
import time

GRACE = 1.0  # seconds between SIGTERM and SIGKILL
_SIGKILL, _SIGPIPE, _SIGTERM, _SIGXFSZ = 9, 13, 15, 25  # on Linux and macOS alike
_SIG_DFL = None
_LIBC = ctypes.CDLL(None)
_PR_SET_CHILD_SUBREAPER = 36


def main(channel: int) -> None:
    os.set_inheritable(channel, False)
    requests = os.fdopen(channel, "rb")
    if sys.platform == "linux":
        _LIBC.prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    command = _start(**marshal.load(requests))
    os.closerange(0, 3)  # the gate reads the output until the last writer is gone
    _thread.start_new_thread(_reap, (command, channel))
    try:
        requests.read()
    except OSError:
        pass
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
        for number in (_SIGPIPE, _SIGXFSZ):  # Python ignores these, and a program would inherit that
            _LIBC.signal(number, _SIG_DFL)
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
    while True:
        try:
            pid, status = os.wait()
        except ChildProcessError:
            break
        if pid == command:
            code = os.waitstatus_to_exitcode(status)
            try:
                os.write(channel, bytes([code if code >= 0 else 128 - code]))
            except OSError:  # the gate is gone
                pass
    if not _send(-command, 0):
        os._exit(0)


def _end_all(command: int) -> None:
    """Ask everything to end, and after a moment insist. Each round may orphan further processes."""
    asked: set[int] = set()
    started = time.monotonic()
    _send(-command, _SIGTERM)
    while time.monotonic() < started + 5 * GRACE:
        insist = time.monotonic() > started + GRACE
        alive = _send(-command, _SIGKILL if insist else 0)
        for child in _children():
            gentle = 0 if child in asked else _SIGTERM
            alive |= _send(child, _SIGKILL if insist else gentle)
            asked.add(child)
        if not alive:
            return
        time.sleep(0.01)


def _children() -> list[int]:
    if sys.platform != "linux":
        return []
    processes = [int(name) for name in os.listdir("/proc") if name.isdecimal()]  # noqa: PTH208 - pathlib is slow too
    return [pid for pid in processes if _parent(pid) == os.getpid()]


def _parent(pid: int) -> int | None:
    try:
        with open(f"/proc/{pid}/stat", "rb") as file:  # noqa: PTH123
            return int(file.read().rpartition(b")")[2].split()[1])
    except (OSError, IndexError):  # it has just ended
        return None


def _send(target: int, number: int) -> bool:
    """Send a signal to a process, or to the group of a negative id. Says whether any was there to be signalled."""
    try:
        os.kill(target, number)
    except (ProcessLookupError, PermissionError):
        return False
    return True


if __name__ == "__main__":
    main(int(sys.argv[1]))
    os._exit(0)
