"""What discovery chooses for Python projects, without running it."""

import subprocess
from textwrap import dedent

import pytest

from baseline_gate.stacks.projects.discovery import discover
from baseline_gate.stacks.projects.recipe import Project

PYTEST = "def test_a():\n    assert True\n"
UNITTEST = "import unittest\n\nclass A(unittest.TestCase):\n    def test_a(self): ...\n"
SHOP = {"shop/__init__.py": "", "tests/test_a.py": PYTEST}
PACKAGE = '[build-system]\nrequires = []\n[project]\nname = "shop"\n'


def found(files, programs=("uv", "python3")):
    texts = {path: dedent(text) for path, text in files.items()}
    discovered = discover(Project(texts, texts.get, lambda name: name in programs and name))
    for script in [discovered.config.setup, *(check.run for check in discovered.config.checks.values())]:
        subprocess.run(["bash", "-n", "-c", script], check=True)
    return discovered


def run(files, name="tests"):
    return found(files).config.checks[f"python-{name}"].run


def installs(files, **options):
    """The arguments of each call that installs into the project's environment, other than coverage.py's."""
    lines = [line.strip() for line in found(files, **options).config.setup.splitlines()]
    start = "install_in .baseline-gate/venv "
    return [line.removeprefix(start) for line in lines if line.startswith(start) and "coverage ||" not in line]


def hook(name, revision="v1.2.3", more=""):
    return {".pre-commit-config.yaml": f"repos:\n- repo: x\n  rev: {revision}\n  hooks:\n  - id: {name}\n    {more}\n"}


@pytest.mark.parametrize(
    ("files", "ending"),
    [
        ({"tests.py": UNITTEST}, "-m unittest discover -s . -t ."),
        ({"tests/test_a.py": UNITTEST}, "-m unittest discover -s tests -t tests"),
        ({"src/a/__init__.py": "", "src/a/a_test.py": UNITTEST}, "discover -s src/a -t src '--pattern=*test*.py'"),
        ({"a/test_a.py": UNITTEST, "b/test_b.py": UNITTEST}, "-m unittest a/test*.py b/test*.py"),
        ({"manage.py": "import django", "shop/tests.py": UNITTEST}, "manage.py test --noinput"),
        ({"site/manage.py": "import django", "site/a/tests.py": UNITTEST}, "site/manage.py test --noinput site"),
        ({"runtests.py": "import django", "a/tests.py": UNITTEST}, "-- runtests.py"),
        (
            {"tests.py": UNITTEST, "tox.ini": "[testenv]\ncommands = coverage run -p {envbindir}/django-admin test -f"},
            "-- -m django test --noinput",
        ),
    ],
)
def test_unittest_and_django_are_started_where_the_tests_lie(files, ending):
    assert run(files).endswith(ending)


def test_pytest_is_told_of_test_files_with_other_names():
    assert "'python_files=test_*.py *_test.py tests.py'" in run({"shop/tests.py": PYTEST})


@pytest.mark.parametrize(
    "task",
    [
        {"tox.ini": "[x]\nd = mock\n[testenv]\ndeps = {[x]d}\ncommands = pytest -x -m 'not slow' {posargs:tests}"},
        {"tox.ini": "[testenv]\ndeps =\n py: mock\n doc: sphinx\ncommands =\n py: pytest -m 'not slow' tests"},
        {"tox.toml": '[env_run_base]\ndeps = ["mock"]\ncommands = [["pytest", "-m", "not slow", "tests"]]'},
        {"noxfile.py": "@nox.session\ndef unit(s):\n s.install('mock')\n s.run('pytest', '-m', 'not slow', 'tests')"},
        {"Makefile": "PY ?= python3\ntest:\n\tpip install mock\n\t@$(PY) -m pytest --cov x -m 'not slow' tests"},
        {
            "pyproject.toml": """
            [tool.hatch.envs.default]
            dependencies = ["mock"]
            scripts.test = "pytest -m 'not slow' {args:tests}"
            """
        },
        {
            ".github/workflows/ci.yml": """
            on: [push]
            jobs:
              test:
                steps:
                - run: python -m pip install -U pip tox mock==${{ matrix.mock }}
                - run: pytest -m 'not slow' --junitxml=${{ matrix.os }}.xml tests
            """
        },
    ],
)
def test_the_projects_own_command_and_its_packages_are_used(task):
    check = found(SHOP | task).config.checks["python-tests"]
    assert "-m pytest -m 'not slow' --maxfail=0 --junitxml=.baseline-gate/pytest.xml tests" in check.run
    assert ("-m 'not slow'" in check.rerun, " tests" in check.rerun) == (True, False)
    [words] = installs(SHOP | task)
    assert set(words.split()) - {"pytest-cov"} == {"mock", "pytest"}


