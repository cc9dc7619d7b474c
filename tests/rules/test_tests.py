"""Tests are judged one by one, so no count can hide a regression."""

from tests.support.cart import FILES, PATH, ROUNDS
from tests.support.results import collected, ran
from tests.support.scenario import Commit, judged

BASE = Commit({PATH: FILES[PATH]}, tests=collected())
ROUNDING = "tests.test_cart::test_rounds_half_even"
ORDER = "tests.test_cart.TestCart::test_keeps_order"


def test_one_test_deleted_and_two_added():
    added = "def test_upper():\n    assert 'a'.upper() == 'A'\n\n\ndef test_len():\n    assert len('') == 0\n"
    run = judged(BASE, BASE.edited(PATH, ROUNDS, added))
    assert (run.code, run.result) == (1, "fail")
    [item] = run.finding("test-removed")["items"]
    assert (item["name"], item["path"], item["line"]) == (ROUNDING, PATH, 19)
    assert run.names("test-added") == ["tests.test_cart::test_upper", "tests.test_cart::test_len"]


def test_one_test_fixed_and_another_broken():
    base = BASE.edited(PATH, "== 2", "== 3", tests=collected(fail=[ROUNDING]))
    run = judged(base, BASE.edited(PATH, '== "pear"', '== "fig"', tests=collected(fail=[ORDER])))
    assert run.report["current"]["tests_failed"] == run.report["baseline"]["tests_failed"] == 1
    assert run.result == "fail"
    assert run.names("test-failing") == [ORDER]
    assert run.names("test-fixed") == [ROUNDING]


def test_a_deletion_beside_a_failure_is_still_a_deletion():
    head = BASE.edited(PATH, ROUNDS, "").edited(PATH, "> 0", "< 3", tests=collected(fail=["*3?"]))
    assert judged(BASE, head).rules("critical") == {"test-removed", "test-failing"}


def test_skipping_and_unskipping():
    mark = "@pytest.mark.skip(reason='later')\n"
    skipped = BASE.edited(PATH, ROUNDS, mark + ROUNDS, tests=collected(skip=[ROUNDING]))
    run = judged(BASE, skipped)
    assert (run.code, run.result, run.rules()) == (0, "warn", {"test-skipped"})
    assert judged(skipped, BASE).rules() == {"test-unskipped"}


def test_a_case_names_its_parametrized_test():
    base = Commit(tests=ran("a::total[1]", "a::tax"))
    items = judged(base, base.changed(tests=ran("a::total[1] fail", "a::tax fail"))).finding("test-failing")["items"]
    assert [item["family"] for item in items] == ["a::total", None]
