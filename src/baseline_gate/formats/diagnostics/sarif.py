"""SARIF 2.1, and the locations of SARIF 1, which the C# compiler writes by default."""

import re
import sys
from collections.abc import Iterator
from typing import NamedTuple

from baseline_gate.formats.diagnostics.fields import level, line_number
from baseline_gate.formats.json_records import Record, as_object, documents, string, strings, table, tables
from baseline_gate.formats.report_text import ReportText
from baseline_gate.model.diagnostics import Diagnostic
from baseline_gate.model.errors import ReportError
from baseline_gate.model.gaps import Gap
from baseline_gate.model.parsed import Parsed

_NO_PROBLEM = ("pass", "notApplicable")
_NO_CAUSE = "no cause is given"
_PLACEHOLDER = re.compile(r"\{(\d{1,4})\}|\{\{|\}\}")
_ABSOLUTE = re.compile(r"/|[A-Za-z][\w+.-]*:")


class _Result(NamedTuple):
    """What must be kept of a result until the run's rules and artifacts are known, which may follow it."""

    uri: str
    base: str
    artifact: object
    line: int
    column: int
    level: str
    rule: str
    rule_index: object
    extension: object
    message: str | Record


def read(report: ReportText) -> Parsed:
    # A compiler reports a header once for each file that includes it, and a project once for each target.
    found: dict[tuple[Diagnostic, int], None] = {}
    causes = []
    for document in list(documents(report, object_hook=_condensed)):  # all at once, which frees the text
        if isinstance(document, dict):
            for run in tables(document, "runs"):
                found.update(dict.fromkeys(_read_run(run)))
                causes.append(_incompleteness(run))
    gaps = tuple(Gap("incomplete", cause) for cause in causes if cause)
    return Parsed("sarif", diagnostics=[diagnostic for diagnostic, _ in found], gaps=gaps)


def _condensed(record: Record) -> Record | _Result:
    """Condense a plain result as soon as it is parsed. A large report's objects would take four times its size."""
    if "ruleId" in record and "message" in record and _is_problem(record):
        return _result(record)
    return record


def _results(array: object) -> list[_Result]:
    results = []
    for item in array if isinstance(array, list) else ():
        if isinstance(item, _Result):
            results.append(item)
        elif _is_problem(as_object(item)):
            results.append(_result(item))
    return results


def _read_run(fields: Record) -> Iterator[tuple[Diagnostic, int]]:
    """Yield each diagnostic with its column."""
    results = _results(fields.get("results"))
    if not results and any(each.get("executionSuccessful") is False for each in tables(fields, "invocations")):
        notices = _notices(fields)
        raise ReportError(f"the tool says that its run failed ({_words(notices[0]) if notices else _NO_CAUSE})")
    run = _Run(fields)
    for index, result in enumerate(results):
        # Without a column, two results that look alike may be two problems.
        yield run.diagnostic(result), result.column or -index


def _incompleteness(fields: Record) -> str | None:
    """Why a run's results are not whole, by the three signs that the specification lists."""
    outcomes = [invocation.get("executionSuccessful") for invocation in tables(fields, "invocations")]
    errors = [notice for notice in _notices(fields) if notice.get("level") == "error"]
    if errors or False in outcomes:
        return f"the tool says that its analysis is incomplete ({_words(errors[0]) if errors else _NO_CAUSE})"
    # Absent results count as null, but some tools leave an empty list out and say that they succeeded.
    if fields.get("results") is None and ("results" in fields or True not in outcomes):
        return "the report has no list of results, which means that the analysis never began"
    return None


def _notices(fields: Record) -> list[Record]:
    keys = ("toolExecutionNotifications", "toolConfigurationNotifications")
    return [
        notice for invocation in tables(fields, "invocations") for key in keys for notice in tables(invocation, key)
    ]


def _words(notice: Record) -> str:
    return string(table(notice, "message"), "text").strip().partition("\n")[0][:300] or _NO_CAUSE


def _is_problem(result: Record) -> bool:
    """Whether a result is a problem that is present and not suppressed."""
    if result.get("kind") in _NO_PROBLEM or result.get("baselineState") == "absent" or result.get("suppressionStates"):
        return False
    if not result.get("suppressions"):
        return True
    return any(entry.get("status") in ("underReview", "rejected") for entry in tables(result, "suppressions"))


