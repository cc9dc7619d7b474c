"""What is confirmed before a Hold, what that costs, and what it may not excuse."""

import json
from dataclasses import replace

import pytest

from baseline_gate.model.report import Acceptance
from baseline_gate.rules.verdict import decide
from tests.support.bad_days import BASE, README, Day, Shop, changed, marked, without
from tests.support.reports import COPIED_TESTS, junit

HEAD = ["head build", "head test", "head types"]


@pytest.fixture
def shop(monkeypatch):
    return lambda policy=None, **day: Shop(monkeypatch, Day(**day), **(policy or {}))


def rules(report):
    return {found.rule for found in report.findings}


def only(report, rule):
    (found,) = (found for found in report.findings if found.rule == rule)
    return found


@pytest.mark.parametrize(
    ("files", "result", "extra"),
    [
        (README, "pass", []),
        (without("rounds"), "fail", []),
        (marked("MISTYPED"), "fail", ["base build", "base types"]),
        (marked("UNBUILDABLE"), "fail", ["base build"]),
        (marked("UNREACHED"), "fail", ["base build", "base test", "head build", "head test"]),
    ],
)
def test_only_what_the_diff_does_not_explain_costs_a_run(shop, files, result, extra):
    machine = shop()
    report = machine.check(files)
    own = HEAD[:1] if "check-failed" in rules(report) else HEAD
    assert (report.result, machine.commands) == (result, own + extra)
    assert (report.baseline.origin, "base-drifted" in rules(report)) == ("cache", False)


def test_a_base_that_was_just_measured_is_not_measured_again(shop):
    machine = shop(stored=False)
    assert machine.check(marked("MISTYPED")).result == "fail"
    assert machine.commands == ["base build", "base test", "base types", *HEAD]


@pytest.mark.parametrize(
    ("drift", "item"),
    [("rule", ("1 diagnostic", "new")), ("absence", ("1 test", "gone")), ("coverage", ("line coverage", "90.0%"))],
)
def test_drift_is_a_note_and_replaces_the_stored_baseline(shop, drift, item):
    machine = shop(drift=(drift,))
    report = machine.check(README)
    assert (report.result, report.baseline.origin) == ("pass", "measured")
    assert [(each.name, each.after) for each in only(report, "base-drifted").items] == [item]
    assert "base-drifted" not in rules(machine.check(README))
    assert machine.commands == HEAD


def test_an_outage_is_not_stored(shop):
    machine = shop(drift=("outage",), rerun=False)
    assert rules(machine.check(README)) == {"test-still-failing", "base-drifted"}
    assert machine.store.exact(BASE.commit).checks["tests"].status == "pass"


def test_a_regression_beside_the_drift_is_the_only_item(shop):
    report = shop(drift=("rule",)).check(marked("MISTYPED"))
    assert [item.path for item in only(report, "error-introduced").items] == ["caller.py"]


def test_deleting_a_test_that_the_base_stopped_running_is_still_a_removal(shop):
    report = shop(drift=("absence", "coverage")).check(without("optional"))
    assert [item.name for item in only(report, "test-removed").items] == ["tests.test_app::test_optional"]
    assert "1 test no longer runs on the base" in " ".join(report.unverified)


def test_a_build_that_fails_otherwise_on_the_base_excuses_nothing(shop):
    found = only(shop(drift=("build",)).check(marked("UNBUILDABLE")), "check-failed")
    assert (found.message, found.acceptable) == ("`build` failed", False)
    assert "the base now fails for another reason (`build` failed: libssl is gone)" in found.advice


@pytest.mark.parametrize(
    ("files", "day", "policy", "why"),
    [
        ({"requirements.txt": "typer==2\n"}, {}, {}, "this change's dependencies"),
        ({".github/workflows/gate.yml": "on: push\n"}, {}, {}, "this change's .github/workflows/gate.yml"),
        (README, {"broken_base": "checkout"}, {}, "No space left on device"),
    ],
)
def test_where_the_base_cannot_be_asked_the_finding_stands_and_says_so(shop, files, day, policy, why):
    report = shop(policy, drift=("rule",), **day).check(files)
    assert report.result == "fail"
    assert why in only(report, "error-introduced").advice
    assert any("`error-introduced` in `types` is unconfirmed" in line for line in report.unverified)


