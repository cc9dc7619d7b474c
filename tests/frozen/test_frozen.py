"""Whole outputs against golden files. After a change that is meant to show, `make golden` writes them anew."""

import json
import os
import re
from pathlib import Path

import pytest

from tests.frozen import scenarios

GOLDEN = Path(__file__).parent / "golden"
# What differs from run to run.
VOLATILE = [
    (r"\b[0-9a-f]{40}\b", "COMMIT"),
    (r"`[0-9a-f]{7}`", "`COMMIT`"),
    (r"\d{4}-\d\d-\d\dT[\d:]{8}Z", "TIME"),
    (r'"seconds": [\d.e-]+', '"seconds": 0'),
]


def assert_golden(name, text):
    for pattern, stand_in in VOLATILE:
        text = re.sub(pattern, stand_in, text)
    if os.environ.get("WRITE_GOLDEN"):
        (GOLDEN / name).write_text(text)
    assert text == (GOLDEN / name).read_text()


def indented(path):
    return json.dumps(json.loads(path.read_text()), indent=1, ensure_ascii=False) + "\n"


@pytest.mark.parametrize("scenario", scenarios.SCENARIOS, ids=lambda scenario: scenario.__name__)
def test_the_report_and_the_comment(project, tmp_path, scenario):
    scenario(project)
    report = tmp_path / "report.json"
    run = project.gate("check", "--format", "markdown", "--report", report)

    assert_golden(f"{scenario.__name__}.json", indented(report))
    assert_golden(f"{scenario.__name__}.md", run.out)


def test_the_snapshot(project, tmp_path):
    scenarios.overlay(project, "golden/base")
    scenarios.coverage_fell(project)
    probes = (scenarios.EXAMPLES / "golden/base/baseline-gate.toml").read_text()
    project.commit(
        {
            "baseline-gate.toml": scenarios.COPIED_COVERAGE + scenarios.COPIED_LINT + probes,
            "junit.in": scenarios.junit("cart::adds", "cart::old fail", "tax::rate skip"),
            "lint.in": "cart.py:2:1: F841 unused value\n",
        }
    )
    snapshot = tmp_path / "snapshot.json"
    assert project.gate("snapshot", "--output", snapshot).code == 0

    assert_golden("snapshot.json", indented(snapshot))
