"""The scenarios in memory say what real git and real pytest say, or the tests that use them would prove little."""

from tests.support.project import PYTEST
from tests.support.reports import numbered
from tests.support.results import collected
from tests.support.scenario import Commit, judged

TESTS = """
import pytest


class TestCart:
    def test_starts_empty(self):
        assert len([]) == 0


@pytest.mark.parametrize("number", [1, 2, 3])
def test_is_positive(number):
    assert number > 0


def test_rounds():
    value = round(2.5)
    assert value == 2


def test_sorts():
    assert sorted([2, 1]) == [1, 2]
"""


def test_a_mixed_change_gives_the_findings_of_a_real_run(project):
    files = {"baseline-gate.toml": PYTEST, "tests/test_cart.py": TESTS, "a.py": numbered(9), "gone.py": "x = 1\n"}
    edited = TESTS.replace("[1, 2, 3]", "[1, 3]").replace("assert value == 2", "pass").partition("def test_sorts")[0]
    change = {
        "tests/test_cart.py": None,
        "tests/unit/test_basket.py": edited,
        "test_new.py": "def test_new():\n    assert 'a'.upper() == 'A'\n",
        "a.py": numbered(9).replace("= 4", "= 4  # noqa"),
        "gone.py": None,
    }
    project.start(files)
    project.write(change)
    real = project.check("--scope", "tests/**")
    base = Commit(files, tests=collected())
    in_memory = judged(base, base.changed(change), scope=["tests/**"])
    assert real.rules() >= {"test-removed", "test-renamed", "test-cases-reduced", "test-weakened", "suppression-added"}
    assert in_memory.report["findings"] == real.report["findings"]
    assert (in_memory.code, in_memory.result) == (real.code, real.result)