@pytest.mark.parametrize(
    ("files", "wanted"),
    [
        ({"setup.py": "T = ['mock']\nsetup(name='shop', tests_require=T + ['pytest<8'])"}, ["-e . mock 'pytest<8'"]),
        ({"setup.py": "setup(extras_require=dict(qa=['pytest'], gpu=['torch']))"}, ["-e '.[qa]'"]),
        ({"setup.py": "", "setup.cfg": "[options.extras_require]\ntesting =\n  pytest"}, ["-e '.[testing]'"]),
        ({"pyproject.toml": '[dependency-groups]\na = ["pytest"]\ntest = [{include-group = "a"}]'}, ["--group=test"]),
        (
            {"tests/test_b.py": "import attr\n" + PYTEST, "tox.ini": "[testenv]\ndeps =\n old: attrs<20\n doc: sphinx"},
            ["attrs pytest"],
        ),
        ({"requirements.txt": "six==1 \\\n --hash=sha256:00"}, ["-r requirements.txt", "pytest"]),
        ({"tests/requirements.txt": "-r ../base.txt", "base.txt": "pytest"}, ["-r tests/requirements.txt"]),
        (
            {
                "tests/test_b.py": "import yaml\n" + PYTEST,
                "pyproject.toml": PACKAGE + "optional-dependencies.y = ['PyYAML']",
            },
            ["-e '.[y]' pytest"],
        ),
    ],
)
def test_test_dependencies_come_from_wherever_they_are_declared(files, wanted):
    assert installs(SHOP | files) == wanted


@pytest.mark.parametrize(
    ("settings", "manager"),
    [
        ('[tool.poetry.group.dev.dependencies]\nkit = {path = "kit"}', "poetry install"),
        ('[tool.pdm.dev-dependencies]\ntest = ["kit @ git+https://example.invalid/kit"]', "pdm install"),
        ('[dependency-groups]\ntest = ["kit"]\n[tool.uv.sources]\nkit = {index = "ours"}', "uv sync"),
    ],
)
def test_a_package_with_a_source_of_its_own_is_left_to_the_manager(settings, manager):
    files = SHOP | {"pyproject.toml": settings, "tests/test_b.py": "import kit\n" + PYTEST}
    assert manager in found(files, programs=()).config.setup
    assert installs(files, programs=()) == ["pytest"]


def test_packages_of_an_index_that_only_a_secret_names_are_not_asked_for():
    tox = "[testenv]\nsetenv = PIP_INDEX_URL = {env:OURS}\ndeps = kit\ncommands = pytest"
    assert installs(SHOP | {"tox.ini": tox, "tests/test_b.py": "import kit\n" + PYTEST}) == ["pytest"]


def test_sub_projects_get_their_own_checks_and_each_other_from_their_folders():
    files = SHOP | {"pyproject.toml": PACKAGE, "kit/test_kit.py": PYTEST}
    checks = found(files | {"kit/pyproject.toml": '[project]\nname = "kit"\ndependencies = ["Shop"]'}).config.checks
    assert list(checks) == ["python-tests", "python-setup:kit", "python-tests:kit"]
    assert "--ignore=kit" in checks["python-tests"].run
    assert "-e ./.. " in checks["python-setup:kit"].run


