"""Chooses the commands for a project that has no configuration. A new stack is one module and one entry here."""

from collections.abc import Callable, Collection

from baseline_gate.stacks.go import discovery as go
from baseline_gate.stacks.jvm import gradle, maven
from baseline_gate.stacks.node import discovery as node
from baseline_gate.stacks.plan import Project, to_toml
from baseline_gate.stacks.python import discovery as python
from baseline_gate.stacks.rust import discovery as cargo

_STACKS = (python, node, go, cargo, maven, gradle)


def discover(
    paths: Collection[str], read: Callable[[str], str | None], which: Callable[[str], str | None]
) -> str | None:
    """The text of a configuration for the tree with these files, or None if it has no known tool."""
    project = Project(paths, read, which)
    plans = [plan for stack in _STACKS if (plan := stack.plan(project)) and plan.steps]
    return to_toml(plans) if plans else None