def _result(record: Record) -> _Result:
    place = _place(record.get("locations"))
    artifact = table(place, "artifactLocation") or place
    region, rule = table(place, "region"), table(record, "rule")
    level_word = string(record, "level")
    if not level_word and record.get("kind") not in (None, "fail"):
        level_word = "none"
    return _Result(
        sys.intern(string(artifact, "uri")),
        string(artifact, "uriBaseId"),
        artifact.get("index"),
        line_number(region.get("startLine")),
        line_number(region.get("startColumn")),
        sys.intern(level_word),
        sys.intern(string(record, "ruleId") or string(rule, "id")),
        record.get("ruleIndex", rule.get("index")),
        table(rule, "toolComponent").get("index") if rule else None,
        _message(record),
    )


def _place(locations: object) -> Record:
    """The file and region of the first location."""
    for first in locations if isinstance(locations, list) else ():
        if isinstance(first, dict):
            return table(first, "physicalLocation") or table(first, "resultFile") or table(first, "analysisTarget")
    return {}


def _message(result: Record) -> str | Record:
    """Give a result's text, or its message object where that needs the rule's templates."""
    message = table(result, "message")
    text = "" if "arguments" in message else string(message, "text")
    return text or message or string(result, "message")


class _Run:
    """The rules and artifacts of one run, to which its results refer."""

    def __init__(self, fields: Record) -> None:
        tool = table(fields, "tool")
        self.driver = table(tool, "driver")
        self.rules = tables(self.driver, "rules")
        self.extensions = [tables(extension, "rules") for extension in tables(tool, "extensions")]
        self.by_id = {string(rule, "id"): rule for rules in (*self.extensions, self.rules) for rule in rules}
        self.artifacts = tables(fields, "artifacts")
        self.bases = table(fields, "originalUriBaseIds")
        self.overrides: dict[str, Record] = {}  # a rule's id -> its configuration
        for invocation in tables(fields, "invocations"):
            for override in tables(invocation, "ruleConfigurationOverrides"):
                descriptor = table(override, "descriptor")
                if descriptor:
                    rule_id = string(descriptor, "id") or string(_at(self.rules, descriptor.get("index")), "id")
                    self.overrides[rule_id] = table(override, "configuration")

    def diagnostic(self, result: _Result) -> Diagnostic:
        code, word, message = result.rule, result.level, result.message
        if not (code and word and isinstance(message, str)):
            rule = self._rule(result)
            code = code or string(rule, "id")
            configured = self.overrides.get(string(rule, "id") or code, {})
            word = word or string(configured, "level") or string(table(rule, "defaultConfiguration"), "level")
            if not isinstance(message, str):
                message = self._text(message, rule)
        # "warning" is the specification's default, and tools rely on it.
        return Diagnostic(self._uri(result), result.line, level(word or "warning"), code, message)

    def _rule(self, result: _Result) -> Record:
        rules = self.rules
        if isinstance(result.extension, int) and 0 <= result.extension < len(self.extensions):
            rules = self.extensions[result.extension]
        named = self.by_id.get(result.rule) or self.by_id.get(result.rule.rpartition("/")[0])
        return _at(rules, result.rule_index) or named or {}

    def _text(self, message: Record, rule: Record) -> str:
        key = string(message, "id")
        shared = table(table(rule, "messageStrings"), key) or table(table(self.driver, "globalMessageStrings"), key)
        template = string(message, "text") or string(shared, "text") or string(message, "markdown") or key
        values = dict(enumerate(strings(message, "arguments")))

        def filled(mark: re.Match[str]) -> str:
            if mark[1] is None:  # a doubled brace
                return mark[0][0]
            return values.get(int(mark[1]), mark[0])

        return _PLACEHOLDER.sub(filled, template)

    def _uri(self, result: _Result) -> str:
        uri, base = result.uri, result.base
        if not uri:
            location = table(_at(self.artifacts, result.artifact), "location")
            uri, base = string(location, "uri"), string(location, "uriBaseId")
        seen = set()
        while uri and base in self.bases and base not in seen and not _ABSOLUTE.match(uri):
            seen.add(base)
            location = table(self.bases, base)
            folder, base = string(location, "uri"), string(location, "uriBaseId")
            uri = f"{folder.removesuffix('/')}/{uri}" if folder else uri
        return uri


def _at(records: list[Record], index: object) -> Record:
    return records[index] if isinstance(index, int) and 0 <= index < len(records) else {}
