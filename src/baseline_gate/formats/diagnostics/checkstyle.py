"""Checkstyle's XML, which detekt, ktlint, PHPStan, golangci-lint and others write too."""

from baseline_gate.formats.diagnostics.fields import level, line_number
from baseline_gate.formats.report_text import ReportText
from baseline_gate.formats.xml_stream import elements
from baseline_gate.model.diagnostics import Diagnostic
from baseline_gate.model.parsed import Parsed


def read(report: ReportText) -> Parsed:
    found = []
    for element in elements(report, "error", "exception"):
        path = next((file.get("name", "") for file in element.iterancestors("file")), "")
        get = element.get
        if element.tag == "exception":
            found.append(Diagnostic(path, 0, "error", "", (element.text or "").strip().partition("\n")[0]))
        elif get("severity") != "ignore":
            line = line_number(get("line"))
            found.append(Diagnostic(path, line, level(get("severity")), get("source", ""), get("message", "")))
    return Parsed("checkstyle", diagnostics=found)
