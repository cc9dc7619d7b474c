"""The gate's own process: hidden from its commands, and below an init, which the runner does not give the image."""

import ctypes
import os
import signal
import sys
from contextlib import suppress

from baseline_gate.action.signals import SIGNALS

_PR_SET_DUMPABLE = 4


def hide_own_memory() -> None:
    """Marks this process as not dumpable, so that others of its user cannot read its environment."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_DUMPABLE, 0, 0, 0, 0)


def fork_below_init() -> None:
    """Returns in a child process. The parent stays as the init: it reaps orphans, and passes signals and the exit on.

    The gate cannot reap for itself, since it would take the exit codes of its own commands.
    """
    awaited = {*SIGNALS, signal.SIGCHLD}
    before = signal.pthread_sigmask(signal.SIG_BLOCK, awaited)
    gate = os.fork()
    if gate == 0:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
        return
    while True:
        number = signal.sigwait(awaited)
        if number == signal.SIGCHLD:
            _reap(gate)
        else:
            os.kill(gate, number)


def _reap(gate: int) -> None:
    """Collects every child that has ended, and exits if the gate is among them."""
    with suppress(ChildProcessError):
        while True:
            child, status = os.waitpid(-1, os.WNOHANG)
            if child == 0:
                return
            if child == gate:
                code = os.waitstatus_to_exitcode(status)
                os._exit(code if code >= 0 else 128 - code)
