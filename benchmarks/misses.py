"""Seeds bugs in a real project, and counts how often a quick check misses a failure that the whole suite shows.

Each bug is one of the gate's own mutants, on a line drawn at random. The project is cachetools, as in seeded.py.
"""

import argparse
import random
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from baseline_gate.formats.reports import read_report
from baseline_gate.model.cases import Outcome
from baseline_gate.model.diff import FileChange, Hunk
from baseline_gate.model.mutants import Mutant
from baseline_gate.source.mutants.changed import RemovedCode
from baseline_gate.source.mutants.choice import mutants_in
from benchmarks.sdist import from_pypi
from benchmarks.seeded import PYTEST, RELEASE, SHA256
from tests.support.project import Project, environment

SECONDS = 60  # a bug may hang the suite
CONFIG = f"""
    [checks.tests]
    run = "{PYTEST}"
    reports = ["out/junit.xml"]
    rerun = "{PYTEST} {{tests}}"
    """


def bugs(project: Project, number: int) -> list[Mutant]:
    found = []
    for path in project.git("ls-files", "src/*.py").splitlines():
        data = (project.root / path).read_bytes()
        change = FileChange(None, path, [Hunk(1, 1, [], data.decode().splitlines())])
        found += mutants_in(change, data, RemovedCode([]))
    return random.Random(1).sample(found, number)


def failing_in_suite(project: Project) -> set[str] | None:
    """The tests that fail in the whole suite, run without the gate. None if it hangs."""
    command = ["timeout", str(SECONDS), *PYTEST.split()]
    if subprocess.run(command, cwd=project.root, env=environment(), capture_output=True).returncode == 124:
        return None
    with (project.root / "out/junit.xml").open("rb") as report:
        cases = read_report(report, "junit.xml").cases
    assert cases is not None
    return set(map(cases.plain_id, cases.rows(Outcome.FAILED)))


def try_bug(project: Project, bug: Mutant) -> str:
    """Say how a quick check fares on one bug, which it has not seen before."""
    path = project.root / bug.path
    original = path.read_bytes()
    path.write_bytes(original[: bug.edit.start] + bug.edit.text.encode() + original[bug.edit.end :])
    try:
        expected = failing_in_suite(project)
        if expected is None:
            return "hangs the suite"
        run = project.check("--quick")
    finally:
        path.write_bytes(original)
        for last_run in project.root.glob(".git/baseline-gate/*/quick/*.json"):
            last_run.unlink()  # or this bug's failures would join the next one's selection
    found = set(run.names("test-failing")) if "test-failing" in run.rules() else set()
    tests = run.report["current"]["tests_total"]
    print(f"  {bug.path}:{bug.line}: {len(expected)} fail in the suite, {len(found)} of {tests} in the quick check")
    if not expected:
        return "held, though the suite passes" if run.code else "passes the suite and the quick check"
    if run.result != "fail":
        return "MISSED"
    return "held, with every failing test" if found >= expected else "held, with some of the failing tests"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bugs", type=int, default=40)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        project = from_pypi(RELEASE, SHA256, Path(folder))
        project.start({"baseline-gate.toml": CONFIG})
        if (run := project.gate("snapshot")).code:
            raise SystemExit(f"The untouched project could not be measured:\n{run.out}{run.err}")
        fates = Counter(try_bug(project, bug) for bug in bugs(project, args.bugs))
    for fate, times in fates.most_common():
        print(f"{times:>4} {fate}")


if __name__ == "__main__":
    main()
