"""Reads a report of any known format. A new format is one module and one row of a table here."""

import io
import re
from collections.abc import Iterator
from importlib import import_module
from itertools import chain, islice, pairwise
from types import ModuleType
from typing import BinaryIO

from baseline_gate.formats.json_records import outline
from baseline_gate.formats.limits import MAX_FILE, MIB
from baseline_gate.formats.report_text import ReportText
from baseline_gate.model.errors import ReportError, UnknownFormatError
from baseline_gate.model.parsed import Parsed

# Reader -> a pattern for the root element. The first row that matches wins.
_XML = {
    "cases.junit": r"<testsuites?[\s/>]",
    "cases.trx": r"<TestRun[\s/>]",
    "cases.nunit": r"<test-run[\s/>]",
    "cases.xunit": r"<assemblies[\s/>]|<assembly\s[^>]*\b(?:test-framework|run-date|total)=",
    "coverage.clover": r"<coverage\b[^>]*>\s*(?:<!--[^>]*>\s*)*<(?:test)?project\b",
    "coverage.cobertura": r"<coverage(?:\s[^>]*-(?:rate|valid)=|[^>]*>\s*(?:<!--[^>]*>\s*)*<(?:sources|packages)\b)",
    "coverage.jacoco": r"<report\s+name=[^>]*(?:/>|>\s*<(?:sessioninfo|group|package|counter|/report)\b)",
    "diagnostics.checkstyle": r"<checkstyle[\s/>]",
}
# Reader -> sets of keys, of which the first object has one in full.
_JSON = {
    "cases.ctrf": ({"results.tests"}, {"results.tool", "results.summary"}),
    "cases.go_test": ({"Action", "Package"}, {"Action", "ImportPath"}, {"Action", "Test"}, {"Action", "Time"}),
    "cases.jest": ({"numTotalTests"}, {"testResults.assertionResults"}),
    "diagnostics.sarif": ({"runs.tool"}, {"runs.results"}, {"runs", "version"}, {"runs", "$schema"}),
    "diagnostics.eslint": ({"filePath", "messages"}, {"results.filePath", "results.messages"}),
    "diagnostics.ruff": ({"filename", "location.row"}, {"code", "end_location.row"}),
    "diagnostics.pylint": ({"message-id"}, {"symbol", "path"}, {"messages.messageId"}, {"messages", "statistics"}),
    "diagnostics.clippy": ({"reason", "package_id"}, {"reason", "success"}, {"reason", "message.spans"}),
    "diagnostics.mypy_json": ({"file", "line", "severity", "hint"},),
}
# Reader -> a pattern from the start of a line.
_LINES = {
    "coverage.lcov": r"SF:.+\n\s*(?:[A-Z]{2,4}:|end_of_record)|TN:.*\s+SF:",
    "coverage.go_profile": r"mode: (?:set|count|atomic)[ \t]*$",
    "cases.libtest": (
        r"running \d+ tests?$"
        r"| *Running (?:unittests )?\S.*\.rs \(.*-[0-9a-f]{16}(?:\.\w+)?\)$"
        r"|error: could not compile `[\w-]+` \((?:lib test|bin \S+ test|test \S+)\)"
    ),
    "cases.tap": (
        r"TAP version \d+[ \t]*$"
        r"|1\.\.\d+[ \t]*(?:#.*)?\n(?:.*\n){0,200}? *(?:(?:not )?ok(?: \d| -|$| \w)|Bail out!)"
        r"|\A\s*1\.\.\d+[ \t]*(?:#.*)?\s*\Z"
        r"|(?:not )?ok(?! *\t)(?: \d+ - |\b.*\n(?:.*\n){0,200}?(?:1\.\.\d+[ \t]*$|(?:not )?ok 2\b))"
    ),
}
# What fits none of these is searched, line by line, for diagnostics in text.
_TEXT = "diagnostics.text"
_LINT_AS_JUNIT = "diagnostics.junit"

