"""JUnit XML as linters write it, where each failure is a diagnostic."""

import re
from collections.abc import Iterator
from itertools import islice

from baseline_gate.formats.diagnostics import text
from baseline_gate.formats.diagnostics.dialects import COLUMN, LINE, PATH
from baseline_gate.formats.diagnostics.fields import level, line_number
from baseline_gate.formats.report_text import ReportText
from baseline_gate.formats.xml_stream import Element, elements
from baseline_gate.model.diagnostics import Diagnostic, Level
from baseline_gate.model.parsed import Parsed

_TEST_RUNNER = re.compile(
    r"""<testsuites?\s[^>]*(?:name=["'](?:pytest|jest tests|vitest tests|Mocha Tests|nextest-run)["']|surefire)"""
    r"""|<property\s+name=["']go\.version"""
)
_PLACE = re.compile(rf"{PATH}(?<=\w){LINE}(?:{COLUMN})?(?::? |$)")
_FILE_NAME = re.compile(r".*\.[A-Za-z]\w*")
_LINE_AND_LEVEL = re.compile(r"line (?P<line>\d+), col \d+, (?:(?P<level>Error|Warning) - )?")
_TOOL_PREFIX = re.compile(r"org\.(?:ruff|eslint|biome)\.")


def is_of_a_test_runner(report: ReportText) -> bool:
    """Whether the report bears a test runner's mark. A lint check may run real tests too."""
    return bool(_TEST_RUNNER.search("".join(islice(report.chunks(), 1))))


def read(report: ReportText) -> Parsed:
    found: list[Diagnostic] = []
    for case in elements(report, "testcase"):
        for failure in case.iterchildren("failure", "error"):
            found += _diagnostics(case, failure)
    return Parsed("junit-lint", diagnostics=found, oldest_reader=2)


def _diagnostics(case: Element, failure: Element) -> Iterator[Diagnostic]:
    body = (failure.text or "").strip()
    message = failure.get("message") or body.partition("\n")[0]
    own_place = _PLACE.match(message)
    # mypy and others put all of their usual output into one failure.
    listed = [] if own_place else text.diagnostics_in(body.splitlines())
    if listed:
        yield from listed
        return
    place = own_place or _PLACE.fullmatch(body) or _PLACE.match(case.get("classname", ""))
    stated = _LINE_AND_LEVEL.match(body)
    line = next((match["line"] for match in (place, stated) if match), case.get("line"))
    yield Diagnostic(
        place["path"] if place else _file(case),
        line_number(line),
        _level(case, failure, stated["level"] if stated else None),
        _TOOL_PREFIX.sub("", case.get("name", "")),
        message[own_place.end() :] if own_place else message,
    )


def _level(case: Element, failure: Element, stated: str | None) -> Level:
    """The level that the failure's text states, or else the case's property, or else the failure's type."""
    severity = case.find("properties/property[@name='severity']")
    words = (stated, None if severity is None else severity.get("value"), failure.get("type"))
    return next((each for each in map(level, words) if each != "unstated"), "error")


def _file(case: Element) -> str:
    """The file that a case or its suite names."""
    suite = next(case.iterancestors("testsuite"), case)
    names = (case.get("file"), suite.get("file"), suite.get("name"), case.get("classname"))
    return next((name for name in names if name and _FILE_NAME.fullmatch(name)), "")
