import pytest

from baseline_gate.rules.gate_changes import gate_changed

WORKFLOW = ".github/workflows/gate.yml"
STEPS = "on: pull_request\njobs:\n  gate:\n    steps:\n      - uses: acme/baseline-gate@v1\n"


@pytest.mark.parametrize(
    ("text", "what"),
    [(STEPS + "        if: false\n", "edited"), ("on: push\n", "no longer runs the gate"), (None, "deleted")],
)
def test_the_gates_workflow(review, text, what):
    items, _ = review(gate_changed, {WORKFLOW: STEPS}, {WORKFLOW: text})
    assert [(item.path, item.after) for item in items] == [(WORKFLOW, what)]


@pytest.mark.parametrize(
    "change",
    [
        {WORKFLOW: f"# The gate.\n{STEPS}\n"},
        {".github/workflows/docs.yml": "# Not baseline-gate check.\non: push\n"},
    ],
)
def test_a_comment_in_a_workflow_is_nothing(review, change):
    assert review(gate_changed, {WORKFLOW: STEPS}, change) == ([], "")


def test_another_projects_settings_do_not_count(review):
    base = {"api/ruff.toml": "\n", "web/ruff.toml": "\n", "ruff.toml": "\n"}
    items, _ = review(gate_changed, base, dict.fromkeys(base, 'ignore = ["A"]\n'), folder="api")
    assert sorted(item.path for item in items) == ["api/ruff.toml", "ruff.toml"]
