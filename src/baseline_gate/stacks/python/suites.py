"""The command that runs a Python project's tests: pytest, Django's runner or unittest."""

import posixpath
import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass

from baseline_gate.model.scratch import SCRATCH
from baseline_gate.stacks.projects.recipe import CheckSpec, command
from baseline_gate.stacks.python.layout import is_under
from baseline_gate.stacks.python.survey import Survey, kept, shell_words, variables_of
from baseline_gate.stacks.python.tasks.calls import Call
from baseline_gate.stacks.settings.documents import ini_table, strings, table, toml_table
from baseline_gate.stacks.tasks.task import is_known

_SCRIPT = f"{SCRATCH}/run_tests.py"

_PYTEST_VALUES = {
    *("-m", "-k", "-c", "-p", "-o", "-W", "-n", "--cov", "--cov-config", "--cov-report", "--rootdir"),
    *("--ignore", "--ignore-glob", "--deselect", "--junitxml", "--junit-xml", "--basetemp", "--doctest-glob"),
}
# Reports, coverage and stopping early are the gate's to choose.
_PYTEST_DROPPED = (
    r"--(?:no-)?cov.*|--junit.*|-[vqsx]+|--(?:verbose|exitfirst|maxfail|color|durations|basetemp|pdb|html|lf)"
)
_PYTEST_SECTIONS = {"setup.cfg": "tool:pytest", "tox.ini": "pytest", ".pytest.ini": "pytest", "pytest.ini": "pytest"}
_ADDING = ("--doctest-modules", "--doctest-glob", "--pyargs")
_UNITTEST_DROPPED = r"-f|--failfast|--parallel"
_TEST_SCRIPT = re.compile(r"(?:.*/)?(?:run_?)?tests?\.py")
_USUAL_TASK = re.compile(r"(?:.*:)?(?:|py\w*|(?:run[-_])?(?:unit[-_]?)?tests?|unit|run)")


@dataclass(frozen=True)
class Suite:
    """A test command, without the Python that runs it."""

    runner: str
    words: Sequence[str]  # the module or script, and its options
    targets: Sequence[str] = ()  # which a rerun replaces
    call: Call | None = None  # the project's own, if it has one
    reaches: Sequence[str] = (".",)  # the folders and files in which it looks for tests
    coverage_plugin: bool = False  # pytest-cov measures it

    @property
    def tools(self) -> set[str]:
        if self.runner != "pytest":
            return {"django"} if self.runner == "django" else set()
        return {"pytest", "pytest-cov"} if self.coverage_plugin else {"pytest"}

    def includes(self, survey: Survey, call: Call) -> bool:
        """Whether a call runs no other tests than this suite does."""
        if call.program != "pytest":
            return call.program in survey.layout.tests and is_under(call.program, self.reaches)
        options, targets = call.split(_PYTEST_VALUES, survey.project.paths)
        ours = [*self.words, *self.targets]
        adds_tests = any(option[0].startswith(_ADDING) and option[0] not in ours for option in options)
        is_filtered = "-k" in ours or ours.count("-m") > 1
        return not (adds_tests or is_filtered) and all(is_under(target, self.reaches) for target in targets)


def suite_of(survey: Survey) -> Suite | None:
    """The project's own test command, else the one that fits its files."""
    layout = survey.layout
    pytest_calls = [call for call in survey.calls if call.program == "pytest"]
    if pytest_calls:
        suites = [_pytest(survey, call) for call in pytest_calls]
        return max(suites, key=lambda suite: _preference(survey, suite))
    if not layout.needs_pytest and not survey.configures("pytest"):
        own = next(filter(None, (_own_unittest(survey, call) for call in survey.calls)), None)
        if own:
            return own
    managers = survey.project.matching(r"(?:[\w-]+/)?manage\.py")
    manager = next((path for path in managers if "django" in survey.project.text(path).lower()), None)
    is_set_up_for_pytest = survey.declares("pytest-django") or survey.configures("pytest") or layout.needs_pytest
    if manager and layout.tests and not is_set_up_for_pytest:
        folder = posixpath.dirname(manager)
        return Suite("django", [manager, "test", "--noinput", *filter(None, [folder])])
    has_pytest = survey.configures("pytest") or survey.declares("pytest") or survey.declares("pytest-cov")
    only_elsewhere = layout.sub_projects and not layout.tests and not _is_workspace_suite(survey)
    if layout.needs_pytest or (has_pytest and not only_elsewhere):
        return _pytest(survey, None)
    return _unittest(survey) if layout.tests else None


