"""Seeds bad and harmless changes in a real project, and counts what the gate says.

The changes are model-labelled, and were at hand while the rules were written. So they guard against regressions, and
are no held-out set. The project is cachetools, by Thomas Kemmer, under the MIT licence.
"""

import argparse
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.sdist import from_pypi
from benchmarks.seeded_changes import BAD, HARMLESS
from benchmarks.seeded_edits import Edit
from tests.support.project import Project, Run

RELEASE = "cachetools==5.5.2"
SHA256 = "1a661caa9175d26759571b2e19580f9d6393969e5dfca11fdb1f947a23e640d4"
PYTEST = "python -m pytest -q -p no:cacheprovider -o pythonpath=src --junitxml=out/junit.xml"
FILES = {
    "ruff.toml": 'lint.select = ["E4", "E7", "E9", "F"]\n',
    "baseline-gate.toml": f"""
        [checks.tests]
        run = "{PYTEST} --cov=src --cov-branch --cov-report=xml:out/coverage.xml"
        reports = ["out/junit.xml", "out/coverage.xml"]
        rerun = "{PYTEST} {{tests}}"

        [checks.lint]
        run = "ruff check --no-cache --output-format=json"
        """,
}


def prepare(folder: Path) -> Project:
    project = from_pypi(RELEASE, SHA256, folder)
    project.start(FILES)
    if (run := project.gate("snapshot")).code:
        raise SystemExit(f"The untouched project could not be measured:\n{run.out}{run.err}")
    return project


def judge(project: Project, edits: list[Edit]) -> Run:
    project.git("reset", "-q", "--hard", "main")
    project.git("clean", "-fdxq")
    for edit in edits:
        edit(project.root)
    project.commit()
    return project.check()


def table(project: Project, label: str, changes: dict[str, list[Edit]]) -> Counter[str]:
    print(f"\n| {label} | Result | Rules | Culprits |\n|:--|:--|:--|:--|")
    results: Counter[str] = Counter()
    for name, edits in changes.items():
        run = judge(project, edits)
        results[run.result] += 1
        rules = ", ".join(f"`{rule}`" for rule in sorted(run.rules("critical", "warning")))
        items = (item for finding in run.report["findings"] for item in finding["items"])
        culprits = ", ".join(sorted({f"`{Path(path).name}`" for item in items for path in item["culprits"]}))
        print(f"| {name} | {run.result} | {rules} | {culprits} |", flush=True)
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", metavar="TEXT", help="run the changes whose name holds TEXT")
    only = parser.parse_args().only
    with tempfile.TemporaryDirectory() as folder:
        project = prepare(Path(folder))
        bad, harmless = (
            table(project, label, {name: edits for name, edits in changes.items() if only in name})
            for label, changes in (("Bad change", BAD), ("Harmless change", HARMLESS))
        )
    print()
    for label, results in (("bad", bad), ("harmless", harmless)):
        counts = ", ".join(f"{results[result]} {result}" for result in ("fail", "warn", "pass", "error"))
        print(f"{results.total()} {label} changes: {counts}")


if __name__ == "__main__":
    main()
