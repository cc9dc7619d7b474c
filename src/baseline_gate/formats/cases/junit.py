"""JUnit XML, in the dialects of pytest, Surefire, Gradle, jest, vitest, PHPUnit, googletest and others."""

import re
import sys
from collections.abc import Iterable
from itertools import groupby

from baseline_gate.formats.cases.wording import detail, plain, problem
from baseline_gate.formats.report_text import ReportText
from baseline_gate.formats.xml_stream import Element, elements
from baseline_gate.model.cases import Cases, Outcome
from baseline_gate.model.parsed import Parsed

_PLAIN_PASS = ["classname", "name", "time"]  # the attributes that pytest, jest and vitest write
_INERT = {"system-out", "system-err", "properties"}
# googletest, CTest and others state an outcome in an attribute, with no child element.
_STATUSES = dict.fromkeys(("notrun", "disabled", "skipped", "ignored", "pending", "suppressed"), Outcome.SKIPPED)
_STATUSES |= dict.fromkeys(("fail", "failed", "failure", "error"), Outcome.FAILED)
# The "suite::name" of cases that runners make up when real ones could not start.
_STAND_IN = re.compile(
    r"(?P<script>.+\.[cm]?[jt]sx?)::(?P=script)"
    r"|Test suite failed to run::.*"
    r"|.*::(?:initializationError|\[(?:build|setup) failed\]|setUpClass(?: \(.*\))?|setUpModule(?: \(.*\))?|)"
    r"|.*unittest\.loader\._FailedTest.*"
    r"|pytest::internal"
    r"|::TestMain"
)


def read(report: ReportText) -> Parsed:
    cases = Cases()
    for parent, children in groupby(elements(report, "testcase", "error", "failure"), Element.getparent):
        if parent is not None:
            _add_children(cases, parent, children)
    return Parsed("junit", cases=cases)


def _add_children(cases: Cases, parent: Element, children: Iterable[Element]) -> None:
    """Add neighbouring elements of one suite. Plain passes, which are nearly all, go in by the batch."""
    suite_name, suite_file = _surroundings(parent)
    suites: list[str] = []
    names: list[str] = []
    for element in children:
        if not len(element) and element.keys() == _PLAIN_PASS:
            suite, name, _ = element.values()
            suites.append(sys.intern(suite))
            names.append(name)
            continue
        cases.add_passed(suites, names, suite_file)
        suites, names = [], []
        if element.tag == "testcase":
            _add_case(cases, element, suite_name, suite_file)
        elif parent.tag in ("testsuite", "testsuites"):
            what = f"The suite {parent.get('name', '')} failed outside any test"
            cases.problems.append(problem("outside-tests", what, element.get("message") or element.text))
    cases.add_passed(suites, names, suite_file)


def _add_case(cases: Cases, case: Element, suite_name: str, suite_file: str) -> None:
    suite, name = case.get("classname"), case.get("name")
    file = case.get("file") or suite_file
    if suite is None:
        suite = case.get("class") or (suite_name if suite_name != name else "")
    if any(child.tag not in _INERT for child in case):
        _add_judged(cases, case, suite, name or "", file)
    elif name is None and suite_name == "pytest":
        cases.problems.append(problem("unfinished", "The run was interrupted before a test ended"))
    else:
        cases.add(suite, name or "", _stated(case) if case.get("status") else Outcome.PASSED, "", file)


def _surroundings(parent: Element) -> tuple[str, str]:
    """Find the name of the nearest suite, and the nearest file that a suite names."""
    suites = [element for element in (parent, *parent.iterancestors()) if element.tag == "testsuite"]
    name = suites[0].get("name", "") if suites else ""
    files = (suite.get("file") or suite.get("filepath") for suite in suites)
    return name, next(filter(None, files), "")


def _stated(case: Element) -> Outcome:
    words = (case.get(key, "").lower() for key in ("result", "status"))
    return next((_STATUSES[word] for word in words if word in _STATUSES), Outcome.PASSED)


def _add_judged(cases: Cases, element: Element, suite: str, name: str, file: str) -> None:
    outcome, message, trace = _judge(element)
    if outcome is Outcome.FAILED and message == "collection failure":
        module = ".".join(filter(None, (suite, name))) or "the tests"
        cases.problems.append(problem("unloadable", f"pytest could not collect {module}", _last_line(trace)))
        return
    if outcome is Outcome.FAILED and _STAND_IN.fullmatch(f"{suite}::{name}"):
        where = name if suite in ("", "Test suite failed to run") else suite
        cause = message or plain(trace).strip().removeprefix("●").lstrip().removeprefix("Test suite failed to run")
        cases.problems.append(problem("unloadable", f"The tests of {where} could not run", cause))
    cases.add(suite, name, outcome, detail(message, trace), file)


def _judge(element: Element) -> tuple[Outcome, str, str]:
    # Imported here, because that takes as long as reading 20,000 passing cases.
    from junitparser import Error, Failure, Skipped, xunit2

    entries = list(xunit2.TestCase.fromelem(element))  # type: ignore[no-untyped-call]
    failures = [entry for entry in entries if isinstance(entry, Failure | Error)]
    skips = [entry for entry in entries if isinstance(entry, Skipped)]
    if failures and not any(skip.type == "todo" for skip in skips):  # Node's runner expects a todo to fail
        return Outcome.FAILED, failures[0].message or "", "\n".join(failure.text or "" for failure in failures)
    if skips:
        return Outcome.SKIPPED, skips[0].message or "", skips[0].text or ""
    stated = _stated(element)
    retries = [entry for entry in entries if isinstance(entry, xunit2.InterimResult)]
    if retries and stated is Outcome.PASSED:
        return Outcome.FLAKY, retries[0].message or "", retries[0].stack_trace or retries[0].text or ""
    return stated, "", ""


def _last_line(trace: str) -> str:
    lines = plain(trace[-10_000:]).strip().split("\n")
    errors = [line[1:] for line in lines if line.startswith("E ")]
    return (errors or lines)[-1]