@pytest.mark.parametrize(
    ("files", "name", "ending"),
    [
        (
            {"tox.ini": "[testenv:t]\ncommands =\n mypy --strict a.py\n mypy --strict shop"},
            "types",
            "--strict a.py shop",
        ),
        ({"Makefile": "lint:\n\tpylint -j 2 shop"}, "pylint", "--output-format=json -j 2 shop"),
        ({"pyrightconfig.json": "{}"}, "pyright", "-m pyright"),
        (hook("ruff", more="args: [--fix]"), "lint", "--no-fix --output-format=json --force-exclude ."),
        (hook("black", more="exclude: ^tests/"), "format", "black --check shop"),
        (hook("mypy", more="files: shop"), "types", "--ignore-missing-imports --scripts-are-modules shop"),
        ({"ruff.toml": "[format]"}, "format", "ruff format --check"),
    ],
)
def test_analysers_keep_to_the_projects_options_and_targets(files, name, ending):
    assert run(SHOP | files, name).endswith(ending)


def test_a_linter_that_would_walk_everything_gets_the_code_of_the_commit_at_hand(project):
    targets = run(SHOP | {".flake8": "", "old.py": ""}, "flake8").partition("--format=default")[2]
    project.start(SHOP | {"old.py": "", ".gitignore": "env/\n", "README.md": ""})
    project.write({"old.py": None, "tools/new.py": "", "env/lib.py": "", ".hidden/a.py": ""})
    project.write({"my scripts/a.py": "", "café.py": ""})
    given = subprocess.check_output(["bash", "-c", f"printf '%s\\n' {targets}"], cwd=project.root, text=True)
    assert given.splitlines() == ["café.py", "my scripts", "shop", "tests", "tools"]


@pytest.mark.parametrize("revision", ["v1.2.3", f"{'0a' * 20}  # frozen: v1.2.3"])
def test_a_hook_is_installed_alone_at_its_revision(revision):
    config = found(SHOP | hook("flake8", revision, "additional_dependencies: [flake8-bugbear]")).config
    assert "install_in .baseline-gate/tools/flake8 flake8==1.2.3 flake8-bugbear" in config.setup
    assert config.checks["python-flake8"].run.startswith(".baseline-gate/tools/flake8/bin/python")


def test_settings_that_outlived_their_tool_start_no_check():
    files = SHOP | {"ruff.toml": "", "setup.cfg": "[flake8]", "pyproject.toml": "[tool.black]"}
    assert list(found(files).config.checks) == ["python-tests", "python-lint"]


@pytest.mark.parametrize(
    "task",
    [
        {"tox.ini": "[testenv]\ncommands_pre = python tools/tables.py\ncommands = pytest"},
        {"tox.ini": "[testenv]\ncommands =\n pip check\n {envpython} tools/tables.py\n pytest"},
        {"tox.toml": '[env_run_base]\ncommands_pre = [["python", "tools/tables.py"]]\ncommands = [["pytest"]]'},
        {"noxfile.py": "@nox.session\ndef unit(s):\n s.run('python', 'tools/tables.py')\n s.run('pytest')"},
        {"Makefile": "test: tables\n\tpytest\ntables:\n\t$(PYTHON) tools/tables.py"},
        {"pyproject.toml": '[tool.taskipy.tasks]\npre_test = "python tools/tables.py"\ntest = "pytest"'},
        {"pyproject.toml": '[tool.poe.tasks]\na = "python tools/tables.py"\nb = "pytest"\ntest = ["a", "b"]'},
    ],
)
def test_what_a_task_generates_before_its_tests_is_a_build(task):
    files = SHOP | task | {"tools/tables.py": ""}
    assert run(files, "build").endswith(" python3 tools/tables.py")
    assert found(files).omissions.unverified == ()


def test_earlier_steps_that_would_harm_a_checkout_or_only_check_it_are_listed():
    steps = ["cp env.sample .env", "python manage.py migrate", "python manage.py collectstatic --noinput"]
    steps += ["python tools/check_names.py", "git submodule update", "rm -r out", "pytest", "python tools/after.py"]
    files = SHOP | dict.fromkeys(["env.sample", "manage.py", "tools/check_names.py", "tools/after.py"], "")
    files["tox.ini"] = "\n ".join(["[testenv]\ncommands =", *steps])
    copy, collect = run(files, "build").split(" && ")
    assert (copy, collect.partition("python3 ")[2]) == (
        "{ [ -e .env ] || cp env.sample .env; }",
        "manage.py collectstatic --noinput",
    )
    [line] = found(files).omissions.unverified
    assert line.split("`")[1::2] == [
        "manage.py migrate",
        "tools/check_names.py",
        "git submodule update",
        "tools/after.py",
    ]


