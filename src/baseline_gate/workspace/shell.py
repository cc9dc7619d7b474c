"""Runs project commands, each in a process group of its own, so that nothing outlives its tree."""

import codecs
import io
import os
import selectors
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Self

from baseline_gate.formats.encoding import decode, strip_ansi
from baseline_gate.model.errors import Cancelled, GateError
from baseline_gate.workspace.host import Host

_CHUNK = 1 << 16
_GRACE = 1.0  # seconds between SIGTERM and SIGKILL
_MAX_OUTPUT = 1 << 30


@dataclass(frozen=True)
class Finished:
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
            text = strip_ansi(decode(stream.read().partition(b"\n")[2] if start else stream.read()))
            ends.append(text.strip("\n").rstrip())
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


class Shell:
    """Commands in one folder. What they start in the background lives until the shell is closed."""

    def __init__(self, folder: Path, host: Host) -> None:
        self.folder = folder
        self.host = host
        self._alive: set[subprocess.Popen[bytes]] = set()
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._closed = True
        for process in list(self._alive):
            _signal(process, signal.SIGKILL)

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
        """The output is kept in temporary files, which last as long as the context."""
        with ExitStack() as stack:
            source, stdout, stderr = (stack.enter_context(tempfile.TemporaryFile()) for _ in range(3))
            source.write(stdin)
            source.seek(0)
            self.host.own(source.fileno())
            started = time.monotonic()
            process = self._start(command, source, env)
            exit_code = None
            try:
                exit_code = _drain(process, (stdout, stderr), started + timeout, echo)
            finally:
                if exit_code is None:
                    _end(process)
                if not _signal(process, 0):
                    self._alive.discard(process)
            stdout.seek(0)
            stderr.seek(0)
            yield Finished(exit_code, round(time.monotonic() - started, 2), stdout, stderr)

    def _start(self, command: str, stdin: BinaryIO, env: Mapping[str, str] | None) -> "subprocess.Popen[bytes]":
        if self._closed:
            raise Cancelled
        try:
            process = subprocess.Popen(
                ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", command],
                cwd=self.folder,
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                start_new_session=True,
                **self.host.spawn_options({"PWD": str(self.folder), **(env or {})}),
            )
        except OSError as error:
            raise GateError(f"Cannot start bash in {self.folder}: {error}. Commands need bash on PATH.") from None
        self._alive.add(process)
        for pipe in filter(None, (process.stdout, process.stderr)):
            self.host.own(pipe.fileno())  # or the command could not open /dev/stdout
        return process


def _drain(
    process: "subprocess.Popen[bytes]",
    files: tuple[BinaryIO, BinaryIO],
    deadline: float,
    echo: Callable[[str], None] | None,
) -> int | None:
    """Copy output until the command ends, without waiting for a background child that holds the pipes."""
    with selectors.DefaultSelector() as selector:
        for pipe, file in zip((process.stdout, process.stderr), files, strict=True):
            assert isinstance(pipe, io.BufferedReader)
            selector.register(pipe, selectors.EVENT_READ, (file, codecs.getincrementaldecoder("utf-8")("replace")))
        while selector.get_map() and time.monotonic() < deadline:
            ended = process.poll() is not None
            if ended:
                deadline = min(deadline, time.monotonic() + _GRACE)
            ready = selector.select(0.05)
            for key, _ in ready:
                file, decoder = key.data
                if not (data := os.read(key.fd, _CHUNK)):
                    selector.unregister(key.fd)
                elif file.tell() < _MAX_OUTPUT:
                    file.write(data)
                    if echo:
                        echo(decoder.decode(data))
            if ended and not ready:
                break
    with suppress(subprocess.TimeoutExpired):
        code = process.wait(max(0, deadline - time.monotonic()))
        return code if code >= 0 else 128 - code
    return None


def _end(process: "subprocess.Popen[bytes]") -> None:
    _signal(process, signal.SIGTERM)
    with suppress(subprocess.TimeoutExpired):
        process.wait(_GRACE)
    _signal(process, signal.SIGKILL)
    process.wait()


def _signal(process: "subprocess.Popen[bytes]", number: int) -> bool:
    """Whether the process group was still there."""
    try:
        os.killpg(process.pid, number)
    except (ProcessLookupError, PermissionError):
        return False
    return True
