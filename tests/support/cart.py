"""A small pytest suite, for tests that move, rename and remove its tests."""

CART = """\
import pytest


class TestCart:
    def test_starts_empty(self):
        items = []
        assert len(items) == 0

    def test_keeps_order(self):
        items = ["pear", "fig"]
        assert items[0] == "pear"


@pytest.mark.parametrize("number", [1, 2, 3])
def test_is_positive(number):
    assert number > 0


def test_rounds_half_even():
    value = round(2.5)
    assert value == 2
"""
ROUNDS = "def test_rounds_half_even():\n    value = round(2.5)\n    assert value == 2\n"
PATH = "tests/test_cart.py"
# The twin has the same names, so that no pair can be found by a name alone.
TWIN = CART + "# twin\n" * 30
FILES = {PATH: CART, "tests/test_twin.py": TWIN}
