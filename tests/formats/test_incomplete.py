"""Reports that say, by their own specifications, that they are not whole."""

import io
import json
import subprocess
from pathlib import Path

import pytest

from baseline_gate.formats.snapshot_file import load_snapshot
from baseline_gate.model.cases import Outcome
from tests.formats.samples import read
from tests.support.tools import need

RESULT = {"ruleId": "R1", "message": {"text": "No"}}


def notice(key, level):
    return {"invocations": [{"executionSuccessful": True, key: [{"level": level, "message": {"text": "No memory"}}]}]}


@pytest.mark.parametrize(
    ("run", "words"),
    [
        ({"results": None}, "never began"),
        ({}, "never began"),
        ({"results": [RESULT], "invocations": [{"executionSuccessful": False}]}, "no cause is given"),
        ({"results": [], **notice("toolExecutionNotifications", "error")}, "No memory"),
        ({"results": [RESULT], **notice("toolConfigurationNotifications", "error")}, "No memory"),
        ({"results": [], **notice("toolExecutionNotifications", "warning")}, None),
        ({"invocations": [{"executionSuccessful": True}]}, None),
    ],
)
def test_sarif(run, words):
    gaps = read(json.dumps({"version": "2.1.0", "runs": [{"tool": {}} | run]})).gaps
    assert [(gap.kind, words in gap.message) for gap in gaps] == ([("incomplete", True)] if words else [])


@pytest.mark.parametrize(
    ("stream", "problems"),
    [
        ("1..2\nok 1\nok 2\nok 3\n", ["The run planned 2 tests and ran 3."]),
        ("1..2\nok 1\nok 5\n", ["The run planned 2 tests and ran one with the number 5."]),
        ("1..2\nok 1\nok 1\n", ["The run planned 2 tests and gave two of them one number."]),
        ("1..1\n    1..1\n    ok 1\n    ok 2\nok 1 - outer\n", ["The subtest outer planned 1 test and ran 2."]),
        ("1..2\nok 2\nok 1\n", []),
        ("1..1\nok 1\n1..2\nok 1\nok 2\n", []),
    ],
)
def test_tap(stream, problems):
    assert [problem.message for problem in read(f"TAP version 14\n{stream}").cases.problems] == problems


def test_a_test_that_ctest_cannot_start_has_failed(tmp_path):
    need("ctest")
    (tmp_path / "CTestTestfile.cmake").write_text(
        "add_test(gone ./absent)\n"
        "add_test(lacking true)\nset_tests_properties(lacking PROPERTIES REQUIRED_FILES absent)\n"
        'add_test(skipped sh -c "exit 77")\nset_tests_properties(skipped PROPERTIES SKIP_RETURN_CODE 77)\n'
    )
    subprocess.run(["ctest", "--output-junit", "junit.xml"], cwd=tmp_path, capture_output=True)
    cases = read((tmp_path / "junit.xml").read_text()).cases
    assert list(cases.outcomes) == [Outcome.FAILED, Outcome.FAILED, Outcome.SKIPPED]


def test_it_has_failed_in_a_snapshot_of_version_1_too():
    document = json.loads((Path(__file__).parents[1] / "snapshots/v1.json").read_bytes())
    cases = document["checks"][1]["cases"]
    cases.update(outcomes="s" + cases["outcomes"][1:], details={"0": "Unable to find executable"})
    snapshot = load_snapshot(io.BytesIO(json.dumps(document).encode()), "s.json")
    assert snapshot.checks["tests"].cases.outcome(0) is Outcome.FAILED
