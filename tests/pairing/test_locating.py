"""A test's line is the same whether or not its file has been outlined."""

import pytest

from baseline_gate.model.cases import Cases, Outcome
from baseline_gate.pairing.locate import Locator
from tests.support.trees import MemoryTree

PYTHON = """\
class TestCart:
    def test_adds(self):
        pass

    def test_adds_twice(self):
        pass

    # def test_clears(self):
    def test_totals(self):
        helper(test_inherited)


class TestWishes:
    def test_totals(self):
        pass
"""
SCRIPT = """\
/*
it("retired", () => {})
*/
it("adds", () => {})
"""
FILES = {"tests/test_cart.py": PYTHON, "cart.test.js": SCRIPT}


@pytest.mark.parametrize("is_outlined", [False, True])
@pytest.mark.parametrize(
    ("suite", "name", "place"),
    [
        ("tests.test_cart.TestCart", "test_adds", ("tests/test_cart.py", 2)),
        ("tests.test_cart.TestCart", "test_adds_twice", ("tests/test_cart.py", 5)),
        ("tests.test_cart.TestWishes", "test_totals", ("tests/test_cart.py", 14)),
        ("tests.test_cart.TestCart", "test_clears", ("tests/test_cart.py", 1)),
        ("tests.test_cart.TestCart", "test_inherited", ("tests/test_cart.py", 1)),
        ("cart.test.js", "adds", ("cart.test.js", 4)),
        ("cart.test.js", "retired", ("cart.test.js", None)),
    ],
)
def test_a_test_is_found_at_its_own_definition_or_else_at_its_class(suite, name, place, is_outlined):
    cases, locator = Cases(), Locator(MemoryTree(FILES))
    cases.add(suite, name, Outcome.PASSED)
    if is_outlined:
        locator.outline(place[0])
    assert locator.locate(cases, 0) == place


def test_trees_with_other_paths_do_not_share_what_a_suite_means():
    before, after = (Locator(MemoryTree({path: PYTHON})) for path in ("tests/test_cart.py", "unit/test_cart.py"))
    assert before.files("test_cart.TestCart") == ["tests/test_cart.py"]
    assert after.files("test_cart.TestCart") == ["unit/test_cart.py"]
