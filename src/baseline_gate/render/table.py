"""The comparison table, as plain values that every output lays out in its own way."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from baseline_gate.model.coverage import shown_change
from baseline_gate.model.mutants import MutantTotals
from baseline_gate.model.report import CheckSummary, Finding, Report
from baseline_gate.model.totals import Totals
from baseline_gate.model.words import count

Mood = Literal["good", "warning", "bad", "none"]

_BARS = "▁▂▃▄▅▆▇█"
_STATUSES = {"pass": "passed", "fail": "failed", "error": "errored", "not-run": "not run", "skipped": "skipped"}
_COVERAGE_RULES = ("coverage-dropped", "coverage-eroded")
_TREND_TOTALS = {"tests": "tests_total", "types": "type_errors", "lint": "lint_errors"}
_DIAGNOSTICS = ("error", "warning")  # counts that take a plural
_ABSENT = "–"


@dataclass(frozen=True, slots=True)
class Row:
    """A row as templates see it. Its field names are public."""

    mood: Mood
    name: str
    base: str
    head: str
    difference: str = ""
    trend: str = ""


def rows(report: Report) -> list[Row]:
    """Make a row for each check, then one for each kind of coverage that was measured, and one for mutants."""
    table = [_check_row(report, check) for check in report.checks]
    for name, total in (("line coverage", "coverage_line"), ("branch coverage", "coverage_branch")):
        if getattr(report.current, total) is not None:
            table.append(_coverage_row(report, name, total))
    if report.patch_coverage is not None:
        mood = _mood(found for found in report.findings if found.rule == "change-untested")
        table.append(Row(mood, "changed lines", "", f"{report.patch_coverage:.0f}% covered"))
    if report.mutants:
        table.append(_mutants_row(report, report.mutants))
    return table


def _check_row(report: Report, check: CheckSummary) -> Row:
    new = _counts(check.current)
    old = _counts(check.baseline) if check.baseline else {}
    differences = {what: new[what] - old[what] for what in new if what in old}
    difference = ", ".join(f"{_signed(by, '+,')} {_noun(what, by)}" for what, by in differences.items() if by)
    base = _described(old) or _STATUSES.get(check.baseline_status or "", _ABSENT)
    head = "carried over" if check.status == "carried" else (_described(new) or _STATUSES[check.status])
    mood: Mood = "none"
    if check.status in ("pass", "fail", "error"):
        mood = _mood(f for f in report.findings if f.check == check.name and f.rule not in _COVERAGE_RULES)
    alone = sum(other.kind == check.kind for other in report.checks) == 1  # the history has totals, not checks
    trend = _trend(report, _TREND_TOTALS[check.kind]) if alone and check.kind in _TREND_TOTALS else ""
    return Row(mood, check.name, base, head, difference, trend)


def _coverage_row(report: Report, name: str, total: str) -> Row:
    old, new = getattr(report.baseline or Totals(), total), getattr(report.current, total)
    mood = _mood(found for found in report.findings if found.rule in _COVERAGE_RULES)
    fell = old is not None and new < old
    if mood != "good" and not fell:  # the finding is about the other kind of coverage
        mood = "none"
    base = _ABSENT if old is None else f"{old:.1f}%"
    points = 0 if old is None else shown_change(old, new)
    difference = _signed(points, "+.1f") if points else ""
    return Row(mood, name, base, f"{new:.1f}%", difference, _trend(report, total))


def _mutants_row(report: Report, mutants: MutantTotals) -> Row:
    tried = mutants.caught + mutants.survived
    if not tried:
        return Row("none", "mutants", "", "no result")
    mood = _mood(found for found in report.findings if found.rule in ("change-unchecked", "mutant-survived"))
    return Row(mood, "mutants", "", f"{mutants.caught:,} of {count(tried, 'mutant')} caught")


def _counts(totals: Totals) -> dict[str, int]:
    """Pick a check's measured counts, by the word that follows each in a cell."""
    passed, failed = totals.tests_passed, totals.tests_failed
    if totals.probes_total is not None:
        passed, failed = totals.probes_passed, totals.probes_total - (totals.probes_passed or 0)
    counts = {
        "passed": passed,
        "failed": failed,
        "skipped": totals.tests_skipped,
        "error": totals.lint_errors if totals.type_errors is None else totals.type_errors,
        "warning": totals.lint_warnings,
    }
    return {what: number for what, number in counts.items() if number is not None}


def _described(counts: dict[str, int]) -> str:
    """Word the counts that are not 0. Return "" where nothing was counted."""
    if not counts:
        return ""
    if not any(counts.values()):
        return "no tests" if "passed" in counts else "clean"
    return ", ".join(f"{number:,} {_noun(what, number)}" for what, number in counts.items() if number)


def _noun(what: str, number: int) -> str:
    return f"{what}s" if what in _DIAGNOSTICS and abs(number) != 1 else what


def _signed(number: float, style: str) -> str:
    return format(number, style).replace("-", "−")


def _mood(findings: Iterable[Finding]) -> Mood:
    """Mark a row by its worst finding. An accepted one counts as a warning."""
    severities = {"warning" if found.accepted else found.severity for found in findings}
    if "critical" in severities:
        return "bad"
    return "warning" if "warning" in severities else "good"


def _trend(report: Report, total: str) -> str:
    """Draw one of the totals over the branch's latest commits, if there are three and it moved."""
    values = [getattr(totals, total) for totals in (*report.trend, report.current)]
    known = [value for value in values if value is not None]
    if len(known) < 3 or min(known) == max(known):
        return ""
    low, high = min(known), max(known)
    return "".join(_BARS[round((value - low) / (high - low) * (len(_BARS) - 1))] for value in known)
