"""Diagnostics in plain output. Every line is tried on every dialect, since one command may run several tools."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice

from baseline_gate.formats.diagnostics import dialects, formatters, layouts
from baseline_gate.formats.report_text import ReportText
from baseline_gate.model.diagnostics import Diagnostic
from baseline_gate.model.errors import ReportError, UnknownFormatError
from baseline_gate.model.parsed import Parsed

_Dialects = dict[str, Callable[[str, Sequence[str]], Diagnostic | None]]

# Format -> what reads a line, given the few that follow it.
_DIALECTS: _Dialects = {
    "mypy-text": dialects.mypy,
    "tsc-text": dialects.tsc,
    "gcc-text": dialects.gcc,
    "flake8-text": dialects.flake8,
    "ruff-text": dialects.ruff,
    "go-vet-text": dialects.go_vet,
    "golangci-text": dialects.golangci,
    "rubocop-text": dialects.rubocop,
}
_FORMATTERS: _Dialects = {
    "black-text": formatters.black,
    "ruff-format-text": formatters.ruff,
    "prettier-text": formatters.prettier,
    "rustfmt-text": formatters.rustfmt,
    "format-diff": formatters.diff,
}
_OF_THE_FIRST_READERS = {"mypy-text", "tsc-text", "gcc-text", "flake8-text", "ruff-text", "go-vet-text"}
# Format -> how its tool says that it found nothing.
_CLEAN = {
    "mypy-text": r"Success: no issues found",
    "ruff-text": r"All checks passed!",
    "tsc-text": r"Found 0 errors\.",
    "pyright-text": r"0 errors, 0 warnings, 0 \w+$",
    "rubocop-text": r"\d+ files? inspected, no offenses detected",
    "golangci-text": r"0 issues\.$",
    "prettier-text": r"All matched files use Prettier code style!",
    "black-text": r"\d+ files? would be left unchanged\.$",
    "ruff-format-text": r"\d+ files? already formatted$",
}
_ANY_CLEAN = re.compile("|".join(_CLEAN.values()))
# Nearly all of a long log fails these quick tests.
_HINT = re.compile(r": (?:(?<=[\d)]: )|error:|warning:)")
_INDENTED_HINT = re.compile(r"\s+\d+:\d|\s\s[^\s\"]")
_EMPTY_LIST = re.compile(r"^\[\s*\]\s*$", re.MULTILINE)
_AHEAD = 12
_SHORT = 12  # lines; more than a package manager's banner and footer


@dataclass
class Scan:
    """What the lines so far have given."""

    found: dict[tuple[Diagnostic, str], str] = field(default_factory=dict)  # each, with its exact place -> its format
    clean: list[str] = field(default_factory=list)  # the format of each tool that says it found nothing
    heading: str = ""  # the last file that had a line to itself
    halted: bool = False

    def take(self, line: str, ahead: Sequence[str]) -> bool:
        """Read one line. Return whether it is a diagnostic."""
        for name, diagnostic in self._attempts(line, ahead):
            if diagnostic:
                self.found.setdefault((diagnostic, self._place(diagnostic, line, ahead)), name)
                return True
        if line[0].isspace():
            return False
        if _ANY_CLEAN.match(line):
            self.clean += [name for name, words in _CLEAN.items() if re.match(words, line)]
        elif line.endswith(dialects.MYPY_HALTED):
            self.halted = True
        elif ahead[0][:1].isspace() and layouts.is_heading(line):
            self.heading = line
        return False

    @property
    def diagnostics(self) -> list[Diagnostic]:
        return [diagnostic for diagnostic, _ in self.found]

    def _attempts(self, line: str, ahead: Sequence[str]) -> Iterator[tuple[str, Diagnostic | None]]:
        if line[0].isspace():
            if _INDENTED_HINT.match(line):
                yield "eslint-text", layouts.eslint(line, self.heading)
                yield "pyright-text", layouts.pyright(line, ahead)
            return
        if line.endswith("━"):
            yield "biome-text", layouts.biome(line, ahead)
        if line.startswith(formatters.STARTS):
            yield from ((name, match(line, ahead)) for name, match in _FORMATTERS.items())
        if "-->" in ahead[0] or _HINT.search(line):
            yield from ((name, match(line, ahead)) for name, match in _DIALECTS.items())

    def _place(self, diagnostic: Diagnostic, line: str, ahead: Sequence[str]) -> str:
        if diagnostic.line:
            return _exact_place(line, ahead)
        # With no line to go by, two that read alike may be two problems.
        return "" if diagnostic.code == formatters.CODE else str(len(self.found))


def read(report: ReportText) -> Parsed:
    scan = _scanned(report.lines())
    found = scan.diagnostics
    if scan.halted and not any(diagnostic.line for diagnostic in found):
        raise ReportError("mypy stopped before it checked anything" + (f" ({found[0].message})" if found else ""))
    formats = list(dict.fromkeys(scan.found.values()))
    if formats or scan.clean:
        oldest = 1 if _OF_THE_FIRST_READERS.issuperset(formats) else 2
        return Parsed([*formats, *scan.clean][0], diagnostics=found, plain_text=True, oldest_reader=oldest)
    if _is_empty_list(report):
        return Parsed("empty-json", diagnostics=[])
    raise UnknownFormatError("the content is in no known report format, or is truncated")


def diagnostics_in(lines: Iterable[str]) -> list[Diagnostic]:
    """Read output that another report quotes."""
    return _scanned(lines).diagnostics


def _scanned(lines: Iterable[str]) -> Scan:
    scan = Scan()
    for line, ahead in with_following(lines):
        scan.take(line, ahead)
    return scan


def _exact_place(line: str, ahead: Sequence[str]) -> str:
    """The text that holds a diagnostic's column. It tells two alike on one line from one that is printed twice."""
    if "-->" in ahead[0]:
        return ahead[0].strip()
    if ahead[1].strip() == "^":  # javac has only a caret, below the source line
        return ahead[1]
    return line


def with_following(lines: Iterable[str]) -> Iterator[tuple[str, Sequence[str]]]:
    """Yield each line that is not blank, with the next few."""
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
