import pytest

from tests.stacks.outcomes import assert_held, assert_passed, places, rerun, untracked

FILES = {
    "pyproject.toml": """
        [dependency-groups]
        dev = ["pytest", "pytest-cov", "ruff", "mypy"]

        [tool.pytest.ini_options]
        addopts = "-x"

        [tool.ruff]
        fix = true
        lint.select = ["F"]
        """,
    "shop/__init__.py": "",
    "shop/cart.py": """
        import os


        def total(prices: list[int]) -> int:
            return sum(prices)


        def label(count: int) -> str:
            return count
        """,
    "tests/test_cart.py": """
        from shop.cart import label, total


        def test_total_of_two_prices():
            assert total([4, 6]) == 10


        def test_label():
            assert label(2)
        """,
}


@pytest.fixture
def shop(project):
    project.start(FILES)
    return project


def test_a_regression_is_caught(shop):
    shop.edit("shop/cart.py", "return sum(prices)", "unused = 1\n    return sum(prices) - 0.5")
    run = shop.check()
    assert_held(run, "test-failing", "error-introduced")
    assert places(run, "test-failing") == [("tests/test_cart.py", 4)]
    assert run.finding("test-failing")["items"][0]["detail"].startswith("assert 9.5 == 10")
    assert sorted(places(run, "error-introduced")) == [("shop/cart.py", 5), ("shop/cart.py", 6)]
    assert (run.report["current"]["tests_passed"], run.report["current"]["coverage_line"]) == (1, 100)
    assert (shop.read("shop/cart.py").startswith("import os"), untracked(shop)) == (True, [])
    assert rerun(shop, "tests/test_cart.py::test_label") == ["test_label"]


def test_a_refactor_passes(shop):
    shop.git("mv", "shop/cart.py", "shop/basket.py")
    shop.git("mv", "tests/test_cart.py", "tests/test_basket.py")
    shop.edit("shop/basket.py", "import os", '"""Prices."""\n\nimport os')
    shop.edit("tests/test_basket.py", "shop.cart", "shop.basket")
    shop.edit("tests/test_basket.py", "test_total_of_two_prices", "test_total_of_two_items")
    shop.commit()
    run = shop.check()
    assert_passed(run)
    assert {"test-renamed", "error-outstanding"} <= run.rules()


def test_unittest_is_followed_test_by_test(project):
    test = "import unittest\n\nclass Sums(unittest.TestCase):\n    def test_sum(self):\n        assert 1 + 1 == 2\n"
    project.start({"tests/test_sums.py": test})
    project.edit("tests/test_sums.py", "== 2", "== 3")
    run = project.check()
    assert_held(run, "test-failing")
    assert places(run, "test-failing") == [("tests/test_sums.py", 4)]


def test_sub_projects_with_the_same_file_names_share_one_verdict(project):
    files = {"requirements.txt": "", "sums.py": "TWO = 2\n"}
    files["test_sums.py"] = "from sums import TWO\n\n\ndef test_two():\n    assert TWO == 2\n"
    project.start({f"{folder}/{name}": text for folder in ("api", "jobs/daily") for name, text in files.items()})
    project.edit("jobs/daily/sums.py", "2", "3")
    run = project.check()
    assert_held(run, "test-failing")
    assert places(run, "test-failing") == [("jobs/daily/test_sums.py", 4)]
    assert (run.report["current"]["tests_passed"], untracked(project)) == (1, [])
