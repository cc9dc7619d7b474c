"""Python: pytest or unittest, ruff and mypy."""

import re
import shlex

from baseline_gate.model.scratch import SCRATCH
from baseline_gate.stacks.python.installation import installation
from baseline_gate.stacks.python.packages import Packages
from baseline_gate.stacks.recipe import CheckSpec, Project, Recipe, command

_SETTINGS = ("pyproject.toml", "setup.cfg", "tox.ini")
# Tool -> the files that are its alone.
_OWN_FILES = {
    "pytest": ("pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml", "conftest.py", "tests/conftest.py"),
    "ruff": ("ruff.toml", ".ruff.toml"),
    "mypy": ("mypy.ini", ".mypy.ini"),
}
_TEST_FILES = r"(?:tests?/(?:.*/)?)?(?:test_[^/]*|[^/]*_test)\.py"
_PYTEST_STYLE = re.compile(r"^(?:import pytest|from pytest |(?:async )?def test|class Test\w*:)", re.MULTILINE)
_JUNIT = f"{SCRATCH}/pytest.xml"
_COVERAGE = f"{SCRATCH}/python-coverage.xml"


def recipe(project: Project) -> Recipe:
    packages = Packages(project)
    tests = project.matching(_TEST_FILES)
    tools = _tools(project, packages, tests)
    setup, python, toolchains = installation(project, packages, tools)
    checks = []
    if "pytest" in tools:
        checks.append(_pytest(project, packages, python, covered="pytest-cov" in tools))
    elif any(path.rpartition("/")[2].startswith("test") for path in tests):
        checks.append(_unittest(project, tests, python))
    if "mypy" in tools:
        checks.append(CheckSpec("types", command(python, "-m mypy", _mypy_targets(project, packages))))
    if "ruff" in tools:
        checks.append(CheckSpec("lint", f"{python} -m ruff check --no-fix --output-format=json"))
    return Recipe("python", checks, setup, toolchains)


def _tools(project: Project, packages: Packages, tests: list[str]) -> set[str]:
    """The tools that the project declares, configures or needs."""
    settings = project.text(*_SETTINGS)
    tools = {
        tool
        for tool, files in _OWN_FILES.items()
        if tool in packages.declared
        or project.has(*files)
        or re.search(rf"^\[+(?:tool[.:])?{tool}[\].]", settings, re.MULTILINE)
    }
    if "pytest-cov" in packages.declared or "--cov" in project.text(*_SETTINGS, "pytest.ini"):
        tools |= {"pytest", "pytest-cov"}
    if "pytest" not in tools and any(_PYTEST_STYLE.search(project.text(path)) for path in tests):
        tools.add("pytest")  # unittest would pass over these tests
    return tools


def _pytest(project: Project, packages: Packages, python: str, *, covered: bool) -> CheckSpec:
    pytest = f"{python} -m pytest --maxfail=0 --junitxml={_JUNIT}"
    if not covered:
        return CheckSpec("tests", pytest, [_JUNIT], f"{pytest} {{tests}}")
    run = command(
        f"COVERAGE_FILE={SCRATCH}/.coverage",
        pytest,
        _coverage_targets(project, packages),
        f"--cov-report=xml:{_COVERAGE} --cov-fail-under=0",
    )
    return CheckSpec("tests", run, [_JUNIT, _COVERAGE], f"{pytest} --no-cov {{tests}}")


def _coverage_targets(project: Project, packages: Packages) -> str:
    """The options that say what to measure, as far as the project's own settings do not."""
    if "--cov=" in project.text("pyproject.toml", "pytest.ini", "setup.cfg"):
        return ""
    in_ini = re.search(r"^(?:source\w*|include)\s*=", project.text(".coveragerc", "setup.cfg", "tox.ini"), re.MULTILINE)
    in_toml = packages.table("tool", "coverage", "run").keys() & {"source", "source_pkgs", "source_dirs", "include"}
    if in_ini or in_toml:
        return "--cov"
    return shlex.join(f"--cov={folder}" for folder in _sources(project))


def _unittest(project: Project, tests: list[str], python: str) -> CheckSpec:
    folder, nested, _ = tests[-1].partition("/")
    start = f"-s {folder}" if nested and not project.has(f"{folder}/__init__.py") else ""
    comment = "Judged by its exit code. With pytest, each test would be followed."
    return CheckSpec("tests", command(python, "-m unittest discover", start), comment=comment)


def _mypy_targets(project: Project, packages: Packages) -> str:
    """The folders to check, unless mypy's own settings choose them."""
    chosen = re.search(
        r"^\[mypy\][^\[]*^(?:files|packages|modules)\s*=",
        project.text("mypy.ini", ".mypy.ini", "setup.cfg"),
        re.MULTILINE,
    )
    if chosen or packages.table("tool", "mypy").keys() & {"files", "packages", "modules"}:
        return ""
    return shlex.join(_sources(project))


def _sources(project: Project) -> list[str]:
    """The folders that hold the project's own code."""
    if project.matching(r"src/.*\.py"):
        return ["src"]
    packages = project.matching(r"(?!(?:tests?|docs?|examples?|benchmarks?)/)\w+/__init__\.py")
    return [path.partition("/")[0] for path in packages] or ["."]
