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
    "Probes": {"probes_total": "all", "probes_passed": "passed"},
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

_Series = list[float | None]  # a value for each entry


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
    """Render the page: a chart for each kind of total, the regressions, and a row for each commit."""
    charts = [
        _chart(title, {label: _totals(entries, key) for key, label in keys.items()}, entries)
        for title, keys in _CHARTS.items()
    ]
    charts += [_chart(f"Mean score of {name}", {"mean": means}, entries, 2) for name, means in _scores(entries).items()]
    columns = _columns(entries)
    rows = [(entry, [cells[index] for cells in columns.values()]) for index, entry in enumerate(entries)]
    template = environment().get_template("history.html.j2")
    return template.render(
        entries=entries,
        charts=[chart for chart in charts if chart],
        marks=[(_x(index, len(entries)), entry) for index, entry in enumerate(entries) if entry.regressions],
        columns=list(columns),
        rows=rows[::-1],
        repository_url=repository_url,
        width=_WIDTH,
        height=_HEIGHT,
    )


def render_history_text(entries: Sequence[Entry], *, colour: bool = False) -> str:
    """Render the table for a terminal."""
    from baseline_gate.render.console import grid, printed

    columns = _columns(entries)
    rows = [
        ((entry.commit or "")[:7], entry.timestamp[:10], *cells, "; ".join(entry.regressions))
        for entry, *cells in zip(entries, *columns.values(), strict=True)
    ]
    tables = [grid(["Commit", "Date", *columns, "Regressions"], rows)]
    vanished = [((entry.commit or "")[:7], name) for entry in entries for name in entry.vanished]
    if vanished:
        tables.append(grid(["Commit", "Vanished test"], vanished))
    return printed(tables, colour=colour)


def _columns(entries: Sequence[Entry]) -> dict[str, list[str]]:
    """Give each column's title and cells. Probes have columns only on a branch that has had any."""
    columns = {title: [_number(value) for value in _totals(entries, key)] for title, key in _COLUMNS.items()}
    if any(entry.probes_total is not None for entry in entries):
        columns["Probes"] = [
            "–" if entry.probes_total is None else f"{entry.probes_passed}/{entry.probes_total}" for entry in entries
        ]
    for name, means in _scores(entries).items():
        columns[f"{name} score"] = [_number(mean, 2) for mean in means]
    return columns


def _totals(entries: Sequence[Entry], key: str) -> _Series:
    return [getattr(entry, key) for entry in entries]


def _scores(entries: Sequence[Entry]) -> dict[str, _Series]:
    names = dict.fromkeys(name for entry in entries for name in entry.scores)
    return {name: [entry.scores.get(name) for entry in entries] for name in names}


def _number(value: float | None, digits: int = 1) -> str:
    if value is None:
        return "–"
    return f"{value:,}" if isinstance(value, int) else f"{value:.{digits}f}"


def _x(index: int, length: int) -> float:
    return round(_WIDTH * index / (length - 1) if length > 1 else _WIDTH / 2, 1)


def _chart(title: str, lines: dict[str, _Series], entries: Sequence[Entry], digits: int = 1) -> Chart | None:
    """Scale some series into one chart, which spans at least ten of the last digit. None if they have no value."""
    values = [value for line in lines.values() for value in line if value is not None]
    if not values:
        return None
    low = min(values)
    high = max(*values, low + 10 ** (1 - digits))
    series: dict[str, list[Point]] = {}
    for label, line in lines.items():
        for index, value in enumerate(line):
            if value is not None:
                y = round(_HEIGHT * (high - value) / (high - low), 1)
                point = Point(_x(index, len(entries)), y, _number(value, digits), entries[index])
                series.setdefault(label, []).append(point)
    return Chart(title, _number(low, digits), _number(high, digits), series)
