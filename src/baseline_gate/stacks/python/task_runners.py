"""The commands behind tox, pre-commit, nox, and the scripts of Hatch, PDM, Poe and taskipy."""

import re
import shlex
from typing import Any

from baseline_gate.stacks.documents import read_ini, read_toml, read_yaml, strings, table
from baseline_gate.stacks.task_runners import Invocation, Script, TaskRunner

_SCRIPT_TABLES = {"pdm": ("pdm", "scripts"), "poe": ("poe", "tasks"), "task": ("taskipy", "tasks")}
_HOOK_OPTIONS = {"exclude": "--exclude", "exclude_types": "--exclude", "files": "--include"}


def _tox(call: Invocation) -> list[Script] | None:
    path = call.path("tox.ini")
    sections = read_ini(call.text(path))
    listed = sections.get("tox", {})
    chosen = call.value_of("-e") or listed.get("envlist") or listed.get("env_list") or "py"
    found = []
    for name in re.findall(r"[\w.-]+", chosen):
        settings = {**sections.get("testenv", {}), **sections.get(f"testenv:{name}", {})}
        ignored = (settings.get("ignore_outcome") or "").lower() == "true"
        for line in (settings.get("commands") or "").replace("\\\n", " ").splitlines():
            text = _with_defaults(line.lstrip("- "))
            number = call.line_of(path, line[:60])
            found.append(Script(text, path, number, call.folder, may_fail=ignored or line.startswith("-")))
    return list(dict.fromkeys(found)) or None


def _project_script(call: Invocation) -> list[Script] | None:
    path = call.path("pyproject.toml")
    words = [word for word in call.arguments if word != "run" and not word.startswith("-")]
    if not words:
        return None
    environment, _, name = words[0].rpartition(":")
    keys = _SCRIPT_TABLES.get(call.program, ("hatch", "envs", environment or "default", "scripts"))
    scripts = table(read_toml(call.text(path)).get("tool"))
    for key in keys:
        scripts = table(scripts.get(key))
    if name not in scripts:
        return None
    script = scripts[name]
    command = table(script).get("cmd") or table(script).get("shell")
    if isinstance(command, list):
        command = shlex.join(strings(command))
    found = []
    for text in strings(command or table(script).get("composite") or table(script).get("sequence") or script):
        first = text.lstrip("- ").partition(" ")[0]
        is_other_script = first in scripts and first != name
        line = f"{call.program} run {environment}:{first}" if is_other_script else _with_defaults(text.lstrip("- "))
        may_fail = text.startswith("-") or bool(table(script).get("ignore_fail"))
        found.append(Script(line, path, call.line_of(path, text[:60], f"{name} ="), call.folder, may_fail))
    return found


def _with_defaults(command: str) -> str:
    return re.sub(r"\{(?:pos)?args(?::([^{}]*))?\}", r"\1", command)


def _pre_commit(call: Invocation) -> list[Script] | None:
    """Writes each hook as a command, with its choice of files as options."""
    path = call.path(".pre-commit-config.yaml")
    document = table(next(iter(read_yaml(call.text(path))), None))
    hooks = [table(hook) for repo in _entries(document.get("repos")) for hook in _entries(table(repo).get("hooks"))]
    found = []
    for hook in hooks:
        name = str(hook.get("id", ""))
        options = [
            f"{option}={value}"
            for key, option in _HOOK_OPTIONS.items()
            for value in (*strings(document.get(key)), *strings(hook.get(key)))
        ]
        program = hook.get("entry") or name.replace("ruff-", "ruff ")
        text = f"{program} {shlex.join([*strings(hook.get('args')), *options])}"
        is_manual = strings(hook.get("stages")) == ["manual"]
        found.append(Script(text, path, call.line_of(path, f"id: {name}"), call.folder, is_conditional=is_manual))
    return found or None


def _entries(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def _nox(call: Invocation) -> list[Script] | None:
    path = call.path("noxfile.py")
    return [Script("python noxfile.py", path, 1, call.folder)] if path in call.tree.paths else None


TASK_RUNNERS = (
    TaskRunner("tox", _tox),
    TaskRunner("hatch|pdm|poe|task", _project_script),
    TaskRunner("pre[-_]commit|prek", _pre_commit),
    TaskRunner("nox", _nox),
)
