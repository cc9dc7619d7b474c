from tests.support.results import exited, linted, ran
from tests.support.scenario import Commit, judged

BASE = Commit({"a.py": "x = 1\ny = 2\n"}, tests=ran("a::one", coverage={"a.py": "+-"}), lint=linted())


def test_a_removed_check():
    run = judged(BASE, BASE.changed(lint=None))
    assert (run.result, run.finding("check-removed")["check"]) == ("fail", "lint")


def test_a_check_that_stops_reporting():
    base = BASE.changed(tests=ran("a::one"))
    run = judged(base, base.changed(tests=exited(0, "tests")))
    assert run.finding("check-removed")["message"] == "`tests` no longer reports test results"


def test_coverage_may_move_to_another_check():
    head = BASE.changed(tests=ran("a::one"), more=ran("b::one", coverage={"a.py": "+-"}))
    assert "check-removed" not in judged(BASE, head).rules()


def test_losing_the_weaker_of_two_coverage_reports_is_a_removal_and_no_rise():
    base = BASE.changed(web=ran("b::one", coverage={"b.js": "++"}))
    run = judged(base, base.changed(tests=ran("a::one")))
    assert (run.rules(), run.names("check-removed")) == ({"check-removed"}, ["coverage"])
    assert run.report["baseline"]["coverage_line"] == run.report["current"]["coverage_line"] == 100


def test_a_check_that_begins_to_report_coverage_lowers_nothing():
    base = BASE.changed({"b.js": "a\nb\n"}, web=ran("b::one"))
    assert judged(base, base.changed(web=ran("b::one", coverage={"b.js": "--"}))).rules() == set()
