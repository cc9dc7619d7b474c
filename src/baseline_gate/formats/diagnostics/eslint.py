"""ESLint's `json` and `json-with-metadata`."""

from baseline_gate.formats.diagnostics.fields import level, line_number
from baseline_gate.formats.json_records import records, string, tables
from baseline_gate.formats.report_text import ReportText
from baseline_gate.model.diagnostics import Diagnostic
from baseline_gate.model.parsed import Parsed

_SEVERITIES = {"1": "warning", "2": "error"}


def read(report: ReportText) -> Parsed:
    found = [
        Diagnostic(
            string(file, "filePath"),
            line_number(message.get("line")),
            level("error" if message.get("fatal") else _SEVERITIES.get(str(message.get("severity")))),
            string(message, "ruleId"),
            string(message, "message"),
        )
        for file in records(report, "filePath", within="results")
        for message in tables(file, "messages")
    ]
    return Parsed("eslint-json", diagnostics=found)
