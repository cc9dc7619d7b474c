"""The plain output that gives a diagnostic a block of lines. Each function reads its first, as in `dialects`."""

import re
from collections.abc import Sequence
from itertools import takewhile

from baseline_gate.formats.diagnostics.dialects import COLUMN, LINE, PATH
from baseline_gate.formats.diagnostics.fields import level, line_number
from baseline_gate.formats.diagnostics.formatters import unformatted
from baseline_gate.model.diagnostics import Diagnostic, Level

_MARKS: dict[str, Level] = {"×": "error", "✖": "error", "!": "warning", "⚠": "warning", "i": "note", "ℹ": "note"}

_PYRIGHT_LINE = re.compile(
    rf"\s\s{PATH}(?:{LINE}{COLUMN} -|(?<=\.py):|(?<=\.py) -) (?P<level>error|warning|information): (?P<message>.*)"
)
_PYRIGHT_RULE = re.compile(r"\s\((report[A-Z]\w+)\)$")


def pyright(line: str, ahead: Sequence[str]) -> Diagnostic | None:
    """pyright: `  path:line:column - error: message`. The rule ends the last of the indented lines below."""
    found = _PYRIGHT_LINE.match(line)
    if not found:
        return None
    last = [line, *takewhile(lambda text: text[:3].isspace(), ahead)][-1]
    rule = _PYRIGHT_RULE.search(last)
    message = _PYRIGHT_RULE.sub("", found["message"])
    return Diagnostic(
        found["path"], line_number(found["line"]), level(found["level"]), rule[1] if rule else "", message
    )


_HEADING = re.compile(r"(?:/|[A-Za-z]:\\)(?:\S| (?! ))*\.\w+|[^\s:]*\.[A-Za-z]\w*")
_ESLINT_ROW = re.compile(rf"\s+(?P<line>\d+){COLUMN}\s+(?P<level>error|warning|[✖⚠])\s+(?P<rest>.*)")
_ESLINT_RULE = re.compile(r"\(?([\w@/-]+)\)?")


def is_heading(line: str) -> bool:
    """Whether the line is only a file's path, as above that file's diagnostics."""
    return bool(_HEADING.fullmatch(line))


def eslint(line: str, heading: str) -> Diagnostic | None:
    """ESLint, and stylelint and yamllint too: `  line:column  error  message  rule`, below a heading."""
    found = _ESLINT_ROW.match(line)
    if not (found and heading):
        return None
    message, _, last = found["rest"].rpartition("  ")
    rule = _ESLINT_RULE.fullmatch(last) if message else None
    severity = _MARKS.get(found["level"]) or level(found["level"])
    if rule is None:
        return Diagnostic(heading, line_number(found["line"]), severity, "", found["rest"])
    return Diagnostic(heading, line_number(found["line"]), severity, rule[1], message.rstrip())


_BIOME_TITLE = re.compile(rf"{PATH}(?:{LINE}{COLUMN})? (?P<code>[a-z][\w/]*)(?: +[A-Z]+)* +━+$")


def biome(line: str, ahead: Sequence[str]) -> Diagnostic | None:
    """Biome: `path:line:column rule ━━━`, and the message below it, after a mark for its level."""
    found = _BIOME_TITLE.match(line)
    if not found:
        return None
    if found["code"] == "format":
        return unformatted(found["path"])
    mark, _, message = ahead[0].strip().partition(" ")
    return Diagnostic(found["path"], line_number(found["line"]), _MARKS.get(mark, "unstated"), found["code"], message)
