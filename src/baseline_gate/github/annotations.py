"""Shows findings as annotations on the lines they concern."""

from collections.abc import Iterator, Sequence
from itertools import islice

from baseline_gate.github.console import ANNOTATIONS, AnnotationLevel, Console
from baseline_gate.model.report import Finding, Item, Report


def annotate(console: Console, report: Report) -> None:
    """Annotates what holds the change as errors, and the other critical findings and the warnings as warnings."""
    if report.error:
        console.annotate("error", report.error, title="No verdict")
    blocking = report.unaccepted if report.result == "fail" else []
    blocking_ids = {finding.id for finding in blocking}
    notable = report.of("critical") + report.of("warning")
    others = [finding for finding in notable if not finding.accepted and finding.id not in blocking_ids]
    _annotate_all(console, "error", blocking)
    _annotate_all(console, "warning", others)


def _annotate_all(console: Console, level: AnnotationLevel, findings: Sequence[Finding]) -> None:
    for finding, item in islice(_round_robin(findings), console.room(level)):
        lines = [finding.message, item.name, item.detail, item.note] if item else [finding.message, finding.advice]
        place = {"file": item.path, "line": item.line, "endLine": item.end_line} if item and not item.at_base else {}
        console.annotate(level, "\n".join(filter(None, lines)), title=finding.rule, **place)


def _round_robin(findings: Sequence[Finding]) -> Iterator[tuple[Finding, Item | None]]:
    """Each finding's first item, then each one's second, and so on, since there is room for only ten."""
    for index in range(ANNOTATIONS):
        for finding in findings:
            if index < len(finding.items):
                yield finding, finding.items[index]
            elif index == 0:
                yield finding, None
