"""What a run would do. `plan --format json` prints these fields as they are, so their names are public."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal


@dataclass(frozen=True, slots=True)
class PlannedCheck:
    name: str
    kind: str
    command: str | None
    reports: tuple[str, ...]
    skipped: str | None  # why it would not run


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
