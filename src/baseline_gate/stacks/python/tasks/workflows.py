"""The steps of the GitHub workflows that run on a change."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from baseline_gate.stacks.documents import read_yaml, strings, table
from baseline_gate.stacks.python.tasks.calls import UNKNOWN, Call, commands_in, task_calls
from baseline_gate.stacks.recipe import Project

FOLDER = ".github/workflows/"

_SERVER = re.compile(r"HOST|PORT$|DATABASE|(?:^|_)DB(?:_|$)|POSTGRES|MYSQL|^PG")
_EXPRESSION = re.compile(r"\$\{\{.*?\}\}")


def calls(project: Project) -> Iterator[Call]:
    for path in project.matching(rf"{re.escape(FOLDER)}[^/]+\.ya?ml"):
        try:
            workflow = table(next(iter(read_yaml(project.text(path))), None))
        except (ValueError, RecursionError):
            continue
        events = {*strings(workflow.get("on")), *table(workflow.get("on"))}
        if events.isdisjoint(("push", "pull_request", "workflow_call")) or _has_own_folder(workflow):
            continue
        for name, job in table(workflow.get("jobs")).items():
            if not _has_own_folder(table(job)):
                env = _variables(workflow) | _variables(table(job))
                yield from task_calls(list(_commands(table(job))), Call(program="", source=path, task=name, env=env))


def _commands(job: Mapping[str, Any]) -> Iterator[list[str]]:
    steps = job.get("steps")
    for step in map(table, steps if isinstance(steps, list) else []):
        if "working-directory" not in step:
            variables = [f"{name}={value}" for name, value in _variables(step).items()]
            script = _EXPRESSION.sub(UNKNOWN, "".join(strings(step.get("run"))))
            yield from ([*variables, *words] for words in commands_in(script))


def _variables(scope: Mapping[str, Any]) -> dict[str, str]:
    """The variables, other than those that point to a server: on another machine it may be one that is in use."""
    variables = {name: value for name, value in table(scope.get("env")).items() if isinstance(value, str)}
    return {name: value for name, value in variables.items() if not (_SERVER.search(name) or "://" in value)}


def _has_own_folder(scope: Mapping[str, Any]) -> bool:
    return table(table(scope.get("defaults")).get("run")).get("working-directory", ".") not in (".", "./")
