"""The dialects of plain output. Each function reads one line, given the few that follow it, or gives None."""

import re
from collections.abc import Sequence
from itertools import takewhile

from baseline_gate.formats.diagnostics.fields import level, line_number
from baseline_gate.model.diagnostics import Diagnostic

# A path may hold a drive letter and single spaces. Two spaces mean that a test runner is quoting the line.
PATH = r"(?P<path>(?:[A-Za-z]:(?=[\\/]))?[^\s:](?:[^\s:]| (?! ))*?)"
LINE = r":(?P<line>\d+)"
COLUMN = r":\d+"


MYPY_HALTED = "(errors prevented further checking)"

_MYPY_LINE = re.compile(
    rf"{PATH}(?:(?<=\.py)|(?<=\.pyi))(?:{LINE}(?:{COLUMN}){{0,3}})?: (?P<level>error|warning):(?: (?P<message>.*))?$"
)
_MYPY_CODE = re.compile(r"\s\[([a-z][a-z0-9-]*)\]$")
_MYPY_NOT_WRAPPED = re.compile(r"$|\s|Found \d+ error|.*: (?:error|warning|note):")


def mypy(line: str, ahead: Sequence[str]) -> Diagnostic | None:
    """mypy: `path:line: error: message  [code]`. Its notes only explain an error."""
    found = _MYPY_LINE.match(line)
    if not found:
        return None
    message = found["message"] or ""
    if not _MYPY_CODE.search(message):
        # `--pretty` wraps a message at a place that depends on the path's length.
        whole = " ".join([message, *takewhile(lambda text: not _MYPY_NOT_WRAPPED.match(text), ahead)]).strip()
        message = whole if _MYPY_CODE.search(whole) else message
    code = _MYPY_CODE.search(message)
    message = message[: code.start()].rstrip() if code else message
    return Diagnostic(
        found["path"], line_number(found["line"]), level(found["level"]), code[1] if code else "", message
    )


_TSC_REST = r"(?P<level>error|warning|message|suggestion) (?P<code>[A-Z]+\d+): (?P<message>.*)"
_TSC_FORMS = (
    re.compile(rf"{PATH}\((?P<line>\d+)(?:,\d+){{0,3}}\): {_TSC_REST}"),
    re.compile(rf"{PATH}{LINE}{COLUMN} - {_TSC_REST}"),
    re.compile(rf"(?P<path>)(?P<line>)(?=error TS){_TSC_REST}"),
)


def tsc(line: str, _ahead: Sequence[str]) -> Diagnostic | None:
    """tsc: `path(line,column): error TS1: message`, its `--pretty` form, and errors that concern no file."""
    for form in _TSC_FORMS:
        if found := form.match(line):
            number = line_number(found["line"])
            return Diagnostic(found["path"], number, level(found["level"]), found["code"], found["message"])
    return None


_GCC_LINE = re.compile(
    rf"{PATH}{LINE}(?P<column>{COLUMN})?: (?P<level>(?i:fatal error|error|warning|note))"
    r"(?:\[(?P<code>[\w:-]+)\])?: (?P<message>.*)"
)
_GCC_CODE = re.compile(r" \[(-W[^\]\s]+|[A-Z]+\d+|[a-z]+(?:[-.][\w.,-]+))\]$")
_GCC_EXTENSION = re.compile(r"\.(?!mk$)[A-Za-z][\w+]*$")
_GCC_BARE_NAME = re.compile(r"\S*[A-Za-z]")


def gcc(line: str, _ahead: Sequence[str]) -> Diagnostic | None:
    """gcc, clang, javac and tools that imitate them: `path:line:column: warning: message [code]`."""
    found = _GCC_LINE.match(line)
    if not found:
        return None
    path, message = found["path"], found["message"]
    # Neither make's own warnings nor a time of day at the start of a log line.
    if not (_GCC_EXTENSION.search(path) or (found["column"] and _GCC_BARE_NAME.fullmatch(path))):
        return None
    code = found["code"] or ""
    if named := _GCC_CODE.search(message):
        code, message = named[1], message[: named.start()]
    # A compiler's notes explain the line before. ShellCheck's are findings of their own.
    if found["level"].lower() == "note" and not code.startswith("SC"):
        return None
    return Diagnostic(path, line_number(found["line"]), level(found["level"]), code, message)


