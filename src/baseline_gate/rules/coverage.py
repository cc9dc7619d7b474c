"""Rules about total coverage, merged over every check that has a baseline."""

import math
from dataclasses import dataclass, replace

from baseline_gate.model.coverage import Coverage, FileCoverage, Ratio, branch_ratio, line_ratio
from baseline_gate.model.history import best_coverage
from baseline_gate.model.report import Item, finding_id
from baseline_gate.model.severity import Severity
from baseline_gate.model.snapshot import merged_coverage
from baseline_gate.model.words import count
from baseline_gate.rules.facts import Facts
from baseline_gate.rules.rule import Findings, Rule

_SHOWN = 0.05  # points; less would print as 0.0


@dataclass(frozen=True)
class _Move:
    metric: str
    before: Ratio
    after: Ratio

    @property
    def drop(self) -> float:
        """In points. Rounded, so that a drop of exactly the limit is not lost to binary fractions."""
        if self.before.percent is None or self.after.percent is None:
            return 0.0
        return round(self.before.percent - self.after.percent, 6)

    @property
    def is_loss(self) -> bool:
        """Deleting covered code lowers the share too, but leaves nothing more untested."""
        return self.drop > 0 and self.after.missed > self.before.missed

    def __str__(self) -> str:
        verb = "fell" if self.drop > 0 else "rose"
        return f"{self.metric} coverage {verb} {abs(self.drop):.1f} points to {_percent(self.after)}"


@dataclass(frozen=True)
class _Sides:
    check: str | None
    old: Coverage
    new: Coverage

    @property
    def moves(self) -> tuple[_Move, _Move]:
        old, new = self.old.values(), self.new.values()
        return _Move("line", line_ratio(old), line_ratio(new)), _Move("branch", branch_ratio(old), branch_ratio(new))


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
    if (sides := _sides(facts)) is None:
        return
    policy = facts.policy
    bound = min(policy.coverage_tolerance, math.nextafter(policy.coverage_limit, -1))
    if not (losses := [move for move in sides.moves if move.is_loss and move.drop > bound]):
        return
    worst = max(move.drop for move in losses)
    # A test that failed by no fault of the change stopped short of the lines that it usually runs.
    excused = any(retrial.verdict != "real" for retrial in facts.evidence.retrials.values())
    severity: Severity = "critical" if worst >= policy.coverage_limit and not excused else "warning"
    message = _sentence(losses) + (", in a run with flaky or already failing tests" if excused else "")
    found = coverage_dropped.finding(sides.check, message, _losers(facts, sides), severity=severity)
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
    sides, best = _sides(facts), best_coverage(facts.baseline.history)
    if sides is None or best is None or not (line := sides.moves[0]).is_loss:
        return
    gap = round(best - (line.after.percent or 0), 2)
    if gap >= facts.policy.coverage_limit > line.drop:
        message = f"Line coverage is {gap:.1f} points below the branch's best of {best:.1f}%"
        yield coverage_eroded.finding(sides.check, message, _losers(facts, sides), identities=[f"{best:.2f}"])


@Rule("coverage-raised", "improvement", rank=350, meaning="Line or branch coverage rose.")
def coverage_raised(facts: Facts) -> Findings:
    sides = _sides(facts)
    if sides and (gains := [move for move in sides.moves if move.drop <= -_SHOWN]):
        items = [
            Item(f"{move.metric} coverage", before=_percent(move.before), after=_percent(move.after)) for move in gains
        ]
        yield coverage_raised.finding(sides.check, _sentence(gains), items)


def next_best(facts: Facts, current: float | None) -> float | None:
    """The branch's best line coverage once this commit is on it."""
    sides, best = _sides(facts), best_coverage(facts.baseline.history)
    if best is None or current is None:
        return current if best is None else best
    line = sides.moves[0] if sides else None
    if line and line.is_loss and round(best - current, 2) >= facts.policy.coverage_limit:
        return current  # this loss was reported and merged, so the next change does not answer for it
    if line and line.drop > 0 and not line.is_loss:
        best = round(best - line.drop, 2)
    return max(best, current)


def sized_id(rule: str, check: str | None, size: int) -> str:
    """The size is in the id, so that an acceptance says how much was accepted without anything being stored."""
    return finding_id(rule, check, [str(size)])


def _sides(facts: Facts) -> _Sides | None:
    covered = [pair for pair in facts.pairs if pair.head.coverage or (pair.base and pair.base.coverage)]
    if facts.quick or not all(pair.head.complete for pair in covered):
        return None
    pairs = [pair for pair in covered if pair.base]
    old = merged_coverage(pair.base for pair in pairs if pair.base)
    new = merged_coverage(pair.head for pair in pairs)
    return _Sides(pairs[0].name if len(pairs) == 1 else None, old, new) if old and new else None


def _losers(facts: Facts, sides: _Sides) -> list[Item]:
    """The files that miss more than before, worst first."""
    losses = []
    for path, after in sides.new.items():
        change = facts.diff.change("new", path) if facts.diff else None
        before = sides.old.get((change and change.old) or path, FileCoverage())
        lines, branches = (ratio([after]).missed - ratio([before]).missed for ratio in (line_ratio, branch_ratio))
        if lines > 0 or branches > 0:
            counts = {count(lines, "more line"): lines, count(branches, "more branch", "more branches"): branches}
            more = " and ".join(words for words, number in counts.items() if number > 0)
            note = f"{more} missed" + ("; the change did not touch this file" if facts.diff and not change else "")
            item = Item(
                path, path, before=_percent(line_ratio([before])), after=_percent(line_ratio([after])), note=note
            )
            losses.append((lines + branches, item))
    return [item for _, item in sorted(losses, key=lambda loss: -loss[0])]


def _percent(ratio: Ratio) -> str | None:
    return None if ratio.percent is None else f"{ratio.percent:.1f}%"


def _sentence(moves: list[_Move]) -> str:
    return ", and ".join(map(str, moves)).capitalize()
