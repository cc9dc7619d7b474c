"""The rule about edits to what judges the change: the configuration, the workflow and the tools' settings."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any

from baseline_gate.model.config import Config
from baseline_gate.model.diff import Diff, FileChange, Tree
from baseline_gate.model.report import Item
from baseline_gate.model.words import listed
from baseline_gate.rules.facts import Facts
from baseline_gate.rules.rule import Findings, Rule
from baseline_gate.source.comments import without_comments
from baseline_gate.source.settings import loosenings

_WORKFLOW = re.compile(r"\.github/(?:workflows/[^/]+|actions/.+/action)\.ya?ml")
_RUNS_GATE = re.compile(r"\buses:.*baseline-gate|\bbaseline[-_]gate\S* +(?:check|action|snapshot|compare)\b")
_LOCAL_ACTION = re.compile(r"""\buses: *["']?\./([^\s"']*)""")


@Rule(
    "gate-changed",
    "warning",
    rank=240,
    meaning="The change edits the gate's configuration, its workflow or a scorer, or loosens a tool's settings.",
    advice="Review the edit. A new policy applies only after it merges.",
    neutral=True,
    costly=True,
    held_by_preset=True,
)
def gate_changed(facts: Facts) -> Findings:
    found = list(loosenings(facts.diff)) if facts.diff else []
    if unreadable := [f"`{path}`" for path in found if isinstance(path, str)]:
        yield f"{listed(unreadable)} could not be parsed, so it is unknown whether settings were loosened."
    tools = [
        Item(each.key, each.path, each.line, after=each.how, at_base=each.at_base)
        for each in found
        if not isinstance(each, str) and _applies(each.path, facts.folder)
    ]
    configuration = list(_configuration_edits(facts))
    workflows = list(_workflow_edits(facts.diff)) if facts.diff else []
    items = [*configuration, *workflows, *tools]
    if items:
        identities = [f"{item.path} {item.name} {item.after}{item.detail or ''}" for item in items]
        yield gate_changed.finding(None, _message(configuration, workflows, tools), items, identities=identities)


def _message(configuration: list[Item], workflows: list[Item], tools: list[Item]) -> str:
    parts = []
    edited = [name for name, items in (("configuration", configuration), ("workflow", workflows)) if items]
    if edited:
        parts.append(f"edits the gate's {' and '.join(edited)}")
    if tools:
        files = [f"`{path}`" for path in dict.fromkeys(item.path for item in tools)]
        parts.append(f"loosens tool settings in {listed(files)}")
    return f"The change {', and '.join(parts)}"


def _applies(path: str, folder: str) -> bool:
    """Whether a settings file bears on the working directory, from inside it or from above."""
    home = path[: path.rfind("/") + 1]
    return not folder or f"{folder}/".startswith(home) or home.startswith(f"{folder}/")


def _workflow_edits(diff: Diff) -> Iterator[Item]:
    """Yield an item for each changed workflow that runs the gate, or ran it."""
    for change in diff.changes:
        old, new = _workflow_lines(diff.old, change.old), _workflow_lines(diff.new, change.new)
        if old == new:
            continue
        ran, runs = _runs_gate(old, diff.old), _runs_gate(new, diff.new)
        path = change.name
        if ran and runs:
            line = change.hunks[0].new_start if change.hunks else None
            yield Item(path, path, line, after="edited", detail=_patch(change))
        elif runs:
            yield Item(path, path, after="now runs the gate")
        elif ran and change.new:
            yield Item(path, path, after="no longer runs the gate")
        elif ran:
            yield Item(path, path, after="deleted", at_base=True)


def _patch(change: FileChange) -> str:
    lines = []
    for hunk in change.hunks:
        lines += [f"- {line.strip()}" for line in hunk.removed]
        lines += [f"+ {line.strip()}" for line in hunk.added]
    return "\n".join(lines)


def _workflow_lines(tree: Tree, path: str | None) -> list[str]:
    """Read a workflow without its comments and blank lines. Any other file has no lines."""
    if path is None or not _WORKFLOW.fullmatch(path):
        return []
    code = without_comments(path, "\n".join(tree.lines(path)))
    return [line.rstrip() for line in code.split("\n") if line.strip()]


def _runs_gate(lines: list[str], tree: Tree) -> bool:
    """Whether a workflow runs the gate, itself or through an action of this repository."""
    text = "\n".join(lines)
    local = (posixpath.join(folder, "action.yml") for folder in _LOCAL_ACTION.findall(text))
    return bool(_RUNS_GATE.search(text)) or any(
        line.startswith("name: baseline-gate") or _RUNS_GATE.search(line) for path in local for line in tree.lines(path)
    )


def _configuration_edits(facts: Facts) -> Iterator[Item]:
    """Yield an item for each changed setting, or one for a file that is new or deleted."""
    path = facts.config_path
    if facts.diff is not None and path not in facts.diff.paths:
        return
    if facts.diff is not None and (path not in facts.diff.new.paths or facts.base_config is None):
        deleted = path not in facts.diff.new.paths
        yield Item(path, path, after="deleted" if deleted else "new", at_base=deleted)
    elif facts.base_config is not None:
        old, new = _settings(facts.base_config), _settings(facts.head_config)
        for key in old | new:
            if old.get(key) != new.get(key):
                yield Item(key, path, before=old.get(key, "default"), after=new.get(key, "default"))


def _settings(config: Config) -> dict[str, str]:
    """Return the settings that differ from their defaults, by dotted key."""
    return dict(_flattened(config.model_dump(mode="json", by_alias=True, exclude_defaults=True)))


def _flattened(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, str(value)
