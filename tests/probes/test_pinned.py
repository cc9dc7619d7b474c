"""Cases with no expectation, `pin`, and coverage from probes."""

import json

import pytest

from baseline_gate.gate.change import Options, working_tree_change
from baseline_gate.gate.configuration import ConfigChoice
from baseline_gate.gate.flow import assess, conclude
from baseline_gate.gate.store import LocalStore
from baseline_gate.render.progress import Progress
from baseline_gate.workspace.git import Repo
from baseline_gate.workspace.host import Host
from tests.probes.sets import case, config, items, lines, rows, start
from tests.support.project import environment


def pinned(project):
    return {row["id"]: row for row in map(json.loads, project.read("cases.jsonl").splitlines())}


def test_output_and_exit_code_must_be_the_baselines(project):
    app = 'read -r word || :; echo "$word in $PWD"; [ "$word" != long ] || seq 20000'
    start(project, *map(case, ["same", "code", "long"]), run="bash app.sh", extra="retries = 0", files={"app.sh": app})
    project.write({"app.sh": app + " | sed s/^10000$/x/\n[ $word != code ]"})
    run = project.check()

    found = items(run, "output-changed")
    assert list(found) == ["code", "long"]  # and not the case that only names its own folder
    assert "exit code 0 → 1" in found["code"]["detail"]
    assert not run.finding("output-changed")["acceptable"]
    assert all(path.stat().st_size < 60_000 for path in project.root.glob(".git/baseline-gate/*/*.json"))


def test_cases_that_come_with_the_change_are_run_on_the_base(project):
    project.start({"app.sed": "s/a/b/"})
    project.write({"baseline-gate.toml": config(), "cases.jsonl": lines(case("a"), case("c")), "app.sed": "y/a/b/"})
    run = project.check()
    assert run.rules() == {"gate-changed"} and run.report["probes"][0]["passed"] == 2

    project.write({"app.sed": "y/ac/bd/"})
    assert "-c\n+d" in items(project.check(), "output-changed")["c"]["detail"]


def test_a_merge_queue_runs_new_cases_on_its_base_whatever_the_policy(project):
    start(project, case("a"), extra='[policy]\nmissing-baseline = "first-run"')
    project.write({"cases.jsonl": lines(case("a"), case("c")), "app.sed": "y/c/d/"})
    repo = Repo.open(project.root, Host(environment(), Progress()))
    change = working_tree_change(repo, project.git("rev-parse", "main"), ConfigChoice(), Options(measure_base=True))
    report = conclude(assess(change, LocalStore(repo)))
    assert [found.rule for found in report.findings] == ["output-changed"]


def test_a_case_with_nothing_to_compare_with_is_not_verified(project):
    project.start({"notes.txt": ""})
    project.write({"baseline-gate.toml": config(), "cases.jsonl": lines(case("a")), "app.sed": ""})
    run = project.check()
    assert (run.result, rows(run)["a"]["after"], run.names("baseline-missing")) == ("warn", "unverified", ["a"])
    assert "nothing to compare `a` with: the base has no app.sed" in run.unverified
    refused = project.gate("pin")
    assert refused.code == 2 and "the base has no app.sed" in refused.err


def test_a_base_that_does_not_repeat_itself_is_not_charged_to_the_change(project):
    start(project, case("a"), run="date +%s%N")
    run = project.check()
    assert run.result == "warn" and "the base does not repeat its own output" in run.unverified


def test_the_base_does_not_run_the_working_trees_code(project):
    files = {"src/app/__init__.py": "", "src/app/__main__.py": "print(1)"}
    start(project, case("a"), run="python -m app", files=files)
    project.write({"src/app/__main__.py": "print(2)"})
    assert project.check(PYTHONPATH=str(project.root / "src")).names("output-changed") == ["a"]