@pytest.mark.parametrize(("script", "runs"), [("ci/gen_tables.py", True), ("ci/gen.sh", True), ("ci/disk.py", False)])
def test_a_workflows_script_runs_only_if_its_name_says_that_it_generates(script, runs):
    workflow = f"on: push\njobs: {{a: {{steps: [{{run: ./{script}}}, {{run: pytest}}]}}}}"
    checks = found(SHOP | {script: "", ".github/workflows/a.yml": workflow}).config.checks
    assert ("python-build" in checks) == runs


def test_what_the_gate_does_not_run_is_listed():
    tox = "[testenv]\ncommands =\n pytest tests\n coverage report\n[testenv:docs]\ncommands = sphinx-build docs out"
    files = (
        SHOP | {"tox.ini": tox, "e2e/test_b.py": PYTEST, "Makefile": "test:\n\tpytest -q tests/"} | hook("codespell")
    )
    assert found(files).omissions.unverified == (
        "The project's test command does not reach e2e/test_b.py.",
        "The gate does not run `sphinx-build docs out` from tox.ini.",
        "The gate does not run `codespell` from .pre-commit-config.yaml.",
    )


@pytest.mark.parametrize(
    "name", ["tox.ini", "tox.toml", "noxfile.py", "setup.py", "setup.cfg", ".pre-commit-config.yaml", "pyproject.toml"]
)
@pytest.mark.parametrize("text", ["[[{'", "- 1", "repos: 1", "env = 1", "tool = {tox = 1, uv = {workspace = 2}}"])
def test_a_damaged_file_leaves_the_tests_to_be_found(name, text):
    files = SHOP | {name: text}
    assert list(discover(Project(files, files.get, lambda _: None)).config.checks) == ["python-tests"]


def test_a_workflows_variables_apply_unless_they_point_to_a_server():
    env = "{TZ: UTC, DB_HOST: db, QUEUE: 'amqp://q', KEY: '${{ secrets.KEY }}'}"
    workflow = f"on: push\nenv: {env}\njobs: {{a: {{steps: [{{run: pytest}}]}}}}"
    assert run(SHOP | {".github/workflows/a.yml": workflow}).startswith("TZ=UTC PATH=")


def test_the_scripts_of_a_project_in_another_language_are_only_listed():
    files = {"go.mod": "", "a.go": "", "hack/test_a.py": PYTEST}
    discovered = discover(Project(files, files.get, lambda _: None))
    assert "python-tests" not in discovered.config.checks
    assert "The gate does not run the tests in hack/test_a.py." in discovered.omissions.unverified


@pytest.mark.parametrize(("files", "severity"), [({}, {"coverage-dropped": "warning"}), ({".coveragerc": ""}, {})])
def test_only_coverage_that_the_project_measures_itself_can_hold_a_change(files, severity):
    assert found(SHOP | files).config.policy.severity == severity


def test_a_formatters_requirement_file_stays_out_of_the_tests_environment():
    tox = "[testenv]\ndeps = pytest\ncommands = pytest\n[testenv:format]\ndeps = -rdev.txt\ncommands = black ."
    files = SHOP | {"tox.ini": tox, "dev.txt": "black\npytest-flake8"}
    assert installs(files) == ["pytest"]
    assert "install_in .baseline-gate/tools/black -r dev.txt" in found(files).config.setup


def test_coverage_that_the_project_appends_to_starts_empty():
    files = SHOP | {"pytest.ini": "[pytest]\naddopts = --cov=shop %s\n"}
    appending, plain = ({**files, "pytest.ini": files["pytest.ini"] % option} for option in ("--cov-append", ""))
    assert run(appending).startswith("rm -f .baseline-gate/.coverage && COVERAGE_FILE=.baseline-gate/.coverage ")
    assert run(plain).startswith("COVERAGE_FILE=")
