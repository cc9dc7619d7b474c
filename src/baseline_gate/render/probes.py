"""Probe results, case by case, for a terminal. templates/probes.md.j2 lays out the same for Markdown."""

from collections.abc import Iterator

from rich.console import RenderableType

from baseline_gate.model.plan import PlannedProbes
from baseline_gate.model.probe_results import Tally
from baseline_gate.model.probe_table import ProbeRow, ProbeTable
from baseline_gate.model.probes import ProbeOutcome
from baseline_gate.model.report import Report
from baseline_gate.model.words import clipped, count
from baseline_gate.render.console import grid, line
from baseline_gate.render.text import one_line

_MOST = 30  # rows of a comparison; a rebuild's grades are all that it has to say, so it shows them all
_WORDS = {
    "passed": "PASS",
    "failed": "FAIL",
    "unstable": "UNSTABLE",
    "unverified": "not verified",
    "absent": "–",
    "error": "COULD NOT RUN",
}


def probe_tables(report: Report) -> Iterator[RenderableType]:
    for table in report.probes:
        yield line(f"\n{one_line(_caption(table))}", style="bold")
        rows = [_cells(row) for row in (table.rows if report.is_rebuild else table.rows[:_MOST])]
        used = [title for title in rows[0] if any(row[title] for row in rows)] if rows else []
        yield grid(used, ([row[title] for title in used] for row in rows))
        if len(table.rows) > len(rows):
            yield line(f"… and {len(table.rows) - len(rows):,} more; --report FILE writes them all", 2, "dim")


def planned_probes(plan: PlannedProbes) -> str:
    """Give a set's size, its classes and its cost in one line."""
    if plan.problem:
        return plan.problem
    if plan.total is None:
        limit = f" Cases in doubt may cost {count(plan.resample, 'call')} more." if plan.resample else ""
        return f"only the harness knows its cases; list them in `cases` to see their number and cost.{limit}"
    unclassed = plan.total - (plan.pass_class or 0) - (plan.fail_class or 0)
    size = f"{count(plan.total, 'case')}: {plan.pass_class} pass-class, {plan.fail_class} fail-class"
    if unclassed:
        size += f", {unclassed} with no class"
    if not plan.calls:
        return f"{size}. An earlier step runs them."
    scorer = " Each answer is also scored." if plan.scored else ""
    return f"{size}. A run usually makes {count(plan.calls, 'call')}, and at most {plan.most_calls:,}.{scorer}"


def _caption(table: ProbeTable) -> str:
    parts = [f"{table.check}: {table.passed:,} of {table.total:,} pass"]
    for part in table.split:
        name = f"{part.group}-class" if part.group else "no class"
        parts.append(f"{name} {part.passed} of {part.total}")
    if means := [f"{mean:.2f}" for mean in (table.mean_before, table.mean_after) if mean is not None]:
        parts.append(f"mean score {' → '.join(means)}")
    if table.calls:
        parts.append(count(table.calls, "call"))
    return " · ".join(parts)


def _cells(row: ProbeRow) -> dict[str, str]:
    return {
        "Case": clipped(row.id, 70),
        "Class": row.group or "",
        "Baseline": _side(row.before, row.runs_before, row.score_before),
        "New": _side(row.after, row.runs_after, row.score_after),
        "Delta": f"{row.delta:+g}" if row.delta else "",
        "Edit": row.edit or "",
        "Reason": "" if row.after == "passed" and row.before else clipped(row.reason, 200),
    }


def _side(outcome: ProbeOutcome | None, runs: Tally | None, score: float | None) -> str:
    parts = [_WORDS.get(outcome or "", "")]
    if runs and runs.passed and runs.missed:
        parts.append(f"({runs.passed}/{runs.answered})")
    if score is not None:
        parts.append(f"{score:.4g}")
    return " ".join(parts)
