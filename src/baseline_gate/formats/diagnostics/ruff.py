"""ruff's `json` and `json-lines`."""

from baseline_gate.formats.diagnostics.fields import level, line_number
from baseline_gate.formats.json_records import records, string, table
from baseline_gate.formats.report_text import ReportText
from baseline_gate.model.diagnostics import Diagnostic
from baseline_gate.model.parsed import Parsed


def read(report: ReportText) -> Parsed:
    found = [
        Diagnostic(
            string(record, "filename"),
            0 if record.get("cell") else line_number(table(record, "location").get("row")),  # a cell counts anew
            level(string(record, "severity")),
            string(record, "code"),
            string(record, "message"),
        )
        for record in records(report, "filename")
    ]
    return Parsed("ruff-json", diagnostics=found)
