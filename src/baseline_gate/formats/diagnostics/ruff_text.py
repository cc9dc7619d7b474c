"""ruff's default output: `CODE message`, and ` --> path:line:column` below it."""

import re
from collections.abc import Sequence

from baseline_gate.formats.diagnostics.fields import level, line_number
from baseline_gate.formats.diagnostics.places import COLUMN, LINE, PATH
from baseline_gate.model.diagnostics import Diagnostic

_HEADING = re.compile(
    r"(?:(?P<level>error|warning|info)\[(?P<named>[\w-]+)\](?:\[\*\])?:?|(?P<code>[A-Z]+\d+|[a-z][a-z0-9-]+(?=:)):?)"
    r" (?:\[\*\] )?(?P<message>.*)"
)
_PLACE = re.compile(rf"\s*--> {PATH}(?P<cell>:cell \d+)?{LINE}{COLUMN}$")


def match(line: str, ahead: Sequence[str]) -> Diagnostic | None:
    place = _PLACE.match(ahead[0])
    # rustc has the same layout, and prints it whenever Cargo builds tests.
    if not place or place["path"].endswith(".rs") or not (found := _HEADING.match(line)):
        return None
    number = 0 if place["cell"] else line_number(place["line"])
    return Diagnostic(place["path"], number, level(found["level"]), found["named"] or found["code"], found["message"])
