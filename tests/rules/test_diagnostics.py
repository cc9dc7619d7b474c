import pytest

from tests.support.results import linted
from tests.support.scenario import Commit, judged


@pytest.mark.parametrize(("code", "rule"), [(0, "warning-introduced"), (1, "error-introduced")])
def test_the_exit_code_grades_only_the_new_diagnostics_of_no_stated_severity(code, rule):
    old = "a.py:1 unstated E501 too long"
    base = Commit({"a.py": "a\nb\n"}, lint=linted(old))
    head = base.changed(lint=linted(old, "a.py:2 unstated F821 undefined", exit_code=code))
    assert judged(base, head).names(rule) == ["F821"]
