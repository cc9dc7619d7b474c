import pytest

from baseline_gate.source.imports import named_by_command, named_by_script

PATHS = {f"svc/{path}" for path in ("evals/judge.py", "evals/scale.py", "evals/rubric.md", "evals/scale.ts", "app.py")}


def test_a_command_names_the_module_that_it_runs():
    assert named_by_command("uv run python -m evals.judge", "svc", PATHS) == {"svc/evals/judge.py"}


@pytest.mark.parametrize(
    ("name", "text", "wanted"),
    [
        ("a.py", "import json\nfrom . import scale\nRUBRIC = HERE / 'rubric.md'", {"scale.py", "rubric.md"}),
        ("a.py", "from evals import (\n    judge,\n    scale as s,\n)", {"judge.py", "scale.py"}),
        ("a.py", "def run():\n    import evals.scale  # late\n", {"scale.py"}),
        ("a.py", "# import scale\n", set()),
        ("a.ts", "import { grade } from './scale';", {"scale.ts"}),
        ("a.sh", "python judge.py <rubric.md", {"judge.py", "rubric.md"}),
    ],
)
def test_a_script_names_what_it_imports_or_quotes(name, text, wanted):
    assert named_by_script(f"svc/evals/{name}", text, "svc", PATHS) == {f"svc/evals/{path}" for path in wanted}
