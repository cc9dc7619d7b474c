"""Programs that run commands which a file of the project holds."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from baseline_gate.model.diff import Tree
from baseline_gate.stacks.paths import joined


class Script(NamedTuple):
    """Shell text that a task runs, with the place where it is written."""

    text: str
    path: str
    line: int
    folder: str  # in which it starts
    may_fail: bool = False  # the task passes whatever it exits with
    is_conditional: bool = False


class Invocation(NamedTuple):
    """One call of a task runner."""

    program: str
    arguments: Sequence[str]
    folder: str
    tree: Tree

    def path(self, *parts: str) -> str:
        return joined(self.folder, *parts)

    def value_of(self, *options: str) -> str:
        return value_of(self.arguments, *options)

    def text(self, path: str) -> str:
        return "\n".join(self.tree.lines(path)) if path in self.tree.paths else ""

    def line_of(self, path: str, *words: str) -> int:
        """The first line that has the first of these words which the file has at all."""
        lines = self.tree.lines(path)
        return next((number for word in words for number, line in enumerate(lines, 1) if word in line), 1)


class TaskRunner(NamedTuple):
    program: str  # a pattern
    # What a call runs. None if the project has no such task. It raises ValueError for a file that it cannot read.
    scripts: Callable[[Invocation], list[Script] | None]
    usual_calls: tuple[str, ...] = ()  # with which people check a project


def value_of(words: Sequence[str], *options: str) -> str:
    """The value of the first of these options; empty if none is given."""
    for word, following in pairwise([*words, ""]):
        option, equals, value = word.partition("=")
        if option in options:
            return value if equals else following
    return ""
