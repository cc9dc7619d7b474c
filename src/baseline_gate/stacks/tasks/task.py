"""A task, and the simple commands of its shell script."""

import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

UNKNOWN = "$?"  # stands for a value that only the task's runner knows
ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)=(.*)", re.DOTALL)  # a word that sets a variable


@dataclass(frozen=True)
class Task:
    """A job or a target, with the commands of those that it needs."""

    source: str  # the file that declares it
    name: str
    commands: Sequence[Sequence[str]]  # the words of each, in order
    env: Mapping[str, str] = field(default_factory=dict)


def is_known(word: str) -> bool:
    return "$" not in word and "`" not in word


def commands_in(script: str) -> Iterator[list[str]]:
    """The words of each simple command in a shell script, up to one that changes the folder."""
    for line in script.replace("\\\n", " ").splitlines():
        lexer = shlex.shlex(re.sub(r"\$\([^()]*\)|\d?>&\d", UNKNOWN, line), posix=True, punctuation_chars=";&|")
        lexer.whitespace_split = True
        try:
            tokens = [*lexer, ";"]
        except ValueError:
            continue
        words: list[str] = []
        for token in tokens:
            if token.strip(";&|"):
                words.append(token)
                continue
            if words[:1] in (["cd"], ["pushd"]):
                return
            redirect = next((index for index, word in enumerate(words) if re.match(r"\d?>", word)), len(words))
            if words[:redirect]:
                yield words[:redirect]
            words = []
