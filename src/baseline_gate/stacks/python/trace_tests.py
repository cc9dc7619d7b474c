"""Runs as `sitecustomize` in the project's own Python, from 3.7 on, and records the lines that each test runs.

`Tracer` in stacks/reach.py describes the files. It only listens, so it needs no plugin and no option of the runner.
"""

# pathlib would slow down the start of every Python, and tests may replace what it calls.
# ruff: noqa: PTH118, PTH123

from __future__ import annotations

import atexit
import dis
import json
import os
import sys
import threading
import unittest
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from types import CodeType, FrameType
from typing import Any

_HOME = __file__.rpartition(os.sep)[0]
_CURRENT_TEST = "PYTEST_CURRENT_TEST"  # "ID (phase)", which a test's child processes inherit
_NO_TEST = ""


class Recorder:
    """Collects the lines of the watched files, and writes them out whenever the running test changes."""

    def __init__(self, folder: str) -> None:
        with open(os.path.join(folder, "request.json"), encoding="utf-8") as file:
            self._exact_lines = {path: set(lines) for path, lines in json.load(file).items()}
        self._output = os.open(os.path.join(folder, f"{os.getpid()}.jsonl"), os.O_WRONLY | os.O_CREAT | os.O_APPEND)
        self._write = os.write
        self._paths: dict[str, str] = {}  # a code object's file name -> the watched path, or ""
        self._code_lines: dict[tuple[str, CodeType], set[int]] = {}
        self._called: set[tuple[str, CodeType]] = set()
        self._lines: set[tuple[str, int]] = set()
        self.test = os.environ.get(_CURRENT_TEST, "").rpartition(" ")[0]

    def start(self) -> None:
        threading.settrace(self._on_call)
        sys.settrace(self._on_call)
        atexit.register(self.switch, _NO_TEST)

    def switch(self, test: str) -> None:
        """Write down what ran so far, and credit what follows to `test`."""
        called, self._called = self._called, set()
        lines, self._lines = self._lines, set()
        ran: dict[str, list[int]] = {}
        for path, code in list(called):
            ran.setdefault(path, []).extend(self._code_lines[path, code])
        for name, line in list(lines):
            ran.setdefault(self._paths[name], []).append(line)
        # A debugger or a coverage tool may have taken the tracer's place, and a RecursionError removes it.
        is_watched = sys.gettrace() == self._on_call
        if ran or not is_watched:
            self._write(self._output, json.dumps([self.test, ran if is_watched else None]).encode() + b"\n")
        if sys.gettrace() is None:
            sys.settrace(self._on_call)
        self.test = test

    def _on_call(self, frame: FrameType, event: str, argument: object) -> Any:
        code = frame.f_code
        path = self._paths.get(code.co_filename)
        if path is None:
            path = self._watched_path(code.co_filename)
        if path:
            return self._enter(path, code)
        if code.co_name == "pytest_fixture_setup":
            scope = getattr(frame.f_locals.get("fixturedef"), "scope", "function")
            if scope != "function":  # later tests get its value without running it
                self.switch(_NO_TEST)
        return None

    def _on_line(self, frame: FrameType, event: str, argument: object) -> Any:
        self._lines.add((frame.f_code.co_filename, frame.f_lineno))
        return self._on_line

    def _watched_path(self, name: str) -> str:
        real = os.path.realpath(name)
        self._paths[name] = real if real in self._exact_lines else ""
        return self._paths[name]

    def _enter(self, path: str, code: CodeType) -> Any:
        """Follow a function line by line if it holds a line that must be told exactly. That is several times slower."""
        lines = self._code_lines.get((path, code))
        if lines is None:
            lines = self._code_lines[path, code] = {line for _, line in dis.findlinestarts(code) if line}
        if not self._exact_lines[path].isdisjoint(lines):
            return self._on_line
        self._called.add((path, code))
        return None


def follow_pytest(recorder: Recorder) -> None:
    """Learn of each test from the variable that pytest sets."""
    put = os.putenv

    def putenv(name: Any, value: Any) -> None:
        put(name, value)
        if os.fsdecode(name) == _CURRENT_TEST:
            recorder.switch(os.fsdecode(value).rpartition(" ")[0])

    os.putenv = putenv


def follow_unittest(recorder: Recorder) -> None:
    """Learn of each test from its result, but not of those that a test runs itself."""
    start, stop = unittest.TestResult.startTest, unittest.TestResult.stopTest
    outermost: list[unittest.TestCase] = []

    def start_test(self: unittest.TestResult, test: unittest.TestCase) -> None:
        if recorder.test == _NO_TEST:
            outermost[:] = [test]
            recorder.switch("::".join(test.id().rsplit(".", 1)))
        start(self, test)

    def stop_test(self: unittest.TestResult, test: unittest.TestCase) -> None:
        stop(self, test)
        if outermost and outermost[0] is test:
            recorder.switch(_NO_TEST)

    unittest.TestResult.startTest = start_test  # type: ignore[method-assign]
    unittest.TestResult.stopTest = stop_test  # type: ignore[method-assign]


def _install(folder: str) -> None:
    sys.path[:] = [entry for entry in sys.path if entry != _HOME]
    shadowed = PathFinder.find_spec("sitecustomize")
    if shadowed and shadowed.loader:
        shadowed.loader.exec_module(module_from_spec(shadowed))
    recorder = Recorder(folder)
    follow_pytest(recorder)
    follow_unittest(recorder)
    recorder.start()


if __name__ == "sitecustomize" and "BASELINE_GATE_TRACE" in os.environ:
    _install(os.environ["BASELINE_GATE_TRACE"])
