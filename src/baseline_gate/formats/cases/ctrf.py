"""The Common Test Report Format."""

from collections.abc import Iterator

from baseline_gate.formats.cases.wording import detail
from baseline_gate.formats.json_records import Record, documents, objects, string, strings, table, tables
from baseline_gate.formats.report_text import ReportText
from baseline_gate.model.cases import Cases, Outcome
from baseline_gate.model.namesakes import Context
from baseline_gate.model.parsed import Parsed

_OUTCOMES = {"passed": Outcome.PASSED} | dict.fromkeys(("skipped", "pending", "other"), Outcome.SKIPPED)


def read(report: ReportText) -> Parsed:
    cases = Cases()
    for test in _tests(report):
        outcome = _OUTCOMES.get(string(test, "status").lower(), Outcome.FAILED)
        failed_attempts = [attempt for attempt in tables(test, "retryAttempts") if attempt.get("status") == "failed"]
        if outcome is Outcome.PASSED and (test.get("flaky") or test.get("retries") or failed_attempts):
            outcome = Outcome.FLAKY
        quoted = failed_attempts[0] if outcome is Outcome.FLAKY and failed_attempts else test
        words = "" if outcome is Outcome.PASSED else detail(string(quoted, "message"), string(quoted, "trace"))
        suite = string(test, "suite") or " > ".join(strings(test, "suite"))
        context = Context(host=string(test, "browser") or string(test, "device"))
        cases.add(suite, string(test, "name"), outcome, words, string(test, "filePath"), context)
    return Parsed("ctrf", cases=cases)


def _tests(report: ReportText) -> Iterator[Record]:
    for document in documents(report):
        if isinstance(document, dict):
            yield from objects(table(document, "results").get("tests"))
