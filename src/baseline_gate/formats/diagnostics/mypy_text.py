"""mypy: `path:line: error: message  [code]`. Its notes only explain an error."""

import re
from collections.abc import Sequence
from itertools import takewhile

from baseline_gate.formats.diagnostics.fields import level, line_number
from baseline_gate.formats.diagnostics.places import COLUMN, LINE, PATH
from baseline_gate.model.diagnostics import Diagnostic

HALTED = "(errors prevented further checking)"

_LINE = re.compile(
    rf"{PATH}(?:(?<=\.py)|(?<=\.pyi))(?:{LINE}(?:{COLUMN}){{0,3}})?: (?P<level>error|warning):(?: (?P<message>.*))?$"
)
_CODE = re.compile(r"\s\[([a-z][a-z0-9-]*)\]$")
_NOT_WRAPPED = re.compile(r"$|\s|Found \d+ error|.*: (?:error|warning|note):")


def match(line: str, ahead: Sequence[str]) -> Diagnostic | None:
    if not (found := _LINE.match(line)):
        return None
    message = found["message"] or ""
    if not _CODE.search(message):
        # `--pretty` wraps a message at a place that depends on the path's length.
        whole = " ".join([message, *takewhile(lambda text: not _NOT_WRAPPED.match(text), ahead)]).strip()
        message = whole if _CODE.search(whole) else message
    code = _CODE.search(message)
    message = message[: code.start()].rstrip() if code else message
    return Diagnostic(
        found["path"], line_number(found["line"]), level(found["level"]), code[1] if code else "", message
    )
