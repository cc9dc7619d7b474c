"""Decides whether a command ran to its end, since only then does an absence in its report mean anything."""

import re

from baseline_gate.model.config import Check
from baseline_gate.model.snapshot import CheckResult
from baseline_gate.workspace.shell import Finished

_PYTEST_NO_TESTS = 5
# What tools print when they give up with part of the work undone.
_STOPS = {
    r"^!+ (?:xdist\S+ )?stopping after \d+ failures? !+$": "it stopped at the first failures (fail-fast)",
    r"^!+ (?:Interrupted|KeyboardInterrupt|_pytest\.outcomes\.Exit)\b": "the test run was interrupted",
    r"^INTERNALERROR>": "the test runner crashed",
    r"^\[INFO\] \S.* \.+ ?SKIPPED$": "Maven skipped the modules after the one that failed",
    r"errors prevented further checking": "it stopped before checking everything",
}
# A test's failure may print these too, so they only count for other tools.
_CRASH = re.compile(
    r"^Traceback \(most recent call last\):|INTERNAL ERROR|^thread '.*' .*panicked at|^panic: |^Exception in thread "
    r"|^Oops! Something went wrong|^ruff failed|heap out of memory",
    re.MULTILINE,
)
# Exit codes by which a tool says that it could not do its job, as opposed to having found something.
_BROKEN_EXITS = {"pytest": (2, 3, 4), "mypy": (2,), "ruff": (2,), "eslint": (2,)}


def found_no_tests(check: Check, finished: Finished | None, result: CheckResult) -> bool:
    if finished is None or check.kind != "tests" or finished.exit_code != _PYTEST_NO_TESTS:
        return False
    if result.cases is not None:
        return len(result.cases) == result.cases.skipped and not result.cases.problems
    return not check.reports and "no tests ran" in finished.tail()


def interruption(check: Check, finished: Finished, result: CheckResult) -> str | None:
    """Why the command did not finish its work, if it did not."""
    code, findings = finished.exit_code, len(result.diagnostics or ())
    if code is None:
        return f"it timed out after {check.timeout:g} seconds; raise `timeout` if it needs longer"
    if code == 0 or (code > 125 and findings and code == result.at_level("error") % 256):  # some exit with their count
        return None
    if finished.killed_by:
        return f"it was killed by {finished.killed_by}"
    if check.kind == "build" and not check.reports:
        return None
    if code in (126, 127):
        return f"a command was not found or could not be run (exit code {code})"
    return _stated_stop(check, finished, result)


def _stated_stop(check: Check, finished: Finished, result: CheckResult) -> str | None:
    if result.cases is None and result.diagnostics is None:
        return None
    output = finished.tail(1 << 16)
    if result.cases is None and _CRASH.search(output):
        return f"it crashed (exit code {finished.exit_code})"
    # Only the closing lines: a test of a test runner may quote such words in its failure.
    closing = "\n".join(line for line in output.splitlines() if not line.startswith(("FAILED ", "ERROR ")))
    closing = "\n".join(closing.splitlines()[-40:])
    for pattern, words in _STOPS.items():
        if re.search(pattern, closing, re.MULTILINE):
            return words
    for tool, codes in _BROKEN_EXITS.items():
        if finished.exit_code in codes and re.search(rf"(?<![\w.-]){tool}(?![\w.-])", result.command or ""):
            return None if re.search(r"\b(?:make|tsc)\b", result.command or "") else f"{tool} could not finish"
    return None


def explains_failure(result: CheckResult) -> bool:
    if result.cases and result.cases.failed:
        return True
    return bool(result.at_level("error") if result.kind == "build" else result.diagnostics)
