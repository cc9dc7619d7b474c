"""Probes: inputs with an expected output."""

import hashlib
import posixpath
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import Literal, Self

from baseline_gate.model.words import clipped

Form = Literal["case", "checklist", "oracle", "harness"]
ProbeClass = Literal["pass", "fail"]  # `class` in a case file
ProbeOutcome = Literal["passed", "failed", "unstable", "unverified", "absent", "error"]  # "error": it could not run
EditKind = Literal["added", "clarification", "removed", "changed", "tightened", "pinned", "renamed"]
# What a probe's runs show. "failed" is the change's doing, and "old" fails no more often than on the base. "noise"
# missed at times, but no more than chance explains. "unclear" may have got worse, and no more runs can be had.
Conclusion = Literal["passed", "noise", "unclear", "failed", "old", "unverified", "error"]

STRICTNESS: tuple[ProbeClass | None, ...] = ("pass", None, "fail")  # the classes, mildest first
NON_ZERO = -1  # as an expected exit code: any but 0
UNSTABLE = "unstable"
_KEPT = 32_000  # characters of one text in a snapshot
_CUT = "\n[cut; the whole text has the digest "


def case_path(folder: str, cases: str) -> str:
    """Give the path of a check's `cases` from the repository's root."""
    return posixpath.normpath(posixpath.join(folder, cases))


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def abridged(text: str, most: int = _KEPT) -> str:
    """Shorten a text for storing. Two results are equal only if the whole texts were."""
    return text if len(text) <= most else f"{text[: most // 2]}{_CUT}{digest(text)}]\n{text[-most // 2 :]}"


def is_whole(text: str) -> bool:
    return _CUT not in text


def chomped(text: str) -> str:
    """Remove one final line end."""
    return text[:-2] if text.endswith("\r\n") else text.removesuffix("\n")


def masked(text: str, masks: Iterable[str]) -> str:
    for mask in masks:
        text = re.sub(mask, "", text)
    return text


def mean_score(scores: Iterable[float | None]) -> float | None:
    known = [score for score in scores if score is not None]
    return round(fmean(known), 9) if known else None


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


def quoted(text: str, most: int = 80) -> str:
    return repr(clipped(text, most))


@dataclass(frozen=True, slots=True, kw_only=True)
class Expectation:
    """What a run must give. Unless `exit` says otherwise, that includes exit code 0, so a crash lacks nothing."""

    equals: str | None = None
    contains: tuple[str, ...] = ()
    lacks: tuple[str, ...] = ()
    matches: tuple[str, ...] = ()
    exit: int | None = None
    call: str | None = None  # of an oracle entry: a literal, or "raises ..."

    def __bool__(self) -> bool:
        return self != Expectation()

    def __str__(self) -> str:
        parts = [] if self.equals is None else [f"equals {quoted(self.equals)}"]
        parts += [f"{key} {quoted(text)}" for key in ("contains", "lacks", "matches") for text in getattr(self, key)]
        if self.exit is not None:
            parts.append("exits non-zero" if self.exit == NON_ZERO else f"exits {self.exit}")
        return self.call or ", ".join(parts) or "as on the baseline"


