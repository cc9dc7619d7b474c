"""Probes: inputs with an expected output."""

import hashlib
import posixpath
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, Self

from baseline_gate.model.words import clipped

Form = Literal["case", "checklist", "oracle", "harness"]
ProbeClass = Literal["pass", "fail"]  # `class` in a case file
ProbeOutcome = Literal["passed", "failed", "unstable", "unverified", "absent"]
EditKind = Literal["added", "clarification", "removed", "changed", "tightened", "pinned", "renamed"]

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
    payload: str = ""  # JSON for the scorer or the adapter; not stored

    @property
    def follows_baseline(self) -> bool:
        """Whether it has no expectation, and so must give what the base gives."""
        return self.form == "case" and not self.expects

    @property
    def is_masked(self) -> bool:
        """Whether its whole output is compared. Only there do masks apply: they never hide what a probe `lacks`."""
        return self.follows_baseline or self.expects.equals is not None

    def stored(self) -> Self:
        """Return what a snapshot keeps of it."""
        expects = replace(self.expects, equals=self.expects.equals and abridged(self.expects.equals))
        return replace(self, input=self.input and abridged(self.input, 1000), expects=expects, payload="")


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
    rows: tuple[ProbeRow, ...] = ()
