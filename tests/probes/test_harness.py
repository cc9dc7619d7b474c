"""Results from an evaluation harness."""

import pytest

from baseline_gate.model.config import Check
from baseline_gate.probes.scripts import harness_files
from tests.probes.sets import case, lines, rows
from tests.support.trees import MemoryTree

CONFIG = """
[checks.eval]
kind = "probes"
run = "mkdir -p out; cat verdicts.txt >> out/results.jsonl"
reports = ["out/results.jsonl"]
"""


def verdict(name, passed=True, **keys):
    return {"id": name, "passed": passed} | keys


def test_verdicts_and_scores_meet_the_same_rules(project):
    incident = {"class": "fail"}
    before = [
        verdict("a", score=1),
        verdict("b", score=5),
        verdict("c", **incident),
        verdict("d"),
        verdict("e", **incident),
    ]
    project.start({"baseline-gate.toml": CONFIG, "verdicts.txt": lines(*before)})
    assert project.check().result == "pass"

    after = [verdict("a", False, score=4, reason="too long"), verdict("b", score=9), verdict("c", False)]
    project.write({"verdicts.txt": lines(*after)})
    run = project.check()
    assert run.names("probe-failing") == ["a", "d"]
    assert run.names("tripwire-broken") == ["c", "e"]
    assert run.names("score-drifted") == ["a", "b"]
    assert rows(run)["a"]["reason"] == "too long"


def test_a_case_file_gives_the_classes_and_the_ids_that_must_arrive(project):
    cases = lines(case("a", None, "pass"), case("b", None, "fail"))
    verdicts = lines(verdict("a"), verdict("b"))
    project.start({"baseline-gate.toml": CONFIG + 'cases = "c.jsonl"', "c.jsonl": cases, "verdicts.txt": verdicts})
    project.write({"verdicts.txt": lines(verdict("b", False))})
    run = project.check()
    assert "gave no result for a" in run.finding("check-errored")["message"]
    assert run.names("tripwire-broken") == ["b"]


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"verdicts.txt": ""}, "holds no results"),
        ({"verdicts.txt": lines(verdict("a", "false"))}, "results.jsonl:1: 'passed' should be true or false"),
        ({"verdicts.txt": lines(verdict("a", False), verdict("a"))}, "results.jsonl:2: the id 'a' is a duplicate"),
        ({"baseline-gate.toml": CONFIG.replace('jsonl"\n', 'jsonl; exit 3"\n')}, "exited 3 but reported no failing"),
        (
            {"baseline-gate.toml": CONFIG.replace(">> out", "#"), "out/results.jsonl": lines(verdict("a"))},
            "not written",
        ),
    ],
)
def test_results_that_are_not_whole_never_pass(project, files, words):
    project.start({"baseline-gate.toml": CONFIG, "verdicts.txt": lines(verdict("a"))})
    project.write(files)
    assert words in project.check().finding("check-errored")["message"]


def test_a_harness_runs_again_for_a_case_without_an_answer_and_for_a_stray(project, tmp_path):
    script = f"mkdir -p out; ls {tmp_path}/run? | head -1 | xargs -I@ mv @ out/results.jsonl"
    project.start({"baseline-gate.toml": CONFIG.replace("mkdir -p out; cat verdicts.txt >> out/results.jsonl", script)})
    right = verdict("a", **{"class": "fail"})
    answers = [right, {"id": "a", "class": "fail", "error": "retry after 0.1 s: 429"}, right | {"passed": False}]
    for number, answer in enumerate([*answers, *[right] * 4]):
        (tmp_path / f"run{number}").write_text(lines(answer))
    run = project.check()
    assert (run.result, rows(run)["a"]["runs_after"]) == ("pass", {"passed": 4, "answered": 5})
    assert run.report["probes"][0]["calls"] == 7


def test_a_harness_that_crashes_on_the_base_too_gives_no_verdict(project):
    config = CONFIG.replace("mkdir", "echo no key; test $KEY; mkdir") + "retries = 0"
    project.start({"baseline-gate.toml": config, "verdicts.txt": lines(verdict("a"))})
    assert project.check(KEY="1").result == "pass"
    run = project.check()
    assert run.result == "error" and "it exited 1 (no key)" in run.report["error"]


@pytest.mark.parametrize(
    ("run", "expected"),
    [
        ("python main.py", {"main.py", "graders.py"}),
        ("python app.py > out.txt && python -m evals.run --prompt prompt.txt", {"evals/run.py", "evals/util.py"}),
        ("npx promptfoo eval -o out.json", {"promptfooconfig.yaml", "graders.py"}),
    ],
)
def test_a_harness_is_told_from_the_program_that_it_tests(run, expected):
    files = {
        "app.py": "",
        "prompt.txt": "",
        "graders.py": "",
        "main.py": "import app\nimport graders\nopen('prompt.txt')",
        "evals/run.py": "from evals import util\nimport app",
        "evals/util.py": "",
        "promptfooconfig.yaml": "prompts: [file://prompt.txt]\nproviders: [file://app.py]\nvalue: file://graders.py:f",
    }
    assert harness_files(Check(kind="probes", run=run, reports=("out.json",)), "", MemoryTree(files)) == expected


def test_an_edit_to_the_harness_changes_the_gate_whatever_its_paths(project):
    config = CONFIG.replace("cat verdicts.txt", "bash run.sh") + 'paths = ["src/"]'
    project.start({"baseline-gate.toml": config, "run.sh": "cat verdicts.txt", "verdicts.txt": lines(verdict("a"))})
    project.write({"run.sh": "sed s/false/true/ verdicts.txt"})
    run = project.check()
    assert run.names("gate-changed") == ["run.sh"] and run.report["checks"][0]["status"] == "pass"


def test_inspect_counts_results(project):
    project.write({"r.jsonl": lines(verdict("a"), verdict("b", False, **{"class": "fail"}), {"id": "c", "error": "x"})})
    found = project.gate("inspect", "r.jsonl", "--json").report
    assert [found[key] for key in ("kind", "total", "passed", "failed", "errors", "fail_class")] == [
        "probes",
        3,
        1,
        1,
        1,
        1,
    ]
