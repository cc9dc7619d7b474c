"""Measures a quick check and a check with a stored baseline, each against the project's bare test command.

The project is click, by the Pallets team, under the BSD licence. docs/performance.md has the method.
"""

import argparse
import ast
import compileall
import json
import resource
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import NamedTuple

import baseline_gate
from benchmarks.sdist import from_pypi
from benchmarks.speed import row
from tests.support.project import GATE, Project, environment

RELEASE = "click==8.5.0"
SHA256 = "ba0d2089de75ea0310e2dde03160e6ca10009947fb95a182f9b54021bb272e34"
PYTEST = "PYTHONPATH=src python -m pytest -q --junitxml=out/junit.xml"
BARE = f"{PYTEST} --cov=src --cov-branch --cov-report=xml:out/coverage.xml"
CONFIG = f"""
    [checks.tests]
    run = "{BARE}"
    reports = ["out/junit.xml", "out/coverage.xml"]
    rerun = "{PYTEST} {{tests}}"
    """


class Place(NamedTuple):
    """Where the last statement of a function starts."""

    path: Path
    line: int
    column: int
    function: str


def places(folder: Path) -> Iterator[Place]:
    for path in sorted(folder.rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.FunctionDef) and not _is_stub(node):
                last = node.body[-1]
                start = min(part.lineno for part in [last, *getattr(last, "decorator_list", [])])
                yield Place(path, start, last.col_offset, node.name)


def _is_stub(function: ast.FunctionDef) -> bool:
    last = function.body[-1]
    return isinstance(last, ast.Expr) and isinstance(last.value, ast.Constant)


@contextmanager
def edited(place: Place) -> Iterator[None]:
    """Add a harmless statement to one function."""
    original = place.path.read_text()
    lines = original.splitlines(keepends=True)
    lines.insert(place.line - 1, " " * place.column + "str()\n")
    place.path.write_text("".join(lines))
    try:
        yield
    finally:
        place.path.write_text(original)


def run(project: Project, command: str) -> tuple[float, str]:
    """The CPU time of a command and all that it starts, and its output. Python caches bytecode, as for users."""
    env = environment(PYTHONDONTWRITEBYTECODE="")
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(command, shell=True, cwd=project.root, env=env, capture_output=True, text=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode and command != BARE:  # a test may fail for want of a program, on the base too
        raise SystemExit(f"A fast wrong answer does not count:\n{done.stdout}{done.stderr}")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, done.stdout


def quick(project: Project, place: Place) -> float:
    with edited(place):
        seconds, output = run(project, f"{GATE} check --quick --format json")
    tests = json.loads(output)["current"]["tests_total"]
    print(f"  {place.path.name}, {place.function}: {tests} tests in {seconds:.1f} s", flush=True)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--edits", type=int, default=9, help="functions to edit, each for one quick check")
    parser.add_argument("--runs", type=int, default=5, help="turns of the bare command and the full check")
    args = parser.parse_args()
    compileall.compile_dir(Path(baseline_gate.__file__).parent, quiet=1)  # as every install does
    with tempfile.TemporaryDirectory() as folder:
        project = from_pypi(RELEASE, SHA256, Path(folder))
        project.start({"baseline-gate.toml": CONFIG})
        run(project, f"{GATE} snapshot")
        every = list(places(project.root / "src"))
        chosen = [every[(2 * number + 1) * len(every) // (2 * args.edits)] for number in range(args.edits)]
        with edited(chosen[0]):
            turns = [[run(project, command)[0] for command in (BARE, f"{GATE} check")] for _ in range(args.runs)]
        bare, full = map(median, zip(*turns, strict=True))
        short = median(quick(project, place) for place in chosen)
    row("Quick check / bare suite, CPU time", short / bare, 0.2, f"{short:.2f} s / {bare:.2f} s")
    ratio = median(check / suite for suite, check in turns)  # the machine's speed drifts less within a turn
    row("Check with a stored baseline / bare suite, CPU time", ratio, 1.1, f"{full:.2f} s / {bare:.2f} s")


if __name__ == "__main__":
    main()
