"""pylint's `json` and `json2`."""

from baseline_gate.formats.diagnostics.fields import level, line_number
from baseline_gate.formats.json_records import records, string
from baseline_gate.formats.report_text import ReportText
from baseline_gate.model.diagnostics import Diagnostic
from baseline_gate.model.parsed import Parsed


def read(report: ReportText) -> Parsed:
    found = [
        Diagnostic(
            string(record, "path"),
            line_number(record.get("line")),
            level(string(record, "type")),
            string(record, "message-id") or string(record, "messageId") or string(record, "symbol"),
            string(record, "message"),
        )
        for record in records(report, "path", within="messages")
    ]
    return Parsed("pylint-json", diagnostics=found)