@dataclass(frozen=True, slots=True)
class Pin:
    """Says that `baseline-gate pin` recorded the expectation."""

    commit: str = ""
    reason: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Probe:
    id: str
    form: Form = "case"
    line: int | None = None
    input: str | None = None  # standard input, a command or a call; unknown for a harness's own cases
    group: ProbeClass | None = None
    covers: tuple[str, ...] = ()
    expects: Expectation = Expectation()
    pin: Pin | None = None
    extras: str = ""  # the digest of the keys that only a scorer or a harness reads
    remark: str = ""  # what an oracle entry pins
    section: str = ""  # the heading that it stands under
    scored: bool = False  # its check has a scorer
    payload: str = ""  # JSON for the scorer or the adapter; not stored

    @property
    def follows_baseline(self) -> bool:
        """Whether it has no expectation, and so must give what the base gives."""
        return self.form == "case" and not self.expects and not self.follows_score

    @property
    def follows_score(self) -> bool:
        """Whether only its score judges it. A usual case with a scorer may be answered in other words."""
        return self.form == "case" and not self.expects and self.scored and self.group == "pass"

    @property
    def is_sampled(self) -> bool:
        """Whether a model may be behind it. Checklist items and oracle entries are taken at their first word."""
        return self.form in ("case", "harness")

    @property
    def is_masked(self) -> bool:
        """Whether its whole output is compared. Only there do masks apply: they never hide what a probe `lacks`."""
        return self.follows_baseline or self.expects.equals is not None

    def crashed(self, code: int | None) -> bool:
        """Whether an exit code is no answer. With no expectation, the code is part of the behaviour."""
        return self.form == "case" and not self.follows_baseline and code not in (0, self.expects.exit)

    def stored(self) -> Self:
        """Return what a snapshot keeps of it."""
        equals = None if self.expects.equals is None else abridged(self.expects.equals)
        given = None if self.input is None else abridged(self.input, 1000)
        return replace(self, input=given, expects=replace(self.expects, equals=equals), payload="")


@dataclass(frozen=True, slots=True, kw_only=True)
class Output:
    """What a probe's command gave."""

    text: str = ""  # abridged, and not masked
    exit: int | None = None
    digest: str = ""  # of the whole text, masked
    masks: tuple[str, ...] = ()
    hits: tuple[str, ...] = ()  # the masks that blanked something
    trouble: str = ""  # why it is no evidence: UNSTABLE, a time-out, a signal

    @classmethod
    def of(cls, text: str, code: int | None, masks: tuple[str, ...], *, trouble: str = "", most: int = _KEPT) -> Self:
        blanked, hits = text, []
        for mask in masks:
            shorter = masked(blanked, [mask])
            if shorter != blanked:
                hits.append(mask)
            blanked = shorter
        kept = abridged(text, most)
        return cls(text=kept, exit=code, digest=digest(blanked), masks=masks, hits=tuple(hits), trouble=trouble)


@dataclass(frozen=True, slots=True, kw_only=True)
class HarnessResult:
    """What a harness says of one run of one probe."""

    probe: Probe
    passed: bool = False
    score: float | None = None
    reason: str = ""
    error: str = ""  # why it could not run


@dataclass(frozen=True, slots=True, kw_only=True)
class Sample:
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


@dataclass(frozen=True, slots=True, kw_only=True)
class Sampling:
    """What came of running a probe more than once, or on the base too."""

    conclusion: Conclusion
    head: Tally
    base: Tally = Tally()  # of this run, not of the baseline
    base_score: float | None = None
    base_error: Literal["", "crash", "outage"] = ""  # why the base gave no answer


@dataclass(frozen=True, slots=True)
class Calls:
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
    probe: Probe = Probe(id="")
    path: str | None = None  # of the case file, from the repository's root
    output: Output = Output()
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


@dataclass(frozen=True, slots=True, kw_only=True)
class ProbeRow:
    id: str
    group: ProbeClass | None = None
    before: ProbeOutcome | None = None
    after: ProbeOutcome
    score_before: float | None = None
    score_after: float | None = None
    delta: float | None = None
    edit: EditKind | None = None
    reason: str = ""
    changed: bool = False
    runs_before: Tally | None = None  # where it was run again in this run
    runs_after: Tally | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class ProbeSplit:
    """The probes of one class."""

    group: ProbeClass | None
    passed: int
    total: int


@dataclass(frozen=True, slots=True, kw_only=True)
class ProbeTable:
    """One probe check, case by case, as the JSON report shows it. Changed rows come first."""

    check: str
    passed: int = 0
    total: int = 0
    split: tuple[ProbeSplit, ...] = ()  # empty where no probe has a class
    mean_before: float | None = None
    mean_after: float | None = None
    compared: bool = True  # with a baseline
    calls: int = 0  # of the command in this run, on both sides
    rows: tuple[ProbeRow, ...] = ()
