"""What formatters print when they only check. Each function reads one line, as those of `dialects` do.

A file that needs formatting is one diagnostic, since the places that a formatter names shift with every edit.
"""

import re
from collections.abc import Sequence

from baseline_gate.formats.diagnostics.dialects import COLUMN, LINE, PATH
from baseline_gate.formats.diagnostics.fields import line_number
from baseline_gate.model.diagnostics import Diagnostic

CODE = "format"
STARTS = ("would reformat ", "Would reformat: ", "error: cannot ", "[warn] ", "[error] ", "Diff in ", "--- ")

_BLACK_FAILURES = (
    re.compile(rf"error: cannot parse: {PATH}{LINE}{COLUMN}$"),
    re.compile(rf"error: cannot format {PATH}: (?:Cannot parse[^:]*: (?P<line>\d+))?"),
)
_PRETTIER_FILE = re.compile(rf"\[warn\] (?!Ignored |Code style |-){PATH}(?<!\.)$")
_PRETTIER_FAILURE = re.compile(rf"\[error\] {PATH}: (?P<message>\w*Error: .*?)(?: \((?P<line>\d+){COLUMN}\))?$")
_RUSTFMT_PLACE = re.compile(r"Diff in (?:\\\\\?\\)?(?P<path>.+\.rs)(?::| at line )\d+:$")
_EXTENSION = re.compile(r"\.[A-Za-z]\w*$")


def unformatted(path: str) -> Diagnostic:
    return Diagnostic(path, 0, "unstated", CODE, "The file is not formatted")


def black(line: str, _ahead: Sequence[str]) -> Diagnostic | None:
    """black: `would reformat path`, or an error where it cannot parse the file."""
    if line.startswith("would reformat "):
        return unformatted(line.removeprefix("would reformat "))
    for form in _BLACK_FAILURES:
        if found := form.match(line):
            return Diagnostic(found["path"], line_number(found["line"]), "error", "", "The file cannot be formatted")
    return None


def ruff(line: str, _ahead: Sequence[str]) -> Diagnostic | None:
    """`ruff format`, before it took the layout of `ruff check`: `Would reformat: path`."""
    return unformatted(line.removeprefix("Would reformat: ")) if line.startswith("Would reformat: ") else None


def prettier(line: str, _ahead: Sequence[str]) -> Diagnostic | None:
    """Prettier: `[warn] path`, or an error where it cannot parse the file."""
    found = _PRETTIER_FILE.match(line)
    if found and _EXTENSION.search(line):
        return unformatted(found["path"])
    found = _PRETTIER_FAILURE.match(line)
    if found:
        return Diagnostic(found["path"], line_number(found["line"]), "error", "", found["message"])
    return None


def rustfmt(line: str, _ahead: Sequence[str]) -> Diagnostic | None:
    """rustfmt: `Diff in path:line:`."""
    found = _RUSTFMT_PLACE.match(line)
    return unformatted(found["path"]) if found else None


def diff(line: str, ahead: Sequence[str]) -> Diagnostic | None:
    """Any formatter's `--diff`: the header of a unified diff from a file to itself."""
    if not (line.startswith("--- ") and ahead[0].startswith("+++ ")):
        return None
    old, new = (header[4:].partition("\t")[0] for header in (line, ahead[0]))
    return unformatted(new) if old.removesuffix(".orig") == new and _EXTENSION.search(new) else None
