"""What `jest --json` writes, which unlike JUnit needs no extra package. vitest's JSON reporter has the same shape."""

import re

from baseline_gate.formats.cases.wording import detail, plain, problem
from baseline_gate.formats.json_records import Record, records, string, strings, tables
from baseline_gate.formats.report_text import ReportText
from baseline_gate.model.cases import Cases, Outcome
from baseline_gate.model.parsed import Parsed

_OUTCOMES = {"passed": Outcome.PASSED} | dict.fromkeys(("pending", "skipped", "todo", "disabled"), Outcome.SKIPPED)
_HEADING = re.compile(r"\A\s*● Test suite failed to run")


def read(report: ReportText) -> Parsed:
    cases = Cases()
    for script in records(report, "assertionResults", within="testResults"):
        path = string(script, "name")
        # The path is absolute, so only its last part is the same in every checkout.
        suite = re.split(r"[/\\]", path)[-1]
        tests = tables(script, "assertionResults")
        outcomes = [_outcome(test) for test in tests]
        for test, outcome in zip(tests, outcomes, strict=True):
            name = " > ".join([*strings(test, "ancestorTitles"), string(test, "title")])
            words = "\n".join(strings(test, "failureMessages") or strings(test, "retryReasons"))
            cases.add(suite, name, outcome, detail("", words), path)
        if script.get("status") == "failed" and Outcome.FAILED not in outcomes:
            cause = _HEADING.sub("", plain(string(script, "message")))
            cases.problems.append(problem("unloadable", f"The tests of {suite} could not run", cause))
    return Parsed("jest-json", cases=cases)


def _outcome(test: Record) -> Outcome:
    outcome = _OUTCOMES.get(string(test, "status"), Outcome.FAILED)
    retried = test.get("invocations") not in (None, 0, 1) or test.get("failureMessages")
    return Outcome.FLAKY if outcome is Outcome.PASSED and retried else outcome
