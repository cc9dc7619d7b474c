"""NUnit 3's XML."""

from baseline_gate.formats.cases.wording import detail, problem
from baseline_gate.formats.report_text import ReportText
from baseline_gate.formats.xml_stream import Element, elements, text_of
from baseline_gate.model.cases import Cases, Outcome, Problem
from baseline_gate.model.parsed import Parsed

_OUTCOMES = {
    "Passed": Outcome.PASSED,
    "Warning": Outcome.PASSED,
    "Skipped": Outcome.SKIPPED,
    "Inconclusive": Outcome.SKIPPED,
}


def read(report: ReportText) -> Parsed:
    cases = Cases()
    for element in elements(report, "test-case", "failure", "reason"):
        owner = element.getparent()
        if element.tag == "test-case":
            _add(cases, element)
        elif owner is not None and owner.tag != "test-case":
            cases.problems += _problems(owner, text_of(element, "message"))
    return Parsed("nunit3", cases=cases)


def _add(cases: Cases, case: Element) -> None:
    name = case.get("name", "")
    full = case.get("fullname", "")
    # Unlike the class name, the full name tells the instances of a parametrized fixture apart.
    suite = full.removesuffix(f".{name}") if full.endswith(f".{name}") else case.get("classname", "")
    outcome = _OUTCOMES.get(case.get("result", ""), Outcome.FAILED)
    words = detail(text_of(case, "failure/message", "reason/message"), text_of(case, "failure/stack-trace"))
    cases.add(suite, name, outcome, "" if outcome is Outcome.PASSED else words)
    if case.get("label") == "Cancelled":
        cases.problems.append(problem("unfinished", f"The run was cancelled during {name}"))


def _problems(suite: Element, cause: str) -> list[Problem]:
    what = f"The tests of {suite.get('name', 'the run')} did not run to their end"
    if suite.get("type") == "Assembly" and suite.get("runstate") == "NotRunnable":
        return [problem("unloadable", what, cause)]
    return [problem("unfinished", what, cause)] if suite.get("label") == "Cancelled" else []
