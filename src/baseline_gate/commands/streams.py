"""Standard output and standard error, set up so that their reader cannot cost the verdict."""

import io
import sys
from typing import Any, TextIO


class _ClosablePipe(io.FileIO):
    """A stream whose reader may go away, as `head` does. What comes after that is dropped."""

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except BrokenPipeError:
            return len(data)


def harden_streams() -> None:
    """Let neither a closed pipe nor a narrow locale change the exit code. A caller's own streams are left alone."""
    if sys.__stdout__ is not None and sys.stdout is sys.__stdout__:
        sys.stdout = _hardened(sys.__stdout__)
    if sys.__stderr__ is not None and sys.stderr is sys.__stderr__:
        sys.stderr = _hardened(sys.__stderr__)


def _hardened(stream: TextIO) -> TextIO:
    stream.flush()
    buffer = io.BufferedWriter(_ClosablePipe(stream.fileno(), "w", closefd=False))
    return io.TextIOWrapper(buffer, stream.encoding, errors="replace", line_buffering=True)
