"""Probes: inputs with an expected output, as their files define them."""

import hashlib
import posixpath
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, Self

from baseline_gate.model.words import clipped

Form = Literal["case", "checklist", "oracle", "harness"]
ProbeClass = Literal["pass", "fail"]  # `class` in a case file
ProbeOutcome = Literal["passed", "failed", "unstable", "unverified", "absent", "error"]  # "error": it could not run
EditKind = Literal["added", "clarification", "removed", "changed", "tightened", "pinned", "renamed"]

STRICTNESS: tuple[ProbeClass | None, ...] = ("pass", None, "fail")  # the classes, mildest first
NON_ZERO = -1  # as an expected exit code: any but 0
MOST_KEPT = 32_000  # characters of one text in a snapshot
_CUT = "\n[cut; the whole text has the digest "


def case_path(folder: str, cases: str) -> str:
    """Give the path of a check's `cases` from the repository's root."""
    return posixpath.normpath(posixpath.join(folder, cases))


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def abridged(text: str, most: int = MOST_KEPT) -> str:
    """Shorten a text for storing. Two results are equal only if the whole texts were."""
    return text if len(text) <= most else f"{text[: most // 2]}{_CUT}{digest(text)}]\n{text[-most // 2 :]}"


def is_whole(text: str) -> bool:
    """Whether `abridged` cut nothing out of it."""
    return _CUT not in text


def chomped(text: str) -> str:
    """Remove one final line end."""
    return text[:-2] if text.endswith("\r\n") else text.removesuffix("\n")


def masked(text: str, masks: Iterable[str]) -> str:
    """Remove what the masks match."""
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


class Pin(NamedTuple):
    """Says that `baseline-gate pin` recorded the expectation."""

    commit: str = ""
    reason: str = ""


class Probe(NamedTuple):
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
        return self._replace(input=given, expects=replace(self.expects, equals=equals), payload="")
