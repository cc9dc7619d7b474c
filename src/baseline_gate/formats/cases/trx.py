"""Visual Studio's TRX, which `dotnet test` writes for MSTest, NUnit and xUnit alike."""

import re

from baseline_gate.formats.cases.wording import detail, problem
from baseline_gate.formats.report_text import ReportText
from baseline_gate.formats.xml_stream import Element, elements, text_of
from baseline_gate.model.cases import Cases, Outcome, Problem
from baseline_gate.model.parsed import Parsed

_RESULTS = ("UnitTestResult", "TestResult", "TestResultAggregation", "WebTestResult", "GenericTestResult")
_OUTCOMES = dict.fromkeys(("Passed", "PassedButRunAborted", "Completed", "Warning"), Outcome.PASSED)
_OUTCOMES |= dict.fromkeys(("NotExecuted", "Inconclusive", "Pending", "NotRunnable"), Outcome.SKIPPED)
_UNFINISHED = ("Aborted", "Timeout", "Disconnected", "InProgress", "PassedButRunAborted")
_CRASH = re.compile(r"run was aborted|run was cancell?ed|host process crashed|Aborting test run", re.IGNORECASE)


def read(report: ReportText) -> Parsed:
    results: list[tuple[str, str, Outcome, str]] = []
    classes: dict[str, str] = {}  # definitions usually follow the results
    cases = Cases()
    for element in elements(report, *_RESULTS, "UnitTest", "ResultSummary"):
        if element.tag == "ResultSummary":
            cases.problems += _problems(element)
        elif element.tag == "UnitTest":
            for method in element.iter("TestMethod"):
                classes[element.get("id", "")] = method.get("className", "").partition(",")[0]
        elif (outcome := _outcome(element)) is not None:
            message = text_of(element, "Output/ErrorInfo/Message")
            words = detail(message, text_of(element, "Output/ErrorInfo/StackTrace"))
            results.append((element.get("testId", ""), element.get("testName", ""), outcome, words))
    for test, name, outcome, words in results:
        suite = classes.get(test, "")
        cases.add(suite, name.removeprefix(f"{suite}."), outcome, words)
    return Parsed("trx", cases=cases)


def _outcome(result: Element) -> Outcome | None:
    """Read a result's outcome, or give None where it only sums up its inner results."""
    own = _stated(result)
    inner = [_stated(row) for row in result.iterfind("InnerResults/*")]
    failed_by_itself = own is Outcome.FAILED and Outcome.FAILED not in inner
    return own if failed_by_itself or not inner else None


def _stated(result: Element) -> Outcome:
    # MSTest leaves the attribute out where it has its default, "Error".
    return _OUTCOMES.get(result.get("outcome", ""), Outcome.FAILED)


def _problems(summary: Element) -> list[Problem]:
    texts = [text_of(info, "Text") for info in summary.iter("RunInfo")]
    crashes = [text for text in texts if _CRASH.search(text)]
    if crashes or summary.get("outcome") in _UNFINISHED:
        return [problem("unfinished", "The test run did not finish", crashes[0] if crashes else summary.get("outcome"))]
    return []
