"""A diagnostic keeps its identity through a refactor. The diagnostics are ruff's own."""

import json
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.support.project import BIN
from tests.support.results import linted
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
