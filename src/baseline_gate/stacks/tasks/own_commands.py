"""Picks one tool's commands from a project's tasks, to take their options or to list them as not run."""

import re
import shlex
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import dropwhile
from typing import NamedTuple

from baseline_gate.model.words import listed
from baseline_gate.stacks.projects.recipe import Project
from baseline_gate.stacks.tasks.ci import jobs
from baseline_gate.stacks.tasks.task import ASSIGNMENT, UNKNOWN
from baseline_gate.stacks.tasks.task_files import targets


class OwnCommand(NamedTuple):
    text: str
    source: str  # the file that holds it

    def options(self, pattern: str) -> list[str]:
        """Its options that match a pattern, each with its value if the pattern takes one."""
        return re.findall(rf"(?<= )(?:{pattern})(?= |$)", self.text)


def own_commands(project: Project, start: str) -> list[OwnCommand]:
    """The commands whose first words match the pattern `start`."""
    wanted = re.compile(rf"(?:{start})(?= |$)")
    tasks = [*targets(project), *jobs(project)]
    found = (OwnCommand(_text(words), task.source) for task in tasks for words in task.commands)
    return [command for command in dict.fromkeys(found) if wanted.match(command.text)]


def shared_options(commands: Sequence[OwnCommand], pattern: str) -> list[str]:
    """The options that match a pattern and that all the commands give, other than through a variable."""
    if not commands:
        return []
    literal = [option for option in commands[0].options(pattern) if re.fullmatch(r"[\w=,./ -]+", option)]
    return [option for option in literal if all(option in command.options(pattern) for command in commands)]


def not_run_lines(commands: Iterable[OwnCommand]) -> list[str]:
    """The lines under "Not verified" for these commands: one for each file, which names a command once."""
    sources: dict[str, str] = {}
    for command in commands:
        sources.setdefault(command.text, command.source)
    by_source = defaultdict(list)
    for text, source in sources.items():
        by_source[source].append(f"`{text}`")
    return [f"The gate does not run {listed(texts)} from {source}." for source, texts in by_source.items()]


def _text(words: Sequence[str]) -> str:
    """A command from its program on."""
    shown = [word.replace(UNKNOWN, "…") for word in dropwhile(ASSIGNMENT.match, words)]
    return " ".join(shlex.quote(word) if " " in word else word for word in shown)
