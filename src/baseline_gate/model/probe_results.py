"""What came of running probes."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Self

from baseline_gate.model.probes import MOST_KEPT, Probe, abridged, digest, masked

# What a probe's runs show. "failed" is the change's doing, and "old" fails no more often than on the base. "noise"
# missed at times, but no more than chance explains. "unclear" may have got worse, and no more runs can be had.
Conclusion = Literal["passed", "noise", "unclear", "failed", "old", "unverified", "error"]

# Snapshots store these two as marks, so their words are part of the format.
UNSTABLE = "unstable"
NO_RESULT = "the harness gave no result"
_UNKNOWN = Probe(id="")


def mean_score(scores: Iterable[float | None]) -> float | None:
    known = [score for score in scores if score is not None]
    return round(math.fsum(known) / len(known), 9) if known else None


def score_bound(written: float | None, base_scores: Iterable[float | None]) -> float:
    """Give how far a score may move: the policy's `score-drift` if it has one, or else by the scale of the base's."""
    if written is not None:
        return written
    top = max((abs(score) for score in base_scores if score is not None), default=0)
    if top <= 1:
        return 0.1
    if top <= 10:
        return round(min(1, top / 4), 2)
    return round(top / 10, 2)


class Output(NamedTuple):
    """What a probe's command gave."""

    text: str = ""  # abridged, and not masked
    exit: int | None = None
    digest: str = ""  # of the whole text, masked
    masks: tuple[str, ...] = ()
    hits: tuple[str, ...] = ()  # the masks that blanked something
    trouble: str = ""  # why it is no evidence: UNSTABLE, a time-out, a signal

    @classmethod
    def of(
        cls, text: str, code: int | None, masks: tuple[str, ...], *, trouble: str = "", most: int = MOST_KEPT
    ) -> Self:
        blanked, hits = text, []
        for mask in masks:
            shorter = masked(blanked, [mask])
            if shorter != blanked:
                hits.append(mask)
            blanked = shorter
        kept = abridged(text, most)
        return cls(text=kept, exit=code, digest=digest(blanked), masks=masks, hits=tuple(hits), trouble=trouble)


class HarnessResult(NamedTuple):
    """What a harness says of one run of one probe."""

    probe: Probe
    passed: bool = False
    score: float | None = None
    reason: str = ""
    error: str = ""  # why it could not run


class Sample(NamedTuple):
    """One run of a probe, graded."""

    passed: bool
    output: Output = Output()
    reason: str = ""
    detail: str = ""
    score: float | None = None
    error: str = ""  # why it gave no answer, in the command's own words
    outage: bool = False  # those words say that a service limits its rate or is down

    @property
    def answered(self) -> bool:
        return not self.error


@dataclass(frozen=True, slots=True)
class Tally:
    """How many of a probe's answers were right."""

    passed: int = 0
    answered: int = 0

    @property
    def missed(self) -> int:
        return self.answered - self.passed

    def __str__(self) -> str:
        return f"{self.passed} of {self.answered} ({self.passed / max(self.answered, 1):.0%})"


class Sampling(NamedTuple):
    """What came of running a probe more than once, or on the base too."""

    conclusion: Conclusion
    head: Tally
    base: Tally = Tally()  # of this run, not of the baseline
    base_score: float | None = None
    base_error: Literal["", "crash", "outage"] = ""  # why the base gave no answer


class Calls(NamedTuple):
    """How often a check's command was asked for a case."""

    first: int = 0  # to run each case `repeat` times, retries included
    extra: int = 0  # to settle what that left in doubt

    @property
    def total(self) -> int:
        return self.first + self.extra


@dataclass(frozen=True, slots=True)
class ProbeResult:
    """One probe, measured."""

    id: str
    passed: bool
    probe: Probe = _UNKNOWN
    path: str | None = None  # of the case file, from the repository's root
    output: Output = field(default_factory=Output)
    reason: str = ""  # one line: expected beside actual
    detail: str = ""  # a diff, or the end of standard error
    score: float | None = None
    on_base: Output | None = None  # what the base's code gave for the same input in this run
    sampling: Sampling | None = None
    samples: tuple[Sample, ...] = field(default=(), compare=False)  # not stored

    @property
    def answered(self) -> bool:
        """Whether it says anything about the code. Older snapshots tell a crash by its exit code alone."""
        if not self.probe.is_sampled:
            return True
        return self.output.trouble in ("", UNSTABLE) and not self.probe.crashed(self.output.exit)

    @property
    def is_unreported(self) -> bool:
        """Whether the harness left it out of its results."""
        return self.reason == NO_RESULT
