"""Identity where a real tool's or git's own output is the point. The pairing itself is tested in tests/pairing."""

import pytest

from tests.support.cart import CART, FILES, PATH
from tests.support.project import PYTEST


@pytest.fixture
def suite(project):
    project.start({"baseline-gate.toml": PYTEST, **FILES})
    return project


def test_an_empty_list_of_parameters(suite):
    suite.edit(PATH, "[1, 2, 3]", "[]")
    assert suite.check().rules() == {"test-cases-reduced", "test-skipped"}


def test_addresses_uuids_and_the_checkouts_path_in_names(project):
    ids = "[repr(object()), str(uuid.uuid4()), __file__]"
    test = f"import pytest, uuid\n@pytest.mark.parametrize('x', {ids})\ndef test_x(x):\n    assert x.startswith('<')\n"
    project.start({"baseline-gate.toml": PYTEST, "test_a.py": test})
    first, second = project.check(), project.check()
    assert first.rules() == {"test-still-failing"}
    assert first.finding("test-still-failing")["id"] == second.finding("test-still-failing")["id"]


def test_a_skipped_module_is_skipped_not_removed_and_comes_back(suite):
    suite.edit(PATH, "import pytest\n", "import pytest\n\npytest.importorskip('no_such_module')\n")
    run = suite.check()
    assert run.rules() == {"test-skipped"}
    assert len(run.names("test-skipped")) == 6
    skipped = suite.commit()
    suite.write({PATH: CART})
    assert suite.check("--base", skipped).rules() == {"test-added"}


def test_old_diagnostics_follow_a_file_to_a_name_that_git_and_sarif_quote(project):
    config = '[checks.lint]\nrun = "ruff check --no-cache --select=F --output-format=sarif"'
    debt = "import os\nimport sys\n"
    project.start({"baseline-gate.toml": config, "a.py": debt})
    project.write({"a.py": None, "lib/café crème.py": debt})
    run = project.check()
    assert run.rules() == {"error-outstanding"}
    assert len(run.names("error-outstanding")) == 2


def test_a_changed_signature_breaks_an_untouched_caller(project):
    files = {"lib.py": "def f(x: int) -> int:\n    return x\n", "app.py": "from lib import f\n\nf(1)\n"}
    project.start({"baseline-gate.toml": '[checks.types]\nrun = "mypy --cache-dir=/dev/null ."', **files})
    project.edit("lib.py", "x: int", "x: int, y: int")
    item = project.check().finding("error-introduced")["items"][0]
    assert (item["path"], item["line"], item["name"]) == ("app.py", 3, "call-arg")
    assert "did not touch" in item["note"]


def test_a_silent_linter_that_exits_0_is_clean(project):
    project.start({"baseline-gate.toml": '[checks.lint]\nrun = "mkdir -p out; : > out/l.txt"\nreports = ["out/l.txt"]'})
    run = project.check()
    assert (run.result, run.report["current"]["lint_errors"]) == ("pass", 0)
