"""What a run would do. `plan --format json` prints these fields as they are, so their names are public."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal


@dataclass(frozen=True, slots=True, kw_only=True)
class PlannedProbes:
    """The size and the cost of a probe check. None is unknown: only a harness's run can tell."""

    total: int | None = None
    pass_class: int | None = None
    fail_class: int | None = None
    calls: int | None = None  # with a stored baseline and nothing in doubt
    most_calls: int | None = None
    resample: int = 0  # the part of `most_calls` that is for cases in doubt
    scored: bool = False  # each answer costs a call of the scorer too
    problem: str | None = None  # why its file cannot be read


@dataclass(frozen=True, slots=True)
class PlannedCheck:
    name: str
    kind: str
    command: str | None
    reports: tuple[str, ...]
    skipped: str | None  # why it would not run
    probes: PlannedProbes | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Plan:
    result: Literal["pending"] = "pending"
    base: str | None
    source: str  # of the checks: file, inputs or discovery
    setup: str | None
    checks: tuple[PlannedCheck, ...]
    policy: Mapping[str, Any]
    rules: Mapping[str, str]  # id -> severity
    unverified: tuple[str, ...]
