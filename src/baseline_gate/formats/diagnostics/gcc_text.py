"""gcc, clang, javac and tools that imitate them: `path:line:column: warning: message [code]`."""

import re
from collections.abc import Sequence

from baseline_gate.formats.diagnostics.fields import level, line_number
from baseline_gate.formats.diagnostics.places import COLUMN, LINE, PATH
from baseline_gate.model.diagnostics import Diagnostic

_LINE = re.compile(
    rf"{PATH}{LINE}(?P<column>{COLUMN})?: (?P<level>(?i:fatal error|error|warning|note))"
    r"(?:\[(?P<code>[\w:-]+)\])?: (?P<message>.*)"
)
_CODE = re.compile(r" \[(-W[^\]\s]+|[A-Z]+\d+|[a-z]+(?:[-.][\w.,-]+))\]$")
_EXTENSION = re.compile(r"\.(?!mk$)[A-Za-z][\w+]*$")
_BARE_NAME = re.compile(r"\S*[A-Za-z]")


def match(line: str, _ahead: Sequence[str]) -> Diagnostic | None:
    if not (found := _LINE.match(line)):
        return None
    path, message = found["path"], found["message"]
    # Neither make's own warnings nor a time of day at the start of a log line.
    if not (_EXTENSION.search(path) or (found["column"] and _BARE_NAME.fullmatch(path))):
        return None
    code = found["code"] or ""
    if named := _CODE.search(message):
        code, message = named[1], message[: named.start()]
    # A compiler's notes explain the line before. ShellCheck's are findings of their own.
    if found["level"].lower() == "note" and not code.startswith("SC"):
        return None
    return Diagnostic(path, line_number(found["line"]), level(found["level"]), code, message)
