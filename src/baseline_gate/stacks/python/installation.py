"""The setup that installs a Python project and its tools."""

import posixpath
import re
import shlex
from collections.abc import Sequence, Set
from dataclasses import replace
from typing import NamedTuple

from baseline_gate.stacks.documents import table
from baseline_gate.stacks.python.dependencies import completed
from baseline_gate.stacks.python.layout import Layout, is_under
from baseline_gate.stacks.python.needs import Needs, requirement_name, requirement_names
from baseline_gate.stacks.python.packages import Packages
from baseline_gate.stacks.python.survey import Survey
from baseline_gate.stacks.recipe import Project

# uv does not read pip's settings, so it would ask the public index for what a private one holds.
_FUNCTIONS = """\
with_uv() { command -v uv >/dev/null && ! python3 -m pip config list 2>/dev/null | grep "index-url='http" >/dev/null; }
new_venv() { if command -v uv >/dev/null; then uv venv --quiet --allow-existing "$1"; else python3 -m venv "$1"; fi; }
install_in() {
  local venv=$1; shift
  if with_uv; then
    uv pip install --quiet --python "$venv" "$@"
  else
    "$venv/bin/python" -c 'import pip' 2>/dev/null || "$venv/bin/python" -m ensurepip >/dev/null
    [[ "$*" != *--group=* ]] || "$venv/bin/python" -m pip install --quiet 'pip>=25.1'
    "$venv/bin/python" -m pip install --quiet "$@"
  fi
}"""
_OTHER_VERSION = """\
# If the version in .python-version cannot be had, another one serves. Outside the project, that file does not apply.
if ! python3 -c '' 2>/dev/null; then
  PATH="$(cd / && python3 -c 'import os, sys; print(os.path.dirname(sys.executable))'):$PATH"
  mkdir -p {venv}
fi
uv run --quiet --no-project python -c '' 2>/dev/null || export UV_PYTHON={request}"""
_UNLESS_ACTIVE = """\
# The active Python serves if it has everything. It is never installed into.
if [ -d {venv} ] || ! python3 -m pip install --dry-run --no-index {needed} >/dev/null 2>&1; then
  {steps}
{otherwise}fi"""
_COVERAGE_BESIDE = """\
elif [ ! -d {folder} ] && ! python3 -c 'import coverage' 2>/dev/null; then
  python3 -m pip install --quiet --retries=0 --target {folder} coverage || true
"""


class Installation(NamedTuple):
    steps: list[str]
    python: str  # the command that starts Python after the setup


class Wanted(NamedTuple):
    """What the checks in the project's own environment need."""

    for_tests: Needs | None  # of the project's own test command; None without tests
    for_analysers: Needs
    tools: Set[str]
    coverage: bool  # coverage.py, which the checks can do without


def manager_of(survey: Survey) -> str | None:
    """The program that alone can read the project's lock file or its sources of packages."""
    project, packages = survey.project, survey.packages
    if project.has("uv.lock") or _is_uv_member(project):
        return "uv"
    poetry = packages.table("tool", "poetry").keys() & {"group", "dev-dependencies", "source"}
    if project.has("poetry.lock") or poetry or packages.poetry_dependencies:
        return "poetry"
    if project.has("pdm.lock") or packages.table("tool", "pdm").keys() & {"dev-dependencies", "source"}:
        return "pdm"
    if packages.table("tool", "uv").keys() & {"sources", "index", "workspace"}:
        return "uv"
    if project.has("Pipfile") and not (packages.files or packages.dependencies):
        return "pipenv"
    return None


def installation(survey: Survey, wanted: Wanted) -> Installation:
    """Installs by the project's manager if it has one, else in a virtual environment of the gate's own."""
    manager = manager_of(survey)
    has_tests = wanted.for_tests is not None
    needs = completed(
        survey,
        wanted.for_tests or Needs(),
        wanted.tools & {"pytest", "pytest-cov"},
        for_tests=has_tests,
        locked=bool(manager),
    )
    needs = completed(
        survey,
        needs + _without_repeats(survey, wanted.for_analysers, needs),
        wanted.tools,
        for_tests=False,
        locked=bool(manager),
    )
    venv = f"{survey.project.scratch}/venv"
    if manager == "uv" and survey.project.which("uv") and _lock_file(survey.project):
        return _in_uv_environment(survey, needs, wanted)
    if manager:
        steps = [*_by_manager(survey, manager, needs, venv), *_install(survey, venv, _beyond_lock(survey, needs))]
    else:
        steps = _install(survey, venv, *_with_project(survey, needs))
    steps = [f"new_venv {venv}", *steps, *([f"install_in {venv} coverage || true"] if wanted.coverage else [])]
    if not manager:
        otherwise = _COVERAGE_BESIDE.format(folder=f"{survey.project.scratch}/packages") if wanted.coverage else ""
        needed = shlex.join(_needed(survey, needs, wanted))
        steps = [_UNLESS_ACTIVE.format(venv=venv, needed=needed, steps="\n  ".join(steps), otherwise=otherwise)]
    return Installation(steps, f'PATH="$PWD/{venv}/bin:$PATH" python3')


