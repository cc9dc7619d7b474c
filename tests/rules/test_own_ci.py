"""The project's own CI and tasks, which no check of the gate calls."""

import pytest

from tests.support.results import ran
from tests.support.scenario import Commit, judged

WORKFLOW = ".github/workflows/ci.yml"
JOB = "on: [push]\njobs:\n  test:\n    steps:\n      - run: npm test\n"
FILES = {
    WORKFLOW: JOB,
    "package.json": '{"scripts": {"test": "vitest run"}}',
    "tox.ini": "[testenv]\ncommands =\n    pytest\n",
    "Makefile": "lint:\n\truff check\n",
}
BASE = Commit(FILES, tests=ran("a::one"))


@pytest.mark.parametrize(
    ("path", "old", "new", "tool"),
    [
        (WORKFLOW, "npm test\n", "npm test\n        continue-on-error: true\n", "vitest"),
        (WORKFLOW, "npm test\n", "npm test || true\n", "vitest"),
        (WORKFLOW, "npm test\n", "npm test | tee log\n", "vitest"),
        ("tox.ini", "    pytest", "    - pytest", "pytest"),
        ("Makefile", "\truff", "\t-ruff", "ruff"),
    ],
)
def test_a_failure_that_is_newly_ignored_is_reported(path, old, new, tool):
    (item,) = judged(BASE, BASE.edited(path, old, new)).finding("gate-changed")["items"]
    assert (item["name"].split()[0], item["path"], item["after"]) == (tool, path, "its failure is ignored")


def test_a_pipe_loses_no_failure_under_the_named_shell():
    assert (
        judged(BASE, BASE.edited(WORKFLOW, "npm test\n", "npm test | tee log\n        shell: bash\n")).rules() == set()
    )


def test_a_further_job_that_may_fail_loosens_nothing():
    nightly = "  nightly:\n    continue-on-error: true\n    steps:\n      - run: npm test\n"
    assert judged(BASE, BASE.changed({WORKFLOW: JOB + nightly})).rules() == set()
