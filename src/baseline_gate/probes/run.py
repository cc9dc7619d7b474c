"""One run of a probe's command, and whether it gave an answer."""

from typing import NamedTuple

from baseline_gate.model.words import clipped
from baseline_gate.probes.retries import is_outage


class Run(NamedTuple):
    text: str  # all of standard output, but for a final line end
    exit: int | None
    errors: str = ""  # the end of standard error
    trouble: str = ""  # why the command did not get to answer
    score: float | None = None
    allowed_exit: int | None = None  # the code beside 0 that is an answer; None for any

    @property
    def crashed(self) -> bool:
        return bool(self.exit) and self.allowed_exit not in (None, self.exit)

    @property
    def last_words(self) -> str:
        """The end of standard error or, if that is empty, of standard output."""
        return self.errors or self.text[-1000:].strip()

    @property
    def outage(self) -> bool:
        """Whether it failed, in words that say that a service limits its rate or is down."""
        unexpected = self.trouble or self.exit not in (0, self.allowed_exit)
        return bool(unexpected) and is_outage(f"{self.trouble}\n{self.last_words}")

    @property
    def error(self) -> str:
        """Why it is no answer, in the command's own words. Empty if it is one."""
        if not (self.trouble or self.crashed or self.outage):
            return ""
        cause = self.trouble or f"exited {self.exit}"
        return f"{cause}: {telling_line(self.last_words)}" if self.last_words else cause


def telling_line(words: str) -> str:
    """Pick the line of a failed command's last words that says the most."""
    lines = [line.strip() for line in reversed(words.strip().split("\n"))]
    telling = [line for line in lines if is_outage(line)] or [line for line in lines if "error" in line.lower()]
    return clipped((telling or lines)[0], 200)