def isolated_installation(survey: Survey, package: str, needs: Needs) -> Installation:
    """An environment for one tool. If it cannot be installed, only that tool's check fails."""
    venv = f"{survey.project.scratch}/tools/{package}"
    steps = " && ".join([f"new_venv {venv}", *_install(survey, venv, replace(needs, groups=()))])
    return Installation([f"{steps} || true"], f"{venv}/bin/python")


def setup_script(survey: Survey, steps: Sequence[str]) -> str:
    """The steps, after the definitions that they use."""
    lines = []
    if survey.project.has(".python-version") or (survey.project.root and survey.project.root.has(".python-version")):
        request = survey.packages.table("project").get("requires-python") or "python3"
        lines.append(_OTHER_VERSION.format(venv=f"{survey.project.scratch}/venv", request=shlex.quote(str(request))))
    if any("new_venv " in step for step in steps):
        lines.append(_FUNCTIONS)
    return "\n".join([*lines, *dict.fromkeys(steps)]) if steps else ""


def _without_repeats(survey: Survey, later: Needs, earlier: Needs) -> Needs:
    """Leaves out the lines for packages that are chosen already, since two tasks may pin different versions."""
    chosen = survey.packages.names_in(earlier)
    return replace(
        later, requirements=tuple(line for line in later.requirements if requirement_name(line) not in chosen)
    )


def _is_uv_member(project: Project) -> bool:
    if project.root is None:
        return False
    workspace = Packages(project.root).table("tool", "uv", "workspace")
    members, excluded = ([str(each) for each in workspace.get(key, [])] for key in ("members", "exclude"))
    return is_under(project.folder, members) and not is_under(project.folder, excluded)


def _lock_file(project: Project) -> bool:
    return project.has("uv.lock") or bool(project.root and project.root.has("uv.lock") and _is_uv_member(project))


def _uv_sync(survey: Survey, needs: Needs) -> list[str]:
    words = ["sync", "--quiet", "--frozen", "--inexact"]
    if survey.packages.table("tool", "uv", "workspace"):
        words.append("--all-packages")
    has_own_defaults = "default-groups" in survey.packages.table("tool", "uv")
    words += [f"--group={name}" for name in needs.groups if name != "dev" or has_own_defaults]
    return words + [f"--extra={name}" for name in needs.extras]


def _in_uv_environment(survey: Survey, needs: Needs, wanted: Wanted) -> Installation:
    rest = _beyond_lock(survey, needs)
    lines = list(rest.requirements)
    if wanted.coverage and "coverage" not in survey.packages.names_in(needs):
        lines.append("coverage")
    added = [
        *rest.indexes,
        *(f"--with={line}" for line in lines),
        *(f"--with-requirements={path}" for path in rest.files),
    ]
    run = ["uv", "run", "--quiet", "--frozen", "--no-sync", *added, "python"]
    return Installation([shlex.join(["uv", *_uv_sync(survey, needs)])], shlex.join(run))


def _beyond_lock(survey: Survey, needs: Needs) -> Needs:
    """What the project's manager does not install."""
    packages = survey.packages
    managed = packages.names_in(Needs(tuple(packages.dependencies), extras=needs.extras, groups=needs.groups))
    managed |= packages.poetry_dependencies | table(packages.table("tool", "uv").get("sources")).keys()
    lines = tuple(line for line in needs.requirements if requirement_name(line) not in managed)
    return Needs(requirements=lines, files=needs.files, constraints=needs.constraints, indexes=needs.indexes)


def _by_manager(survey: Survey, manager: str, needs: Needs, venv: str) -> list[str]:
    """Has the manager install into the gate's environment, and leaves no new lock file."""
    project = survey.project
    steps, program = [], manager
    if not project.which(manager):
        own = f"{project.scratch}/tools/{manager}"
        package = "'pdm[locked]'" if manager == "pdm" else manager  # with the versions that PDM was tested with
        steps.append(f"new_venv {own}; install_in {own} {package}")
        program = f"{own}/bin/{manager}"
    extras = [f"--extras={name}" for name in needs.extras]
    variables = f'VIRTUAL_ENV="$PWD/{venv}"'
    if manager == "poetry":
        # Poetry fails on a project that is no package, unless told not to install it.
        root = [] if _is_installable(survey) else ["--no-root"]
        words = ["install", "--quiet", "--no-interaction", *root, *extras, *(f"--with={name}" for name in needs.groups)]
    elif manager == "pdm":
        groups = [] if project.has("pdm.lock") else [f"--group={name}" for name in (*needs.extras, *needs.groups)]
        words = ["sync", "--quiet"] if project.has("pdm.lock") else ["install", "--quiet", "--frozen-lockfile", *groups]
        variables = f'PDM_PYTHON="$PWD/{venv}/bin/python" PDM_CHECK_UPDATE=0'
    elif manager == "pipenv":
        words = ["sync", "--dev"] if project.has("Pipfile.lock") else ["install", "--dev", "--skip-lock"]
    else:
        words = [word for word in _uv_sync(survey, needs) if word != "--frozen" or _lock_file(project)]
        variables = f'UV_PROJECT_ENVIRONMENT="$PWD/{venv}"'
    step = f"{variables} {program} {shlex.join(words)}"
    if manager in ("poetry", "uv"):
        up = posixpath.relpath("/", f"/{project.folder}") if manager == "uv" and _is_uv_member(project) else "."
        lock = posixpath.normpath(f"{up}/{manager}.lock")
        step = f"([ -e {lock} ] || trap 'rm -f {lock}' EXIT; {step})"
    return [*steps, step]


