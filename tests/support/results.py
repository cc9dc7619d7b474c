"""What a check found, from a few readable words. A `Commit` gives each result its name."""

import ast
from fnmatch import fnmatchcase

from baseline_gate.model.cases import Cases, Outcome
from baseline_gate.model.coverage import FileCoverage, bitmap
from baseline_gate.model.diagnostics import Diagnostic
from baseline_gate.model.snapshot import CheckResult

OUTCOMES = {"fail": Outcome.FAILED, "skip": Outcome.SKIPPED, "flaky": Outcome.FLAKY}


def ran(*tests, coverage=None):
    """A test run. Each test is "SUITE::NAME", with " fail", " skip" or " flaky" after it unless it passes.

    `coverage` has, per file, one character a line: `+` ran, `-` did not, anything else is not code.
    """
    cases = Cases()
    for test in tests:
        test_id, _, word = test.rpartition(" ")
        if word not in OUTCOMES:
            test_id = test
        suite, _, name = test_id.partition("::")
        cases.add(suite, name, OUTCOMES.get(word, Outcome.PASSED), "boom" if word == "fail" else "")
    files = {path: _file_coverage(marks) for path, marks in coverage.items()} if coverage else None
    status, code = ("fail", 1) if cases.failed else ("pass", 0)
    return CheckResult("", "tests", status, "run-tests", code, cases=cases, coverage=files)


def collected(*, fail=(), skip=()):
    """A run of the tests in a commit's `test_*.py` files, named as pytest does. They pass, unless a glob names them."""

    def result(tree):
        tests = []
        for path in tree.paths:
            if not fnmatchcase(path.rpartition("/")[2], "test_*.py"):
                continue
            module = path.removesuffix(".py").replace("/", ".")
            for test in _defined(ast.parse(tree.text(path)), module):
                if any(fnmatchcase(test, glob) for glob in fail):
                    tests.append(f"{test} fail")
                elif any(fnmatchcase(test, glob) for glob in skip):
                    tests.append(f"{test} skip")
                else:
                    tests.append(test)
        return ran(*tests)

    return result


def linted(*lines, kind="lint", exit_code=None):
    """A run of a linter or type checker. Each line is "PATH:LINE LEVEL CODE MESSAGE"."""
    diagnostics = []
    for line in lines:
        place, level, code, message = line.split(" ", 3)
        path, _, number = place.rpartition(":")
        diagnostics.append(Diagnostic(path, int(number), level, code, message))
    if exit_code is None:
        exit_code = int(any(diagnostic.level == "error" for diagnostic in diagnostics))
    return CheckResult("", kind, "fail" if exit_code else "pass", f"run-{kind}", exit_code, diagnostics=diagnostics)


def exited(code, kind="build"):
    """A command with no report."""
    return CheckResult("", kind, "fail" if code else "pass", f"run-{kind}", code)


def unfinished(problem, kind="tests", status="error"):
    """A check whose status is "error", "not-run" or "skipped"."""
    return CheckResult("", kind, status, f"run-{kind}", problem=problem)


def _file_coverage(marks):
    lines = [number for number, mark in enumerate(marks, 1) if mark in "+-"]
    return FileCoverage(bitmap(lines), bitmap([number for number in lines if marks[number - 1] == "+"]))


def _defined(parent, suite):
    for node in parent.body:
        if isinstance(node, ast.ClassDef) and node.name.startswith("Test"):
            yield from _defined(node, f"{suite}.{node.name}")
        elif isinstance(node, ast.FunctionDef) and node.name.startswith("test"):
            yield from (f"{suite}::{node.name}{case}" for case in _cases(node))


def _cases(function):
    """The suffixes that one `parametrize` over plain values gives."""
    for decorator in function.decorator_list:
        if isinstance(decorator, ast.Call) and ast.unparse(decorator.func).endswith("parametrize"):
            return [f"[{value}]" for value in ast.literal_eval(decorator.args[1])] or ["[NOTSET]"]
    return [""]
