"""xUnit.net's XML."""

from baseline_gate.formats.cases.wording import detail, problem
from baseline_gate.formats.report_text import ReportText
from baseline_gate.formats.xml_stream import elements, text_of
from baseline_gate.model.cases import Cases, Outcome
from baseline_gate.model.parsed import Parsed

_OUTCOMES = {"Pass": Outcome.PASSED, "Skip": Outcome.SKIPPED, "NotRun": Outcome.SKIPPED}


def read(report: ReportText) -> Parsed:
    cases = Cases()
    for element in elements(report, "test", "error"):
        message = text_of(element, "failure/message", "reason")
        if element.tag == "error":
            what = f"xUnit met an error outside any test ({element.get('type')})"
            cases.problems.append(problem("outside-tests", what, message))
            continue
        suite = element.get("type", "")
        cases.add(
            suite,
            element.get("name", "").removeprefix(f"{suite}."),
            _OUTCOMES.get(element.get("result", ""), Outcome.FAILED),
            detail(message, text_of(element, "failure/stack-trace")),
            element.get("source-file", ""),
        )
    return Parsed("xunit", cases=cases)
