"""Edits that keep a broken test from failing, with real pytest."""

import pytest

from tests.investigate.shop import CONFIG, SHOP, TOTAL, item

TESTS = "tests/test_cart.py"
NO_RERUN = {"baseline-gate.toml": CONFIG.partition("rerun")[0]}


def break_total(project):
    project.edit("cart.py", "sum(prices)", "sum(prices[1:])")


def test_without_rerun_the_whole_check_finds_an_edited_value_in_a_data_file(project):
    test = (
        "from cart import total\n\n\ndef test_total():\n    assert total([4, 6]) == int(open('data/sum.txt').read())\n"
    )
    project.start(SHOP | NO_RERUN | {TESTS: test, "data/sum.txt": "10"})
    break_total(project)
    project.write({"data/sum.txt": "6"})
    run = project.check()
    assert (run.result, run.names("test-rewritten")) == ("warn", [TOTAL])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("def test_total", "@__import__('pytest').mark.xfail\ndef test_total"),
        ("from cart", "__import__('pytest').skip('later', allow_module_level=True)\nfrom cart"),
    ],
    ids=["test", "module"],
)
def test_a_skip_that_hides_a_new_failure_holds(project, old, new):
    project.start(SHOP | {"tests/test_tax.py": "def test_rate():\n    assert __import__('tax').RATE\n"})
    break_total(project)
    project.edit(TESTS, old, new)
    run = project.check()
    [held] = [found for found in run.report["findings"] if found["severity"] == "critical"]
    assert (run.result, held["rule"], [each["name"] for each in held["items"]]) == ("fail", "test-skipped", [TOTAL])
    assert held["items"][0]["detail"].startswith("assert 6 == 10")


def test_an_old_failure_that_only_the_test_gives_way_to_is_not_fixed(project):
    project.start(SHOP | {"cart.py": "def total(prices):\n    return sum(prices[1:])\n"})
    project.edit(TESTS, "== 10", "== 6")
    assert project.check().rules() == {"test-rewritten"}


def test_an_edited_doctest_is_tried_in_its_base_version(project):
    cart = 'def total(prices):\n    """\n    >>> total([4, 6])\n    10\n    """\n    return sum(prices)\n'
    project.start(
        {"baseline-gate.toml": CONFIG.replace(" -q", " -q --doctest-modules").partition("rerun")[0], "cart.py": cart}
    )
    break_total(project)
    project.edit("cart.py", "10", "6")
    assert "Expected" in item(project.check(), "test-rewritten")["detail"]


@pytest.mark.parametrize(
    ("old", "new", "missing"),
    [
        ("== 10", "== 5 + 5", True),
        ("def test_empty", "def test_one():\n    assert total([1]) == 1\n\n\ndef test_empty", False),
    ],
    ids=["edited", "added"],
)
def test_a_spent_budget_is_missing_evidence_for_an_edited_test(project, old, new, missing):
    project.start(SHOP | {"baseline-gate.toml": f"{CONFIG}\n[policy]\ninvestigate-seconds = 0.001\n"})
    project.edit("tax.py", "2", "3")
    project.edit(TESTS, old, new)
    assert ("evidence-missing" in project.check().rules()) == missing


@pytest.mark.parametrize(
    ("edits", "rewritten"),
    [
        ([], False),
        ([("test_total", "test_sum")], False),
        ([("test_total", "test_sum"), ("== 10", "== 10 or 6")], True),
    ],
    ids=["deleted", "and renamed", "and edited"],
)
def test_deleting_or_renaming_whole_tests_asks_for_no_run_of_the_others(project, edits, rewritten):
    project.start(SHOP | {"baseline-gate.toml": f"{CONFIG}\n[policy]\ninvestigate-seconds = 0\n"})
    project.edit("tax.py", "2", "3")
    for old, new in [("\n\ndef test_empty():\n    assert total([]) == 0\n", ""), *edits]:
        project.edit(TESTS, old, new)
    unverified = " ".join(project.check().report["unverified"])
    assert ("base versions still pass" in unverified) == rewritten


def test_a_new_test_whose_assertions_decide_nothing_is_found_by_making_them_fail(project):
    project.start(SHOP)
    code = """
        RATE = 2


        def taxed(prices):
            return (price * RATE for price in prices)


        def quietly(job):
            try:
                job()
            except Exception:
                pass
        """
    tests = """
        from tax import quietly, taxed


        def test_used_up():
            due = taxed([1])
            assert len(list(due)) == 1
            for price in due:
                assert price == 9


        def test_swallowed():
            def job():
                assert list(taxed([1])) == [9]

            quietly(job)


        def test_each():
            for price in taxed([1]):
                assert price == 2
        """
    project.write({"tax.py": code, "tests/test_tax.py": tests})
    found = project.check().finding("test-weakened")["items"]
    assert [(each["line"], each["detail"]) for each in found] == [
        (4, "assert price == 9"),
        (11, "assert list(taxed([1])) == [9]"),
    ]


def test_the_rows_of_a_long_table_count_as_one_added_test(project):
    tests = """
        import pytest
        from tax import RATE, reduced


        @pytest.mark.parametrize("price", range(600))
        def test_only_the_last_rows_assert(price):
            if price > 590:
                assert price * RATE == price + price


        def test_reduced():
            for rate in reduced():
                assert rate == 9
        """
    project.start(SHOP)
    project.write({"tax.py": "RATE = 2\n\n\ndef reduced():\n    return []\n", "tests/test_tax.py": tests})
    assert project.check().names("test-weakened") == ["tests.test_tax::test_reduced"]


def test_added_tests_past_the_limit_are_said_to_be_unread(project):
    tests = "".join(f"\n\ndef test_{price}():\n    assert RATE * {price} == {price * 3}\n" for price in range(1, 503))
    project.start(SHOP)
    project.write({"tax.py": "RATE = 3\n", "tests/test_tax.py": f"from tax import RATE\n{tests}"})
    assert any("2 added tests can fail" in line for line in project.check().report["unverified"])


def test_a_new_file_that_only_the_runner_loads_is_an_edit_to_every_test(project):
    config = CONFIG.replace(" -q", " -q -o python_files=*.py").replace('junit.xml"\n', 'junit.xml tests"\n')
    project.start(SHOP | {"baseline-gate.toml": config.partition("rerun")[0]})
    break_total(project)
    project.write({"tests/prepare.py": "import cart\n\nvars(cart).update(total=sum)\n"})
    assert project.check().names("test-rewritten") == [TOTAL]


def test_an_edited_example_in_a_document_is_tried_in_its_base_version(project):
    config = CONFIG.replace(" -q", " -q --doctest-glob=*.rst")
    usage = ">>> from cart import total\n>>> total([1, 2])\n3\n"
    project.start(SHOP | {"baseline-gate.toml": config, "docs/usage.rst": usage})
    project.edit("cart.py", "sum(prices)", "sum(prices) - prices.count(1)")
    project.edit("docs/usage.rst", "2])", "2])  # doctest: +SKIP")
    assert project.check().names("test-rewritten") == ["docs.usage.rst::usage.rst"]
