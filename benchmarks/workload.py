"""A large repository whose commands only hand over prepared reports, so that what is timed is the gate."""

import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from random import Random

LINES = 250
TESTS_PER_FILE = 50
CONFIG = """
[checks.tests]
run = "mkdir -p out; cp -l prepared/junit.xml prepared/coverage.xml out; ! grep -q -m1 '<failure' out/junit.xml"
reports = ["out/junit.xml", "out/coverage.xml"]

[checks.lint]
run = "cp -l prepared/lint.sarif out; exit 1"
reports = ["out/lint.sarif"]

[policy]
missing-baseline = "first-run"  # the reports are prepared for one side, so the base cannot be measured again
"""
VERBS = ("builds", "refuses", "merges", "reads", "repeats", "encodes", "stores")
THINGS = ("ticket", "blank_form", "account", "stale_key", "receipt")
OUTCOMES = {
    "passed": "",
    "skipped": '<skipped message="needs a queue"/>',
    "failed": '<failure message="assert 500 == 200">'
    + "    reply = client.send(form, timeout=5)\n" * 12
    + "</failure>",
}


@dataclass(frozen=True)
class Workload:
    """Scale 1 is 100,000 tests, 500,000 lines in 2,000 files, and 20,000 diagnostics."""

    scale: float
    every_file_changed: bool = False
    every_test_renamed: bool = False

    @property
    def files(self) -> int:
        return round(2000 * self.scale)

    def changed(self, file: int) -> bool:
        return self.every_file_changed or file % max(1, self.files // 20) == 0

    def write(self, root: Path, head: bool) -> dict[str, int]:
        """One side's sources and reports. Returns how many items each rule must find on the head."""
        (root / "prepared").mkdir(parents=True, exist_ok=True)
        for old in (root / "prepared").iterdir():
            old.unlink()  # it may be linked into out/
        (root / "baseline-gate.toml").write_text(CONFIG)
        (root / ".gitignore").write_text("out/\nprepared/\n")
        self._sources(root, head)
        return self._tests(root, head) | self._diagnostics(root, head)

    def _sources(self, root: Path, head: bool) -> None:
        rng = Random(0)
        with (root / "prepared/coverage.xml").open("w") as report:
            report.write("<coverage><sources><source>.</source></sources><packages><package name='app'><classes>\n")
            for file in range(self.files):
                lines = [
                    f"def step_{file}_{n}(value):" if n % 10 == 1 else f"    value = value * {n} + {file}"
                    for n in range(1, LINES + 1)
                ]
                if head and self.changed(file):
                    lines[4::10] = [f"{line} + 1" for line in lines[4::10]]
                _put(root / _source(file), lines)
                report.write(f'<class name="m{file}" filename="{_source(file)}"><methods/><lines>\n')
                for n in range(1, LINES + 1):
                    hit = int(rng.random() < 0.85 and not (head and (file * LINES + n) % 431 == 0))
                    branch = f' branch="true" condition-coverage="{50 * hit}% ({hit}/2)"' if n % 10 == 0 else ""
                    report.write(f'\t\t\t\t<line number="{n}" hits="{hit}"{branch}/>\n')
                report.write("</lines></class>\n")
            report.write("</classes></package></packages></coverage>\n")

    def _tests(self, root: Path, head: bool) -> dict[str, int]:
        truth = dict.fromkeys(["test-removed", "test-failing"], 0)
        with (root / "prepared/junit.xml").open("w") as report:
            report.write('<testsuites><testsuite name="pytest">\n')
            for file in range(self.files):
                module, lines = f"tests/pkg{file // 50}/test_module{file}", []
                for slot in range(TESTS_PER_FILE):
                    test = file * TESTS_PER_FILE + slot
                    name = f"test_{VERBS[test % 7]}_{THINGS[test // 5 % 5]}_{test % 100}"
                    name = f"test_case_{test}" if head and self.every_test_renamed else name
                    gone = head and self.changed(file) and slot == 7
                    outcome = "failed" if head and test % 499 == 0 else "skipped" if test % 50 == 3 else "passed"
                    truth["test-removed"] += gone
                    if not gone:
                        truth["test-failing"] += outcome == "failed"
                        lines += [f"def {name}():", f"    assert run({test}) == {test * 7}", "", ""]
                        suite, body = module.replace("/", "."), OUTCOMES[outcome]
                        tag = f'<testcase classname="{suite}" name="{name}" time="0.{test * 7919 % 997:03}"'
                        report.write(f"{tag}>{body}</testcase>\n" if body else f"{tag} />\n")
                _put(root / f"{module}.py", lines)
            report.write("</testsuite></testsuites>\n")
        return truth

    def _diagnostics(self, root: Path, head: bool) -> dict[str, int]:
        total = self.files * 10
        numbers = [n for n in range(total + total // 50) if n % 33] if head else list(range(total))
        results = [
            {
                "ruleId": f"R{n % 8}" if n < total else "NEW",
                "level": "warning" if n % 5 else "error",
                "message": {"text": f"The name `item_{n}` is against this rule"},
                "locations": [
                    {
                        "physicalLocation": {
                            "artifactLocation": {"uri": _source(n % self.files)},
                            "region": {"startLine": n * 7919 % 241 + 1, "startColumn": 5, "endColumn": 9},
                        }
                    }
                ],
            }
            for n in numbers
        ]
        with (root / "prepared/lint.sarif").open("w") as report:
            run = {"tool": {"driver": {"name": "lint"}}, "results": results}
            json.dump({"version": "2.1.0", "runs": [run]}, report, indent=2)
        return {"error-introduced": sum(n >= total and n % 5 == 0 for n in numbers)}


def commit(root: Path, *branch: str) -> None:
    identity = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.invalid", "-c", "gc.auto=0"]
    steps = [["init", "-q", "-b", "main"], *([["checkout", "-q", "-b", *branch]] if branch else []), ["add", "-A"]]
    for step in [*steps, ["commit", "-q", "-m", "Change"]]:
        subprocess.run(["git", *identity, *step], cwd=root, check=True, capture_output=True)
    os.sync()  # or the first timed run pays for writing all this


def _source(file: int) -> str:
    return f"src/app/pkg{file // 50}/module{file}.py"


def _put(path: Path, lines: list[str]) -> None:
    text = "\n".join(lines) + "\n"
    if not path.exists() or path.read_text() != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
