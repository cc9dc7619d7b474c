"""A branch's totals over time. Each baseline carries them forward, so no server is needed."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from baseline_gate.model.totals import Totals

LENGTH = 200


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry(Totals):
    """One commit of a branch's history."""

    timestamp: str
    subject: str = ""
    best_coverage: float | None = None  # the branch's best line coverage since the last reported erosion
    scores: dict[str, float] = field(default_factory=dict)  # each probe check's mean
    best_scores: dict[str, float] = field(default_factory=dict)  # and its best, since the last reported decay
    regressions: tuple[str, ...] = ()
    vanished: tuple[str, ...] = ()  # tests that this commit removed


def extended(history: Sequence[Entry], entry: Entry) -> tuple[Entry, ...]:
    """Append an entry, in place of any for the same commit, and keep the latest `LENGTH`."""
    return (*(old for old in history if old.commit != entry.commit), entry)[-LENGTH:]


def best_coverage(history: Sequence[Entry]) -> float | None:
    return history[-1].best_coverage if history else None


def best_scores(history: Sequence[Entry]) -> dict[str, float]:
    return history[-1].best_scores if history else {}
