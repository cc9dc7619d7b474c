"""The setup that installs a Python project and its tools."""

import re
import shlex
from collections.abc import Mapping, Set
from typing import NamedTuple

from baseline_gate.model.scratch import SCRATCH
from baseline_gate.stacks.python.packages import TEST_GROUPS, USUAL_GROUPS, Packages, requirement_names
from baseline_gate.stacks.recipe import Project
from baseline_gate.stacks.toolchain import Toolchain

_PYTHON = Toolchain(
    uses="actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0",
    version_input="python-version",
    version_files=(".python-version",),
    default_version="3.x",
    in_image=True,
)
_UV = Toolchain(uses="astral-sh/setup-uv@c18668ad3cf93ea998bef934396af7bb5c839dc7 # v10.2.0", in_image=True)

_VENV = f"{SCRATCH}/venv"
_RUNTIME_REQUIREMENTS = ("requirements.txt", "requirements/base.txt")
_PRIVATE_VENV = """
# The active Python serves if it has everything. It is never installed into.
venv={venv}
if [ -d $venv ] || ! python3 -m pip install --dry-run --no-index {needed} >/dev/null 2>&1; then
  if command -v uv >/dev/null; then
    uv venv --quiet --allow-existing $venv
    uv pip install --quiet --python $venv {wanted}
  else
    python3 -m venv $venv{upgrade}
    $venv/bin/python -m pip install --quiet {wanted}
  fi
fi
"""
_PIP_WITH_GROUPS = "\n    $venv/bin/python -m pip install --quiet 'pip>=25.1'"


class Installation(NamedTuple):
    setup: str
    python: str  # the command that starts Python after the setup
    toolchains: list[Toolchain]


def installation(project: Project, packages: Packages, tools: Set[str]) -> Installation:
    """Provides these tools from uv's lock file if there is one, else in a virtual environment of the gate's own."""
    if project.has("uv.lock") and project.which("uv"):
        return _from_uv_lock(packages, tools)
    return _in_private_venv(project, packages, tools)


def _from_uv_lock(packages: Packages, tools: Set[str]) -> Installation:
    missing = tools - requirement_names(packages.dependencies) - packages.groups.get("dev", set())
    groups, missing = _choose(packages.groups, missing)
    extras, missing = _choose(packages.extras, missing)
    sync = ["uv", "sync", "--quiet", "--frozen", "--inexact"]
    if packages.table("tool", "uv", "workspace"):
        sync.append("--all-packages")
    sync += [f"--group={name}" for name in groups if name != "dev"]
    sync += [f"--extra={name}" for name in extras]
    run = ["uv", "run", "--quiet", "--frozen", "--no-sync", *(f"--with={tool}" for tool in sorted(missing)), "python"]
    return Installation(shlex.join(sync), shlex.join(run), [_PYTHON, _UV])


def _in_private_venv(project: Project, packages: Packages, tools: Set[str]) -> Installation:
    runtime_files = [path for path in _RUNTIME_REQUIREMENTS if path in packages.files]
    at_runtime = requirement_names(packages.dependencies).union(*(packages.files[path] for path in runtime_files))
    files, missing = _choose(packages.files, tools - at_runtime)
    groups, missing = _choose({name: packages.groups[name] for name in packages.table("dependency-groups")}, missing)
    extras, missing = _choose(packages.extras, missing)

    file_options = [word for path in dict.fromkeys([*runtime_files, *files]) for word in ("-r", path)]
    needed = [*sorted(tools), *file_options]  # the active Python serves if it has these
    wanted = [*file_options, *(f"--group={name}" for name in groups)]  # else these are installed
    if _is_installable(project, packages):
        needed += _own_package(project, packages)
        wanted += ["-e", f".[{','.join(extras)}]" if extras else "."]
    else:
        requirements = [*packages.dependencies, *(line for name in extras for line in packages.extra(name))]
        needed += requirements
        wanted += requirements
    unread_by_pip = [*packages.poetry_tools, *packages.uv_tools]
    wanted += [*unread_by_pip, *sorted(missing - requirement_names(unread_by_pip))]
    if project.has("setup.py", "setup.cfg"):
        wanted += sorted(name for name in packages.declared - tools if name.startswith("pytest-"))

    setup = _PRIVATE_VENV.format(
        venv=_VENV,
        needed=shlex.join(needed or ["pip"]),
        wanted=shlex.join(wanted or ["pip"]),
        upgrade=_PIP_WITH_GROUPS if groups else "",
    )
    return Installation(setup, f'PATH="$PWD/{_VENV}/bin:$PATH" python3', [_PYTHON])


def _choose(lists: Mapping[str, Set[str]], missing: Set[str]) -> tuple[list[str], Set[str]]:
    """The lists to install for the missing tools, and the tools that none of them has. Usual names come first."""

    def preference(name: str) -> tuple[bool, int]:
        is_unusual = set(re.split(r"\W|_", name)).isdisjoint(USUAL_GROUPS)
        return is_unusual, len(name)

    chosen = []
    for name in sorted(lists, key=preference):
        if lists[name] & missing or name in TEST_GROUPS:
            chosen.append(name)
            missing = missing - lists[name]
    return chosen, missing


def _is_installable(project: Project, packages: Packages) -> bool:
    """Whether the project is a package, as opposed to a folder of scripts."""
    poetry = packages.table("tool", "poetry")
    if packages.table("tool", "uv").get("package") is False or poetry.get("package-mode") is False:
        return False
    if project.has("setup.py"):
        return True
    has_metadata = packages.table("project") or poetry or "[metadata]" in project.text("setup.cfg")
    return bool(has_metadata and (packages.table("build-system") or _has_src_layout(project)))


def _own_package(project: Project, packages: Packages) -> list[str]:
    """The project's own name, where it would not work from its folder alone."""
    legacy = project.text("setup.cfg", "setup.py")
    name = packages.table("project").get("name") or packages.table("tool", "poetry").get("name")
    if not name and (found := re.search(r"""\bname\s*=\s*["']?([\w.-]+)""", legacy)):
        name = found[1]
    poetry_dependencies = len(packages.table("tool", "poetry", "dependencies")) > 1  # one is Python itself
    has_dependencies = packages.dependencies or poetry_dependencies or "_requires" in legacy
    off_path = _has_src_layout(project) and "pythonpath" not in project.text("pyproject.toml", "pytest.ini")
    return [str(name)] if name and (has_dependencies or off_path) else []


def _has_src_layout(project: Project) -> bool:
    return bool(project.matching(r"src/.*\.py"))
