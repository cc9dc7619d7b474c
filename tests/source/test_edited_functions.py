"""Edits within functions, and edits that act when a file is loaded."""

import pytest

from baseline_gate.source.edited_functions import edited_functions

CART = '''import math

RATE = 2


class Cart:
    size = 0

    @property
    def total(self, tax=1):
        """The sum."""
        # In cents.
        return RATE * 3


if math:

    def scaled(factor):
        def apply(price):
            return price * factor

        return apply
'''


def edited(old, new):
    assert old in CART
    return edited_functions("cart.py", CART.split("\n"), CART.replace(old, new).split("\n"))


@pytest.mark.parametrize(
    ("old", "new", "lines"),
    [
        ("RATE * 3", "RATE * 4", [range(13, 14)]),
        ("# In cents.", "self.size += 1", [range(13, 14)]),
        ("price * factor", "price + factor", [range(20, 21)]),
        ("return apply", "return None", [range(19, 23)]),
        ("apply(price)", "apply(price, tax)", [range(19, 23)]),
        ("# In cents.", "# In euros.", []),
        ("RATE = 2\n", "# Per item.\nRATE = 2  # always\n\n", []),
    ],
)
def test_an_edit_within_a_function_gives_its_old_lines(old, new, lines):
    assert edited(old, new) == lines


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("RATE = 2", "RATE = 3"),
        ("import math", "import cmath as math"),
        ("size = 0", "size = 1"),
        ("tax=1", "tax=2"),
        ("@property", "@staticmethod"),
        ("The sum.", "The whole sum."),
        ("class Cart:", "class Cart(dict):"),
        ("        return apply\n", "        return apply\n\n\ndef more():\n    pass\n"),
        ("        return apply\n", "    return apply\n"),
        ("RATE * 3", "RATE * (3"),
    ],
)
def test_any_other_edit_acts_on_loading(old, new):
    assert edited(old, new) is None


def test_a_file_with_no_grammar_or_no_text_is_not_read():
    assert edited_functions("rates.json", ["1"], ["2"]) is None
    assert edited_functions("cart.py", CART.split("\n"), ()) is None
