"""Chooses which of a project's lists of requirements the checks need."""

import re
from collections.abc import Iterable, Mapping, Set
from dataclasses import replace

from packaging.utils import canonicalize_name

from baseline_gate.stacks.python.needs import ALL, Needs, requirement_name
from baseline_gate.stacks.python.survey import Survey
from baseline_gate.stacks.tasks.task import is_known

_TEST_LISTS = ("test", "tests", "testing")
_USUAL_LISTS = (*_TEST_LISTS, "dev")
_RUNTIME_FILES = ("requirements.txt", "requirements/base.txt")
# What a task installs for its own sake, or to publish its results.
_PLUMBING = re.compile(
    r"pip|wheel|uv|poetry|pdm|pipenv|hatch|[tn]ox(?:-.*)?|pre-commit|twine|codecov|(?:python-)?coveralls"
)
# Modules whose packages have quite another name.
_PACKAGES = {
    "PIL": "pillow",
    "bs4": "beautifulsoup4",
    "sklearn": "scikit-learn",
    "rest_framework": "djangorestframework",
}


def usable(survey: Survey, needs: Needs) -> Needs:
    """A task's needs, without what the project lacks and what only the task's runner could fill in."""
    project, packages = survey.project, survey.packages
    if not all(map(is_known, needs.indexes)):  # these packages may be private, and their index is not known
        needs = replace(needs, requirements=(), indexes=())
    # A version that comes from a matrix leaves the choice open.
    lines = [re.sub(r"[<>=~!]=?\s*\$.*", "", line) for line in needs.requirements]
    return Needs(
        requirements=tuple(line for line in lines if is_known(line) and _is_wanted(survey, line)),
        files=tuple(path for path in needs.files if project.has(path) and path != "pyproject.toml"),
        constraints=tuple(filter(project.has, needs.constraints)),
        extras=tuple(name for name in packages.extras if _is_among(name, needs.extras)),
        groups=tuple(name for name in packages.groups if _is_among(name, needs.groups)),
        indexes=needs.indexes,
    )


def completed(survey: Survey, needs: Needs, tools: Set[str], *, for_tests: bool, locked: bool) -> Needs:
    """Adds the lists and lines that provide these tools and, `for_tests`, what the tests import.

    A `locked` project has its packages in its own lists, so its requirement files are left alone.
    """
    packages = survey.packages
    wanted = set(tools)
    if for_tests:
        wanted |= _imported(survey)
    if for_tests and not needs:
        needs = _test_lists(survey, locked=locked)
        wanted |= {name for name in packages.declared if name.startswith("pytest-")} if "pytest" in tools else set()
    if not locked and not needs.files:
        needs = Needs(files=tuple(filter(survey.project.has, _RUNTIME_FILES))) + needs
    at_runtime = packages.names_in(Needs(requirements=tuple(packages.dependencies))) | packages.poetry_dependencies
    missing = wanted - at_runtime - packages.names_in(needs) - {packages.name}
    files, missing = _choose({} if locked else packages.files, missing)
    groups, missing = _choose(packages.groups, missing)
    extras, missing = _choose(packages.extras, missing)
    needs += Needs(files=files, groups=groups, extras=extras)
    for name in sorted(missing):
        needs += _declaration(survey, name) or _from_index(survey, name, tools)
    return needs


def _from_index(survey: Survey, name: str, tools: Set[str]) -> Needs:
    """Asks for a well-known package that no line names. Any other might be private."""
    if name == "pyright" and not survey.project.which("node"):
        return Needs(requirements=("pyright[nodejs]",))
    return Needs(requirements=(name,) if name in tools else ())


def _is_wanted(survey: Survey, line: str) -> bool:
    name = requirement_name(line)
    if name is None or line.endswith((".whl", ".gz")):
        path = line.removeprefix("./").partition("[")[0].rstrip("/")
        return "://" in line or survey.project.has(path, f"{path}/pyproject.toml", f"{path}/setup.py")
    return name != survey.packages.name and not _PLUMBING.fullmatch(name)


def _is_among(name: str, asked: Iterable[str]) -> bool:
    return any(each == ALL or canonicalize_name(each) == canonicalize_name(name) for each in asked)


def _test_lists(survey: Survey, *, locked: bool) -> Needs:
    """The lists that are named for tests."""
    packages = survey.packages
    files = [path for path in packages.files if not locked and _words(path) & set(_TEST_LISTS)]
    return Needs(
        requirements=tuple(packages.tests_require),
        files=tuple(sorted(files, key=len)[:1]),  # longer names are its variants
        extras=tuple(name for name in packages.extras if name in _TEST_LISTS),
        groups=tuple(name for name in packages.groups if name in _TEST_LISTS),
    )


def _imported(survey: Survey) -> set[str]:
    """The declared packages that the tests import, as far as a module's name shows its package."""
    declared = survey.packages.declared.union(*(survey.packages.names_in(call.needs) for call in survey.calls))
    forms = ("{}", "py{}", "python-{}", "django-{}", "{}-py", "{}s")
    modules = [_PACKAGES.get(module, module) for module in survey.layout.test_imports]
    return declared & {canonicalize_name(form.format(module)) for module in modules for form in forms}


def _declaration(survey: Survey, name: str) -> Needs:
    """The line that asks for a package in setup.py or in any task, with that task's indexes."""
    sources = [Needs(requirements=tuple(survey.packages.tests_require))]
    sources += [usable(survey, call.needs) for call in survey.calls if not call.isolated]
    for needs in sources:
        for line in needs.requirements:
            if requirement_name(line) == name:
                return Needs(requirements=(line,), indexes=needs.indexes)
    return Needs()


def _choose(lists: Mapping[str, Set[str]], missing: set[str]) -> tuple[tuple[str, ...], set[str]]:
    """The lists to install for the missing packages, and those that none of them has. Usual names come first."""

    def preference(name: str) -> tuple[bool, int]:
        return _words(name).isdisjoint(_USUAL_LISTS), len(lists[name])

    chosen = []
    for name in sorted(lists, key=preference):
        if lists[name] & missing:
            chosen.append(name)
            missing = missing - lists[name]
    return tuple(chosen), missing


def _words(name: str) -> set[str]:
    return set(re.split(r"\W|_", name))
