"""The gate's errors, and the one place where any error becomes a message."""

import errno
import traceback
from collections.abc import Callable

CANCELLED = "The run was cancelled. Run it again."


class GateError(Exception):
    """The gate cannot give a verdict. The message names the cause and the fix."""


class ConfigError(GateError):
    """The configuration is missing or invalid."""


class ReportError(GateError):
    """A report or snapshot file cannot be read."""


class UnknownFormatError(ReportError):
    """The content is empty or in no known format, as opposed to a damaged file of a known one."""


class DiskFull(OSError):
    """There is no room in a folder. Not a `GateError`, so that nothing takes it for a fault of the commit."""

    def __init__(self, folder: object) -> None:
        super().__init__(f"The disk that holds {folder} is full. Free some space, or set TMPDIR to another disk.")


class Cancelled(BaseException):
    """A signal ended the run. Not an `Exception`, so that no recovery path swallows it."""


def error_message(error: BaseException, log: Callable[[str], None]) -> str:
    """What to tell the user about an error. The traceback of an unexpected one goes to `log`."""
    if isinstance(error, Cancelled):
        return CANCELLED
    if isinstance(error, OSError) and error.errno == errno.ENOSPC:
        error = DiskFull(error.filename or "the temporary folder")
    if isinstance(error, GateError | OSError):
        return str(error).encode(errors="replace").decode()  # a path need not be UTF-8, but a report must be
    log("".join(traceback.format_exception(error)).rstrip())
    return f"The gate itself failed ({type(error).__name__}: {error}). This is a bug; please report it with the log."
