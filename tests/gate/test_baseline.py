"""Which baseline a local run uses, and what it leaves behind."""

import json
import signal
import subprocess
import time

import pytest

from tests.support.project import GATE, PYTEST, Project, environment
from tests.support.reports import COPIED_TESTS, junit

BASE = {"baseline-gate.toml": COPIED_TESTS, "junit.in": junit("a::one", "a::two")}
LINT = '[checks.lint]\nrun = "cat lint.in; test ! -s lint.in"\n'


def stored(project):
    return sorted((project.root / ".git/baseline-gate").glob("*/*.json"))


def test_the_base_is_measured_once(project):
    base = project.start(BASE)
    origins = [project.check(*args).report["baseline"] for args in ((), (), ("--fresh",))]
    assert [(b["commit"], b["origin"]) for b in origins] == [(base, "measured"), (base, "cache"), (base, "measured")]


def test_the_users_files_index_and_branches_stay_as_they_are(project):
    project.start(BASE)
    project.write({"staged.txt": "one\n"})
    project.git("add", "staged.txt")
    project.write({"staged.txt": "two\n", "untracked.txt": "x\n", "junit.in": junit("a::one")})

    def state():
        questions = ("status --porcelain", "diff", "diff --cached", "stash list", "worktree list", "for-each-ref")
        return [project.git(*question.split()) for question in questions]

    before = state()
    run = project.check()
    assert (run.names("test-removed"), run.report["uncommitted"]) == (["a::two"], True)
    assert state() == before


def test_the_base_is_the_merge_base_not_the_tip(project):
    base = project.start(BASE)
    project.git("checkout", "-q", "main")
    project.commit({"junit.in": junit("a::one", "a::two", "a::three")})
    project.git("checkout", "-q", "change")
    run = project.check()
    assert (run.result, run.report["baseline"]["commit"]) == ("pass", base)


def test_unpushed_commits_on_the_default_branch_are_the_change(project):
    base = project.commit(BASE)
    project.git("update-ref", "refs/remotes/origin/main", base)
    project.commit({"junit.in": junit("a::one")})
    assert project.check().rules("critical") == {"test-removed"}


def test_the_change_that_installs_the_gate_gets_a_real_verdict(project):
    project.start({"junit.in": BASE["junit.in"]})
    project.write(
        {
            "baseline-gate.toml": COPIED_TESTS + '[policy]\nseverity = { test-removed = "off" }',
            "junit.in": junit("a::one"),
        }
    )
    assert project.check().rules() == {"test-removed", "gate-changed"}


def test_a_change_can_mend_an_invalid_configuration(project):
    project.start(BASE | {"baseline-gate.toml": "[checks.tests]\nrum = 1"})
    project.write(BASE)
    run = project.check()
    assert (run.code, run.report["baseline"]["tests_total"]) == (0, 2)
    assert "base's configuration is invalid" in run.report["baseline_notes"][0]


def test_a_new_check_is_not_charged_with_old_debt(project):
    project.start(BASE | {"lint.in": "a.py:1: error: old\n", "a.py": "x\n"})
    project.check()
    project.write({"baseline-gate.toml": COPIED_TESTS + LINT})
    assert project.check().rules() == {"gate-changed", "error-outstanding"}


@pytest.mark.parametrize(
    ("policy", "result"),
    [
        ("", "warn"),
        ("strict = true", "fail"),
        ('fail-on = "warning"', "fail"),
        ('severity = { test-still-failing = "note" }', "pass"),
    ],
)
def test_old_debt_by_policy(project, policy, result):
    config = f"{COPIED_TESTS}{LINT}[policy]\n{policy}"
    project.start({"baseline-gate.toml": config, "junit.in": junit("a::one fail"), "lint.in": "a.py:1: error: old\n"})
    run = project.check()
    assert (run.result, run.rules()) == (result, {"test-still-failing", "error-outstanding"})
    assert (run.finding("error-outstanding")["severity"] == "critical") == ("strict" in policy)
    assert len(stored(project)) == 1


