"""tsc: `path(line,column): error TS1: message`, its `--pretty` form, and errors that concern no file."""

import re
from collections.abc import Sequence

from baseline_gate.formats.diagnostics.fields import level, line_number
from baseline_gate.formats.diagnostics.places import COLUMN, LINE, PATH
from baseline_gate.model.diagnostics import Diagnostic

_REST = r"(?P<level>error|warning|message|suggestion) (?P<code>[A-Z]+\d+): (?P<message>.*)"
_FORMS = (
    re.compile(rf"{PATH}\((?P<line>\d+)(?:,\d+){{0,3}}\): {_REST}"),
    re.compile(rf"{PATH}{LINE}{COLUMN} - {_REST}"),
    re.compile(rf"(?P<path>)(?P<line>)(?=error TS){_REST}"),
)


def match(line: str, _ahead: Sequence[str]) -> Diagnostic | None:
    for form in _FORMS:
        if found := form.match(line):
            number = line_number(found["line"])
            return Diagnostic(found["path"], number, level(found["level"]), found["code"], found["message"])
    return None
