"""JUnit XML from linters, and diagnostics that a tool prints twice."""

import io
import json
import subprocess

import pytest

from baseline_gate.formats.reports import read_report
from baseline_gate.measure.merging import Merger
from baseline_gate.pairing.paths import Resolver
from tests.formats.samples import read
from tests.support.project import BIN


def of_analyser(text):
    return read_report(io.BytesIO(text.encode()), "lint.xml", of_analyser=True)


@pytest.mark.parametrize(("source", "lines"), [("import os\nimport re\n", [1, 2]), ("", [])])
def test_each_of_ruff_s_failures_is_a_diagnostic(tmp_path, source, lines):
    (tmp_path / "a.py").write_text(source)
    command = [BIN / "ruff", "check", "--no-cache", "--isolated", "--select=F", "--output-format=junit"]
    parsed = of_analyser(subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout)
    wanted = [(str(tmp_path / "a.py"), line, "F401") for line in lines]
    assert [(each.path, each.line, each.code) for each in parsed.diagnostics] == wanted


@pytest.mark.parametrize(
    ("suite", "case", "failures", "wanted"),
    [
        (
            "a.js",
            'name="org.eslint.eqeqeq" classname="a"',
            '<failure message="Use ===.">line 5, col 1, Warning - Use ===. (eqeqeq)</failure>',
            [("a.js", 5, "warning", "eqeqeq", "Use ===.")],
        ),
        (
            "a.go",
            'name="errcheck" classname="a.go:6:11"',
            '<failure message="a.go:6:11: Not checked" type="">: Not checked\nCategory: errcheck</failure>',
            [("a.go", 6, "error", "errcheck", "Not checked")],
        ),
        (
            "rubocop",
            'name="Lint/Void" classname="lib.a"',
            '<failure message="Void.">\n lib/a.rb:1:1\n</failure><failure message="Void.">lib/a.rb:4:1</failure>',
            [("lib/a.rb", line, "error", "Lint/Void", "Void.") for line in (1, 4)],
        ),
        (
            "mypy",
            'name="mypy-py3_11-linux" classname="mypy" file="mypy" line="1"',
            '<failure message="mypy produced messages">a.py:3: error: No  [misc]\nb.py:4: error: No  [misc]</failure>',
            [("a.py", 3, "error", "misc", "No"), ("b.py", 4, "error", "misc", "No")],
        ),
    ],
)
def test_other_linters(suite, case, failures, wanted):
    report = f'<testsuite name="{suite}"><testcase {case}>{failures}</testcase></testsuite>'
    assert of_analyser(report).diagnostics == wanted


def test_a_test_runner_s_report_stays_tests():
    assert len(of_analyser('<testsuite name="pytest"><testcase classname="a" name="b"/></testsuite>').cases) == 1


@pytest.mark.parametrize(
    ("output", "total"),
    [
        ("u.h:2:7: error: unused\n" * 2, 1),
        ("u.h:2:7: error: unused\nu.h:2:9: error: unused\n", 2),
        ("inc/u.h:2:7: error: unused\n../inc/u.h:2:7: error: unused\n", 1),
        ("A.cs(3,5): warning CS0168: Unused [a.csproj]\nBuild succeeded.\n" * 2, 1),
        ("A.java:3: warning: raw type\nList a, b;\n^\nA.java:3: warning: raw type\nList a, b;\n     ^\n", 2),
        ("".join(f"c.py:1:0: R0801: Similar lines in 2 files\n==a:[1:9]\n=={m}:[1:9]\nx = 1\n" for m in "bc"), 2),
    ],
)
def test_a_diagnostic_that_is_printed_twice_counts_once(output, total):
    merger = Merger(Resolver({"inc/u.h"}, "/checkout"), {"inc/u.h"}, "/checkout")
    assert len(merger.diagnostics([("", read(output))])) == total


def test_sarif_counts_a_result_once_for_each_column():
    def result(column):
        place = {"artifactLocation": {"uri": "u.h"}, "region": {"startLine": 2, "startColumn": column}}
        return {"ruleId": "R", "message": {"text": "No"}, "locations": [{"physicalLocation": place}]}

    runs = [{"tool": {}, "results": [result(1), result(5)]}, {"tool": {}, "results": [result(5)]}]
    assert len(read(json.dumps({"version": "2.1.0", "runs": runs})).diagnostics) == 2
