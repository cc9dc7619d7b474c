"""What a stack's discovery is shown of a project, and what it answers."""

import posixpath
import re
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from baseline_gate.model.config import Kind
from baseline_gate.model.discovery import Obstacle
from baseline_gate.model.scratch import PROJECTS, SCRATCH
from baseline_gate.stacks.projects.toolchain import Toolchain


class Project(NamedTuple):
    """A project's files, from its own folder, and the programs on this machine."""

    paths: Collection[str]
    read: Callable[[str], str | None]
    which: Callable[[str], str | None]
    folder: str = ""  # of a sub-project, from the root
    root: "Project | None" = None  # of a sub-project: the working directory, which may hold its lock file

    @property
    def scratch(self) -> str:
        """The folder for this project's reports, from its own folder. It exists once the setup has run."""
        if not self.folder:
            return SCRATCH
        up = "../" * len(self.folder.split("/"))
        return f"{up}{PROJECTS}/{re.sub(r'[^A-Za-z0-9_./-]', '-', self.folder)}"

    @property
    def top(self) -> "Project":
        """The project of the working directory, which may be this one."""
        return self.root or self

    def below(self, folder: str) -> "Project":
        """The project in one of this project's folders. The empty path gives this one."""
        if not folder:
            return self
        prefix = f"{folder}/"
        paths = {path.removeprefix(prefix) for path in self.paths if path.startswith(prefix)}
        from_root = posixpath.join(self.folder, folder)
        return Project(paths, lambda path: self.read(prefix + path), self.which, from_root, self.top)

    def has(self, *names: str) -> bool:
        """Whether any of these files exists."""
        return any(name in self.paths for name in names)

    def text(self, *names: str) -> str:
        """These files one below the other, as far as they exist."""
        return "\n".join(self.read(name) or "" for name in names if name in self.paths)

    def matching(self, pattern: str) -> list[str]:
        """The paths that match a regular expression as a whole."""
        return sorted(filter(re.compile(pattern).fullmatch, self.paths))


class CheckSpec(NamedTuple):
    """A check that a recipe proposes."""

    kind: Kind
    run: str
    reports: Sequence[str] = ()
    rerun: str | None = None
    name: str = ""  # defaults to the kind
    comment: str = ""  # for the file that `init` writes
    runner: str = ""  # the name of a test check's `Runner`; defaults to the one that its commands name
    adds_coverage: bool = False  # it measures coverage, though the project itself does not


class Recipe(NamedTuple):
    """How to check a project with one build tool."""

    name: str  # starts the name of each check
    checks: Sequence[CheckSpec]
    setup: str = ""
    toolchains: Sequence[Toolchain] = ()
    unverified: Sequence[str] = ()  # sentences for "Not verified", such as those of `not_run`
    obstacle: Obstacle | None = None  # the project has tests, and no command for them can be chosen
    covers: Sequence[str] = ()  # folders whose sub-projects these checks include; "." for all
    programs: Sequence[str] = ()  # a sub-project is left unverified on a machine that lacks one of these
    sets_up_members: bool = False  # sub-projects need its setup, even if it has no check itself
    joined_folders: Sequence[str] = ()  # of sub-projects whose tests form one check under this project's name


def not_run(script: str, source: str) -> str:
    """The line for something that the project runs and the gate does not. `source` says where it is declared."""
    return f"The gate does not run `{script}` from {source}."


def command(*parts: str) -> str:
    """The parts that are not empty, as one command."""
    return " ".join(filter(None, parts))
