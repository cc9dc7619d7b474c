"""`replay`, on small histories."""

import json
import signal
import subprocess
import time

import pytest

from tests.frozen.scenarios import SHOP
from tests.support.project import GATE, Project, environment
from tests.support.reports import junit
from tests.support.tools import need

# Each run leaves the version that it measured in a log outside the repository.
CONFIG = """
setup = 'if [ -e broken ]; then echo "no such package" >&2; exit 7; fi'

[checks.tests]
run = '''
cat version >> "$RUNS"
if [ "$(cat version)" = "${HANG_ON:-}" ]; then sleep 60; fi
mkdir -p out; cp junit.in out/junit.xml; ! grep -q '<failure' junit.in
'''
reports = ["out/junit.xml"]
"""
STEPS = [
    ("Begin", ["cart::adds", "cart::totals"]),
    ("Add a test", ["cart::adds", "cart::totals", "tax::rounds"]),
    ("Drop a test | for @good", ["cart::adds", "tax::rounds"]),
    ("Skip a test", ["cart::adds", "tax::rounds skip"]),
]


@pytest.fixture
def runs(tmp_path):
    return tmp_path / "runs"


@pytest.fixture
def commits(project):
    """A history with no configuration in it. The working tree has one."""
    made = [
        project.commit({".gitignore": "out/\n", "version": f"{number}\n", "junit.in": junit(*cases)}, subject)
        for number, (subject, cases) in enumerate(STEPS)
    ]
    project.write({"baseline-gate.toml": CONFIG})
    return made


@pytest.fixture
def replay(project, runs):
    return lambda *args: project.gate("replay", *args, RUNS=str(runs))


def results(run):
    return [report["result"] for report in run.report["reports"]]


def commit_all_but_the_configuration(project, files):
    project.write({"baseline-gate.toml": None})
    commit = project.commit(files)
    project.write({"baseline-gate.toml": CONFIG})
    return commit


def test_each_commit_is_measured_once_and_judged_against_its_parent(replay, commits, runs):
    run = replay("--last", 3, "--format", "json")

    assert (run.code, results(run)) == (0, ["pass", "fail", "warn"])
    assert [report["current"]["commit"] for report in run.report["reports"]] == commits[1:]
    assert [report["baseline"]["commit"] for report in run.report["reports"]] == commits[:-1]
    assert run.report["rules"]["test-removed"] == {"fired": 1, "held": 1}
    assert runs.read_text().split() == ["0", "1", "2", "3"]
    assert "[2/3]" in run.err and " left)" in run.err


def test_the_users_files_index_and_branches_stay_as_they_are(project, replay, commits):
    project.write({"version": "staged\n"})
    project.git("add", "version")
    project.write({"version": "unstaged\n", "notes.txt": "mine\n", "out/junit.xml": "old\n"})

    def state():
        files = {path: path.read_bytes() for path in project.root.rglob("*") if path.is_file()}
        own = {path: data for path, data in files.items() if ".git" not in path.parts or path.name == "index"}
        return own, project.git("for-each-ref"), project.git("worktree", "list")

    before = state()
    assert results(replay("--last", 3, "--format", "json")) == ["pass", "fail", "warn"]
    assert state() == before


@pytest.mark.parametrize(("policy", "verdicts"), [("", "1 Ship, 2 Investigate"), ('fail-on = "warning"', "3 Ship")])
def test_the_suggested_severity_lines_let_the_held_commits_through(project, replay, commits, runs, policy, verdicts):
    config = f"{CONFIG}\n[policy]\n{policy}\n"
    project.write({"baseline-gate.toml": config})
    held = replay("--last", 3).out
    assert "Hold" in held and "1 test was removed" in held

    project.write({"baseline-gate.toml": config + held[held.index("[policy.severity]") :]})
    assert replay("--last", 3).out.startswith(f"3 commits: {verdicts}\n")
    assert runs.read_text().split() == ["0", "1", "2", "3"]


def test_a_subject_stays_text_in_markdown(replay, commits):
    row = replay("HEAD~", "--last", 1, "--format", "markdown").out.splitlines()[4]
    assert row == f"| `{commits[2][:7]}` | Drop a test \\| for @\u200bgood | Hold | 1 test was removed |"


def test_a_merge_is_judged_whole(project, replay, commits):
    project.git("checkout", "-q", "-b", "side")
    commit_all_but_the_configuration(project, {"junit.in": junit("cart::adds fail")})
    commit_all_but_the_configuration(project, {"junit.in": junit("cart::adds", "tax::rounds")})
    project.git("checkout", "-q", "main")
    project.git("merge", "-q", "--no-ff", "side", "-m", "Merge")

    (report,) = replay("--last", 1, "--format", "json").report["reports"]
    assert (report["result"], report["baseline"]["commit"]) == ("pass", commits[-1])


