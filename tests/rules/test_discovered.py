"""Checks that discovery chose, and that do not run the project's tests."""

from baseline_gate.model.discovery import Obstacle, Omissions
from baseline_gate.model.snapshot import CheckResult
from tests.support.results import linted, ran
from tests.support.scenario import Commit, report_of

NOTE = {"README.md": "A note.\n"}


def crashed(kind):
    return CheckResult("", kind, "error", "run-it", 2, problem="No module named 'yaml'")


def discovered(base, omissions=None, **checks):
    return report_of(base, base.changed(NOTE, **checks), omissions=omissions or Omissions())


def test_tests_that_do_not_run_on_the_base_either_give_no_verdict():
    report = discovered(Commit(tests=crashed("tests"), lint=linted()))
    assert report.result == "error"
    assert "No module named 'yaml'" in report.error
    assert 'run = "run-it"' in report.error


def test_a_written_command_that_never_ran_still_holds():
    base = Commit(tests=crashed("tests"))
    assert report_of(base, base.changed(NOTE)).result == "fail"


def test_tests_that_the_change_broke_hold():
    assert discovered(Commit(tests=ran("a::x")), tests=crashed("tests")).result == "fail"


def test_a_linter_that_never_ran_is_a_warning():
    assert discovered(Commit(tests=ran("a::x"), lint=crashed("lint"))).result == "warn"


def test_tests_that_all_fail_on_both_sides_are_no_evidence():
    assert discovered(Commit(tests=ran("a::x fail", "a::y fail"))).result == "error"


def test_lint_alone_ships_only_a_project_without_tests():
    assert (
        discovered(Commit({"examples/a_spec.rb": "it do", "a/tests.py": "# Write them here."}, lint=linted())).result
        == "pass"
    )
    report = discovered(Commit({"spec/a_spec.rb": "it do"}, lint=linted()))
    assert report.result == "error"
    assert "spec/a_spec.rb" in report.error


def test_a_real_finding_holds_despite_an_obstacle():
    omissions = Omissions(("It does not smoke.",), (Obstacle("It needs a key.", "setup = 'x'"),))
    base = Commit(tests=ran("a::x", "a::y"))
    assert discovered(base, omissions).result == "error"
    report = discovered(base, omissions, tests=ran("a::x", "a::y fail"))
    assert report.result == "fail"
    assert {"It needs a key.", "It does not smoke."} <= set(report.unverified)


def test_a_sub_project_that_never_built_withholds_only_the_verdict_on_its_own_changes():
    broken = CheckResult("", "build", "fail", "cd kit && make", 2, output="No rule")
    base = Commit(tests=ran("a::x"), **{"make-build:kit": broken})
    assert discovered(base).result == "warn"
    assert report_of(base, base.changed({"kit/a.c": ""}), omissions=Omissions()).result == "error"
