"""Ways in which a gate that compares counts, or trusts exit codes, would let a regression through."""

import os
import py_compile
import time

import pytest

from tests.support.project import PYTEST
from tests.support.reports import junit

TESTS = """
def test_adds():
    assert 1 + 1 == 2


def test_joins():
    assert "-".join("ab") == "a-b"


def test_sorts():
    assert sorted([2, 1]) == [1, 2]
"""
SORTS = "def test_sorts():\n    assert sorted([2, 1]) == [1, 2]\n"
RUFF = '[checks.lint]\nrun = "ruff check --no-cache --select=F --output-format=sarif"\n'


@pytest.fixture
def suite(project):
    project.start({"baseline-gate.toml": PYTEST, "test_a.py": TESTS})
    return project


def test_a_crashed_linter_fixes_nothing(project):
    project.start({"baseline-gate.toml": RUFF, "a.py": "".join(f"import m{n}\n" for n in range(40))})
    project.write({"ruff.toml": "no such = = syntax"})
    run = project.check()
    assert run.report["baseline"]["lint_errors"] == 40
    assert run.report["current"]["lint_errors"] is None
    assert run.rules("critical", "improvement") == {"check-errored"}
    assert "ruff.toml" in run.finding("check-errored")["items"][0]["detail"]


def test_mypy_stopped_by_a_syntax_error_fixes_nothing(project):
    project.start(
        {"baseline-gate.toml": '[checks.types]\nrun = "mypy --cache-dir=/dev/null ."', "a.py": "x: int = ''\n"}
    )
    project.write({"b.py": "def (\n"})
    run = project.check()
    assert "check-errored" in run.rules("critical")
    assert "diagnostic-fixed" not in run.rules()


@pytest.mark.parametrize("ending", ["python -c 'raise KeyError'", "kill -SEGV $$", "no-such-linter"])
def test_a_linter_that_dies_half_way_fixes_nothing(project, ending):
    config = '[checks.lint]\nrun = "bash lint.sh"'
    project.start(
        {
            "baseline-gate.toml": config,
            "lint.sh": "echo 'a.py:1: error: one'; echo 'a.py:2: error: two'; exit 1",
            "a.py": "a\nb\n",
        }
    )
    project.write({"lint.sh": f"echo 'a.py:1: error: one'; {ending}"})
    assert project.check().rules("critical", "improvement") == {"check-errored"}


@pytest.mark.parametrize("tracked", [False, True])
def test_an_old_report_is_no_evidence(project, tracked):
    config = '[checks.tests]\nrun = "bash test.sh"\nreports = ["junit.xml"]'
    report = {"junit.xml": junit("a::one")}
    project.start(
        {"baseline-gate.toml": config, "test.sh": "cp in.txt junit.xml", "in.txt": junit("a::one")}
        | (report if tracked else {})
    )
    project.write(report | {"test.sh": "true"})
    run = project.check()
    assert run.rules("critical") == {"check-errored"}
    assert "junit.xml was not written" in run.finding("check-errored")["message"]
    assert (project.root / "junit.xml").exists()


def test_an_import_error_at_collection_removes_no_test(suite):
    suite.write({"test_b.py": "import no_such_module\n"})
    run = suite.check()
    assert run.rules("critical") == {"check-errored"}
    assert "no_such_module" in run.finding("check-errored")["message"]
    assert not run.finding("check-errored")["acceptable"]


@pytest.mark.parametrize("redirect", ["", " > /dev/null"])
def test_a_fail_fast_stop_removes_no_test(project, redirect):
    config = PYTEST.replace('junit.xml"\n', f'junit.xml -x{redirect}"\n', 1)
    project.start({"baseline-gate.toml": config, "test_a.py": TESTS, "test_b.py": TESTS})
    project.edit("test_a.py", "== 2", "== 3")
    run = project.check()
    assert run.rules("critical") == {"check-errored", "test-failing"}
    assert "stopped" in run.finding("check-errored")["message"]


def test_deselecting_a_test_removes_it(suite):
    suite.write({"pytest.ini": "[pytest]\naddopts = -k 'not sorts'\n"})
    assert suite.check().names("test-removed") == ["test_a::test_sorts"]


def test_a_time_out_ends_the_whole_process_group(project, tmp_path):
    project.start({"baseline-gate.toml": '[checks.tests]\nrun = "bash test.sh"\ntimeout = 1', "test.sh": "true"})
    project.write(
        {"test.sh": f"(trap '' TERM; while true; do date +%N > {tmp_path}/beat; sleep 0.05; done) & sleep 60"}
    )
    run = project.check()
    assert "timed out after 1 seconds" in run.finding("check-errored")["message"]
    beat = (tmp_path / "beat").stat().st_mtime_ns
    time.sleep(0.5)
    assert (tmp_path / "beat").stat().st_mtime_ns == beat


