"""A branch's history, as a table and as one self-contained page."""

from collections.abc import Sequence
from dataclasses import dataclass

from baseline_gate.model.history import Entry
from baseline_gate.render.environment import environment

_WIDTH, _HEIGHT = 860, 130
_CHARTS = {
    "Tests": {"tests_total": "all", "tests_passed": "passed"},
    "Coverage, %": {"coverage_line": "lines", "coverage_branch": "branches"},
    "Diagnostics": {"lint_errors": "lint errors", "lint_warnings": "lint warnings", "type_errors": "type errors"},
}
_COLUMNS = {
    "Tests": "tests_total",
    "Failed": "tests_failed",
    "Lines %": "coverage_line",
    "Branches %": "coverage_branch",
    "Lint errors": "lint_errors",
    "Lint warnings": "lint_warnings",
    "Type errors": "type_errors",
}


@dataclass(frozen=True)
class Point:
    x: float
    y: float
    value: str
    entry: Entry


@dataclass(frozen=True)
class Chart:
    title: str
    low: str
    high: str
    series: dict[str, list[Point]]


def render_history(entries: Sequence[Entry], repository_url: str | None = None) -> str:
    """Render the history as an HTML page with charts."""
    charts = [chart for title, keys in _CHARTS.items() if (chart := _chart(title, keys, entries))]
    return (
        environment()
        .get_template("history.html.j2")
        .render(
            entries=entries,
            charts=charts,
            marks=[(_x(index, len(entries)), entry) for index, entry in enumerate(entries) if entry.regressions],
            columns=list(_COLUMNS),
            rows=[(entry, _cells(entry)) for entry in reversed(entries)],
            repository_url=repository_url,
            width=_WIDTH,
            height=_HEIGHT,
        )
    )


def render_series(entries: Sequence[Entry], *, colour: bool = False) -> str:
    """Render the history as tables for a terminal."""
    from baseline_gate.render.console import grid, printed

    rows = [((e.commit or "")[:7], e.timestamp[:10], *_cells(e), "; ".join(e.regressions)) for e in entries]
    vanished = [((entry.commit or "")[:7], name) for entry in entries for name in entry.vanished]
    tables = [grid(["Commit", "Date", *_COLUMNS, "Regressions"], rows)]
    if vanished:
        tables.append(grid(["Commit", "Vanished test"], vanished))
    return printed(tables, colour=colour)


def _cells(entry: Entry) -> list[str]:
    return [_number(getattr(entry, key)) for key in _COLUMNS.values()]


def _number(value: float | None) -> str:
    if value is None:
        return "–"
    return f"{value:,}" if isinstance(value, int) else f"{value:.1f}"


def _x(index: int, length: int) -> float:
    return round(_WIDTH * index / (length - 1) if length > 1 else _WIDTH / 2, 1)


def _chart(title: str, labels: dict[str, str], entries: Sequence[Entry]) -> Chart | None:
    """Plot some totals on one scale. Return None if no entry has any of them."""
    measured = {label: _measured(entries, total) for total, label in labels.items()}
    values = [value for by_index in measured.values() for value in by_index.values()]
    if not values:
        return None
    low = min(values)
    high = max(*values, low + 1)

    def point(index: int, value: float) -> Point:
        y = round(_HEIGHT * (high - value) / (high - low), 1)
        return Point(_x(index, len(entries)), y, _number(value), entries[index])

    series = {
        label: [point(index, value) for index, value in by_index.items()]
        for label, by_index in measured.items()
        if by_index
    }
    return Chart(title, _number(low), _number(high), series)


def _measured(entries: Sequence[Entry], total: str) -> dict[int, float]:
    """Return one total by the index of each entry that has it."""
    values = [getattr(entry, total) for entry in entries]
    return {index: value for index, value in enumerate(values) if value is not None}
