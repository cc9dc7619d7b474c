"""What a Python project declares about itself and the packages that it needs."""

import re
import tomllib
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from baseline_gate.stacks.recipe import Project

TEST_GROUPS = ("test", "tests", "testing")
USUAL_GROUPS = (*TEST_GROUPS, "dev")

_REQUIREMENT_FILES = r"(?:[\w.-]*requirements[\w.-]*|requirements/[\w.-]+)\.txt"
# What pip allows after a requirement: a comment, a line continuation or an option such as --hash.
_PIP_SUFFIX = re.compile(r"[#\\]|\s--")
# Older files hold requirements among other settings, so whatever is placed like one counts.
_NAME_IN_INI = re.compile(r"""(?:^|(?<==))[ \t"']*([A-Za-z0-9][\w.-]*)[ \t]*(?=$|[\[<>=!~;@#,("'\\])""", re.MULTILINE)
_NAME_IN_SETUP_PY = re.compile(r"""["']([\w.-]+)[^"'\s]*["']""")


def requirement_names(lines: Iterable[str]) -> set[str]:
    """The normalised names of the packages that these lines require. Other lines are passed over."""
    names: set[str] = set()
    for line in lines:
        try:
            requirement = Requirement(_PIP_SUFFIX.split(line)[0].strip())
        except InvalidRequirement:
            continue
        names.add(canonicalize_name(requirement.name))
    return names


class Packages:
    """Reads pyproject.toml, requirement files, and the older setup.py, setup.cfg, tox.ini and Pipfile."""

    def __init__(self, project: Project) -> None:
        self._project = project
        try:
            self._pyproject = tomllib.loads(project.text("pyproject.toml"))
        except (tomllib.TOMLDecodeError, RecursionError):
            self._pyproject = {}  # the tools will name the mistake

    def table(self, *keys: str) -> dict[str, Any]:
        """A table of pyproject.toml, or an empty one."""
        value: Any = self._pyproject
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        return value if isinstance(value, dict) else {}

    @cached_property
    def declared(self) -> set[str]:
        """The name of every package that the project names anywhere."""
        legacy = _NAME_IN_INI.findall(self._project.text("setup.cfg", "tox.ini", "Pipfile"))
        legacy += _NAME_IN_SETUP_PY.findall(self._project.text("setup.py"))
        names = requirement_names([*self.dependencies, *self.poetry_tools, *legacy])
        return names.union(*self.extras.values(), *self.groups.values(), *self.files.values())

    @property
    def dependencies(self) -> list[str]:
        """The requirements at run time."""
        return _strings(self.table("project").get("dependencies"))

    def extra(self, name: str) -> list[str]:
        """The requirements of one extra."""
        return _strings(self.table("project", "optional-dependencies")[name])

    @property
    def poetry_tools(self) -> list[str]:
        """The packages of Poetry's usual groups."""
        tables = [self.table("tool", "poetry", "group", name, "dependencies") for name in USUAL_GROUPS]
        tables.append(self.table("tool", "poetry", "dev-dependencies"))
        return sorted({name for table in tables for name in table})

    @property
    def uv_tools(self) -> list[str]:
        """The requirements in uv's old list, which uv takes as part of the group `dev`."""
        return _strings(self.table("tool", "uv").get("dev-dependencies"))

    @cached_property
    def extras(self) -> dict[str, set[str]]:
        """The package names in each extra."""
        return {name: requirement_names(self.extra(name)) for name in self.table("project", "optional-dependencies")}

    @cached_property
    def groups(self) -> dict[str, set[str]]:
        """The package names in each dependency group."""
        groups = {name: requirement_names(_strings(lines)) for name, lines in self.table("dependency-groups").items()}
        if self.uv_tools:
            groups["dev"] = groups.get("dev", set()) | requirement_names(self.uv_tools)
        return groups

    @cached_property
    def files(self) -> dict[str, set[str]]:
        """The package names in each requirement file."""
        paths = self._project.matching(_REQUIREMENT_FILES)
        return {path: requirement_names(self._project.text(path).splitlines()) for path in paths}


def _strings(value: object) -> list[str]:
    return [item for item in value if isinstance(item, str)] if isinstance(value, list) else []
