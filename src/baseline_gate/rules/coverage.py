"""Rules about total coverage, merged over every check that has a baseline."""

import math
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from baseline_gate.model.coverage import Coverage, Ratio, branch_ratio, line_ratio, shown_change
from baseline_gate.model.history import best_coverage
from baseline_gate.model.report import Item
from baseline_gate.model.severity import Severity
from baseline_gate.model.snapshot import merged_coverage
from baseline_gate.pairing.comparison import CheckPair
from baseline_gate.pairing.coverage import as_now_read, with_unlisted_debt
from baseline_gate.rules.facts import Facts
from baseline_gate.rules.lost_coverage import files_that_lost
from baseline_gate.rules.rule import Findings, Rule
from baseline_gate.rules.verdict import sized_id

_SMALLEST_RISE = 0.05  # points


class _Metric(NamedTuple):
    """Line or branch coverage, on the base and on the head."""

    name: str
    before: Ratio
    after: Ratio

    @property
    def drop(self) -> float:
        """The fall in points. Rounded, so that a drop of exactly the limit is not lost to binary fractions."""
        if self.before.percent is None or self.after.percent is None:
            return 0.0
        return round(self.before.percent - self.after.percent, 6)

    @property
    def is_loss(self) -> bool:
        """Whether more is missed than before. Deleting covered code lowers the share too, but is no loss."""
        return self.drop > 0 and self.after.missed > self.before.missed

    @property
    def shown_points(self) -> float:
        return abs(shown_change(self.before.percent or 0, self.after.percent or 0))

    def __str__(self) -> str:
        verb = "fell" if self.drop > 0 else "rose"
        points = f"{self.shown_points:.1f}" if self.shown_points else "less than 0.1"
        return f"{self.name} coverage {verb} {points} points to {self.after.text}"


@dataclass(frozen=True)
class _Comparison:
    check: str | None  # None where several checks are merged
    old: Coverage  # with the debt that the base's reports did not list, so that only the change's own loss shows
    new: Coverage
    listed: Coverage  # the base's without that debt, so that a rise is one of the totals too
    stored: Coverage  # the base's as the branch's history counted it

    @cached_property
    def line(self) -> _Metric:
        return _line_metric(self.old, self.new)

    @cached_property
    def branch(self) -> _Metric:
        return _branch_metric(self.old, self.new)

    @property
    def uncharged(self) -> float:
        """The points by which the line total fell only because the reports list other things than before."""
        return _line_metric(self.stored, self.old).drop


def _line_metric(old: Coverage, new: Coverage) -> _Metric:
    return _Metric("line", line_ratio(old.values()), line_ratio(new.values()))


def _branch_metric(old: Coverage, new: Coverage) -> _Metric:
    return _Metric("branch", branch_ratio(old.values()), branch_ratio(new.values()))


@Rule(
    "coverage-dropped",
    "critical",
    rank=100,
    meaning="Line or branch coverage fell, and more lines or branches are missed than before. A drop up to "
    "`coverage-tolerance` is only shown, one of `coverage-limit` or more is critical, and in between it "
    "warns.",
    advice="Add tests for the lines and branches that no test runs.",
)
def coverage_dropped(facts: Facts) -> Findings:
    compared = _compared(facts)
    if compared is None:
        return
    tolerance, limit = facts.policy.coverage_tolerance, facts.policy.coverage_limit
    losses = [
        metric
        for metric in (compared.line, compared.branch)
        if metric.is_loss and (metric.drop > tolerance or metric.drop >= limit)
    ]
    if not losses:
        total = _line_metric(compared.stored, compared.new)
        if total.drop > tolerance and compared.uncharged > 0:
            yield f"{_sentence([total])}, as the reports list more old code than before. That is not charged."
        return
    worst = max(metric.drop for metric in losses)
    severity: Severity = "critical" if worst >= limit else "warning"
    message = _sentence(losses) + _like_for_like(facts, losses)
    found = coverage_dropped.finding(
        compared.check, message, files_that_lost(compared.old, compared.new, facts.diff), severity=severity
    )
    size = math.ceil(worst * 10)
    yield replace(found, id=sized_id(found.rule, found.check, size), size=size)


