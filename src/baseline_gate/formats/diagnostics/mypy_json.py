"""mypy's `--output json`."""

from baseline_gate.formats.diagnostics.fields import level, line_number
from baseline_gate.formats.json_records import records, string
from baseline_gate.formats.report_text import ReportText
from baseline_gate.model.diagnostics import Diagnostic
from baseline_gate.model.parsed import Parsed


def read(report: ReportText) -> Parsed:
    found = [
        Diagnostic(
            string(record, "file"),
            line_number(record.get("line")),
            level(string(record, "severity")),
            string(record, "code"),
            string(record, "message"),
        )
        for record in records(report, "file")
        if record.get("severity") != "note"
    ]
    return Parsed("mypy-json", diagnostics=found)