def test_a_push_confirms_nothing(shop):
    machine = shop(drift=("rule",))
    assert (machine.check(README, branch_run=True).result, machine.commands) == ("warn", HEAD)


def test_a_quick_run_does_not_try_the_bases_tests_for_a_change_of_code(shop):
    machine = shop(quick=True)
    assert "unconfirmed" in only(machine.check(marked("BREAKS_adds")), "test-failing").advice
    assert machine.commands == HEAD


def test_a_flake_neither_lowers_coverage_nor_excuses_its_loss(shop):
    assert rules(shop(flake=2).check(README)) == {"test-flaky"}
    assert only(shop(flake=2).check(marked("UNREACHED")), "coverage-dropped").severity == "critical"


def test_a_test_that_fails_in_most_runs_shows_both_tallies(shop):
    (item,) = only(shop().check(marked("UNSTEADY")), "test-failing").items
    assert item.note == "Failed 5 of 7 runs. On the base it failed 0 of 10 runs."


def test_a_flake_on_the_base_excuses_no_other_failure(shop):
    (item,) = only(shop(flake=0).check(marked("BREAKS_net")), "test-failing").items
    assert "It passes on the base now." in item.note


@pytest.mark.parametrize(("how", "cause"), [("checkout", "No space left"), ("setup", "the mirror said no")])
def test_a_base_that_the_gate_could_not_prepare_holds_with_its_cause(shop, how, cause):
    found = only(shop(stored=False, broken_base=how).check(marked("HARMLESS")), "baseline-missing")
    assert (found.severity, found.acceptable) == ("critical", True)
    assert cause in found.items[0].detail


def test_a_base_that_failed_once_is_tried_again(shop):
    assert rules(shop(stored=False, broken_base="setup once").check(without("rounds"))) == {"test-removed"}


def test_a_change_that_mends_the_setup_passes_with_the_cause(shop):
    machine = shop(stored=False, broken_base="setup")
    fails = machine.prepare
    machine.prepare = lambda tree: None if "install.sh" in tree.paths else fails(tree)
    report = machine.judge(BASE, changed({"install.sh": "true\n"}))
    assert (report.result, rules(report)) == ("warn", {"baseline-missing"})
    assert "On the base, `setup` failed: the mirror said no" in report.baseline_notes


def test_a_base_that_lacks_only_its_coverage_keeps_its_old_failures(shop):
    machine = shop(stored=False, old_failure="steady")
    run = machine.run

    def without_coverage(tree, name, command):
        result = run(tree, name, command)
        return replace(result, status="error", problem="no coverage report") if name == "tests" else result

    machine.run = without_coverage
    assert rules(machine.check(README)) == {"check-errored", "test-still-failing"}


# The rest run real commands.


def linter(rules_file):
    """It reports the words that a file outside the repository forbids, as an unpinned tool's rules would."""
    run = f"! grep -Hn -o -f {rules_file} *.py | sed 's/:\\\\([a-z]*\\\\)$/: error: \\\\1/' | grep ."
    return f'[checks.lint]\nrun = "{run}"\n'


@pytest.fixture
def forbidden(tmp_path_factory):
    path = tmp_path_factory.mktemp("machine") / "rules"
    path.write_text("goto\n")
    return path


def test_an_upgraded_linter_is_not_the_changes_fault(project, forbidden):
    project.start({"baseline-gate.toml": linter(forbidden), "a.py": "print(1)\n"})
    project.check()
    forbidden.write_text("print\n")
    project.write(README)
    assert project.check().rules() == {"base-drifted", "error-outstanding"}
    assert project.check().report["baseline"]["origin"] == "cache"


def test_an_ignored_file_that_the_linter_reads_is_not_the_changes_fault(project, forbidden):
    project.start({"baseline-gate.toml": linter(forbidden), ".gitignore": "scratch.py\n", "a.py": "x = 1\n"})
    project.write({"a.py": "x = 2\n", "scratch.py": "goto\n"})
    assert project.check().result == "pass"


