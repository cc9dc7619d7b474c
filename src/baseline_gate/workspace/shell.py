"""Runs project commands, each below a supervisor, so that nothing outlives its tree."""

import codecs
import marshal
import os
import selectors
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
import weakref
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple, Self

from baseline_gate.formats.encoding import decode, strip_ansi
from baseline_gate.model.errors import Cancelled, GateError
from baseline_gate.workspace.disk import naming_full_disk, require_room
from baseline_gate.workspace.host import Host

_CHUNK = 1 << 16
_SILENCE = 0.05  # seconds without output, after which a command that has exited is done
_LATE_OUTPUT = 1.0  # seconds for which its background children are heard at most
_MAX_OUTPUT = 1 << 30
_SUPERVISOR = str(Path(__file__).with_name("supervisor.py"))


class Finished(NamedTuple):
    """A command that has ended, and its output."""

    exit_code: int | None  # None after a time-out; 128 + N for signal N, as a shell reports it
    seconds: float
    stdout: BinaryIO
    stderr: BinaryIO

    def tail(self, size: int = 4000) -> str:
        """The end of both streams, as text."""
        ends = []
        for stream in (self.stdout, self.stderr):
            start = max(0, stream.seek(0, os.SEEK_END) - size)
            stream.seek(start)
            if start:
                stream.readline()  # the rest of a line that was cut
            ends.append(strip_ansi(decode(stream.read())).strip("\n").rstrip())
            stream.seek(0)
        return "\n".join(filter(None, ends))

    @property
    def killed_by(self) -> str | None:
        """The signal that ended the command, in words."""
        number = (self.exit_code or 0) - 128
        if not 0 < number < 32:
            return None
        name = signal.Signals(number).name
        return f"{name}, which usually means that it ran out of memory" if number == signal.SIGKILL else name


class _Supervisor:
    """The gate's end of a process that runs supervisor.py."""

    def __init__(self, stdin: BinaryIO) -> None:
        self.channel, theirs = socket.socketpair()
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-I", "-S", _SUPERVISOR, str(theirs.fileno())],
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                pass_fds=[theirs.fileno()],
                # It gets none of the gate's secrets, only what its Python may need in order to start.
                env={name: value for name, value in os.environ.items() if name == "LD_LIBRARY_PATH"},
                start_new_session=True,
            )
        assert self.process.stdout and self.process.stderr
        self.pipes = self.process.stdout, self.process.stderr
        weakref.finalize(self, self.channel.close)

    def hang_up(self) -> None:
        """Have it end the command, and all that the command started."""
        with suppress(OSError):  # it has ended by itself
            self.channel.shutdown(socket.SHUT_WR)


class Shell:
    """Commands in one folder. What they start in the background lives until the shell is closed."""

    def __init__(self, folder: Path, host: Host) -> None:
        self.folder = folder
        self.host = host
        self._alive: set[_Supervisor] = set()
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """End all that the commands left running, and wait until it is gone."""
        self._closed = True
        alive = list(self._alive)
        for supervisor in alive:
            supervisor.hang_up()
        for supervisor in alive:
            supervisor.process.wait()

    @contextmanager
    def run(
        self,
        command: str,
        timeout: float,
        *,
        stdin: bytes = b"",
        env: Mapping[str, str] | None = None,
        echo: Callable[[str], None] | None = None,
    ) -> Iterator[Finished]:
        """Run a command with bash. Its output is kept in temporary files, which last as long as the context."""
        with naming_full_disk(), ExitStack() as stack:
            source, stdout, stderr = (stack.enter_context(tempfile.TemporaryFile()) for _ in range(3))
            source.write(stdin)
            source.seek(0)
            self.host.own(source.fileno())
            started = time.monotonic()
            supervisor = self._start(command, source, env)
            exit_code = None
            try:
                exit_code = _drain(supervisor, (stdout, stderr), started + timeout, echo)
            finally:
                if exit_code is None:
                    supervisor.hang_up()
                    supervisor.process.wait()
            stdout.seek(0)
            stderr.seek(0)
            finished = Finished(exit_code, round(time.monotonic() - started, 2), stdout, stderr)
            if exit_code != 0:
                require_room(self.folder, finished.tail())
            yield finished

    def _arguments(self, command: str) -> list[str]:
        """The arguments with which bash runs a command."""
        return ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", command]

    def _start(self, command: str, stdin: BinaryIO, env: Mapping[str, str] | None) -> _Supervisor:
        options = self.host.spawn_options({"PWD": str(self.folder), **(env or {})})
        bash = shutil.which("bash", path=options["env"].get("PATH", os.defpath))
        if bash is None:
            raise GateError(f"Cannot start bash in {self.folder}. Commands need bash on PATH.")
        self._alive.difference_update([each for each in list(self._alive) if each.process.poll() is not None])
        supervisor = _Supervisor(stdin)
        self._alive.add(supervisor)
        if self._closed:  # only now, since another thread may be closing the shell
            supervisor.hang_up()
            raise Cancelled
        for pipe in supervisor.pipes:
            self.host.own(pipe.fileno())  # or the command could not open /dev/stdout
        args = self._arguments(command)
        supervisor.channel.sendall(marshal.dumps({"program": bash, "args": args, "cwd": str(self.folder), **options}))
        return supervisor


def _drain(
    supervisor: _Supervisor, files: tuple[BinaryIO, BinaryIO], deadline: float, echo: Callable[[str], None] | None
) -> int | None:
    """Copy output until the command ends, and return its exit code. A background child may go on holding the pipes."""
    exit_code = None
    with selectors.DefaultSelector() as selector:
        selector.register(supervisor.channel, selectors.EVENT_READ)
        for pipe, file in zip(supervisor.pipes, files, strict=True):
            selector.register(pipe, selectors.EVENT_READ, (file, codecs.getincrementaldecoder("utf-8")("replace")))
        while selector.get_map() and time.monotonic() < deadline:
            ready = selector.select(_SILENCE)
            if exit_code is not None and not ready:
                break
            for key, _ in ready:
                data = os.read(key.fd, _CHUNK)
                if key.fileobj is supervisor.channel:
                    exit_code = data[0] if data else 128 + signal.SIGKILL
                    deadline = time.monotonic() + _LATE_OUTPUT
                    selector.unregister(key.fd)
                elif data:
                    file, decoder = key.data
                    _keep(data, file, decoder, echo)
                else:
                    selector.unregister(key.fd)
        for key in selector.get_map().values():
            if key.fileobj is not supervisor.channel:
                threading.Thread(target=_discard, args=(os.dup(key.fd),), daemon=True).start()
    for pipe in supervisor.pipes:
        pipe.close()
    return exit_code


def _keep(data: bytes, file: BinaryIO, decoder: codecs.IncrementalDecoder, echo: Callable[[str], None] | None) -> None:
    if file.tell() < _MAX_OUTPUT:
        file.write(data)
        if echo:
            echo(decoder.decode(data))


def _discard(pipe: int) -> None:
    """Read what a background server logs, or it would block once the pipe is full."""
    while os.read(pipe, _CHUNK):
        pass
    os.close(pipe)
