"""When a call that got no answer is made again, and how many calls may be made."""

import math
import re
import threading
from dataclasses import dataclass, field

_OUTAGE = re.compile(
    r"(?<!line )(?<![\w.])(?<!\w:)(?:429|502|503|504|529)(?![\w]|[.:]\d)"  # a status, and not a line number
    r"|\brate.?limit(?:ed|s|_?error|_?exceeded)?\b|\btoo many requests\b|\btry again\b|\bthrottl(?:ed|ing)"
    r"|\boverloaded(?:_?error)?\b(?! function)|\b(?:service|temporarily).?unavailable|\bresource.?exhausted"
    r"|\bquota (?:is |was )?(?:exceeded|exhausted)|\b(?:exceeded|insufficient)\b.{0,30}\bquota|insufficient_quota",
    re.IGNORECASE,
)
_RETRY_AFTER = re.compile(r"(?:retry.after|try again in)\W{0,4}(\d{1,6}(?:\.\d+)?)\s*(ms)?", re.IGNORECASE)
_FIRST_WAIT = 0.5  # seconds
_FIRST_OUTAGE_WAIT = 2.0
_LONGEST_WAIT = 60.0
_GIVE_UP_AFTER = 3  # cases in a row


def is_outage(words: str) -> bool:
    """Whether a failed command's last words say that a service limits its rate or is down."""
    return _OUTAGE.search(words) is not None


def seconds_to_wait(retry: int, words: str) -> float:
    """Give the wait before retry number `retry`, from 0. It doubles each time, unless the service names one."""
    asked = _RETRY_AFTER.search(words)
    if asked:
        first = max(_FIRST_WAIT, float(asked[1]) / (1000 if asked[2] else 1))
    else:
        first = _FIRST_OUTAGE_WAIT if is_outage(words) else _FIRST_WAIT
    return min(first * 2.0 ** min(retry, 10), _LONGEST_WAIT)


@dataclass
class Budget:
    """Counts calls, and refuses those beyond a limit."""

    limit: float = math.inf
    spent: int = 0
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def allows(self, calls: int) -> bool:
        return self.spent + calls <= self.limit

    def take(self, calls: int = 1) -> bool:
        with self._lock:
            if not self.allows(calls):
                return False
            self.spent += calls
            return True


@dataclass
class Backoff:
    """Decides on the retries of one command, for all the cases that call it.

    Once several cases in a row have used up their retries, the rest get none until one is answered. Otherwise an
    outage would cost a large set hours.
    """

    retries: int
    cancelled: threading.Event = field(default_factory=threading.Event)
    _given_up: int = 0

    def answered(self) -> None:
        self._given_up = 0

    def wait(self, retry: int, words: str, *, costly: bool) -> bool:
        """Wait for retry number `retry`, or return False if there is to be none. A `costly` call gets one only."""
        if retry >= (min(self.retries, 1) if costly else self.retries) or self._given_up >= _GIVE_UP_AFTER:
            self._given_up += 1
            return False
        return not self.cancelled.wait(seconds_to_wait(retry, words))
