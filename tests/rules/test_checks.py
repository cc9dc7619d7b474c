from tests.support.results import exited, linted, ran, unfinished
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


def test_a_test_deleted_from_the_one_broken_check_of_two_is_removed():
    files = {f"test_{name}.py": f"def test_{name}():\n    assert {name}(3) == 4\n" for name in ("api", "web")}
    base = Commit(files, api=unfinished("it crashed"), web=ran("test_web::test_web"))
    head = base.changed(dict.fromkeys(files, "\n"), api=ran("test_api::test_other"), web=ran("test_web::test_new"))
    removed = [found for found in judged(base, head).report["findings"] if found["rule"] == "test-removed"]
    names = {found["check"]: [item["name"] for item in found["items"]] for found in removed}
    assert names == {"api": ["test_api"], "web": ["test_web::test_web"]}
