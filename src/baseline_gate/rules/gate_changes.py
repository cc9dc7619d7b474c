"""Edits to what judges the change."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any

from baseline_gate.formats.documents import without_yaml_comment
from baseline_gate.model.config import Config
from baseline_gate.model.diff import Diff, Tree
from baseline_gate.model.report import Item
from baseline_gate.model.words import listed
from baseline_gate.rules.facts import Facts
from baseline_gate.rules.rule import Findings, Rule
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
    own = {"configuration": list(_configuration(facts)), "workflow": list(_workflows(facts.diff)) if facts.diff else []}
    if items := [*own["configuration"], *own["workflow"], *tools]:
        edited = " and ".join(name for name, edits in own.items() if edits)
        files = listed([f"`{path}`" for path in dict.fromkeys(item.path for item in tools)])
        deeds = [edited and f"edits the gate's {edited}", files and f"loosens tool settings in {files}"]
        identities = (f"{item.path} {item.name} {item.after}{item.detail or ''}" for item in items)
        yield gate_changed.finding(
            None, f"The change {', and '.join(filter(None, deeds))}", items, identities=identities
        )


def _applies(path: str, folder: str) -> bool:
    """Settings bear on the working directory from inside it and from above."""
    home = path[: path.rfind("/") + 1]
    return not folder or f"{folder}/".startswith(home) or home.startswith(f"{folder}/")


def _workflows(diff: Diff) -> Iterator[Item]:
    for change in diff.changes:
        old, new = _steps(diff.old, change.old), _steps(diff.new, change.new)
        before, after = _uses_gate(old, diff.old), _uses_gate(new, diff.new)
        if old == new or not (before or after):
            continue
        path = change.name
        if before and after:
            signed = (
                (sign, line)
                for hunk in change.hunks
                for sign, side in (("-", hunk.removed), ("+", hunk.added))
                for line in side
            )
            detail = "\n".join(f"{sign} {line.strip()}" for sign, line in signed)
            yield Item(path, path, change.hunks[0].new_start if change.hunks else None, after="edited", detail=detail)
        else:
            what = "now runs the gate" if after else "no longer runs the gate" if change.new else "deleted"
            yield Item(path, path, after=what, at_base=change.new is None)


def _steps(tree: Tree, path: str | None) -> list[str]:
    """A workflow's lines, without comments and blank ones."""
    lines = tree.lines(path) if path and _WORKFLOW.fullmatch(path) else ()
    return [text for line in lines if (text := without_yaml_comment(line))]


def _uses_gate(lines: list[str], tree: Tree) -> bool:
    text = "\n".join(lines)
    local = (posixpath.join(folder, "action.yml") for folder in _LOCAL_ACTION.findall(text))
    return bool(_RUNS_GATE.search(text)) or any(
        line.startswith("name: baseline-gate") or _RUNS_GATE.search(line) for path in local for line in tree.lines(path)
    )


def _configuration(facts: Facts) -> Iterator[Item]:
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
    def flat(table: dict[str, Any], prefix: str) -> Iterator[tuple[str, str]]:
        for key, value in table.items():
            yield from flat(value, f"{prefix}{key}.") if isinstance(value, dict) else [(prefix + key, str(value))]

    return dict(flat(config.model_dump(mode="json", by_alias=True, exclude_defaults=True), ""))
