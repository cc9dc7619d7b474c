"""The scripts of Hatch, PDM, Poe and taskipy, and a Makefile's targets, where their names say that they check."""

import re
import shlex
from collections.abc import Iterator, Mapping
from typing import Any

from baseline_gate.stacks.documents import strings, table
from baseline_gate.stacks.python.needs import Needs, needs_in_lines
from baseline_gate.stacks.python.packages import Packages
from baseline_gate.stacks.python.tasks.calls import UNKNOWN, Call, commands_in, task_calls
from baseline_gate.stacks.recipe import Project

_CHECKING = re.compile(
    r"(?:.*[-_:])?(?:(?:unit)?test|check|lint|typ|style|mypy|py(?:test|lint|right)|flake|ruff|qa|ci$).*"
)
_SCRIPT_TABLES = (("pdm", "scripts"), ("poe", "tasks"), ("taskipy", "tasks"))
_MAKE_RULE = re.compile(r"^([\w.-]+)[ \t]*:(?!=).*\n((?:\t.*\n?)+)", re.MULTILINE)
_MAKE_VARIABLE = re.compile(r"^(\w+)[ \t]*[:?]?=[ \t]*(.*)", re.MULTILINE)
_MAKE_REFERENCE = re.compile(r"\$[({](\w+)[)}]")


def calls(project: Project, packages: Packages) -> Iterator[Call]:
    for name, environment in packages.table("tool", "hatch", "envs").items():
        yield from _hatch(name, table(environment), packages.table("tool", "hatch", "envs", "default"))
    for keys in _SCRIPT_TABLES:
        for name, script in packages.table("tool", *keys).items():
            yield from _calls(name, _script_text(script), "pyproject.toml", env=table(table(script).get("env")))
    makefile = project.text("Makefile").replace("\r\n", "\n").replace("\\\n", " ")
    variables = {"PYTHON": "python", **dict(_MAKE_VARIABLE.findall(makefile))}
    for name, recipe in _MAKE_RULE.findall(makefile):
        for _ in range(2):  # a variable may name another
            recipe = _MAKE_REFERENCE.sub(lambda found: variables.get(found[1], UNKNOWN), recipe)
        yield from _calls(name, re.sub(r"(?m)^\t[@+-]*", "", recipe), "Makefile")


def _hatch(name: str, environment: Mapping[str, Any], default: Mapping[str, Any]) -> Iterator[Call]:
    settings = {**default, **environment}
    lines = [*strings(settings.get("dependencies")), *strings(settings.get("extra-dependencies"))]
    needs = needs_in_lines(lines) + Needs(
        extras=tuple(strings(settings.get("features"))), groups=tuple(strings(settings.get("dependency-groups")))
    )
    scripts = table(environment.get("scripts"))
    if name == "hatch-test" and not scripts:
        scripts = {"run": "pytest"}
    for script, commands in scripts.items():
        task = script if name == "default" else f"{name}:{script}"
        yield from _calls(task, _script_text(commands), "pyproject.toml", needs, table(settings.get("env-vars")))


def _script_text(script: object) -> str:
    """A script's commands, with the defaults of its placeholders."""
    command = table(script).get("cmd") or table(script).get("shell")
    if isinstance(command, list):
        command = shlex.join(strings(command))
    text = "\n".join(strings(command or table(script).get("composite") or script))
    return re.sub(r"\{[^{}]*\}", UNKNOWN, re.sub(r"\{args(?::([^{}]*))?\}", r"\1", text))


def _calls(
    task: str, script: str, source: str, needs: Needs | None = None, env: Mapping[str, Any] | None = None
) -> list[Call]:
    if not _CHECKING.fullmatch(task):
        return []
    variables = {name: value for name, value in (env or {}).items() if isinstance(value, str)}
    template = Call(program="", source=source, task=task, needs=needs or Needs(), env=variables)
    return task_calls(list(commands_in(script)), template)