def test_pin_records_the_base_and_update_records_the_change(project):
    base = start(project, case("a"), case("b"), case("written", equals="written"))
    project.write({"app.sed": "s/^a/x/", "cases.jsonl": project.read("cases.jsonl") + lines(case("added", "c"))})
    assert "Pinned 3 cases" in project.gate("pin").out
    note = {"commit": base, "note": "Pins behaviour, not correctness."}
    assert pinned(project)["a"] == case("a", equals="a", exit=0, pinned=note)

    run = project.check()
    assert (run.rules(), run.names("output-changed")) == ({"output-changed"}, ["a"])
    assert rows(run)["b"]["edit"] == "pinned"

    before = pinned(project)
    assert project.gate("pin", "--update").code == 2
    assert "Pinned 1 case" in project.gate("pin", "--update", "--reason", "x is right").out
    assert {name for name, row in pinned(project).items() if row != before[name]} == {"a"}
    project.edit("cases.jsonl", lines(before["b"]), "")
    run = project.check()
    assert run.result == "warn"
    assert items(run, "expectation-changed")["a"]["note"] == "Re-pinned: x is right"
    assert items(run, "expectation-changed")["b"]["after"] == "removed"


def test_pin_refuses_what_varies_until_it_is_masked(project):
    run = 'cat; echo; echo "at $(date +%s)"; echo; exit 3'
    start(project, case("a"), run=run)
    original = project.read("cases.jsonl")
    refused = project.gate("pin")
    assert refused.code == 2 and project.read("cases.jsonl") == original
    assert "cases.jsonl:1: 'a' was not pinned" in refused.err and "@@ line 2\n-at " in refused.err

    project.write({"baseline-gate.toml": config(r"masks = ['\d{6,}']", run)})
    assert project.gate("pin").code == 0
    assert (pinned(project)["a"]["equals"], pinned(project)["a"]["exit"]) == ("a\nat \n\n", 3)
    assert rows(project.check())["a"]["after"] == "passed"


def test_pin_keeps_the_rest_of_the_file_and_its_mode(project):
    start(project, case("a"))
    text = '\ufeff# cases\r\n\r\n{ "input":"é}" ,"id":"a"%s }  \r\n{"id":"b","input":"b"}'
    project.write({"cases.jsonl": (text % "").encode()})
    (project.root / "cases.jsonl").chmod(0o600)
    assert project.gate("pin", "a").code == 0
    record = json.dumps({"commit": project.git("rev-parse", "HEAD"), "note": "Pins behaviour, not correctness."})
    expected = text % f', "equals": "é}}", "exit": 0, "pinned": {record}'
    assert (project.root / "cases.jsonl").read_bytes() == expected.encode()
    assert (project.root / "cases.jsonl").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["writen"], "did you mean 'written'"),
        (["written", "--update", "--reason", "x"], "has an expectation already"),
        (["--check", "gold"], "did you mean 'golden'"),
        (["incident", "--update", "--reason", "x"], "First merge its id into `retired`"),
    ],
)
def test_pin_says_what_it_cannot_do(project, args, words):
    start(project, case("written", equals="x"), case("incident", None, "fail", equals="x", pinned={"commit": "0"}))
    run = project.gate("pin", *args)
    assert run.code == 2 and words in run.err
    assert project.git("status", "--porcelain") == ""


APP = """
import sys

if sys.stdin.read() == "a":
    print("first")
else:
    print("second")
"""


def test_lines_that_probes_reach_under_coverage_py_count_as_covered(project):
    run, extra = "python -m coverage run -p app.py", 'reports = [".coverage.*"]'
    start(project, case("a"), run=run, extra=extra, files={"app.py": APP})
    project.edit("app.py", '"second"', "'second'")
    assert project.check().names("change-untested") == ["app.py"]

    project.write({"cases.jsonl": lines(case("a"), case("b"))})
    report = project.check().report
    assert (report["result"], report["patch_coverage"]) == ("pass", 100)
    assert (report["baseline"]["coverage_line"], report["current"]["coverage_line"]) == (75, 100)
    assert not list(project.root.glob(".coverage*"))

    project.write({"baseline-gate.toml": config('reports = [".coverage"]', "coverage run app.py")})
    assert "overwrite each other's coverage" in project.check().finding("check-errored")["message"]


def test_a_report_per_case_is_merged(project):
    lcov = r"SF:app.sed\nDA:1,%d\nDA:2,%d\nend_of_record\n"
    run = f'mkdir -p out; printf "{lcov}" $(cat) > out/$BASELINE_GATE_RUN.lcov'
    start(project, case("1 0"), case("0 1"), run=run, extra='reports = ["out/*.lcov"]', app="p\np\n")
    assert project.check().report["current"]["coverage_line"] == 100
