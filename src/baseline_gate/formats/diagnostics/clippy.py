"""Cargo's `--message-format=json`, from clippy or from rustc alone."""

import re

from baseline_gate.formats.diagnostics.fields import level, line_number
from baseline_gate.formats.json_records import Record, records, string, table, tables
from baseline_gate.formats.report_text import ReportText
from baseline_gate.model.diagnostics import Diagnostic
from baseline_gate.model.parsed import Parsed

_SUMMARY = re.compile(r"aborting due to|\d+ warnings? emitted")
_FOREIGN = re.compile(r"<|/|[A-Za-z]:")  # Cargo names the workspace's own files by relative paths


def read(report: ReportText) -> Parsed:
    # Cargo repeats a message for each target that compiles the file.
    found: dict[tuple[Diagnostic, int], None] = {}
    for record in records(report, "reason"):
        message = table(record, "message")
        severity = level(string(message, "level").partition(":")[0])
        text = string(message, "message")
        span = _own_span(message)
        if severity in ("error", "warning") and (span or not _SUMMARY.match(text)):
            line, code = line_number(span.get("line_start")), string(table(message, "code"), "code")
            diagnostic = Diagnostic(string(span, "file_name"), line, severity, code, text)
            found[diagnostic, line_number(span.get("column_start"))] = None
    return Parsed("clippy-json", diagnostics=[diagnostic for diagnostic, _ in found])


def _own_span(message: Record) -> Record:
    """Find the primary span, or where the project calls the foreign macro that holds it."""
    spans = tables(message, "spans")
    span = next((span for span in spans if span.get("is_primary")), spans[0] if spans else {})
    while _FOREIGN.match(string(span, "file_name")) and (caller := table(table(span, "expansion"), "span")):
        span = caller
    return span
