"""The value that describes one ecosystem."""

from collections.abc import Callable
from dataclasses import dataclass, field

from baseline_gate.stacks.environment import Environment
from baseline_gate.stacks.recipe import Project, Recipe
from baseline_gate.stacks.runner import Runner
from baseline_gate.stacks.tool import Tool


@dataclass(frozen=True, kw_only=True)
class Stack:
    """All that is particular to one ecosystem. A stack states only what applies to it."""

    name: str
    # One function for each build tool. It returns None for a project that does not use that tool.
    discovery: tuple[Callable[[Project], Recipe | None], ...] = ()
    runners: tuple[Runner, ...] = ()
    tools: tuple[Tool, ...] = ()  # other than test runners
    environment: Environment = field(default_factory=Environment)  # its packages, caches and build outputs
