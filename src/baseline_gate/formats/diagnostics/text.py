"""Diagnostics in plain output. Every line is tried on every dialect, since one command may run several tools."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice

from baseline_gate.formats.diagnostics import dialects
from baseline_gate.formats.report_text import ReportText
from baseline_gate.model.diagnostics import Diagnostic
from baseline_gate.model.errors import ReportError, UnknownFormatError
from baseline_gate.model.parsed import Parsed

# Format -> what reads a line, given the few that follow it.
_DIALECTS: dict[str, Callable[[str, Sequence[str]], Diagnostic | None]] = {
    "mypy-text": dialects.mypy,
    "tsc-text": dialects.tsc,
    "gcc-text": dialects.gcc,
    "flake8-text": dialects.flake8,
    "ruff-text": dialects.ruff,
    "go-vet-text": dialects.go_vet,
}
_CLEAN = {"Success: no issues found": "mypy-text", "All checks passed!": "ruff-text", "Found 0 errors.": "tsc-text"}
_CLEAN_STARTS = tuple(_CLEAN)
# Nearly all of a long log fails this one quick test.
_HINT = re.compile(r": (?:(?<=[\d)]: )|error:|warning:)")
_EMPTY_LIST = re.compile(r"^\[\s*\]\s*$", re.MULTILINE)
_AHEAD = 6
_SHORT = 12  # lines; more than a package manager's banner and footer


@dataclass
class _Scan:
    """What the lines so far have given."""

    found: dict[tuple[Diagnostic, str], None] = field(default_factory=dict)  # each with its exact place
    first: str = ""  # the format of the first diagnostic
    clean: str = ""  # the format of a tool that says it found nothing
    halted: bool = False

    def take(self, line: str, ahead: Sequence[str]) -> None:
        if line.startswith(_CLEAN_STARTS):
            self.clean = next(name for start, name in _CLEAN.items() if line.startswith(start))
        elif line.endswith(dialects.MYPY_HALTED):
            self.halted = True
        elif line and not line[0].isspace() and ("-->" in ahead[0] or _HINT.search(line)):
            for name, match in _DIALECTS.items():
                if diagnostic := match(line, ahead):
                    # With no line to go by, two that read alike may be two problems.
                    place = _exact_place(line, ahead) if diagnostic.line else str(len(self.found))
                    self.found[diagnostic, place] = None
                    self.first = self.first or name
                    break

    @property
    def diagnostics(self) -> list[Diagnostic]:
        return [diagnostic for diagnostic, _ in self.found]


def read(report: ReportText) -> Parsed:
    scan = _scanned(report.lines())
    found = scan.diagnostics
    if scan.halted and not any(diagnostic.line for diagnostic in found):
        raise ReportError("mypy stopped before it checked anything" + (f" ({found[0].message})" if found else ""))
    if scan.first or scan.clean:
        return Parsed(scan.first or scan.clean, diagnostics=found, plain_text=True)
    if _is_empty_list(report):
        return Parsed("empty-json", diagnostics=[])
    raise UnknownFormatError("the content is in no known report format, or is truncated")


def diagnostics_in(lines: Iterable[str]) -> list[Diagnostic]:
    """Read output that another report quotes."""
    return _scanned(lines).diagnostics


def _scanned(lines: Iterable[str]) -> _Scan:
    scan = _Scan()
    for line, ahead in _with_following(lines):
        scan.take(line, ahead)
    return scan


def _exact_place(line: str, ahead: Sequence[str]) -> str:
    """The text that holds a diagnostic's column. It tells two alike on one line from one that is printed twice."""
    if "-->" in ahead[0]:
        return ahead[0].strip()
    if ahead[1].strip() == "^":  # javac has only a caret, below the source line
        return ahead[1]
    return line


def _with_following(lines: Iterable[str]) -> Iterator[tuple[str, Sequence[str]]]:
    padded = chain(filter(None, map(str.rstrip, lines)), [""] * _AHEAD)
    ahead = deque(islice(padded, _AHEAD))
    for line in padded:
        ahead.append(line)
        yield ahead.popleft(), ahead


def _is_empty_list(report: ReportText) -> bool:
    """Whether this is the clean report of ESLint, ruff or pylint, and not a `[]` that a test printed."""
    lines = list(islice(filter(None, map(str.strip, report.lines())), _SHORT + 1))
    if len(lines) > _SHORT or any(line.startswith(("---", "===")) for line in lines):
        return False
    return bool(_EMPTY_LIST.search("\n".join(lines)))
