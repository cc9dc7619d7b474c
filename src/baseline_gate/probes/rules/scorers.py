"""Edits to the files of a scorer. An edit to its command is one to the configuration."""

from baseline_gate.model.config import Check
from baseline_gate.model.diff import Tree
from baseline_gate.model.report import Item
from baseline_gate.probes.rules.pairs import case_path
from baseline_gate.probes.scripts import named_by_command, named_by_script
from baseline_gate.rules import gate_changes
from baseline_gate.rules.facts import Facts
from baseline_gate.rules.rule import Findings
from baseline_gate.source.paths import is_code


@gate_changes.gate_changed.also
def scorer_changed(facts: Facts) -> Findings:
    if facts.diff is None or facts.base_config is None:
        return
    for name, old in facts.base_config.checks.items():
        if not old.score or (new := facts.head_config.checks.get(name)) is None:
            continue
        files = _files(facts, old, facts.diff.old) | _files(facts, new, facts.diff.new)
        if edited := sorted(files.intersection(facts.diff.paths)):
            items = [Item(path, path, at_base=path not in facts.diff.new.paths) for path in edited]
            message = f"The change edits the scorer of `{name}`, so its scores may not compare with the base's"
            yield scorer_changed.finding(name, message, items, advice="Review the edit, or merge it on its own.")


def _files(facts: Facts, check: Check, tree: Tree) -> set[str]:
    """What the command names, and what that imports or quotes, short of the program under test."""
    pending = named_by_command(check.score or "", facts.folder, tree.paths)
    others = {case_path(facts, check), *named_by_command(check.run or "", facts.folder, tree.paths)}
    found: set[str] = set()
    while pending:
        found.add(path := pending.pop())
        if is_code(path) or path.endswith(".sh"):
            pending |= named_by_script(path, "\n".join(tree.lines(path)), facts.folder, tree.paths) - found - others
    return found