def test_a_commit_that_cannot_be_set_up_gets_its_cause_and_the_rest_go_on(project, replay, commits, runs):
    broken = commit_all_but_the_configuration(project, {"broken": "", "version": "4\n"})
    commit_all_but_the_configuration(project, {"broken": None, "version": "5\n"})
    commit_all_but_the_configuration(project, {"junit.in": junit("tax::rounds skip"), "version": "6\n"})
    run = replay("--last", 4, "--format", "json")

    assert (run.code, results(run)[1], results(run)[-1]) == (0, "error", "fail")
    assert run.report["reports"][1]["current"]["commit"] == broken
    assert run.report["reports"][1]["error"].startswith("`setup` failed: no such package")
    assert runs.read_text().split() == ["2", "3", "5", "6"]
    assert replay(broken, "--last", 1).code == 2


def test_it_resumes_after_an_interrupt(project, replay, commits, runs):
    env = environment(RUNS=str(runs), HANG_ON="2")
    command = [GATE, "replay", "--last", "3"]
    with subprocess.Popen(command, cwd=project.root, env=env, stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and not (runs.exists() and "2" in runs.read_text()):
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        assert "Stopped after 1 of 3 commits. Run the command again to resume." in process.communicate()[1]
    assert process.returncode == 2
    assert len(project.git("worktree", "list").splitlines()) == 1

    assert results(replay("--last", 3, "--format", "json")) == ["pass", "fail", "warn"]
    assert runs.read_text().split() == ["0", "1", "2", "2", "3"]


def test_fresh_measures_every_commit_again(replay, commits, runs):
    replay("--last", 2)
    replay("--last", 2, "--fresh")
    assert runs.read_text().split() == ["1", "2", "3"] * 2


def test_what_it_measures_fills_the_history_however_far_each_run_reached(project, replay, commits):
    replay("--last", 1)
    replay("--last", 3)

    entries = json.loads(project.gate("history", "--format", "json").out)
    assert [entry["commit"] for entry in entries] == commits
    assert [entry["vanished"] for entry in entries] == [[], [], ["cart::totals"], []]


def test_a_shallow_clone_says_how_far_it_reaches(project, commits, runs, tmp_path):
    project.git("clone", "-q", "--depth=2", project.root.as_uri(), str(tmp_path / "clone"))
    clone = Project(tmp_path / "clone")
    clone.write({"baseline-gate.toml": CONFIG})
    run = clone.gate("replay", "--last", 3, RUNS=str(runs))

    assert run.out.startswith("1 commit: 1 Investigate")
    assert f"shallow clone reaches back only to {commits[2][:7]}" in run.out
    assert "git fetch --deepen=2" in run.out


def test_a_check_without_a_command_is_left_out(project, replay, commits):
    project.write({"baseline-gate.toml": f'{CONFIG}\n[checks.lint]\nreports = ["lint.sarif"]\n'})
    run = replay("--last", 1, "--format", "json")
    assert (results(run), run.report["notes"]) == (["warn"], ["Left out, for want of a `run` command: `lint`."])


@pytest.mark.parametrize(
    ("args", "cause"),
    [(["nope"], "nope is no branch"), (["--last", 0], "--last"), (["HEAD~3"], "has no parent to be compared with")],
)
def test_bad_arguments_are_refused(replay, commits, runs, args, cause):
    run = replay(*args)
    assert run.code == 2 and cause in run.err
    assert not runs.exists()


def test_a_failure_is_investigated(project):
    project.commit(SHOP)
    project.commit({"cart.py": "def total(prices):\n    return max(prices, default=0)\n", "tax.py": "RATE = 3\n"})
    project.commit({"cart.py": SHOP["cart.py"]})

    (report,) = project.gate("replay", "HEAD~", "--last", 1, "--format", "json").report["reports"]
    assert report["findings"][0]["items"][0]["culprits"] == ["cart.py"]


def test_without_a_configuration_each_commit_is_discovered(project):
    project.commit({"README.md": "Nothing to run yet.\n"})
    project.commit({"README.md": "Still nothing.\n"})
    project.commit({"go.mod": "module shop\n\ngo 1.21\n", "shop.go": "package shop\n"})
    project.commit({"shop.go": "package shop\n\nfunc Total() int { return missing }\n"})
    need("go")

    first, _, last = project.gate("replay", "--last", 3, "--format", "json").report["reports"]
    assert "no known test or lint tool" in first["error"]
    assert (last["result"], last["discovered"], last["findings"][0]["rule"]) == ("fail", True, "check-failed")
