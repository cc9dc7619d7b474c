"""The table of a probe check, as a report shows it."""

from dataclasses import dataclass
from typing import NamedTuple

from baseline_gate.model.probe_results import Tally
from baseline_gate.model.probes import EditKind, ProbeClass, ProbeOutcome


@dataclass(frozen=True, slots=True, kw_only=True)
class ProbeRow:
    """One probe, before and after."""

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


class ProbeSplit(NamedTuple):
    """The probes of one class."""

    group: ProbeClass | None
    passed: int
    total: int


class ProbeTable(NamedTuple):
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