def check_of(survey: Survey, suite: Suite, python: str) -> CheckSpec:
    in_tasks = any(call.program == "coverage" or "--cov" in " ".join(call.arguments) for call in survey.calls)
    in_settings = survey.configures("coverage") or "--cov" in _pytest_settings(survey).get("addopts", "")
    is_declared = survey.declares("coverage") or survey.declares("pytest-cov") or survey.project.has(".coveragerc")
    return _check(survey, suite, python)._replace(adds_coverage=not (in_tasks or in_settings or is_declared))


def _check(survey: Survey, suite: Suite, python: str) -> CheckSpec:
    project = survey.project
    junit = f"{project.scratch}/{'pytest' if suite.runner == 'pytest' else 'unittest'}.xml"
    coverage = f"{project.scratch}/python-coverage.xml"
    start = command(variables_of(suite.call), _search_path(survey, suite), python)
    script = f"{start} {posixpath.relpath(f'/{_SCRIPT}', f'/{project.folder}')}"
    words, targets = shell_words(suite.words), shell_words(suite.targets)
    sources = _coverage_sources(survey)
    measured = command(
        f"{script} --coverage={coverage}", shlex.join([f"--source={','.join(sources)}"] if sources else [])
    )
    if suite.runner != "pytest":
        run = f"{measured} --junit={junit} -- {words}"
        return CheckSpec(
            "tests", run, [junit, coverage], f"{script} --junit={junit} {{tests}} -- {words}", runner=suite.runner
        )
    # Sub-projects may have modules of the same name, which only this older dialect tells apart by their files.
    dialect = "-o junit_family=xunit1" if project.folder else ""
    words = command(words, f"--maxfail=0 --junitxml={junit}", dialect)
    if not suite.coverage_plugin:
        run = command(measured, "--", words, targets)
        return CheckSpec("tests", run, [junit, coverage], f"{start} {words} {{tests}}", runner="pytest")
    data, options = f"{project.scratch}/.coverage", _pytest_settings(survey).get("addopts", "")
    run = command(
        f"rm -f {data} &&" if "--cov-append" in f"{words} {options}" else "",  # or earlier runs would count
        f"COVERAGE_FILE={data} {start} {words}",
        targets,
        "" if "--cov=" in options else _cov_options(sources),
        f"--cov-report=xml:{coverage} --cov-fail-under=0",
    )
    return CheckSpec("tests", run, [junit, coverage], f"{start} {words} --no-cov {{tests}}", runner="pytest")


def _search_path(survey: Survey, suite: Suite) -> str:
    """Puts `src` first, since the active Python may hold a released copy of the project."""
    has_own = suite.call and "PYTHONPATH" in suite.call.env
    if has_own or survey.layout.sources != ["src"] or survey.project.has("src/__init__.py"):
        return ""
    return 'PYTHONPATH="$PWD/src${PYTHONPATH:+:$PYTHONPATH}"'


def _preference(survey: Survey, suite: Suite) -> tuple[bool, bool, int]:
    """Of several pytest commands: one that reaches any test, then the usual task's, then the one that reaches most."""
    reached = sum(is_under(path, suite.reaches) for path in survey.layout.tests)
    return reached > 0, bool(suite.call and _USUAL_TASK.fullmatch(suite.call.task)), reached


def _pytest(survey: Survey, call: Call | None) -> Suite:
    layout, settings = survey.layout, _pytest_settings(survey)
    options, targets = call.split(_PYTEST_VALUES, survey.project.paths) if call else ([], [])
    words = kept(options, _PYTEST_DROPPED)
    if "--pyargs" in words:  # its targets are modules, which need not be paths
        position = words.index("--pyargs")
        words, targets = words[:position], [*words[position:], *targets]
    reaches = ["."] if "--pyargs" in targets else targets or settings.get("testpaths", "").split()
    if not reaches and not _is_workspace_suite(survey):
        foreign = set(layout.all_tests).difference(layout.tests) if call is None else ()
        folders = {*layout.sub_projects, *(each for each in layout.targets_for(foreign) if "/" not in each)}
        words += [f"--ignore={folder}" for folder in sorted(folders)]
    if layout.unusual_test_names and "python_files" not in settings and not (call and (targets or layout.needs_pytest)):
        words += ["-o", " ".join(["python_files=test_*.py *_test.py", *layout.unusual_test_names])]
    # Workers of pytest-xdist are processes of their own, which only the plugin follows.
    own_options = " ".join([settings.get("addopts", ""), *(call.arguments if call else ())])
    plugin = survey.declares("pytest-cov") or bool(re.search(r"--cov|(?:^|\s)(?:-n|--numprocesses)", own_options))
    return Suite("pytest", ["-m", "pytest", *words], targets, call, reaches or ["."], plugin)


