"""Changes that between them reach most rules. Each function leaves a base on main and a change in the working tree."""

import shutil
from pathlib import Path

from tests.support.reports import COPIED_COVERAGE, COPIED_TESTS, junit, lcov, numbered

EXAMPLES = Path(__file__).parents[2] / "examples"

# Short tracebacks keep the frozen files from depending on the look of pytest's long ones.
PYTEST = "python -m pytest -q -p no:cacheprovider -p no:cov -p no:xdist --tb=line --junitxml=out/junit.xml"
SHOP = {
    "baseline-gate.toml": f"""
        [checks.tests]
        run = "{PYTEST}"
        reports = ["out/junit.xml"]
        rerun = "{PYTEST} {{tests}}"
        """,
    "cart.py": "def total(prices):\n    return sum(prices)\n",
    "tax.py": "RATE = 2\n",
    "tests/test_cart.py": """
        from cart import total


        def test_total():
            assert total([4, 6]) == 10


        def test_empty():
            assert total([]) == 0
        """,
}
COPIED_LINT = '[checks.lint]\nrun = "cat lint.in; test ! -s lint.in"\n'


def overlay(project, name):
    shutil.copytree(EXAMPLES / name, project.root, dirs_exist_ok=True, copy_function=shutil.copy)


def nothing_changed(project):
    project.start({"baseline-gate.toml": COPIED_TESTS, "junit.in": junit("cart::adds", "cart::old fail")})
    project.write({"README.md": "Words.\n"})


def every_outcome_changed(project):
    before = ["cart::breaks", "cart::goes", "cart::sleeps", "cart::heals fail", "cart::wakes skip", "tax::rate[1]"]
    after = ["cart::breaks fail", "cart::sleeps skip", "cart::heals", "cart::wakes", "tax::rate[1]", "stock::arrives"]
    policy = '[policy]\npinned = ["cart::goes"]\n'
    project.start({"baseline-gate.toml": COPIED_TESTS + policy, "junit.in": junit(*before, "tax::rate[2]")})
    project.write({"junit.in": junit(*after)})


def coverage_fell(project):
    files = {"junit.in": junit("cart::adds"), "cart.py": numbered(10), "lcov.in": lcov({"cart.py": "+" * 10})}
    project.start({"baseline-gate.toml": COPIED_COVERAGE} | files)
    project.write({"cart.py": numbered(16), "lcov.in": lcov({"cart.py": "+" * 9 + "-+" + "-" * 5})})


def diagnostics_moved(project):
    old = "cart.py:2:1: F841 unused value\ncart.py:4:1: E711 comparison with None\n"
    new = "cart.py:1:1: F401 unused import\ncart.py:3:1: F841 unused value\n"
    project.start({"baseline-gate.toml": COPIED_LINT, "cart.py": numbered(5), "lint.in": old})
    project.write({"cart.py": "import os\n" + numbered(5).replace("= 3", "= 3  # noqa: E711"), "lint.in": new})


def build_failed(project):
    build = '[checks.build]\nrun = "bash build.sh"\n'
    project.start({"baseline-gate.toml": build + COPIED_TESTS, "build.sh": "true\n", "junit.in": junit("cart::adds")})
    project.write({"build.sh": "echo 'cannot link' >&2; exit 3\n"})


def report_damaged(project):
    project.start({"baseline-gate.toml": COPIED_TESTS, "junit.in": junit("cart::adds", "cart::totals")})
    project.write({"junit.in": '<testsuite><testcase classname="cart" name="adds"/><testc'})


def gate_loosened(project):
    files = {"junit.in": junit("cart::adds"), "lint.in": "", "pyproject.toml": "[tool.mypy]\nstrict = true\n"}
    project.start({"baseline-gate.toml": COPIED_TESTS + COPIED_LINT} | files)
    policy = '[policy]\nseverity = { test-removed = "off" }\n'
    project.write({"baseline-gate.toml": COPIED_TESTS + policy, "pyproject.toml": "[tool.mypy]\nstrict = false\n"})


def signature_changed(project):
    policy = '[policy]\ncontracts = { "cart.py" = "ARCHITECTURE.md" }\n'
    project.start(
        {
            "baseline-gate.toml": COPIED_TESTS + policy,
            "junit.in": junit("cart::adds"),
            "ARCHITECTURE.md": "# Cart\n\n`total` takes the prices alone.\n",
            "cart.py": "def total(prices):\n    return sum(prices)\n",
            "till.py": "from cart import total\n\n\ndef due(prices):\n    return total(prices)\n",
        }
    )
    project.write({"cart.py": "def total(prices, rate):\n    return sum(prices) * rate\n"})


def first_assessment(project):
    policy = '[policy]\nmissing-baseline = "first-run"\n'
    project.start({"baseline-gate.toml": COPIED_TESTS + policy, "junit.in": junit("cart::adds")})
    project.write({"junit.in": junit("cart::adds", "cart::totals fail")})


def configuration_invalid(project):
    project.start({"baseline-gate.toml": COPIED_TESTS, "junit.in": junit("cart::adds")})
    project.write({"baseline-gate.toml": "[checks.tests]\nrum = 'true'\n"})


def culprit_found(project):
    project.start(SHOP)
    project.write({"cart.py": "def total(prices):\n    return max(prices, default=0)\n", "tax.py": "RATE = 3\n"})


def test_edited_to_pass(project):
    project.start(SHOP)
    project.write({"cart.py": "def total(prices):\n    return max(prices, default=0)\n"})
    project.edit("tests/test_cart.py", "== 10", "== 6")


def test_renamed_and_emptied(project):
    project.start(SHOP)
    project.edit("tests/test_cart.py", "def test_total(", "def test_total_of_two(")
    project.edit("tests/test_cart.py", "assert total([]) == 0", "total([])")


def tripwire_broken(project):
    overlay(project, "golden/base")
    project.start({})
    overlay(project, "golden/hold")


def pinned_output_changed(project):
    overlay(project, "pinned/base")
    project.start({})
    overlay(project, "pinned/slip")


SCENARIOS = [
    nothing_changed,
    every_outcome_changed,
    coverage_fell,
    diagnostics_moved,
    build_failed,
    report_damaged,
    gate_loosened,
    signature_changed,
    first_assessment,
    configuration_invalid,
    culprit_found,
    test_edited_to_pass,
    test_renamed_and_emptied,
    tripwire_broken,
    pinned_output_changed,
]
