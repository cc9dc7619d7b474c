"""Starts `baseline-gate` by forking a process that has done the imports, which are most of a short run."""

import atexit
import gc
import json
import os
import pkgutil
import signal
import subprocess
import sys
from contextlib import suppress
from functools import cache
from importlib import import_module

# These run as programs of their own, and do their work on import.
SCRIPTS = ("__main__", "oracle_adapter", "redirect_imports")


class Warm:
    """Stands in for `subprocess.Popen`, for one run at a time."""

    def __init__(self):
        pipe = subprocess.PIPE
        self._parent = subprocess.Popen([sys.executable, "-I", __file__], stdin=pipe, stdout=pipe, text=True)
        self.returncode = 0

    def close(self):
        self.kill()
        self._parent.communicate()

    def start(self, args, cwd, env, out, err):
        if self.returncode is None:  # left running by a test that failed
            self.kill()
            self.wait()
        print(json.dumps([args, str(cwd), env, str(out), str(err)]), file=self._parent.stdin, flush=True)
        self.pid, self.returncode = int(self._parent.stdout.readline()), None
        return self

    def wait(self):
        self.returncode = int(self._parent.stdout.readline())
        return self.returncode

    def send_signal(self, number):
        if self.returncode is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def kill(self):
        self.send_signal(signal.SIGKILL)


@cache
def shared():
    """One parent for each test process."""
    warm = Warm()
    atexit.register(warm.close)
    return warm


def _serve():
    import baseline_gate
    from baseline_gate.cli import main

    import_module("httpcore")
    for module in pkgutil.walk_packages(baseline_gate.__path__, "baseline_gate."):
        if module.name.rpartition(".")[2] not in SCRIPTS:
            import_module(module.name)
    gc.freeze()
    for line in sys.stdin:
        if pid := os.fork():
            print(pid, flush=True)
            print(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]), flush=True)
            continue
        args, cwd, env, out, err = json.loads(line)
        os.chdir(cwd)
        os.environ.clear()
        os.environ.update(env)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(os.open(out, os.O_WRONLY | os.O_CREAT | os.O_APPEND), 1)
        os.dup2(os.open(err, os.O_WRONLY | os.O_CREAT | os.O_APPEND), 2)
        sys.argv = ["baseline-gate", *args]
        sys.exit(main())


if __name__ == "__main__":
    _serve()
