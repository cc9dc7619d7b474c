"""The commands that a project with no scripts of its own runs from its CI and its task files."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from baseline_gate.model.words import listed
from baseline_gate.stacks.recipe import Project

_SOURCES = (
    r"\.github/workflows/[^/]+\.ya?ml|\.gitlab-ci\.yml|\.circleci/config\.yml"
    r"|(?:GNUm|M|m)akefile|\.?[Jj]ustfile|Taskfile\.ya?ml"
)
# What may stand before a command: YAML's syntax, make's prefixes and variables.
_LEAD = re.compile(r"""\s*(?:- +)?(?:(?:run|script|cmd|command): +)?["']?[@-]?(?:\w+=(?:"[^"]*"|'[^']*'|\S*) +)*""")
_END = re.compile(r"&&|\|\||[;|]| \d?>| #")
_MAKE_VARIABLE = re.compile(r"^\$[({](\w+)[)}]")


@dataclass(frozen=True)
class OwnCommand:
    text: str
    source: str  # the file that holds it

    def options(self, pattern: str) -> list[str]:
        """Its options that match a pattern, each with its value if the pattern takes one."""
        return re.findall(rf"(?<= )(?:{pattern})(?= |$)", self.text)


def own_commands(project: Project, start: str) -> list[OwnCommand]:
    """The commands whose first words match the pattern `start`."""
    wanted = re.compile(rf"(?:{start})(?= |$)")
    found = []
    for source in project.matching(_SOURCES):
        for line in re.sub(r"\\\r?\n", " ", project.text(source)).splitlines():
            if line.lstrip().startswith("#"):
                continue
            texts = [_bare(part) for part in _END.split(line)]
            found += [OwnCommand(text, source) for text in texts if wanted.match(text)]
    return found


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


def _bare(part: str) -> str:
    """A command from its program on. A variable such as `$(GO)` is taken for the program of that name."""
    text = " ".join(_LEAD.sub("", part, count=1).split())
    if text.endswith(("'", '"')) and text.count(text[-1]) % 2:
        text = text[:-1]
    return _MAKE_VARIABLE.sub(lambda variable: variable[1].lower(), text)