def test_a_test_that_needs_an_ignored_file_is_no_old_failure(project):
    test = "def test_value():\n    assert open('out/data').read() == 'one'\n"
    project.start({"baseline-gate.toml": PYTEST, "test_a.py": test, "out/data": "one"})
    project.edit("test_a.py", "one", "two")
    assert project.check().rules() == {"test-failing"}


def test_an_old_failure_does_not_excuse_another(project):
    project.start({"baseline-gate.toml": PYTEST, "test_a.py": "def test_value():\n    assert 1 == 2\n", "out/x": "x"})
    project.edit("test_a.py", "1 == 2", "1 == 3")
    (item,) = project.check().finding("test-failing")["items"]
    assert item["note"] == "On the base it fails differently: assert 1 == 2"


def test_an_environment_that_git_does_not_ignore_is_no_part_of_the_change(project):
    project.start(BASE)
    project.write({"env/pyvenv.cfg": "", "env/lib/x.py": ""})
    assert project.check().report["uncommitted"] is False


def test_a_first_assessment_blocks_on_tests_and_only_counts_diagnostics(project):
    config = f'{COPIED_TESTS}{LINT}[policy]\nmissing-baseline = "first-run"'
    project.start(BASE | {"baseline-gate.toml": config, "lint.in": "a.py:1: error: old\n"})
    run = project.check()
    assert (run.result, run.rules(), run.report["baseline"]) == ("warn", {"baseline-missing"}, None)
    assert run.report["current"]["lint_errors"] == 1
    project.write({"junit.in": junit("a::one fail")})
    assert project.check().rules("critical") == {"test-failing"}


@pytest.mark.parametrize(
    ("mode", "rule", "result"), [("first-run", "baseline-approximate", "warn"), ("fail", "baseline-missing", "fail")]
)
def test_an_ancestor_stands_in_unless_the_policy_forbids_it(project, mode, rule, result):
    project.commit(
        BASE | {".gitignore": "out/", "baseline-gate.toml": f'{COPIED_TESTS}[policy]\nmissing-baseline = "{mode}"'}
    )
    project.gate("snapshot")
    project.start({"later.txt": ""})
    run = project.check()
    assert (run.rules(), run.result, run.finding(rule)["acceptable"]) == ({rule}, result, True)


def test_a_broken_base_is_not_stored_and_blocks_nobody_for_good(project):
    project.start(
        BASE | {"baseline-gate.toml": COPIED_TESTS + '[checks.build]\nrun = "bash build.sh"', "build.sh": "false"}
    )
    assert project.check().finding("check-failed")["acceptable"]
    project.write({"build.sh": "true"})
    run = project.check()
    assert (run.result, run.rules()) == ("warn", {"check-fixed", "baseline-missing"})
    assert "On the base, `tests` did not complete: 'build' failed before it." in run.report["baseline_notes"]
    assert stored(project) == []


def test_a_check_that_errors_on_the_base_too_can_be_accepted(project):
    project.start(BASE | {"baseline-gate.toml": COPIED_TESTS + '[checks.lint]\nrun = "no-such-linter"'})
    run = project.check()
    assert (run.result, run.finding("check-errored")["acceptable"]) == ("fail", True)
    assert run.report["baseline"]["tests_total"] == 2


@pytest.mark.parametrize(("content", "words"), [("{", "is damaged"), ('{"snapshot": 99}', "Upgrade baseline-gate")])
def test_an_unreadable_snapshot_is_named_and_the_base_measured(project, content, words):
    project.start(BASE)
    project.check()
    stored(project)[0].write_text(content)
    report = project.check().report
    assert report["baseline"]["origin"] == "measured"
    assert words in report["baseline_notes"][0]


def test_setup_runs_once_in_each_tree_and_its_failure_stops_the_checks(project, tmp_path):
    project.start(BASE | {"baseline-gate.toml": f'setup = "pwd >> {tmp_path}/ran; test ! -e broken"\n{COPIED_TESTS}'})
    project.check()
    first, second = (tmp_path / "ran").read_text().splitlines()
    assert first != second == str(project.root)
    project.write({"broken": ""})
    assert [(c["name"], c["status"]) for c in project.check().report["checks"]] == [
        ("setup", "fail"),
        ("tests", "not-run"),
    ]


