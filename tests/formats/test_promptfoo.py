"""promptfoo's results. The rows have the keys that version 0.121 writes, less those that the gate does not read."""

import json

import pytest

from baseline_gate.formats.promptfoo import read_promptfoo
from baseline_gate.model.errors import ReportError


def row(index, test, *, column=0, **keys):
    grading = {"pass": True, "reason": "All assertions passed"}
    usual = {"success": True, "score": 1, "failureReason": 0, "gradingResult": grading}
    return {"testIdx": index, "promptIdx": column, "testCase": test} | usual | keys


def output(*rows):
    return json.dumps({"evalId": "eval-1", "results": {"version": 3, "results": rows}}, indent=2)


@pytest.mark.parametrize("write", [output, lambda *rows: "\n".join(map(json.dumps, rows))], ids=["json", "jsonl"])
def test_a_pass_a_failure_and_two_errors(write):
    incident = {"description": "card", "metadata": {"class": "fail", "covers": "R-1"}}
    crash = "Error: Command failed: ./bot.sh 'a long prompt'\n429 Too Many Requests\n    at exit (node:x:1:2)"
    grader = {"reason": "API error", "componentResults": [{"pass": False, "metadata": {"graderError": True}}]}
    text = write(
        row(1, incident, success=False, score=0.5, failureReason=1, error="No", gradingResult={"reason": "No"}),
        row(0, {"vars": {"text": "late"}}),
        row(2, {"description": "down"}, success=False, failureReason=2, error=crash, gradingResult=None),
        row(3, {"description": "ungraded"}, success=False, failureReason=1, gradingResult=grader),
    )
    results = read_promptfoo(text, "out.json")
    assert [(r.probe.id, r.passed, r.score, r.error) for r in results] == [
        ("text=late", True, 1, ""),
        ("card", False, 0.5, ""),
        ("down", False, None, "429 Too Many Requests"),
        ("ungraded", False, None, "API error"),
    ]
    assert (results[1].probe.group, results[1].probe.covers, results[1].reason) == ("fail", ("R-1",), "No")


def test_repeats_share_an_id_and_nothing_else_does():
    tests = [{"description": "a"}] * 2 + [{"description": "b", "vars": {"n": n}} for n in (1, 2)]
    tests += [{"description": "c", "assert": [kind]} for kind in "xy"] + [{"description": "d", "metadata": {"id": "e"}}]
    text = output(*(row(index, test) for index, test in enumerate(tests)), row(0, tests[0], column=1))
    ids = [result.probe.id for result in read_promptfoo(text, "out.json")]
    assert ids == ["a", "a [column 2]", "a", "b (n=1)", "b (n=2)", "c", "c #2", "e"]


def test_a_file_that_is_cut_short_is_refused_and_another_is_left_alone():
    with pytest.raises(ReportError, match=r"out\.json is cut short"):
        read_promptfoo(output(row(0, {}))[:-20], "out.json")
    assert read_promptfoo('{"id": "evalId", "passed": true}', "out.jsonl") is None
