"""What a stack's discovery is shown of a project, and what it answers."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from baseline_gate.model.config import Kind
from baseline_gate.stacks.toolchain import Toolchain


@dataclass(frozen=True)
class Project:
    """A project's files, from its own folder, and the programs on this machine."""

    paths: Collection[str]
    read: Callable[[str], str | None]
    which: Callable[[str], str | None]

    def has(self, *names: str) -> bool:
        """Whether any of these files exists."""
        return any(name in self.paths for name in names)

    def text(self, *names: str) -> str:
        """These files one below the other, as far as they exist."""
        return "\n".join(self.read(name) or "" for name in names if name in self.paths)

    def matching(self, pattern: str) -> list[str]:
        """The paths that match a regular expression as a whole."""
        return sorted(filter(re.compile(pattern).fullmatch, self.paths))


@dataclass(frozen=True)
class CheckSpec:
    """A check that a recipe proposes."""

    kind: Kind
    run: str
    reports: Sequence[str] = ()
    rerun: str | None = None
    name: str = ""  # defaults to the kind
    comment: str = ""  # for the file that `init` writes


@dataclass(frozen=True)
class Recipe:
    """How to check a project with one build tool."""

    name: str  # starts the name of each check
    checks: Sequence[CheckSpec]
    setup: str = ""
    toolchains: Sequence[Toolchain] = ()


def command(*parts: str) -> str:
    """The parts that are not empty, as one command."""
    return " ".join(filter(None, parts))
