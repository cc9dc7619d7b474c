"""A first configuration file, where discovery has judged the project so far."""

import pytest

from tests.support.project import PYTEST

TEST = "def test_{0}():\n    assert True\n"
BASE = {"tests/test_a.py": TEST.format("one"), "tests/test_b.py": TEST.format("two")}


@pytest.mark.parametrize(
    ("config", "lost"),
    [
        ('[checks.build]\nrun = "true"\n', "No check is of the kind `tests`."),
        ('[checks.tests]\nrun = "true"\n', "No check reports 2 tests of it"),
        (PYTEST.replace("-q", "-q tests/test_a.py"), "No check reports 1 test of it: tests.test_b::test_two."),
    ],
    ids=["no tests", "an empty command", "fewer tests"],
)
def test_it_cannot_drop_what_discovery_runs(project, config, lost):
    project.start(BASE)
    project.write({"baseline-gate.toml": config})
    found = project.check().finding("check-removed")
    assert found["acceptable"]
    assert lost in found["items"][0]["note"]


def test_it_may_run_the_same_tests_under_another_name(project):
    project.start(BASE)
    project.write({"baseline-gate.toml": PYTEST.replace("[checks.tests]", '[checks.unit]\nkind = "tests"')})
    assert project.check().rules() == {"gate-changed"}