_FLAKE8_START = rf"{PATH}(?P<cell>:cell \d+)?{LINE}"
_FLAKE8_REST = r" (?:\[\*\] )?(?P<message>.*)"
_FLAKE8_FORMS = (
    re.compile(
        rf"{_FLAKE8_START}(?:{COLUMN})?: \[?(?P<code>[A-Z]{{1,8}}\d{{1,5}})(?:\([\w-]+\), [^\]]*)?[\]:]?{_FLAKE8_REST}"
    ),
    re.compile(rf"{_FLAKE8_START}{COLUMN}: (?P<code>[a-z]+(?:-[a-z0-9]+)+|SyntaxError):{_FLAKE8_REST}"),
    re.compile(rf"{_FLAKE8_START}: \[(?P<code>[a-z]+(?:-[a-z0-9]+)+)\]{_FLAKE8_REST}"),
)
_PYLINT_MODULE = re.compile(r"==[\w.-]+:\[?\d")


def flake8(line: str, ahead: Sequence[str]) -> Diagnostic | None:
    """flake8, pycodestyle, pylint and ruff's `concise`: `path:line:column: CODE message`."""
    for form in _FLAKE8_FORMS:
        if found := form.match(line):
            number = 0 if found["cell"] else line_number(found["line"])
            # Below a report of duplicate code, pylint lists the modules that it is about.
            message = "\n".join([found["message"], *takewhile(_PYLINT_MODULE.match, ahead)])
            return Diagnostic(found["path"], number, "unstated", found["code"], message)
    return None


_RUFF_HEADING = re.compile(
    r"(?:(?P<level>error|warning|info)\[(?P<named>[\w-]+)\](?:\[\*\])?:?|(?P<code>[A-Z]+\d+|[a-z][a-z0-9-]+(?=:)):?)"
    r" (?:\[\*\] )?(?P<message>.*)"
)
_RUFF_PLACE = re.compile(rf"\s*--> {PATH}(?P<cell>:cell \d+)?{LINE}{COLUMN}$")


def ruff(line: str, ahead: Sequence[str]) -> Diagnostic | None:
    """ruff's default output: `CODE message`, and ` --> path:line:column` below it."""
    place = _RUFF_PLACE.match(ahead[0])
    # rustc has the same layout, and prints it whenever Cargo builds tests.
    if not place or place["path"].endswith(".rs"):
        return None
    found = _RUFF_HEADING.match(line)
    if not found:
        return None
    number = 0 if place["cell"] else line_number(place["line"])
    return Diagnostic(place["path"], number, level(found["level"]), found["named"] or found["code"], found["message"])


_GO_VET_LINE = re.compile(rf"(?:vet(?:\.exe)?: )?{PATH}(?<=\.go){LINE}{COLUMN}: (?P<message>.*)")


def go_vet(line: str, _ahead: Sequence[str]) -> Diagnostic | None:
    """go vet, the Go compiler, staticcheck and golangci-lint: `path.go:line:column: message`."""
    found = _GO_VET_LINE.match(line)
    if not found:
        return None
    return Diagnostic(found["path"], line_number(found["line"]), "unstated", "", found["message"])


_GOLANGCI_LINE = re.compile(rf"{PATH}(?<=\.go){LINE}: (?P<message>.* \(\w+\))$")


def golangci(line: str, _ahead: Sequence[str]) -> Diagnostic | None:
    """Those of golangci-lint's linters that give no column: `path.go:line: message (linter)`."""
    found = _GOLANGCI_LINE.match(line)
    if not found:
        return None
    return Diagnostic(found["path"], line_number(found["line"]), "unstated", "", found["message"])


_RUBOCOP_LINE = re.compile(
    rf"{PATH}{LINE}{COLUMN}: (?P<level>[IRCWEF]): (?:\[\w+\] )?(?:(?P<code>\w+(?:/\w+)+): )?(?P<message>.*)"
)
# RuboCop fails on a convention as on an error, unless it is told otherwise.
_RUBOCOP_LEVELS = {"I": "note", "E": "error", "F": "error"}


def rubocop(line: str, _ahead: Sequence[str]) -> Diagnostic | None:
    """RuboCop: `path:line:column: C: [Correctable] Department/Cop: message`."""
    found = _RUBOCOP_LINE.match(line)
    if not found:
        return None
    severity = level(_RUBOCOP_LEVELS.get(found["level"]))
    return Diagnostic(found["path"], line_number(found["line"]), severity, found["code"] or "", found["message"])
