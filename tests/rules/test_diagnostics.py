import pytest

from tests.support.results import linted
from tests.support.scenario import Commit, judged


@pytest.mark.parametrize(("code", "rule"), [(0, "warning-introduced"), (1, "error-introduced")])
def test_the_exit_code_grades_only_the_new_diagnostics_of_no_stated_severity(code, rule):
    old = "a.py:1 unstated E501 too long"
    base = Commit({"a.py": "a\nb\n"}, lint=linted(old))
    head = base.changed(lint=linted(old, "a.py:2 unstated F821 undefined", exit_code=code))
    assert judged(base, head).names(rule) == ["F821"]


@pytest.mark.parametrize(
    ("code", "exit_code", "old_level", "rule"),
    [
        ("detekt.MagicNumber", 1, "warning", "error-introduced"),
        ("detekt.MagicNumber", 0, "warning", "warning-introduced"),
        ("detekt.MagicNumber", 1, "error", "warning-introduced"),
        ("W0611", 1, "warning", "warning-introduced"),
    ],
)
def test_a_new_warning_is_an_error_where_its_tool_fails_on_warnings(code, exit_code, old_level, rule):
    old = f"A.kt:1 {old_level} detekt.LongMethod too long"
    base = Commit({"A.kt": "a\nb\n"}, lint=linted(old))
    head = base.changed(lint=linted(old, f"A.kt:2 warning {code} new", exit_code=exit_code))
    assert judged(base, head).names(rule) == [code]


@pytest.mark.parametrize(
    ("change", "fixed"),
    [
        ({"b.py": "x = 1\n"}, ["F401", "F821"]),
        ({"ruff.toml": 'ignore = ["F"]\n'}, []),
        ({"ruff.toml": 'ignore = ["F401"]\n', "a.py": "import os\n\nprint(1)\n"}, ["F821"]),
        ({"a.py": "import os  # noqa\n\nprint(1)\n"}, ["F821"]),
    ],
)
def test_a_silenced_diagnostic_is_not_fixed(change, fixed):
    found = linted("a.py:1 error F401 unused", "a.py:3 error F821 undefined")
    base = Commit({"a.py": "import os\n\nprint(y)\n"}, lint=found)
    findings = judged(base, base.changed(change, lint=linted())).report["findings"]
    assert [item["name"] for each in findings if each["rule"] == "diagnostic-fixed" for item in each["items"]] == fixed
