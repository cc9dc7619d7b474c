"""What a Python project declares, and the setup that installs it."""

import re
import shlex
import tomllib
from collections.abc import Collection, Iterable
from functools import cached_property
from typing import Any

from baseline_gate.stacks.plan import OUT, Project

_VENV = f"{OUT}/venv"
_REQUIREMENTS = r"(?:[\w.-]*requirements[\w.-]*|requirements/[\w.-]+)\.txt"
_RUNTIME_REQUIREMENTS = ("requirements.txt", "requirements/base.txt")
_NAME = re.compile(r"""^[ \t"']*([A-Za-z0-9][\w.-]*)[ \t]*(?:$|[\[<>=!~;@#,("'\\])""", re.MULTILINE)
_USUAL_GROUPS = ("test", "tests", "testing", "dev")

_PRIVATE = """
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


def names(requirements: Iterable[object]) -> set[str]:
    text = "\n".join(line for line in requirements if isinstance(line, str))
    return {re.sub(r"[-_.]+", "-", name).lower() for name in _NAME.findall(text)}


class Packages:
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
        """Every package that the project names anywhere."""
        lists = [*self._extras.values(), *self._groups.values(), *self._files.values()]
        legacy = self._project.text("setup.cfg", "tox.ini", "Pipfile").replace("=", "\n")
        quoted = re.findall(r"""["']([\w.-]+)[^"'\s]*["']""", self._project.text("setup.py"))
        return names([*self._dependencies, *self._poetry_tools, legacy, *quoted]).union(*lists)

    def environment(self, tools: Collection[str]) -> tuple[str, str]:
        """The setup that provides these tools, and the command that then starts Python."""
        if self._project.has("uv.lock") and self._project.which("uv"):
            return self._locked(tools)
        return self._private(tools), f'PATH="$PWD/{_VENV}/bin:$PATH" python3'

    def _locked(self, tools: Collection[str]) -> tuple[str, str]:
        missing = set(tools) - names(self._dependencies) - self._groups.get("dev", set())
        groups = _choose(self._groups, missing)
        extras = _choose(self._extras, missing)
        sync = ["uv", "sync", "--quiet", "--frozen", "--inexact"]
        sync += ["--all-packages"] if self.table("tool", "uv", "workspace") else []
        sync += [*(f"--group={name}" for name in groups if name != "dev"), *(f"--extra={name}" for name in extras)]
        run = ["uv", "run", "--quiet", "--frozen", "--no-sync", *(f"--with={tool}" for tool in sorted(missing))]
        return shlex.join(sync), shlex.join([*run, "python"])

    def _private(self, tools: Collection[str]) -> str:
        project = self._project
        base = [path for path in _RUNTIME_REQUIREMENTS if path in self._files]
        missing = set(tools).difference(names(self._dependencies), *(self._files[path] for path in base))
        files = [part for path in dict.fromkeys([*base, *_choose(self._files, missing)]) for part in ("-r", path)]
        groups = _choose({name: self._groups[name] for name in self.table("dependency-groups")}, missing)
        extras = _choose(self._extras, missing)
        wanted = [*files, *(f"--group={name}" for name in groups)]
        needed = [*sorted(tools), *files]
        if self._installable:
            wanted += ["-e", f".[{','.join(extras)}]" if extras else "."]
            needed += self._own_name()
        else:
            optional = self.table("project", "optional-dependencies")
            listed = [*self._dependencies, *(line for name in extras for line in _strings(optional[name]))]
            wanted += listed
            needed += listed
        # pip reads neither Poetry's groups nor uv's old list.
        unread = [*self._poetry_tools, *_strings(self.table("tool", "uv").get("dev-dependencies"))]
        wanted += [*unread, *sorted(missing - names(unread))]
        if project.has("setup.py", "setup.cfg"):
            wanted += sorted(name for name in self.declared - set(tools) if name.startswith("pytest-"))
        upgrade = "\n    $venv/bin/python -m pip install --quiet 'pip>=25.1'" if groups else ""
        return _PRIVATE.format(
            venv=_VENV, needed=shlex.join(needed or ["pip"]), wanted=shlex.join(wanted or ["pip"]), upgrade=upgrade
        )

    def _own_name(self) -> list[str]:
        """The project itself, where it would not work from its folder alone."""
        name = self.table("project").get("name") or self.table("tool", "poetry").get("name")
        legacy = self._project.text("setup.cfg", "setup.py")
        if not name and (found := re.search(r"""\bname\s*=\s*["']?([\w.-]+)""", legacy)):
            name = found[1]
        depends = self._dependencies or len(self.table("tool", "poetry", "dependencies")) > 1 or "_requires" in legacy
        hidden = self._has_src and "pythonpath" not in self._project.text("pyproject.toml", "pytest.ini")
        return [str(name)] if name and (depends or hidden) else []

    @property
    def _installable(self) -> bool:
        if (
            self.table("tool", "uv").get("package") is False
            or self.table("tool", "poetry").get("package-mode") is False
        ):
            return False
        described = (
            self.table("project") or self.table("tool", "poetry") or "[metadata]" in self._project.text("setup.cfg")
        )
        return self._project.has("setup.py") or bool(described and (self.table("build-system") or self._has_src))

    @cached_property
    def _has_src(self) -> bool:
        return bool(self._project.matching(r"src/.*\.py"))

    @property
    def _dependencies(self) -> list[str]:
        return _strings(self.table("project").get("dependencies"))

    @property
    def _poetry_tools(self) -> list[str]:
        tables = [self.table("tool", "poetry", "group", name, "dependencies") for name in _USUAL_GROUPS]
        return sorted({name for table in (*tables, self.table("tool", "poetry", "dev-dependencies")) for name in table})

    @cached_property
    def _extras(self) -> dict[str, set[str]]:
        return {name: names(_strings(lines)) for name, lines in self.table("project", "optional-dependencies").items()}

    @cached_property
    def _groups(self) -> dict[str, set[str]]:
        groups = {name: names(_strings(lines)) for name, lines in self.table("dependency-groups").items()}
        if legacy := names(_strings(self.table("tool", "uv").get("dev-dependencies"))):
            groups["dev"] = groups.get("dev", set()) | legacy
        return groups

    @cached_property
    def _files(self) -> dict[str, set[str]]:
        return {path: names([self._project.text(path)]) for path in self._project.matching(_REQUIREMENTS)}


def _choose(lists: dict[str, set[str]], missing: set[str]) -> list[str]:
    """The lists to install for the missing tools, which it takes out of `missing`. Usual names come first."""
    chosen = []
    for name in sorted(lists, key=lambda name: (not set(re.split(r"\W|_", name)) & set(_USUAL_GROUPS), len(name))):
        if lists[name] & missing or name in _USUAL_GROUPS[:3]:
            chosen.append(name)
            missing -= lists[name]
    return chosen


def _strings(value: object) -> list[str]:
    return [item for item in value if isinstance(item, str)] if isinstance(value, list) else []
