"""The files that make up a check's commands: those that judge, and those that run."""

import posixpath
import re
from collections.abc import Callable

from baseline_gate.formats import promptfoo
from baseline_gate.model.config import Check
from baseline_gate.model.diff import Tree
from baseline_gate.model.probes import case_path
from baseline_gate.probes.files import uses_harness
from baseline_gate.source.imports import is_script, named_by_command, named_by_script

_CONFIGS = (".yaml", ".yml", ".toml")
_JUDGING = re.compile(r"eval|grad(?:e|ing)|judg|scor|rubric|harness|metric|assert|test|case|expect", re.IGNORECASE)


def scorer_files(check: Check, folder: str, tree: Tree) -> set[str]:
    """List what the scorer's command names, and what that imports or quotes, short of the program under test."""
    others = {case_path(folder, check.cases or ""), *named_by_command(check.run or "", folder, tree.paths)}
    return _reached(_named(check.score, folder, tree), folder, tree, lambda path: path not in others)


def harness_files(check: Check, folder: str, tree: Tree) -> set[str]:
    """List the script or configuration of a harness, and what it loads to judge with.

    It loads the program under test too, and an edit to that is no edit to the gate. Only names tell the two apart.
    """
    if not uses_harness(check):
        return set()
    named = _named(check.run, folder, tree)
    scripts = {path for path in named if is_script(path) or path.endswith((*_CONFIGS, *promptfoo.DEFAULT_CONFIGS))}

    def judges(path: str) -> bool:
        own_path = posixpath.relpath(path, folder or ".")
        return _JUDGING.search(own_path) is not None or path.endswith(promptfoo.DEFAULT_CONFIGS)

    own = set(filter(judges, scripts)) or scripts
    return _reached(own | set(filter(judges, named)), folder, tree, judges) - {case_path(folder, check.cases or "")}


def own_files(check: Check, folder: str, tree: Tree) -> set[str]:
    """List the files that a probe check cannot be skipped over: its cases, its scripts, its harness and its scorer."""
    files = _named(check.run, folder, tree) | harness_files(check, folder, tree) | scorer_files(check, folder, tree)
    if check.cases:
        files.add(case_path(folder, check.cases))
    return files


def _named(command: str | None, folder: str, tree: Tree) -> set[str]:
    command = command or ""
    if promptfoo.NAME in command:
        command = " ".join([command, *promptfoo.DEFAULT_CONFIGS])
    return named_by_command(command, folder, tree.paths)


def _reached(start: set[str], folder: str, tree: Tree, follows: Callable[[str], bool]) -> set[str]:
    """Add to `start` what its files import or name, and so on, where `follows` allows."""
    pending, found = set(start), set[str]()
    while pending:
        path = pending.pop()
        found.add(path)
        pending |= set(filter(follows, _loaded_by(path, folder, tree))) - found
    return found


def _loaded_by(path: str, folder: str, tree: Tree) -> set[str]:
    if is_script(path):
        return named_by_script(path, "\n".join(tree.lines(path)), folder, tree.paths)
    if path.endswith(_CONFIGS):
        words = "\n".join(tree.lines(path)).replace("file://", " ").replace(":", " ")
        return named_by_command(words, posixpath.dirname(path), tree.paths)
    return set()