def test_a_kill_is_named(project):
    project.start({"baseline-gate.toml": '[checks.tests]\nrun = "bash test.sh"', "test.sh": "true"})
    project.write({"test.sh": "kill -KILL $$"})
    assert (
        "SIGKILL, which usually means that it ran out of memory" in project.check().finding("check-errored")["message"]
    )


def test_a_change_cannot_loosen_its_own_policy(suite):
    suite.write({"baseline-gate.toml": PYTEST + '[policy]\nseverity = { test-removed = "off" }'})
    suite.edit("test_a.py", SORTS, "")
    run = suite.check()
    assert run.rules("critical") == {"test-removed"}
    assert run.names("gate-changed") == ["policy.severity.test-removed"]


def test_a_check_that_stops_reporting(suite):
    suite.write({"baseline-gate.toml": '[checks.tests]\nrun = "true"'})
    assert suite.check().finding("check-removed")["message"] == "`tests` no longer reports test results"


def test_an_exit_code_that_the_report_does_not_explain(suite):
    suite.edit("baseline-gate.toml", 'junit.xml"\n', 'junit.xml; exit 7"\n')
    assert "exited 7 but reported no failing test" in suite.check().finding("check-errored")["message"]


def test_a_swallowed_exit_code_hides_no_failure(project):
    project.start({"baseline-gate.toml": PYTEST.replace('junit.xml"\n', 'junit.xml || true"\n', 1), "test_a.py": TESTS})
    project.edit("test_a.py", "== 2", "== 3")
    assert project.check().rules("critical") == {"test-failing"}


def test_a_failed_build_stops_the_rest_and_cannot_be_accepted(project):
    project.start(
        {"baseline-gate.toml": PYTEST + '[checks.build]\nrun = "python a.py | cat"', "a.py": "", "test_a.py": TESTS}
    )
    project.write({"a.py": "raise SystemExit('no way')"})
    run = project.check()
    assert [(check["name"], check["status"]) for check in run.report["checks"]] == [
        ("build", "fail"),
        ("tests", "not-run"),
    ]
    assert run.rules() == {"check-failed"}
    assert run.finding("check-failed")["items"][0]["detail"] == "no way"
    assert not run.finding("check-failed")["acceptable"]
    assert run.report["current"]["tests_total"] is None


def test_no_checks_is_no_verdict(project):
    project.start({"baseline-gate.toml": "[policy]\nstrict = true\n"})
    run = project.check("--report", "report.json")
    assert (run.code, run.result) == (2, "error")
    assert "[checks.tests]" in run.err
    assert project.read("report.json") == run.out


def test_a_project_with_no_tests_yet_passes_unverified(project):
    config = PYTEST.replace(" --junit", " --cov=shop --cov-report=xml:out/cov.xml --junit").replace(
        '["out', '["out/cov.xml", "out'
    )
    project.start({"baseline-gate.toml": config})
    run = project.check()
    assert (run.result, run.report["checks"][0]["exit_code"]) == ("pass", 5)
    assert "ran no tests" in run.unverified


def test_deleting_every_test_is_not_a_project_with_no_tests(suite):
    suite.write({"test_a.py": None})
    assert len(suite.check().names("test-removed")) == 3


def test_a_pass_in_one_shard_never_hides_a_failure_in_another(project):
    config = '[checks.tests]\nrun = "mkdir -p out; cp *.in out"\nreports = ["out/*.in"]'
    project.start({"baseline-gate.toml": config, "1.in": junit("a::one"), "2.in": junit("a::one")})
    project.write({"1.in": junit("a::one fail")})
    assert project.check().names("test-failing") == ["a::one"]


def test_stale_bytecode_hides_nothing(project):
    project.start(
        {"baseline-gate.toml": PYTEST, "m.py": "X = 1\n", "test_m.py": "import m\ndef test_x():\n    assert m.X == 1\n"}
    )
    project.write({"m.py": "X = 2\n"})
    source = project.root / "m.py"
    moment = source.stat().st_mtime_ns
    source.write_text("X = 1\n")
    os.utime(source, ns=(moment, moment))
    py_compile.compile(source)
    source.write_text("X = 2\n")
    os.utime(source, ns=(moment, moment))
    assert project.check().names("test-failing") == ["test_m::test_x"]


def test_the_clean_command_runs_before_the_checks(project):
    config = 'clean = "rm -f out/cached"\n[checks.build]\nrun = "test -e out/cached || bash build.sh"'
    project.start({"baseline-gate.toml": config, "build.sh": "true"})
    project.write({"build.sh": "false", "out/cached": ""})
    assert project.check().rules() == {"check-failed"}
