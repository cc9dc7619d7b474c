"""JUnit XML, in the dialects of pytest, Surefire, Gradle, jest, vitest, PHPUnit, googletest and others."""

import re
import sys

from baseline_gate.formats.cases.wording import CTEST_COULD_NOT_START, detail, plain, problem
from baseline_gate.formats.report_text import ReportText
from baseline_gate.formats.xml_stream import Element, elements
from baseline_gate.model.cases import Cases, Outcome
from baseline_gate.model.namesakes import Context
from baseline_gate.model.parsed import Parsed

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
# Neighbouring cases that simply passed, as pytest, jest and vitest write them, with nothing to unescape.
_VALUE = r'"[^"<>&\t\n]*+"'
_PLAIN_CASE = rf"classname={_VALUE} name={_VALUE} time={_VALUE}(?: ?/>|>\s*+</testcase>)"
_PLAIN_RUN = re.compile(rf"<testcase {_PLAIN_CASE}(?:\s*+<testcase {_PLAIN_CASE})*+".encode())
_PLAIN_ID = re.compile(r'classname="([^"]*+)" name="([^"]*+)"')


class _RunsAsText:
    """Turns each run of plain cases into the text of one <_> of the same length, which reads twice as fast."""

    safe = True

    def __call__(self, xml: bytes) -> bytes:
        self.safe = self.safe and b"<![CDATA[" not in xml  # there, what looks like a case is a test's output
        if not self.safe:
            return xml
        return _PLAIN_RUN.sub(lambda run: b"<_>%b</_>" % run[0][3:-4].replace(b"<", b" "), xml)


def read(report: ReportText) -> Parsed:
    cases = Cases()
    parent, suite_name, suite_file, context = None, "", "", Context()
    for element in elements(report, "testcase", "_", "error", "failure", rewrite=_RunsAsText()):
        if element.tag in ("error", "failure"):
            _note_suite_failure(cases, element)
            continue
        if element.getparent() is not parent:
            parent = element.getparent()
            suite_name, suite_file, context = _surroundings(element)
        if element.tag == "_":
            ids = _PLAIN_ID.split(element.text or "")
            cases.add_passed(list(map(sys.intern, ids[1::3])), ids[2::3], suite_file, context)
            continue
        get = element.get
        suite, name, file = get("classname"), get("name"), get("file") or suite_file
        if suite is None:
            suite = get("class") or (suite_name if suite_name != name else "")
        if len(element) and any(child.tag not in _INERT for child in element):
            _add_judged(cases, element, suite, name or "", file, context)
        elif name is None and suite_name == "pytest":
            cases.problems.append(problem("unfinished", "The run was interrupted before a test ended"))
        else:
            cases.add(suite, name or "", _stated(element) if get("status") else Outcome.PASSED, "", file, context)
    return Parsed("junit", cases=cases)


def _surroundings(case: Element) -> tuple[str, str, Context]:
    """Find the name of the nearest suite, the nearest file that a suite names, and the case's context."""
    suites = list(case.iterancestors("testsuite"))
    name = suites[0].get("name", "") if suites else ""
    files = (suite.get("file") or suite.get("filepath") for suite in suites)
    hosts = (suite.get("hostname") for suite in suites)  # Playwright writes its project there
    group = " > ".join(suite.get("name", "") for suite in reversed(suites))
    return name, next(filter(None, files), ""), Context(group=group, host=next(filter(None, hosts), ""))


def _note_suite_failure(cases: Cases, failure: Element) -> None:
    owner = failure.getparent()
    if owner is not None and owner.tag in ("testsuite", "testsuites"):
        what = f"The suite {owner.get('name', '')} failed outside any test"
        cases.problems.append(problem("outside-tests", what, failure.get("message") or failure.text))


def _stated(case: Element) -> Outcome:
    words = (case.get(key, "").lower() for key in ("result", "status"))
    return next((_STATUSES[word] for word in words if word in _STATUSES), Outcome.PASSED)


def _add_judged(cases: Cases, element: Element, suite: str, name: str, file: str, context: Context) -> None:
    outcome, message, trace = _judge(element)
    if outcome is Outcome.FAILED and message == "collection failure":
        module = ".".join(filter(None, (suite, name))) or "the tests"
        cases.problems.append(problem("unloadable", f"pytest could not collect {module}", _last_line(trace)))
        return
    if outcome is Outcome.FAILED and _STAND_IN.fullmatch(f"{suite}::{name}"):
        where = name if suite in ("", "Test suite failed to run") else suite
        cause = message or plain(trace).strip().removeprefix("●").lstrip().removeprefix("Test suite failed to run")
        unloadable = problem("unloadable", f"The tests of {where} could not run", cause)
        cases.problems.append(unloadable._replace(row=len(cases)))
    cases.add(suite, name, outcome, detail(message, trace), file, context)


def _judge(element: Element) -> tuple[Outcome, str, str]:
    """Read a case's outcome, message and trace from its children."""
    # Imported here, because that takes as long as reading 20,000 passing cases.
    from junitparser import Error, Failure, Skipped, xunit2

    entries = list(xunit2.TestCase.fromelem(element))  # type: ignore[no-untyped-call]
    failures = [entry for entry in entries if isinstance(entry, Failure | Error)]
    skips = [entry for entry in entries if isinstance(entry, Skipped)]
    if failures and not any(skip.type == "todo" for skip in skips):  # Node's runner expects a todo to fail
        return Outcome.FAILED, failures[0].message or "", "\n".join(failure.text or "" for failure in failures)
    if skips and element.get("status") == "notrun" and skips[0].message in CTEST_COULD_NOT_START:
        return Outcome.FAILED, skips[0].message or "", skips[0].text or ""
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
