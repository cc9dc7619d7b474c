"""Runs a Python project's test command as it is, and writes the reports that the command does not.

    python run_tests.py [--junit FILE] [--coverage FILE] [--source FOLDERS] [--failfast] [TEST ...] -- COMMAND

COMMAND is what would follow `python`: `-m` and a module, or a script, with its arguments.
`--junit` records what unittest runs, under any runner that is built on it, such as Django's. With names of tests,
classes or modules, only those run. `--coverage` needs coverage.py, installed or in `packages` beside the report.

The gate copies this file into the project's scratch folder. It runs in the project's Python, from 3.7 on.
"""

from __future__ import annotations

import argparse
import os
import re
import runpy
import sys
import traceback
import unittest
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_FIXTURE = re.compile(r"\w+ \((.+)\)")  # the id of a failed or skipped setUpClass, with its class
_NO_COVERAGE = '<coverage line-rate="0"><packages/></coverage>\n'


class Recorder:
    """Collects results from `unittest.TestResult`, but not those of suites that a test runs itself."""

    def __init__(self, main_module: str) -> None:
        self.suite = ElementTree.Element("testsuite", name="unittest")
        self._main_module = main_module
        self._folder = Path.cwd()
        self._result: object = None  # of the test that is running
        self._case = self.suite

    @property
    def in_test(self) -> bool:
        return self._result is not None

    def attach(self) -> None:
        self._listen("startTest", self._start)
        self._listen("stopTest", self._stop)
        self._listen("stop", self._halt)
        self._listen("addSubTest", self._sub_test)
        self._listen("addError", lambda _, test, err: self._failure(test, err))
        self._listen("addFailure", lambda _, test, err: self._failure(test, err))
        self._listen("addSkip", lambda _, test, reason: self._skip(test, reason))
        self._listen("addExpectedFailure", lambda _, test, err: self._skip(test, "expected failure"))
        self._listen("addUnexpectedSuccess", lambda _, test: self._note(test, "failure", "unexpected success"))

    def name_of(self, test: Any) -> str:
        return str(re.sub(r"^__main__\b", self._main_module, test.id()))

    def _listen(self, method: str, listener: Callable[..., None]) -> None:
        original = getattr(unittest.TestResult, method)

        def call(result: object, *arguments: Any, **keywords: Any) -> Any:
            if self._result is None or self._result is result:
                listener(result, *arguments, **keywords)
            return original(result, *arguments, **keywords)

        setattr(unittest.TestResult, method, call)

    def _start(self, result: object, test: Any) -> None:
        self._result, self._case = result, self._add_case(test)

    def _stop(self, result: object, test: Any) -> None:
        self._result = None

    def _halt(self, result: object) -> None:
        ElementTree.SubElement(self.suite, "error", message="the run stopped before its last test")

    def _sub_test(self, result: object, test: Any, subtest: Any, err: Any) -> None:
        if err is not None:
            self._failure(test, err, f"{subtest}\n")

    def _failure(self, test: Any, err: Any, heading: str = "") -> None:
        kind, error, trace = err
        frames = [each for each in traceback.walk_tb(trace) if "__unittest" not in each[0].f_globals]
        lines = traceback.StackSummary.extract(iter(frames)).format()
        message = "".join(traceback.format_exception_only(kind, error)).strip()
        self._note(test, "failure", message, heading + "".join(lines))

    def _skip(self, test: Any, reason: str) -> None:
        if not hasattr(test, "test_case"):  # a skipped subtest leaves the rest of its test to run
            self._note(test, "skipped", str(reason))

    def _note(self, test: Any, tag: str, message: str, text: str = "") -> None:
        case = self._case if self.in_test else self._add_case(test)
        ElementTree.SubElement(case, tag, message=message).text = text

    def _add_case(self, test: Any) -> ElementTree.Element:
        full_name = self.name_of(test)
        fixture = _FIXTURE.fullmatch(full_name)
        owner = f"{type(test).__module__}.{type(test).__qualname__}"
        if fixture:
            suite, name = fixture[1], full_name
        elif full_name.startswith(f"{owner}."):  # the name may hold dots
            suite, name = owner, full_name[len(owner) + 1 :]
        else:
            suite, _, name = full_name.rpartition(".")
        case = ElementTree.SubElement(self.suite, "testcase", classname=suite, name=name)
        file = self._folder / (getattr(sys.modules.get(type(test).__module__), "__file__", None) or os.sep)
        if self._folder in file.parents and "site-packages" not in file.parts:
            case.set("file", str(file))
        return case