def _with_project(survey: Survey, needs: Needs) -> tuple[Needs, list[str]]:
    """Adds the project itself: as a package if it is one, else by its requirements. Gives the editable folders too."""
    packages = survey.packages
    lines = [*packages.uv_tools] if "dev" in needs.groups else []
    editable = []
    if _is_installable(survey):
        editable.append(f".[{','.join(needs.extras)}]" if needs.extras else ".")
    else:
        lines += [*packages.dependencies, *(line for name in needs.extras for line in packages.extra_lines[name])]
    groups = tuple(name for name in needs.groups if name in packages.table("dependency-groups"))
    needs = replace(needs, groups=groups) + Needs(requirements=tuple(lines))
    return needs, [*editable, *_siblings(survey, packages.names_in(needs) | requirement_names(packages.dependencies))]


def _siblings(survey: Survey, names: set[str]) -> list[str]:
    """The folders of the repository's other projects that these names, or those projects in turn, require."""
    project = survey.project
    root = project.root or project
    folders = [folder for folder in ["", *Layout(root).sub_projects] if folder != project.folder]
    others = {folder: Packages(root.below(folder) if folder else root) for folder in folders}
    found: list[str] = []
    while required := [folder for folder, each in others.items() if each.name in names and folder not in found]:
        found += required
        names = names.union(*(requirement_names(others[folder].dependencies) for folder in required))
    return [f"./{posixpath.relpath(f'/{folder}', f'/{project.folder}')}" for folder in found]


def _install(survey: Survey, venv: str, needs: Needs, editable: Sequence[str] = ()) -> list[str]:
    """One hash makes an installer demand hashes for the whole call, so a file with hashes gets a call of its own."""
    hashed = [path for path in needs.files if "--hash" in survey.packages.file_text(path)]
    words = [word for path in needs.files if path not in hashed for word in ("-r", path)]
    words += [*(f"--group={name}" for name in needs.groups), *(word for each in editable for word in ("-e", each))]
    words += needs.requirements
    calls = [["-r", path] for path in hashed]
    if words:
        calls.append([*(word for path in needs.constraints for word in ("-c", path)), *words])
    return [f"install_in {venv} {shlex.join([*needs.indexes, *call])}" for call in calls]


def _needed(survey: Survey, needs: Needs, wanted: Wanted) -> list[str]:
    """What the active Python must have. Of a list with tools for other work, only those that the checks use count."""
    packages = survey.packages
    used = wanted.tools | {name for name in packages.names_in(needs) if name.startswith("pytest-")}
    used |= packages.names_in(needs) & {module.lower().replace("_", "-") for module in survey.layout.test_imports}
    lines = [
        *sorted(used - {packages.name}),
        *needs.requirements,
        *(word for path in needs.files for word in ("-r", path)),
    ]
    if not _is_installable(survey):
        return [*lines, *packages.dependencies] or ["pip"]
    is_off_path = _has_src_layout(survey.project) and "pythonpath" not in survey.project.text(
        "pyproject.toml", "pytest.ini"
    )
    has_dependencies = packages.dependencies or "install_requires" in survey.project.text("setup.py")
    if is_off_path or has_dependencies:  # it would not work from its folder alone
        lines.append(packages.name or "the-project-itself")
    return lines or ["pip"]


def _is_installable(survey: Survey) -> bool:
    """Whether the project is a package, as opposed to a folder of scripts."""
    project, packages = survey.project, survey.packages
    poetry = packages.table("tool", "poetry")
    if packages.table("tool", "uv").get("package") is False or poetry.get("package-mode") is False:
        return False
    if project.has("setup.py"):
        return True
    if poetry and "packages" not in poetry:
        return bool(project.matching(rf"(?i)(?:src/)?{re.escape(packages.name.replace('-', '_'))}(?:/.*)?\.py"))
    has_metadata = packages.name or packages.table("tool", "flit", "metadata")
    return bool(has_metadata and (packages.table("build-system") or _has_src_layout(project)))


def _has_src_layout(project: Project) -> bool:
    return bool(project.matching(r"src/.*\.py"))