@Rule(
    "coverage-eroded",
    "warning",
    rank=230,
    meaning="Small drops have added up: line coverage is `coverage-limit` or more below the branch's best.",
    advice="Add tests. If this merges as it is, its coverage becomes the new best.",
    in_history=True,
)
def coverage_eroded(facts: Facts) -> Findings:
    compared, best = _compared(facts), best_coverage(facts.baseline.history)
    if compared is None or best is None:
        return
    line, limit = compared.line, facts.policy.coverage_limit
    if not line.is_loss or line.drop >= limit:  # so large a drop is reported by itself
        return
    gap = round(best - compared.uncharged - (line.after.percent or 0), 2)
    if gap >= limit:
        message = f"Line coverage is {gap:.1f} points below the branch's best of {best:.1f}%"
        items = files_that_lost(compared.old, compared.new, facts.diff)
        yield coverage_eroded.finding(compared.check, message, items, identities=[f"{best:.2f}"])


@Rule("coverage-raised", "improvement", rank=350, meaning="Line or branch coverage rose.")
def coverage_raised(facts: Facts) -> Findings:
    compared = _compared(facts)
    if compared is None:
        return
    metrics = (_line_metric(compared.listed, compared.new), _branch_metric(compared.listed, compared.new))
    gains = [metric for metric in metrics if metric.drop <= -_SMALLEST_RISE and metric.shown_points]
    if gains:
        items = [Item(f"{gain.name} coverage", before=gain.before.text, after=gain.after.text) for gain in gains]
        yield coverage_raised.finding(compared.check, _sentence(gains), items)


def next_best(facts: Facts, current: float | None) -> float | None:
    """Return the branch's best line coverage once this commit is on it."""
    best = best_coverage(facts.baseline.history)
    if best is None:
        return current
    if current is None:
        return best
    compared = _compared(facts)
    line = compared.line if compared else None
    if compared:
        best = round(best - compared.uncharged, 2)
    if line and line.is_loss and round(best - current, 2) >= facts.policy.coverage_limit:
        return current  # this loss was reported and merged, so the next change does not answer for it
    if line and line.drop > 0 and not line.is_loss:
        best = round(best - line.drop, 2)  # covered code was deleted
    return max(best, current)


def lost_its_coverage(facts: Facts, pair: CheckPair) -> bool:
    """Whether a check no longer reports coverage of files that still exist, and no other check took them over."""
    if pair.head.coverage or not (pair.base and pair.base.coverage):
        return False
    if not all(each.head.complete for each in facts.pairs):  # any of those might have had it
        return False
    changes = (facts.diff.change("old", path) if facts.diff else None for path in pair.base.coverage)
    return any(change is None or change.new for change in changes) and not _heirs(facts, pair)


def _heirs(facts: Facts, pair: CheckPair) -> list[str]:
    """The checks that newly cover files whose coverage `pair` no longer reports."""
    if pair.head.coverage or not (pair.base and pair.base.coverage):
        return []
    heirs = []
    for other in facts.pairs:
        is_old = facts.base_config is None or other.name in facts.base_config.checks
        had = other.base.coverage if other.base and is_old else None
        gained = (other.head.coverage or {}).keys() - (had or {}).keys()
        if not gained.isdisjoint(pair.base.coverage):
            heirs.append(other.name)
    return heirs


@lru_cache(maxsize=1)  # three rules ask
def _compared(facts: Facts) -> _Comparison | None:
    """Merge the coverage that both sides measure. Return None where a side has none, or the head's is partial."""
    covered = [pair for pair in facts.pairs if pair.head.coverage or (pair.base and pair.base.coverage)]
    if facts.quick or not all(pair.head.complete for pair in covered):
        return None
    alike = {pair.name for pair in covered if pair.head.coverage and pair.base and pair.base.coverage}
    for pair in covered:
        if heirs := _heirs(facts, pair):
            alike |= {pair.name, *heirs}
    pairs = [pair for pair in covered if pair.name in alike]
    old = merged_coverage(pair.base for pair in pairs if pair.base)
    new = merged_coverage(pair.head for pair in pairs)
    if not (old and new):
        return None
    is_outdated = any(pair.base.reader < pair.head.reader for pair in pairs if pair.base)
    listed = as_now_read(old, new, facts.diff) if is_outdated else old
    charged = with_unlisted_debt(listed, new, facts.diff) if facts.diff else listed
    return _Comparison(pairs[0].name if len(pairs) == 1 else None, charged, new, listed, old)


def _like_for_like(facts: Facts, metrics: list[_Metric]) -> str:
    """Say so where a change is counted from other totals than those that the table shows for the base."""
    whole = merged_coverage(facts.baseline.checks.values()) or {}
    totals = {line_ratio(whole.values()).text, branch_ratio(whole.values()).text}
    return "" if all(metric.before.text in totals for metric in metrics) else ", over the same files on both sides"


def _sentence(metrics: list[_Metric]) -> str:
    return ", and ".join(map(str, metrics)).capitalize()