def keep_only(names: list[str], recorder: Recorder) -> None:
    """Leave every test out of its suite that is not named, nor in a named class or module."""
    wanted = set(names)
    prefixes = tuple(f"{name}." for name in names)
    add = unittest.BaseTestSuite.addTest

    def is_wanted(test: unittest.TestCase) -> bool:
        name = recorder.name_of(test)
        if type(test).__name__ == "_FailedTest":  # it stands for a module that could not be imported
            module = name.partition("._FailedTest.")[2]
            return any(f"{each}.".startswith(f"{module}.") for each in wanted)
        return name in wanted or name.startswith(prefixes)

    def add_if_wanted(self: unittest.BaseTestSuite, test: Any) -> None:
        if recorder.in_test or not isinstance(test, unittest.TestCase) or is_wanted(test):
            add(self, test)

    unittest.BaseTestSuite.addTest = add_if_wanted  # type: ignore[method-assign]


def stop_at_first_failure(recorder: Recorder) -> None:
    """Turn unittest's `failfast` on, which a project's own script may have no option for."""
    start = unittest.TestResult.startTest

    def start_test(self: unittest.TestResult, test: unittest.TestCase) -> None:
        if not recorder.in_test:
            self.failfast = True
        start(self, test)

    unittest.TestResult.startTest = start_test  # type: ignore[method-assign]


@contextmanager
def junit_report(path: Path, names: list[str], main_module: str, failfast: bool) -> Iterator[None]:
    recorder, process = Recorder(main_module), os.getpid()
    recorder.attach()
    if names:
        keep_only(names, recorder)
    if failfast:
        stop_at_first_failure(recorder)
    try:
        yield
    finally:
        if os.getpid() == process:  # and not a child that a test forked
            if recorder.in_test:
                ElementTree.SubElement(recorder.suite, "error", message="the run ended within a test")
            write(path, _NOT_XML.sub("?", ElementTree.tostring(recorder.suite, encoding="unicode")))


@contextmanager
def coverage_report(path: Path, source: str | None) -> Iterator[None]:
    """Measure with the project's own settings. Where coverage.py cannot work, the report is empty."""
    process, folder, measurement = os.getpid(), Path.cwd(), None
    write(path, _NO_COVERAGE)
    try:
        measurement = start_coverage(path.parent, source)
    except Exception as error:
        print(f"Coverage is not measured: {error}", file=sys.stderr)
    try:
        yield
    finally:
        if measurement and os.getpid() == process:
            os.chdir(folder)
            finish_coverage(measurement, path)


def start_coverage(folder: Path, source: str | None) -> Any:
    sys.path.append(str(folder / "packages"))
    import coverage

    os.environ["COVERAGE_FILE"] = str(folder / ".coverage")
    measurement = coverage.Coverage(source=source.split(",") if source else None)
    settings = measurement.config
    needs_tracing = settings.branch or settings.plugins or settings.dynamic_context or settings.concurrency
    if hasattr(sys, "monitoring") and not needs_tracing:
        os.environ.setdefault("COVERAGE_CORE", "sysmon")  # which costs almost nothing
    measurement.erase()
    measurement.start()
    return measurement


def finish_coverage(measurement: Any, path: Path) -> None:
    try:
        measurement.stop()
        measurement.save()
        measurement.combine()
        # Else each path would start within its source folder, and `a/urls.py` could not be told from `b/urls.py`.
        measurement.set_option("run:source", None)
        measurement.xml_report(outfile=str(path), ignore_errors=True)
    except Exception as error:
        print(f"Coverage is not measured: {error}", file=sys.stderr)
        write(path, _NO_COVERAGE)


def write(path: Path, text: str) -> None:
    path.write_text(text, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--junit", type=Path.cwd().joinpath)
    parser.add_argument("--coverage", type=Path.cwd().joinpath)
    parser.add_argument("--source")
    parser.add_argument("--failfast", action="store_true")
    parser.add_argument("tests", nargs="*")
    if "--" not in sys.argv[:-1]:
        parser.error("the test command must follow --")
    split = sys.argv.index("--")
    options, command = parser.parse_args(sys.argv[1:split]), sys.argv[split + 1 :]
    is_module = command[0] == "-m"
    sys.argv = command[1:] if is_module else list(command)
    program = sys.argv[0]
    sys.path[0] = str(Path.cwd() if is_module else Path(program).resolve().parent)
    with ExitStack() as reports:
        if options.coverage:
            reports.enter_context(coverage_report(options.coverage, options.source))
        if options.junit:
            main_module = program if is_module else Path(program).stem
            reports.enter_context(junit_report(options.junit, options.tests, main_module, options.failfast))
        if is_module:
            runpy.run_module(program, run_name="__main__", alter_sys=True)
        else:
            runpy.run_path(str(Path(program).resolve()), run_name="__main__")


if __name__ == "__main__":
    main()
