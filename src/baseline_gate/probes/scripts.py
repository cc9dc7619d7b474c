"""The files that make up a scorer."""

from baseline_gate.model.config import Check
from baseline_gate.model.diff import Tree
from baseline_gate.model.probes import case_path
from baseline_gate.source.imports import is_script, named_by_command, named_by_script


def scorer_files(check: Check, folder: str, tree: Tree) -> set[str]:
    """List what the scorer's command names, and what that imports or quotes, short of the program under test."""
    pending = named_by_command(check.score or "", folder, tree.paths)
    others = {case_path(folder, check.cases or ""), *named_by_command(check.run or "", folder, tree.paths)}
    found: set[str] = set()
    while pending:
        path = pending.pop()
        found.add(path)
        if is_script(path):
            pending |= named_by_script(path, "\n".join(tree.lines(path)), folder, tree.paths) - found - others
    return found