def _is_workspace_suite(survey: Survey) -> bool:
    """Whether pytest is set up at the root of a workspace, and so is meant to run the tests of its members."""
    return bool(survey.packages.table("tool", "uv", "workspace") and _pytest_settings(survey))


def _pytest_settings(survey: Survey) -> dict[str, str]:
    """pytest's settings from all of its files."""
    project = survey.project
    tables = survey.packages.table("tool", "pytest") | survey.packages.table("tool", "pytest", "ini_options")
    tables |= table(toml_table(project.text("pytest.toml") or project.text(".pytest.toml")), "pytest")
    settings = {key: " ".join(strings(value)) for key, value in tables.items()}
    for file, section in _PYTEST_SECTIONS.items():
        settings |= {key: value or "" for key, value in table(ini_table(project.text(file)), section).items()}
    return settings


def _own_unittest(survey: Survey, call: Call) -> Suite | None:
    """The suite of a call that starts unittest, Django's runner or a script around one of them."""
    arguments = [word for word in call.arguments if not re.fullmatch(_UNITTEST_DROPPED, word.partition("=")[0])]
    if not all(map(is_known, arguments)):
        arguments = [word for word in arguments if is_known(word) and not word.startswith("-")]
    is_script = survey.project.has(call.program)
    start = [call.program] if is_script else ["-m", call.program]
    if arguments[:1] == ["test"] and (call.program == "django" or (is_script and call.program.endswith("manage.py"))):
        return Suite("django", [*start, *(word for word in arguments if word != "--noinput"), "--noinput"], call=call)
    if call.program == "unittest":
        return Suite("unittest", [*start, *arguments], call=call)
    if is_script and _TEST_SCRIPT.fullmatch(call.program):
        text = survey.project.text(call.program)
        if re.search(r"unittest|django", text) and not re.search(r"\bpytest\b", text):
            return Suite("unittest", [*start, *arguments], call=call)
    return None


def _unittest(survey: Survey) -> Suite:
    """Discovery from the folder that holds all tests, or their files where packages do not lead to them."""
    project, tests = survey.project, survey.layout.tests
    for script in project.matching(r"(?:tests/)?run_?tests\.py"):
        own = _own_unittest(survey, Call(program=script, source=script))
        if own:
            return own
    tops = {_top_folder(survey, path) for path in tests}
    names = [posixpath.basename(path) for path in tests]
    if len(tops) > 1 or not all("test" in name for name in names):
        globs = [re.sub(r"(^|/)test[^/]*$", r"\1test*.py", path) for path in tests]
        return Suite("unittest", ["-m", "unittest", *dict.fromkeys(globs)])
    [top] = tops
    start = posixpath.commonpath([posixpath.dirname(path) for path in tests])
    words = ["-m", "unittest", "discover", "-s", start or ".", "-t", top or "."]
    pattern = [] if all(name.startswith("test") for name in names) else ["--pattern=*test*.py"]
    return Suite("unittest", [*words, *pattern])


def _top_folder(survey: Survey, path: str) -> str:
    """The folder from which a module is imported."""
    folder = posixpath.dirname(path)
    while folder and survey.project.has(f"{folder}/__init__.py"):
        folder = posixpath.dirname(folder)
    return folder


def _coverage_sources(survey: Survey) -> list[str]:
    """The folders to measure, unless the project's own settings choose them."""
    texts = survey.project.text(".coveragerc", "setup.cfg", "tox.ini")
    run_sections = "".join(re.findall(r"^\[(?:coverage:)?run\].*?(?=^\[|\Z)", texts, re.MULTILINE | re.DOTALL))
    in_ini = re.search(r"^(?:source\w*|include)\s*=", run_sections, re.MULTILINE)
    keys = survey.packages.table("tool", "coverage", "run").keys()
    in_toml = keys & {"source", "source_pkgs", "source_dirs", "include"}
    return [] if in_ini or in_toml else survey.layout.sources


def _cov_options(sources: Sequence[str]) -> str:
    return shlex.join(f"--cov={folder}" for folder in sources) or "--cov"
