"""The real command, on a project with real pytest and coverage."""

import re

CONFIG = """
[checks.tests]
run = "python -m pytest -q -p no:cacheprovider --junitxml=out/junit.xml --cov=shop --cov-report=xml:out/coverage.xml"
reports = ["out/junit.xml", "out/coverage.xml"]

[policy]
investigate-seconds = 0
coverage-limit = 100.0
contracts = { "shop/**" = "ARCHITECTURE.md" }
"""
USERS = {"alone": 0, "cart": 2, "money": 3, "tax": 1}
BASE = {
    "baseline-gate.toml": CONFIG,
    "ARCHITECTURE.md": "# Shop\nEvery sum goes through `cart_value`.\n",
    "pyproject.toml": '[tool.ruff.lint]\nignore = ["E501"]\n',
    ".github/workflows/gate.yml": "jobs:\n  gate:\n    steps:\n      - uses: acme/baseline-gate@v1\n",
    "shop/__init__.py": "from shop.money import money_value\n",
    "tests/test_shop.py": "import shop\n\ndef test_it():\n    assert shop.money_value(1) == 1\n",
    **{f"shop/{name}.py": f"def {name}_value(a):\n    return a\n" for name in USERS},
    **{
        f"app/{name}{number}.py": f"from shop.{name} import {name}_value\n\n{name}_value(1)\n"
        for name, users in USERS.items()
        for number in range(users)
    },
}


def silence(project):
    project.edit("shop/cart.py", "(a):", "(a, tax):  # noqa: ARG001")
    project.edit("pyproject.toml", '"E501"', '"E501", "F401"')
    project.edit(".github/workflows/gate.yml", "@v1", "@v1\n        continue-on-error: true")


def test_a_change_that_silences_tools_and_alters_a_signature(project):
    project.start(BASE)
    silence(project)
    run = project.check()
    assert (run.code, run.result) == (0, "warn")
    assert run.names("suppression-added") == ["noqa: ARG001"]
    changed = run.finding("gate-changed")
    assert changed["message"] == "The change edits the gate's workflow, and loosens tool settings in `pyproject.toml`"
    assert changed["items"][1]["after"] == "adds F401"
    users = run.finding("dependents-affected")["items"]
    assert [(item["path"], item["line"]) for item in users] == [("app/cart0.py", 3), ("app/cart1.py", 3)]
    assert run.finding("contract-touched")["items"][0]["detail"] == "Every sum goes through `cart_value`."


def test_untested_files_rank_by_their_users_and_their_functions_are_named(project):
    project.start(BASE)
    for name in USERS:
        project.edit(f"shop/{name}.py", "return a\n", f"return a\n\ndef {name}_new(a):\n    a += 1\n    return a\n")
    untested = project.check().finding("change-untested")
    assert [(item["path"], item.get("note")) for item in untested["items"]] == [
        ("shop/money.py", "used by 5 files"),  # three directly, the package, and the test through the package
        ("shop/cart.py", "used by 2 files"),
        ("shop/tax.py", "used by 1 file"),
        ("shop/alone.py", None),
    ]
    spans = re.findall("`([^`]+)`", untested["advice"])
    assert spans == ["money_new", "shop/money.py", "cart_new", "shop/cart.py", "tax_new", "shop/tax.py"]


def test_a_quick_run_does_only_what_can_block(project):
    project.start(BASE | {"baseline-gate.toml": CONFIG + 'severity = { suppression-added = "critical" }\n'})
    silence(project)
    run = project.check("--quick", PYTHONPROFILEIMPORTTIME="1")
    assert (run.code, run.rules()) == (1, {"suppression-added"})
    assert "baseline_gate.rules" in run.err
    assert "tree_sitter" not in run.err
