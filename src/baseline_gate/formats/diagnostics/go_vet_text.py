"""go vet, the Go compiler, staticcheck and golangci-lint: `path.go:line:column: message`."""

import re
from collections.abc import Sequence

from baseline_gate.formats.diagnostics.fields import line_number
from baseline_gate.formats.diagnostics.places import COLUMN, LINE, PATH
from baseline_gate.model.diagnostics import Diagnostic

_LINE = re.compile(rf"(?:vet(?:\.exe)?: )?{PATH}(?<=\.go){LINE}{COLUMN}: (?P<message>.*)")


def match(line: str, _ahead: Sequence[str]) -> Diagnostic | None:
    found = _LINE.match(line)
    return found and Diagnostic(found["path"], line_number(found["line"]), "unstated", "", found["message"])
