"""What a failed call to GitHub means, and how it is retried."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeVar

from baseline_gate.model.errors import GateError
from baseline_gate.model.words import clipped

T = TypeVar("T")

RATE_LIMIT_FACTOR = 60  # times the usual back-off: GitHub asks for a minute where it names no time


class ApiError(GateError):
    """A call that failed. The message never holds a URL, since some are credentials."""

    def __init__(
        self,
        operation: str,
        status: int | None,
        detail: str,
        headers: Mapping[str, str] | None = None,
        permission: str = "",
    ) -> None:
        self.operation = operation  # completes "Could not …"
        self.status = status  # None where no usable answer came
        self.exhausted = False  # it was retried already, so an enclosing retry gives up too
        self.headers = {key.lower(): value for key, value in (headers or {}).items()}
        names_a_limit = "rate limit" in detail.lower() or self.retry_after() is not None
        self.rate_limited = status == 429 or (status == 403 and names_a_limit)
        self.denied = status == 403 and not self.rate_limited
        detail = clipped(" ".join(detail.split()), 200).rstrip(".")
        cause = f"GitHub answered {status}" if status else "no usable answer came"
        message = f"Could not {operation}: {cause}" + (f" ({detail})." if detail else ".")
        if self.denied and permission:
            message += f" Add `{permission}` under `permissions:` in the workflow."
        elif status == 401:
            message += " The token is invalid or has expired."
        super().__init__(message)

    @property
    def transient(self) -> bool:
        return self.status is None or self.status >= 500 or self.status == 408 or self.rate_limited

    def retry_after(self) -> float | None:
        """The seconds that GitHub asks to wait, if it does."""
        seconds = self.headers.get("retry-after", "")
        if seconds.isdecimal():
            return float(seconds)
        reset = self.headers.get("x-ratelimit-reset", "")
        if self.headers.get("x-ratelimit-remaining") == "0" and reset.isdecimal():
            return max(int(reset) - time.time(), 0) + 1
        return None


@dataclass(frozen=True, slots=True)
class RetryPolicy:
    """How long to wait for an answer, and how often to try again after a transient fault."""

    timeout: int = 15  # seconds for one answer
    first_wait: float = 1.0  # doubles with each try
    tries: int = 4
    longest_wait: float = 180.0  # seconds, over all tries of one call
    sleep: Callable[[float], None] = time.sleep

    def run(self, call: Callable[[], T]) -> T:
        tried, waited = 0, 0.0
        while True:
            try:
                return call()
            except ApiError as error:
                wait = self._wait(error, tried)
                tried += 1
                waited += wait
                if error.exhausted or not error.transient or tried == self.tries or waited > self.longest_wait:
                    error.exhausted = True
                    raise
            self.sleep(wait)

    def _wait(self, error: ApiError, tried: int) -> float:
        asked = error.retry_after()
        if asked is not None:
            return asked
        return self.first_wait * 2.0**tried * (RATE_LIMIT_FACTOR if error.rate_limited else 1)


# The runner ends a cancelled step after seven seconds.
HURRIED = RetryPolicy(timeout=2, first_wait=0.1, tries=2, longest_wait=1)