def test_what_the_changes_run_left_behind_does_not_reach_the_base(project):
    run = "mkdir -p out; cp -n state out/state 2>&-; ! grep -q bad out/state"
    project.start({"baseline-gate.toml": f'[checks.build]\nrun = "{run}"\n', "state": "good"})
    assert project.gate("snapshot").code == 0
    project.write({"state": "bad", "out/state": None})
    assert project.check().finding("check-failed")["message"] == "`build` failed"


def test_a_check_with_no_command_cannot_be_confirmed(project):
    config = '[checks.tests]\nreports = ["out/junit.xml"]\n'
    project.start({"baseline-gate.toml": config, "out/junit.xml": junit("a::one", "a::two")})
    project.gate("snapshot")
    project.write({"out/junit.xml": junit("a::one")})
    assert "`test-removed` in `tests` is unconfirmed: `tests` has no `run` command" in project.check().unverified


def test_compare_says_that_it_confirms_nothing(project, tmp_path_factory):
    base, head = (tmp_path_factory.mktemp("snapshots") / name for name in ("base.json", "head.json"))
    project.start({"baseline-gate.toml": COPIED_TESTS, "junit.in": junit("a::one")})
    project.gate("snapshot", "--output", base)
    project.commit({"junit.in": junit("a::one fail")})
    project.gate("snapshot", "--output", head)
    assert (
        "is unconfirmed: `compare` runs nothing" in project.gate("compare", base, head, "--format", "json").unverified
    )


def test_replay_measures_a_stored_head_again(project, forbidden):
    project.commit({"baseline-gate.toml": linter(forbidden), "a.py": "print(1)\n"})
    project.gate("snapshot")
    project.commit(README)
    forbidden.write_text("print\n")
    project.gate("snapshot")
    forbidden.write_text("goto\n")
    (report,) = json.loads(project.gate("replay", "--last", "1", "--format", "json").out)["reports"]
    assert (report["result"], report["findings"]) == ("pass", [])


def test_an_empty_submodule_is_named(project):
    project.start({"baseline-gate.toml": '[checks.build]\nrun = "true"\n'})
    (project.root / "data").mkdir()
    project.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},data")
    assert "The submodule data is empty." in project.check().unverified


def test_a_build_that_the_machine_broke_gives_no_verdict_until_a_person_accepts_it(shop):
    report = shop(drift=("build",)).check(README)
    assert (report.result, report.error) == ("error", "`build` failed, as it does on the base")
    accepted = decide(report, [Acceptance((only(report, "check-failed").id,), "maintainer", "the image is broken")])
    assert (accepted.result, accepted.error) == ("overridden", None)
    assert decide(accepted) == report


def test_a_build_that_the_change_breaks_in_its_own_way_is_held(shop):
    assert shop(drift=("build",)).check(marked("UNBUILDABLE")).result == "fail"


def test_mending_the_base_excuses_no_deleted_test(shop):
    machine = shop(stored=False, broken_base="code")
    assert machine.check(README).result == "warn"
    report = machine.check(without("rounds"))
    assert (report.result, [item.name for item in only(report, "test-removed").items]) == ("fail", ["test_rounds"])


def test_a_test_that_is_renamed_beside_the_mend_of_the_base_is_not_removed(shop):
    renamed = {"tests/test_app.py": BASE.text("tests/test_app.py").replace("test_rounds", "test_rounds_up")}
    assert shop(stored=False, broken_base="code").check(renamed).result == "warn"


@pytest.mark.parametrize("stored", [True, False])
def test_a_flake_on_the_base_hides_no_loss_of_coverage(shop, stored):
    assert only(shop(flake=0, stored=stored).check(marked("UNTRODDEN")), "coverage-dropped").severity == "critical"


def test_a_flake_on_the_base_costs_a_passing_change_no_run(shop):
    machine = shop(flake=0)
    assert (machine.check(README).result, machine.commands) == ("pass", HEAD)


def test_an_outage_that_the_investigation_finds_is_drift(shop):
    report = shop(drift=("outage",), policy={"coverage-limit": 50}).check(README)
    assert only(report, "base-drifted").items[0].detail == "tests.test_app::test_service"
