"""The events of `go test -json`."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from baseline_gate.formats.cases.wording import detail, problem
from baseline_gate.formats.json_records import Record, records, string
from baseline_gate.formats.report_text import ReportText
from baseline_gate.model.cases import MAX_DETAIL, Cases, Outcome, Problem
from baseline_gate.model.parsed import Parsed
from baseline_gate.model.words import listed

_OUTCOMES = {"pass": Outcome.PASSED, "fail": Outcome.FAILED, "skip": Outcome.SKIPPED}
_FRAMING = re.compile(r"\s*(?:=== [A-Z]+ |--- [A-Z]+: )")
_UNBUILT = re.compile(r"^FAIL\s+(\S+) \[(?:build|setup) failed\]", re.MULTILINE)


@dataclass(slots=True)
class _Package:
    running: dict[str, str] = field(default_factory=dict)  # test -> its output so far
    failed: bool = False  # some test did
    summed_up: bool = False  # the test binary reached its last line
    crash: str = ""
    output: str = ""


def read(report: ReportText) -> Parsed:
    cases = Cases()
    packages: defaultdict[str, _Package] = defaultdict(_Package)
    builds: dict[str, str] = {}  # what was being built -> the compiler's first complaint
    ended = set()
    for event in records(report, "Action"):
        action, name, output = string(event, "Action"), string(event, "Package"), string(event, "Output")
        if action == "build-output" and not output.startswith("#"):
            builds.setdefault(string(event, "ImportPath"), output)
        elif action.startswith("build-"):
            continue
        elif action in _OUTCOMES and not event.get("Test"):
            package = packages.pop(name, _Package())
            ended.add(name)
            if action == "fail":
                cases.problems += _failure(name, package, builds.get(string(event, "FailedBuild")))
        else:
            _follow(cases, packages[name], event)
    for name, package in packages.items():
        if package.running or (name and name not in ended and not package.summed_up):
            cases.problems.append(
                problem("unfinished", f"The report ends before the tests of {name or 'the package'} do")
            )
    cases.problems += [problem("unloadable", f"{name} did not build") for name in sorted(_unbuilt(report) - ended)]
    return Parsed("go-test-json", cases=cases)


def _follow(cases: Cases, package: _Package, event: Record) -> None:
    action, test, output = string(event, "Action"), string(event, "Test"), string(event, "Output")
    if output.startswith(("panic: ", "fatal error: ")):
        package.crash = package.crash or output
    if output in ("PASS\n", "FAIL\n") and not test:
        package.summed_up = True
    elif action == "run":
        package.running[test] = ""
    elif action == "bench":
        package.running.pop(test, None)
    elif action in _OUTCOMES:
        outcome = _OUTCOMES[action]
        words = package.running.pop(test, "")
        package.failed |= outcome is Outcome.FAILED
        cases.add(string(event, "Package"), test, outcome, "" if outcome is Outcome.PASSED else detail("", words))
    elif test in package.running and not _FRAMING.match(output):
        # A test logs first and fails last, so the end of its output matters most.
        package.running[test] = (package.running[test] + output.lstrip(" "))[-4 * MAX_DETAIL :]
    elif not test:
        package.output = (package.output + output)[:MAX_DETAIL]


def _failure(name: str, package: _Package, complaint: str | None) -> list[Problem]:
    """Say why a failed package's results are not whole, if they are not."""
    if complaint or _UNBUILT.search(package.output):
        return [problem("unloadable", f"{name} did not build", complaint)]
    if package.crash and not package.summed_up:
        return [problem("unfinished", f"The tests of {name} crashed, so later ones never ran", package.crash)]
    if unfinished := [test for test in package.running if not test.startswith("Benchmark")]:
        return [problem("unfinished", f"In {name}, {listed(unfinished)} started and never ended")]
    if not package.failed:
        return [problem("outside-tests", f"{name} failed outside any test", package.output)]
    return []


def _unbuilt(report: ReportText) -> set[str]:
    """List the packages that did not build. Before Go 1.24, those got a plain line and no event."""
    chunks = report._replace(start=0).chunks()
    return {name for chunk in chunks if " failed]" in chunk for name in _UNBUILT.findall(chunk)}
