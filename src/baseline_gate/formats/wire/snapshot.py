"""The snapshot's current version: JSON, in columns. docs/report.md describes it.

Any change but a new field with a default needs a step in `migrations`.
"""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from pydantic import Field

from baseline_gate.formats.wire.report import CheckKind, CheckStatus, ProbeClass, Tally, Totals

Length = Annotated[int, Field(ge=1)]
Runs = list[tuple[str, Length]]  # a value, and how many rows in a row have it
Bitmap = Annotated[str, Field(pattern="^[0-9a-f]+$")]
FileCoverage = tuple[Bitmap, Bitmap, list[Bitmap], list[Bitmap]]  # lines, covered, branches, taken


def _require_equal(*lengths: int) -> None:
    if len(set(lengths)) > 1:
        raise ValueError("its columns differ in length")


@dataclass(kw_only=True)
class Context:
    group: str = ""
    host: str = ""
    report: str = ""
    package: str = ""


@dataclass(kw_only=True)
class Cases:
    suites: Runs
    names: list[str]
    outcomes: Annotated[str, Field(pattern="^[sprf]*$")]
    files: Runs
    contexts: list[tuple[Context, Length]]
    details: dict[int, str]
    folded: bool

    def __post_init__(self) -> None:
        suites = sum(length for _, length in self.suites)
        files = sum(length for _, length in self.files)
        contexts = sum(length for _, length in self.contexts)
        _require_equal(suites, len(self.names), len(self.outcomes), files, contexts)


@dataclass(kw_only=True)
class Diagnostics:
    paths: list[str]
    lines: list[int]
    levels: list[Literal["error", "warning", "note", "unstated"]]
    codes: list[str]
    messages: list[str]

    def __post_init__(self) -> None:
        _require_equal(len(self.paths), len(self.lines), len(self.levels), len(self.codes), len(self.messages))


@dataclass(kw_only=True)
class Gap:
    kind: Literal["cut", "incomplete", "never-ran", "may-not-have-run", "ambiguous"]
    message: str


@dataclass(kw_only=True)
class Expectation:
    equals: str | None = None
    contains: tuple[str, ...] = ()
    lacks: tuple[str, ...] = ()
    matches: tuple[str, ...] = ()
    exit: int | None = None
    call: str | None = None


@dataclass(kw_only=True)
class Pin:
    commit: str = ""
    reason: str = ""


@dataclass(kw_only=True)
class Probe:
    id: str
    form: Literal["case", "checklist", "oracle", "harness"] = "case"
    line: int | None = None
    input: str | None = None
    group: ProbeClass | None = None
    covers: tuple[str, ...] = ()
    expects: Expectation
    pin: Pin | None = None
    extras: str = ""
    remark: str = ""
    section: str = ""
    scored: bool = False
    payload: str = ""


@dataclass(kw_only=True)
class Output:
    text: str = ""
    exit: int | None = None
    digest: str = ""
    masks: tuple[str, ...] = ()
    hits: tuple[str, ...] = ()
    trouble: str = ""


@dataclass(kw_only=True)
class Sampling:
    conclusion: Literal["passed", "noise", "unclear", "failed", "old", "unverified", "error"]
    head: Tally
    base: Tally
    base_score: float | None = None
    base_error: Literal["", "crash", "outage"] = ""


@dataclass(kw_only=True)
class ProbeResult:
    id: str
    passed: bool
    probe: Probe
    path: str | None = None
    output: Output
    reason: str = ""
    detail: str = ""
    score: float | None = None
    on_base: Output | None = None
    sampling: Sampling | None = None


@dataclass(kw_only=True)
class Check:
    name: str
    kind: CheckKind
    status: CheckStatus
    command: str | None
    exit_code: int | None
    seconds: float
    problem: str
    output: str
    fingerprint: str
    carried: bool
    reports: tuple[str, ...]
    probes: tuple[ProbeResult, ...] | None
    cases: Cases | None
    coverage: dict[str, FileCoverage] | None
    diagnostics: Diagnostics | None
    gaps: tuple[Gap, ...] = ()
    unread: Diagnostics | None = None
    reader: int = 1
    oldest_reader: int = 1


@dataclass(kw_only=True)
class HistoryEntry(Totals):
    """Also one row of `history --format json`."""

    timestamp: str
    subject: str = ""
    best_coverage: float | None = None
    scores: dict[str, float] = field(default_factory=dict)
    best_scores: dict[str, float] = field(default_factory=dict)
    regressions: tuple[str, ...] = ()
    vanished: tuple[str, ...] = ()


@dataclass(kw_only=True)
class Snapshot:
    snapshot: int  # the version
    commit: str
    timestamp: str
    working_tree: str | None
    quick: bool
    config: dict[str, Any]  # with the keys of baseline-gate.toml
    history: tuple[HistoryEntry, ...]
    checks: list[Check]
