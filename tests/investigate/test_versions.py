"""Edited to pass, and proof: each side's tests on the other side's code, with real pytest."""

import pytest

from tests.investigate.shop import SHOP, TOTAL, budget, item, store_baseline

TESTS = "tests/test_cart.py"
UNPROVEN = "No test tells this change from the base"


@pytest.fixture
def shop(project):
    project.start(SHOP)
    return project


def add_test(project, body, name="new"):
    project.write({TESTS: f"{project.read(TESTS)}\n\ndef test_{name}():\n    {body}\n"})


def rename(project):
    project.edit("cart.py", "total", "amount")
    project.edit(TESTS, " total", " amount")


@pytest.mark.parametrize("assertion", ["== 6", "is not None"])
def test_a_test_edited_to_pass_warns_with_its_old_failure(shop, assertion):
    shop.edit("cart.py", "sum(prices)", "sum(prices[1:])")
    shop.edit(TESTS, "== 10", assertion)
    run = shop.check()
    assert (run.result, run.names("test-rewritten")) == ("warn", [TOTAL])
    assert item(run, "test-rewritten")["detail"].startswith("assert 6 == 10")
    assert UNPROVEN not in run.unverified


def test_an_edited_fixture_counts_as_an_edit_of_its_tests(project):
    project.start(SHOP | {"tests/expected.txt": "10"})
    project.git("checkout", "-q", "main")
    project.edit(TESTS, "== 10", "== int(open('tests/expected.txt').read())")
    project.commit()
    project.edit("cart.py", "sum(prices)", "sum(prices[1:])")
    project.write({"tests/expected.txt": "6"})
    assert project.check().names("test-rewritten") == [TOTAL]


def test_tidying_gives_nothing(shop):
    shop.edit("cart.py", "sum(prices)", "sum(prices, 0)")
    shop.edit(TESTS, "assert total([4, 6]) == 10", "prices = [4, 6]\n    assert total(prices) == 10")
    shop.edit(TESTS, "test_empty", "test_empty_cart")
    run = shop.check()
    assert (run.result, run.rules()) == ("pass", {"test-renamed"})
    assert f"{UNPROVEN}: outcomes are the same without the edits to cart.py." in run.unverified


def test_a_rename_that_the_tests_follow_costs_no_run(shop):
    rename(shop)
    run = shop.check()
    assert (run.result, run.rules()) == ("pass", set())
    assert "finding out" not in run.err


def test_a_rename_does_not_hide_an_edit(shop):
    rename(shop)
    shop.edit("cart.py", "sum(prices)", "sum(prices[1:])")
    shop.edit(TESTS, "== 10", "== 6")
    assert item(shop.check(), "test-rewritten")["detail"].startswith("assert 6 == 10")


def test_moving_a_function_to_another_module_does_not_warn(shop):
    shop.write({"tax.py": shop.read("tax.py") + shop.read("cart.py"), "cart.py": "ITEMS = []\n"})
    shop.edit(TESTS, "from cart", "from tax")
    assert shop.check().rules() == set()


def test_repairing_a_test_that_time_broke_is_no_rewrite(project):
    project.start(
        SHOP | {"tests/test_year.py": "import os\n\ndef test_year():\n    assert os.environ['YEAR'] == '1'\n"}
    )
    store_baseline(project, YEAR="1")
    project.edit("tests/test_year.py", "==", ">=")
    project.edit("tax.py", "2", "3")
    assert "test-rewritten" not in project.check(YEAR="2").rules()


def test_only_the_added_test_that_fails_on_the_base_is_proof(shop):
    shop.edit("cart.py", "sum(prices)", "sum(prices or [])")
    add_test(shop, "assert total(None) == 0")
    add_test(shop, "assert total([1]) == 1", "one")
    run = shop.check()
    assert (run.result, run.names("test-proves-change")) == ("pass", ["tests.test_cart::test_new"])
    assert "TypeError" in item(run, "test-proves-change")["detail"]
    assert UNPROVEN not in run.unverified
    assert "base versions" not in run.err  # no old test was edited


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("def test_total", "def test_one():\n    assert not total([])\n\n\ntotal = sum\n\n\ndef test_total"),
        (
            "    assert total([4, 6])",
            "    pass\n\n\ndef test_one():\n    assert not total([])\n    return\n    assert total([4, 6])",
        ),
    ],
    ids=["a statement beside it", "it takes an old test's lines"],
)
def test_an_added_test_does_not_hide_an_edit(shop, old, new):
    shop.edit("cart.py", "sum(prices)", "sum(prices[1:])")
    shop.edit(TESTS, old, new)
    assert shop.check().names("test-rewritten") == [TOTAL]


def test_a_test_that_imports_a_new_name_is_no_proof_and_hides_no_other(shop):
    shop.write({"tax.py": "RATE = 2\n\n\ndef levy():\n    return 1\n"})
    shop.write({"tests/test_tax.py": "from tax import levy\n\ndef test_levy():\n    assert levy() == 1\n"})
    shop.edit("cart.py", "sum(prices)", "sum(prices or [])")
    add_test(shop, "assert total(None) == 0")
    add_test(shop, "assert total([1]) == 1", "one")
    assert shop.check().names("test-proves-change") == ["tests.test_cart::test_new"]


def test_an_added_assertion_tells_the_two_apart(shop):
    shop.edit("cart.py", "sum(prices)", "sum(prices or [])")
    shop.edit(TESTS, "== 0", "== 0\n    assert total(None) == 0")
    run = shop.check()
    assert (run.rules(), UNPROVEN in run.unverified) == (set(), False)


def test_a_test_that_fails_in_any_worktree_proves_nothing(shop):
    shop.edit("tax.py", "2", "3")
    add_test(shop, "assert __import__('os').path.isdir('.git')")
    run = shop.check()
    assert run.rules() == {"test-added"}
    assert "not judged on the base's code" in run.unverified
    assert UNPROVEN not in run.unverified


@pytest.mark.parametrize(("text", "said"), [("RATE = 3\n", True), ("# In per cent.\nRATE = 2\n", False)])
def test_source_with_no_new_test_is_said_to_be_unproven_at_no_cost(shop, text, said):
    shop.write({"tax.py": text})
    run = shop.check()
    assert (run.result, UNPROVEN in run.unverified, "finding out" in run.err) == ("pass", said, False)


def test_with_no_budget_nothing_is_claimed(project):
    project.start(SHOP | budget(0))
    project.edit("cart.py", "sum(prices)", "sum(prices or [])")
    add_test(project, "assert total(None) == 0")
    run = project.check()
    assert "fail without this change: `investigate-seconds` is 0" in run.unverified
    assert UNPROVEN not in run.unverified
