"""A diagnostic keeps its identity through a refactor. The diagnostics are ruff's own."""

import json
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path

import pytest

from tests.support.project import BIN
from tests.support.reports import numbered
from tests.support.results import linted, ran
from tests.support.scenario import Commit, judged

OPTIONS = ["--no-cache", "--select=F,E7,E5,C90,D100", "--config=lint.mccabe.max-complexity=1", "--output-format=json"]
FIRST = "def first(a):\n    unused = 1\n    return a == None\n"
SECOND = "def second(b):\n    if b:\n        return missing\n    return 0\n"
DEBT = f"import os\n\n\n{FIRST}\n\n{SECOND}"


def ruff(tree):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        for path, data in tree.paths.items():
            (folder / path).parent.mkdir(exist_ok=True)
            (folder / path).write_bytes(data)
        found = json.loads(subprocess.run([BIN / "ruff", "check", *OPTIONS], cwd=folder, capture_output=True).stdout)
    lines = [
        f"{Path(each['filename']).relative_to(folder)}:{each['location']['row']} error {each['code']} {each['message']}"
        for each in found
    ]
    return linted(*lines)


BASE = Commit({"a.py": DEBT}, lint=ruff)


@pytest.mark.parametrize(
    "change",
    [
        pytest.param({"a.py": "# one\n# two\n" + DEBT}, id="shifted"),
        pytest.param({"a.py": DEBT.replace("    ", "  ")}, id="indented"),
        pytest.param({"a.py": f"import os\n\n\n{SECOND}\n\n{FIRST}"}, id="reordered"),
        pytest.param({"a.py": None, "lib/b.py": DEBT}, id="renamed file"),
        pytest.param({"a.py": f"import os\n\n\n{FIRST}", "b.py": f'"""B."""\n\n\n{SECOND}'}, id="moved out"),
        pytest.param(
            {"a.py": DEBT.replace("    return 0", "    if b is None:\n        return 1\n    return 0")},
            id="number in message",
        ),
        pytest.param({"a.py": DEBT.replace("second", "other")}, id="renamed function"),
        pytest.param({"a.py": DEBT.replace("\n", "\r\n").encode()}, id="crlf"),
    ],
)
def test_old_diagnostics_stay_old(change):
    run = judged(BASE, BASE.changed(change))
    assert run.rules() == {"error-outstanding"}
    assert len(run.names("error-outstanding")) == 6


def test_one_diagnostic_fixed_and_its_twin_added():
    run = judged(BASE, BASE.edited("a.py", "import os", "import sys"))
    assert "`sys`" in run.finding("error-introduced")["items"][0]["detail"]
    assert "`os`" in run.finding("diagnostic-fixed")["items"][0]["detail"]


def test_a_copy_of_old_debt_is_new_and_a_deleted_file_is_no_fix():
    base = BASE.changed({"gone.py": "import re, json, abc\n"})
    run = judged(base, base.changed({"b.py": f'"""B."""\n\n\n{FIRST}', "gone.py": None}))
    assert run.names("error-introduced") == ["F841", "E711"]
    assert "diagnostic-fixed" not in run.rules()


def moved(before, after, change):
    base = Commit({"a.js": numbered(30), "b.js": numbered(9, "b"), "c.js": numbered(9, "c")}, lint=linted(*before))
    return judged(base, base.changed(change, lint=linted(*after))).rules()


SHORTER = {"a.js": numbered(30).split("\n", 3)[3]}
SIMILAR = "error R0801 Similar lines in 2 files\n=={}:[{}:9]\n=={}:[1:9]\n    {}"


@pytest.mark.parametrize(
    ("before", "after", "change"),
    [
        ("a.js:21 error size Too long (30)", "a.js:21 error size Too long (27)", SHORTER),
        ("a.js:24 error max-lines Too long (26)", "a.js:25 error max-lines Too long (25)", SHORTER),
        (f"c.js:1 {SIMILAR.format('a', 4, 'b', 'x')}", f"z.js:1 {SIMILAR.format('b', 1, 'a', 'y')}", {"z.js": "z\n"}),
        (
            "a.js:4 error  4-9 lines are duplicate of `b.js:1-6` (dupl)",
            "a.js:2 error  2-7 lines are duplicate of `z.js:1-6` (dupl)",
            SHORTER | {"b.js": None, "z.js": numbered(9, "b")},
        ),
    ],
)
def test_a_diagnostic_on_a_fixed_or_arbitrary_line_stays_old(before, after, change):
    assert moved([before], [after], change) == {"error-outstanding"}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("a.js:21 error max-lines Too long (30)", "b.js:5 error max-lines Too long (30)"),
        ("a.js:21 error no-docs Missing docs", "a.js:21 error no-docs Missing docs"),
        (f"c.js:1 {SIMILAR.format('a', 4, 'b', 'x')}", f"z.js:1 {SIMILAR.format('a', 1, 'z', 'x')}"),
    ],
)
def test_another_problem_of_the_same_rule_is_new(before, after):
    assert moved([before], [after], SHORTER | {"z.js": "z\n"}) == {"error-introduced", "diagnostic-fixed"}


def test_a_diagnostic_that_an_older_gate_counted_twice_is_not_fixed():
    error = "a.js:9 error unused Unused"
    assert moved([error, error], [error], {"README.md": "Hello\n"}) == {"error-outstanding"}


def test_lint_that_an_older_gate_stored_as_tests_causes_no_finding():
    stored = replace(ran("a::org.ruff.F401 fail"), kind="lint", command="run-lint", reader=1)
    base = Commit({"a.py": "import os\nimport re\n"}, lint=stored)
    errors = [f"a.py:{line} error F401 Unused" for line in (1, 2, 3)]
    readme = base.changed({"README.md": "Hello\n"}, lint=replace(linted(*errors[:2]), oldest_reader=2))
    assert judged(base, readme).rules() == {"error-outstanding"}
    worse = base.edited("a.py", "re\n", "re\nimport sys\n", lint=replace(linted(*errors), oldest_reader=2))
    assert [item["line"] for item in judged(base, worse).finding("error-introduced")["items"]] == [3]
