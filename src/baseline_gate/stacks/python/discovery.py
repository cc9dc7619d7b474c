"""Python: pytest or unittest, ruff and mypy."""

import re
import shlex

from baseline_gate.stacks.plan import OUT, Plan, Project, Step, command
from baseline_gate.stacks.python.packages import Packages

_SETTINGS = ("pyproject.toml", "setup.cfg", "tox.ini")
# Tool -> the files that are its alone.
_OWN_FILES = {
    "pytest": ("pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml", "conftest.py", "tests/conftest.py"),
    "ruff": ("ruff.toml", ".ruff.toml"),
    "mypy": ("mypy.ini", ".mypy.ini"),
}
_TEST_FILES = r"(?:tests?/(?:.*/)?)?(?:test_[^/]*|[^/]*_test)\.py"
_PYTEST_STYLE = re.compile(r"^(?:import pytest|from pytest |(?:async )?def test|class Test\w*:)", re.MULTILINE)
_JUNIT = f"{OUT}/pytest.xml"
_COVERAGE = f"{OUT}/python-coverage.xml"


def plan(project: Project) -> Plan | None:
    if not project.matching(r".*\.pyi?"):
        return None
    packages = Packages(project)
    tests = project.matching(_TEST_FILES)
    tools = _tools(project, packages, tests)
    setup, python = packages.environment(tools)
    steps = []
    if "pytest" in tools:
        steps.append(_pytest(project, packages, python, covered="pytest-cov" in tools))
    elif any(path.rpartition("/")[2].startswith("test") for path in tests):
        steps.append(_unittest(project, tests, python))
    if "mypy" in tools:
        steps.append(Step("types", command(python, "-m mypy", _mypy_targets(project, packages))))
    if "ruff" in tools:
        steps.append(Step("lint", f"{python} -m ruff check --no-fix --output-format=json"))
    return Plan("python", steps, setup)


def _tools(project: Project, packages: Packages, tests: list[str]) -> set[str]:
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


def _pytest(project: Project, packages: Packages, python: str, *, covered: bool) -> Step:
    pytest = f"{python} -m pytest --maxfail=0 --junitxml={_JUNIT}"
    if not covered:
        return Step("tests", pytest, [_JUNIT], f"{pytest} {{tests}}")
    chosen = re.search(r"^(?:source\w*|include)\s*=", project.text(".coveragerc", "setup.cfg", "tox.ini"), re.MULTILINE)
    if "--cov=" in project.text("pyproject.toml", "pytest.ini", "setup.cfg"):
        measured = ""
    elif chosen or packages.table("tool", "coverage", "run").keys() & {
        "source",
        "source_pkgs",
        "source_dirs",
        "include",
    }:
        measured = "--cov"
    else:
        measured = shlex.join(f"--cov={folder}" for folder in _sources(project))
    run = command(
        f"COVERAGE_FILE={OUT}/.coverage", pytest, measured, f"--cov-report=xml:{_COVERAGE} --cov-fail-under=0"
    )
    return Step("tests", run, [_JUNIT, _COVERAGE], f"{pytest} --no-cov {{tests}}")


def _unittest(project: Project, tests: list[str], python: str) -> Step:
    folder, nested, _ = tests[-1].partition("/")
    start = f"-s {folder}" if nested and not project.has(f"{folder}/__init__.py") else ""
    comment = "Judged by its exit code. With pytest, each test would be followed."
    return Step("tests", command(python, "-m unittest discover", start), comment=comment)


def _mypy_targets(project: Project, packages: Packages) -> str:
    chosen = re.search(
        r"^\[mypy\][^\[]*^(?:files|packages|modules)\s*=",
        project.text("mypy.ini", ".mypy.ini", "setup.cfg"),
        re.MULTILINE,
    )
    if chosen or packages.table("tool", "mypy").keys() & {"files", "packages", "modules"}:
        return ""
    return shlex.join(_sources(project))


def _sources(project: Project) -> list[str]:
    if project.matching(r"src/.*\.py"):
        return ["src"]
    packages = project.matching(r"(?!(?:tests?|docs?|examples?|benchmarks?)/)\w+/__init__\.py")
    return [path.partition("/")[0] for path in packages] or ["."]
