"""A test keeps its identity through a refactor, and only through a refactor."""

import pytest

from tests.support.cart import CART, FILES, PATH, ROUNDS, TWIN
from tests.support.results import collected
from tests.support.scenario import Commit, judged

BASE = Commit(FILES, tests=collected())


def test_moved_files():
    moved = {"tests/unit/test_basket.py": CART, "tests/unit/test_other.py": TWIN}
    run = judged(BASE, BASE.changed(dict.fromkeys(FILES) | moved))
    assert (run.result, run.rules()) == ("pass", {"test-renamed"})
    moves = {item["before"]: item["name"] for item in run.finding("test-renamed")["items"]}
    assert moves["tests.test_cart.TestCart::test_keeps_order"] == "tests.unit.test_basket.TestCart::test_keeps_order"
    assert len(moves) == 12


def test_moved_and_now_failing():
    files = {PATH: None, "tests/test_basket.py": CART.replace("== 2", "== 3")}
    run = judged(BASE, BASE.changed(files, tests=collected(fail=["tests.test_basket::test_rounds_half_even"])))
    item = run.finding("test-failing")["items"][0]
    assert (item["path"], item["line"], item["before"]) == ("tests/test_basket.py", 19, "passed")
    assert run.rules("critical") == {"test-failing"}


def test_classes_renamed_in_two_files():
    head = BASE.edited(PATH, "TestCart", "TestBasket").edited("tests/test_twin.py", "TestCart", "TestTrolley")
    run = judged(BASE, head)
    assert run.rules() == {"test-renamed"}
    assert len(run.names("test-renamed")) == 4


@pytest.mark.parametrize(
    "new",
    [
        ROUNDS.replace("test_rounds_half_even", "test_bankers_rule"),
        "def test_rounds_half_to_even():\n    assert [round(x) for x in (0.5, 1.5)] == [0, 2]\n",
    ],
    ids=["body kept", "words kept"],
)
def test_a_renamed_function(new):
    assert judged(BASE, BASE.edited(PATH, ROUNDS, new)).rules() == {"test-renamed"}


def test_renamed_and_moved_to_another_file_at_once():
    renamed = ROUNDS.replace("test_rounds_half_even", "test_bankers_rule")
    head = BASE.edited(PATH, ROUNDS, "").changed({"tests/test_math.py": renamed})
    assert judged(BASE, head).rules() == {"test-renamed"}


def test_a_test_follows_the_function_that_it_is_named_after():
    test = "from calc import add\n\n\ndef test_add():\n    assert add(1, 2) == 3\n"
    base = Commit({"calc.py": "def add(a, b):\n    return a + b\n", "test_calc.py": test}, tests=collected())
    head = base.edited("calc.py", "add", "plus").edited("test_calc.py", "add", "plus")
    assert judged(base, head).rules() == {"test-renamed"}


def test_a_test_follows_a_renamed_helper_in_its_own_file():
    test = "def get_typed(x):\n    return x\n\n\ndef test_typed_dict():\n    assert get_typed(0) == 0\n"
    base = Commit({"test_a.py": test}, tests=collected())
    assert judged(base, base.edited("test_a.py", "typed", "typedmethod")).rules() == {"test-renamed"}


@pytest.mark.parametrize(
    "new",
    [
        "def test_splits_words():\n    assert 'a b'.split() == ['a', 'b']\n",
        "def test_has_type():\n    value = round(2.5)\n    assert isinstance(value, int) and value is not None\n",
    ],
    ids=["unrelated", "same first line"],
)
def test_replaced_in_place(new):
    run = judged(BASE, BASE.edited(PATH, ROUNDS, new))
    assert run.names("test-removed") == ["tests.test_cart::test_rounds_half_even"]
    assert len(run.names("test-added")) == 1


@pytest.mark.parametrize(
    ("numbers", "rules"),
    [
        ("[7, 8, 9]", set()),
        ("[1, 2, 3, 4]", {"test-added"}),
        ("[1, 3]", {"test-cases-reduced"}),
        ("[]", {"test-cases-reduced", "test-skipped"}),
        ("[1, 2, -3]", {"test-failing"}),
    ],
)
def test_changed_parameters(numbers, rules):
    head = BASE.edited(PATH, "[1, 2, 3]", numbers, tests=collected(fail=["*-3?"], skip=["*NOTSET?"]))
    assert judged(BASE, head).rules() == rules
