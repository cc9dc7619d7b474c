"""The gate's errors, and the one place where any error becomes a message."""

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


class Cancelled(BaseException):
    """A signal ended the run. Not an `Exception`, so that no recovery path swallows it."""


def error_message(error: BaseException, log: Callable[[str], None]) -> str:
    """What to tell the user about an error. The traceback of an unexpected one goes to `log`."""
    if isinstance(error, Cancelled):
        return CANCELLED
    if isinstance(error, GateError | OSError):
        return str(error)
    log("".join(traceback.format_exception(error)).rstrip())
    return f"The gate itself failed ({type(error).__name__}: {error}). This is a bug; please report it with the log."