def test_a_check_runs_only_when_its_paths_change(project):
    config = COPIED_TESTS + '[checks.migrations]\nrun = "test ! -e db/bad"\npaths = ["db/**"]'
    project.start(BASE | {".gitignore": "out/", "baseline-gate.toml": config, "db/one": ""})

    def status():
        return project.check().report["checks"][0]["status"]

    assert status() == "skipped"
    project.gate("snapshot")
    assert status() == "carried"
    project.write({"db/bad": "", "baseline-gate.toml": config.replace("db/**", "elsewhere/**")})
    assert status() == "fail"


def test_reports_of_an_earlier_step_are_never_deleted_and_a_missing_shard_is_named(project):
    config = """
    [checks.e2e]
    kind = "tests"
    reports = ["out/*/junit.xml"]

    [checks.build]
    run = "mkdir -p out/b; cp b.in out/b/b.xml"
    reports = ["out/*/*.xml"]
    """
    project.start(
        {
            "baseline-gate.toml": config,
            "b.in": junit("b::b"),
            "out/1/junit.xml": junit("a::one"),
            "out/2/junit.xml": junit("a::two"),
        }
    )
    assert project.gate("snapshot").code == 0
    assert project.check().result == "pass"
    project.write({"out/2/junit.xml": None})
    run = project.check()
    assert run.rules() == {"check-errored"}
    assert "no report arrived for out/2" in run.finding("check-errored")["message"]


def test_a_submodule_is_there_on_the_base(project, tmp_path):
    Project(tmp_path / "lib").commit({"needed": ""})
    project.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(tmp_path / "lib"), "lib")
    project.start({"baseline-gate.toml": '[checks.build]\nrun = "test -e lib/needed"'})
    assert project.check().report["checks"][0]["baseline_status"] == "pass"
    assert len(project.git("-C", "lib", "worktree", "list").splitlines()) == 1


def test_before_the_first_commit(project):
    project.write(BASE)
    assert project.check().rules() == {"baseline-missing"}


def test_a_cancel_gives_no_verdict_and_leaves_no_worktree(project, tmp_path):
    project.start({"baseline-gate.toml": f'[checks.build]\nrun = "touch {tmp_path}/started; sleep 60"'})
    command = [GATE, "check", "--format", "json"]
    with subprocess.Popen(command, cwd=project.root, env=environment(), stdout=subprocess.PIPE) as gate:
        while not (tmp_path / "started").exists() and gate.poll() is None:
            time.sleep(0.05)
        gate.send_signal(signal.SIGINT)
        report = json.loads(gate.communicate(timeout=30)[0])
    assert (gate.returncode, report["result"]) == (2, "error")
    assert len(project.git("worktree", "list").splitlines()) == 1


def test_checks_run_side_by_side_with_their_logs_apart(project):
    def meets(own, other):
        wait = f"touch out/{own}; until test -e out/{other}; do sleep 0.02; done"
        return f'[checks.{own}]\nrun = "mkdir -p out; echo {own} one; {wait}; echo {own} two"\ntimeout = 20\n'

    project.start({"baseline-gate.toml": "jobs = 2\n" + meets("lint", "types") + meets("types", "lint")})
    run = project.check("--verbose")
    assert run.result == "pass"
    assert run.err.count("lint one\nlint two\n") == run.err.count("types one\ntypes two\n") == 2


def test_a_background_server_lives_as_long_as_its_tree(project):
    serve = "mkdir -p out; sleep 60 & echo $! > out/pid"
    project.start({"baseline-gate.toml": f'setup = "{serve}"\n[checks.build]\nrun = "kill -0 $(cat out/pid)"'})
    assert project.check().result == "pass"
    state = subprocess.run(["ps", "-o", "stat=", "-p", project.read("out/pid").strip()], capture_output=True, text=True)
    assert state.stdout.strip()[:1] in ("", "Z")