_CANDIDATE = re.compile(r'\n(?=<[?!\w]|[ \t]*<\?xml|\[\s*\{|\{\s*")')
_PROLOG = re.compile(r"\s*(?:<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*(?:\[.*?\]\s*)?>)\s*", re.DOTALL)
_MOST_CANDIDATES = 2000  # in one chunk
_MOST_PROLOGS = 20  # among those; one that never closes takes long to rule out


def read_report(stream: BinaryIO, name: str, *, of_analyser: bool = False) -> Parsed:
    """Read the report that a seekable stream holds. `name` is for error messages only.

    `of_analyser` says that a linter or a type checker wrote it, so that the failures in JUnit XML are diagnostics.
    """
    try:
        if stream.seek(0, io.SEEK_END) > MAX_FILE:
            raise ReportError(f"the file is larger than {MAX_FILE // MIB:,} MiB; split it into several reports")
        report = ReportText.open(stream)
        reader, start = _detect(report)
        report = report._replace(start=start)
        if of_analyser and reader == "cases.junit" and not _module(_LINT_AS_JUNIT).is_of_a_test_runner(report):
            reader = _LINT_AS_JUNIT
        elif of_analyser and reader == "cases.libtest":  # a linter compiles the tests too
            reader = _TEXT
        parsed: Parsed = _module(reader).read(report)
    except ReportError as error:
        raise type(error)(f"{name}: {error}") from None
    return parsed


def _module(reader: str) -> ModuleType:
    return import_module(f"{__package__}.{reader}")


def _detect(report: ReportText) -> tuple[str, int]:
    """Find the first report in the text. Return its reader, and where it starts."""
    offset = 0
    blank = True
    for chunk, following in pairwise(chain(report.chunks(), [""])):
        window = chunk + following
        indent = len(window) - len(window.lstrip()) if blank else 0
        blank = blank and chunk.isspace()
        window = window[indent:]
        in_lines, limit = _first_in_lines(window)
        for start in _candidates(window, min(limit, len(chunk) - indent)):
            reader_at = _json_at if window[start] in "[{" else _xml_at
            if found := reader_at(window, start):
                reader, position = found
                return reader, offset + indent + position
        if in_lines and limit < len(chunk):
            return in_lines, 0
        offset += len(chunk)
    if blank:
        raise UnknownFormatError("the file is empty")
    return _TEXT, 0


def _first_in_lines(window: str) -> tuple[str | None, int]:
    """Find the first report in a line-based format. Return its reader and its start, or None and the window's end."""
    first, start = None, len(window)
    for reader, pattern in _LINES.items():
        match = re.match(pattern, window, re.MULTILINE) or re.search(f"\n(?:{pattern})", window, re.MULTILINE)
        if match and match.start() < start:
            first, start = reader, match.start()
    return first, start


def _candidates(window: str, end: int) -> Iterator[int]:
    """Yield the starts of the lines before `end` that may open XML or JSON."""
    prologs = 0
    for match in islice(_CANDIDATE.finditer("\n" + window), _MOST_CANDIDATES):
        start = match.start()
        if start >= end:
            return
        if window.startswith(("<!", "<?"), start):
            prologs += 1
            if prologs > _MOST_PROLOGS:
                continue
        yield start


def _xml_at(window: str, start: int) -> tuple[str, int] | None:
    root, end = start, start + 20_000
    while prolog := _PROLOG.match(window, root, end):
        root = prolog.end()
    for reader, pattern in _XML.items():
        if re.compile(pattern).match(window, root, end):
            return reader, root
    if "<?xml" in window[start:root] and (tag := re.match(r"<[\w:.-]+", window[root : root + 80])):
        raise UnknownFormatError(f"XML with the root {tag[0]}> is in no known report format, or is truncated")
    return None


def _json_at(window: str, start: int) -> tuple[str, int] | None:
    keys = outline(window, start)
    for reader, key_sets in _JSON.items():
        if any(key_set <= keys for key_set in key_sets):
            return reader, start
    return None
