"""The report and the plan, for a terminal."""

from collections.abc import Iterator, Sequence

from rich.console import RenderableType
from rich.text import Text

from baseline_gate.model.plan import Plan
from baseline_gate.model.report import Finding, Item, Report
from baseline_gate.model.severity import SEVERITIES
from baseline_gate.render import items, table
from baseline_gate.render.console import grid, line, printed
from baseline_gate.render.headline import headline, provenance
from baseline_gate.render.probes import planned_probes, probe_tables
from baseline_gate.render.text import one_line

COLOURS = {"pass": "green", "warn": "yellow", "fail": "red", "overridden": "cyan", "error": "red"}
_MARKS = {"good": ("✓", "green"), "warning": ("!", "yellow"), "bad": ("✗", "red"), "none": ("-", "dim")}
_SECTIONS = {  # title, colour, and items per finding
    "critical": ("Critical", "red", 20),
    "warning": ("Warnings", "yellow", 10),
    "improvement": ("Improvements", "green", 5),
    "note": ("Notes", "blue", 5),
}


def render_text(report: Report, *, colour: bool = False) -> str:
    return printed(_report(report), colour=colour)


def render_plan(plan: Plan, *, colour: bool = False) -> str:
    return printed(_plan(plan), colour=colour)


def _report(report: Report) -> Iterator[RenderableType]:
    yield line(headline(report), style=f"bold {COLOURS[report.result]}")
    if report.error and report.checks:  # an error that ended the run has been printed already
        yield from (line(one_line(text), 2) for text in report.error.splitlines()[1:])
    cells = [
        (Text(*_MARKS[row.mood]), row.name, row.base, row.head, row.difference, row.trend) for row in table.rows(report)
    ]
    if cells:
        yield grid(["", "Check", "Base", "This change", "Difference", ""], cells)
    for severity in SEVERITIES:
        title, colour, most = _SECTIONS[severity]
        findings = report.of(severity)
        if findings:
            yield line(f"\n{title}", style=f"bold {colour}")
        for found in findings:
            yield from _finding(found, len(found.items) if found.rule == "spec-debt" else most)
    yield from probe_tables(report)
    if report.discovered:
        yield from _list("Discovered commands", [f"{check.name}: {check.command}" for check in report.checks])
    yield from _list("Not verified", report.unverified)
    source = f"Baseline: {(report.baseline.commit or '')[:7]}, {provenance(report)}." if report.baseline else ""
    if closing := " ".join(filter(None, [source, *report.baseline_notes])):
        yield line(f"\n{one_line(closing)}", style="dim")


def _finding(found: Finding, most: int) -> Iterator[Text]:
    serious = found.severity in ("critical", "warning")
    yield Text.assemble(line(one_line(found.message), 2, "bold"), line(f"[{found.rule} {found.id}]", 2, "dim"))
    if found.accepted:
        yield line(one_line(f"Accepted by {found.accepted.by}: {found.accepted.reason}"), 4)
    rows = items.folded(found.items)
    for item in rows[:most]:
        yield from _item(found, item, serious=serious)
    if len(rows) > most:
        yield line(f"… and {len(rows) - most:,} more; --report FILE writes them all", 4, "dim")
    if serious and found.advice:
        yield line(found.advice, 4, "italic")
    if serious and found.reproduce:
        yield line(f"$ {found.reproduce}", 4, "cyan")


def _item(found: Finding, item: Item, *, serious: bool) -> Iterator[Text]:
    """Write an item on one line. A serious finding's excerpt goes below, if it has several lines."""
    most_lines = 20 if items.is_about_a_command(found) else 8
    excerpt = items.excerpt(found, item, most_lines if serious else 1)
    goes_below = serious and "\n" in excerpt
    diff = items.diff(found, item)
    words = [
        items.place(item),
        items.label(found, item),
        "" if diff else items.movement(item),
        "" if goes_below else excerpt.partition("\n")[0],
        item.note or "",
        f"Caused by {', '.join(item.culprits)}." if item.culprits else "",
    ]
    if shown := "  ".join(one_line(word) for word in words if word):
        yield line(shown, 4)
    if diff:
        yield line(diff, 6, "dim")
    if goes_below:
        yield line(excerpt, 6, "dim")


def _list(title: str, lines: Sequence[str]) -> Iterator[Text]:
    if lines:
        yield line(f"\n{title}", style="bold")
    yield from (line(f"- {one_line(text)}", 2) for text in lines)


def _plan(plan: Plan) -> Iterator[RenderableType]:
    yield line("PENDING: nothing has been run", style="bold yellow")
    rows = [("setup", "", plan.setup, "")] if plan.setup else []
    for check in plan.checks:
        reports = f"skipped: {check.skipped}" if check.skipped else ", ".join(check.reports)
        rows.append((check.name, check.kind, check.command or "", reports))
    title = "Discovered check" if plan.source == "discovery" else "Check"
    yield grid([title, "Kind", "Command", "Reports"], rows)
    probes = [f"{check.name}: {planned_probes(check.probes)}" for check in plan.checks if check.probes]
    yield from _list("Probes", probes)
    in_force = []
    for grade in (*SEVERITIES, "off"):
        rules = [rule for rule, severity in plan.rules.items() if severity == grade]
        if rules:
            in_force.append(f"{grade}: {', '.join(rules)}")
    yield from _list("Rules in force", in_force)
    policy = [f"{key} = {value}" for key, value in plan.policy.items() if value not in (None, [], {})]
    yield from _list(f"Policy, from {plan.base[:7] if plan.base else 'the defaults'}", policy)
    yield from _list("Not covered", plan.unverified)
