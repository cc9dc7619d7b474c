"""Works out which parts of a command never ran because an earlier one failed.

The command is run as the user wrote it, so this goes by its text and by which programs' output was seen.
"""

import re
import shlex
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from baseline_gate.formats.commands import script_called

Writer = Callable[[str], bool]  # whether a part of a command may be the source of some output

_OPERATOR = re.compile(r"&&|\|\||[;\n]")
_CONTROL = re.compile(r"(?:^|[;&|(\n])\s*(?:if|for|while|until|case|function|set \+\w*e)\b|<<")
_SUBSTITUTION = re.compile(r"\$\([^()]*[&|;\n][^()]*\)|`[^`]*`")  # whose operators are not the command's
_NO_CHECK = re.compile(
    r"(?:cd|cp|mv|rm|mkdir|touch|cat|echo|printf|export|set|source|true|exit|tee|[.:])(?: |$)|\w+=\S*$"
)
_DEEPEST = 5  # scripts that call scripts


class Part(NamedTuple):
    """A simple command or a pipeline."""

    text: str
    stops: int  # how many of the following parts its failure keeps from running
    started: bool = False  # the output announces it


class Unrun(NamedTuple):
    parts: Sequence[str]
    is_certain: bool


def parts_of(command: str, scripts: Mapping[str, str], *, failed: bool, depth: int = 0) -> list[Part]:
    """Split a command that runs under `set -e`. A script that the output announces is replaced by its own parts."""
    statements = _statements(command)
    parts: list[Part] = []
    for index in reversed(range(len(statements))):
        texts, is_guarded = statements[index]
        later = len(parts)
        # The shell exits on the failure of the last command of an `&&` list, and goes on after that of any other.
        may_fail = failed or is_guarded or index < len(statements) - 1
        for position in reversed(range(len(texts))):
            exits = position == len(texts) - 1 and failed and not is_guarded and not depth
            rest_of_list = len(parts) - later if may_fail else 0
            stops = len(parts) if exits else rest_of_list
            parts[:0] = _expanded(texts[position], stops, scripts, failed=may_fail, depth=depth)
    return parts


def unrun(parts: Sequence[Part], failing: Sequence[Writer], seen: Sequence[Writer], is_known: Writer) -> Unrun | None:
    """The parts that a failure kept from running.

    `failing` has a writer for each kind of output that tells of a failure, and `seen` for each kind of any output.
    """
    ran = {index for index, part in enumerate(parts) if part.started}
    for writer in seen:
        sources = _sources(parts, writer, is_known)
        if len(sources) == 1:
            ran.add(sources[0])
    doubtful = None
    for writer in failing:
        stopped = [range(index + 1, index + 1 + parts[index].stops) for index in _sources(parts, writer, is_known)]
        possible = [rows for rows in stopped if ran.isdisjoint(rows)]
        if possible and all(possible):
            return Unrun([parts[row].text for row in min(possible, key=len)], is_certain=True)
        if any(possible):
            doubtful = Unrun([parts[row].text for row in max(possible, key=len)], is_certain=False)
    return doubtful


def is_check(text: str) -> bool:
    """Whether a part of a command may check something, unlike the shell's housekeeping."""
    return bool(text) and not _NO_CHECK.match(text)


def _sources(parts: Sequence[Part], writer: Writer, is_known: Writer) -> list[int]:
    """The parts that name a program which gives the output; else those that name no known program at all."""
    named = [index for index, part in enumerate(parts) if writer(part.text)]
    return named or [index for index, part in enumerate(parts) if not is_known(part.text)]


def _expanded(text: str, stops: int, scripts: Mapping[str, str], *, failed: bool, depth: int) -> list[Part]:
    name = script_called(text)
    if name is None or name not in scripts or depth >= _DEEPEST:
        return [Part(text, stops)]
    others = {each: command for each, command in scripts.items() if each != name}
    inner = parts_of(scripts[name], others, failed=failed, depth=depth + 1) or [Part(text, 0)]
    inner[0] = inner[0]._replace(started=True)
    for index, part in enumerate(inner):
        if part.stops == len(inner) - 1 - index:  # its failure ends the script, and so stops what that stops
            inner[index] = part._replace(stops=part.stops + stops)
    return inner


def _statements(command: str) -> list[tuple[list[str], bool]]:
    """Each statement's `&&` list, and whether a `||` follows it. A script with more logic than that gives none."""
    command = _SUBSTITUTION.sub("…", command)
    if _CONTROL.search(command):
        return []
    statements = []
    texts: list[str] = []
    is_guarded = False
    for text, operator in _pieces(command.replace("\\\n", " ")):
        if is_check(text) and not is_guarded:
            texts.append(text)
        is_guarded = is_guarded or operator == "||"
        if operator in (";", "\n") and (text or operator == ";"):
            if texts:
                statements.append((texts, is_guarded))
            texts, is_guarded = [], False
    return statements


def _pieces(command: str) -> list[tuple[str, str]]:
    """Each simple command or pipeline, without its comment, and the operator that ends it."""
    pieces = []
    start = 0
    command += "\n;"
    for operator in _OPERATOR.finditer(command):
        text = command[start : operator.start()]
        is_comment = re.search(r"(?:^|\s)#", text) and operator[0] != "\n"
        try:
            words = shlex.split(text, comments=True)
        except ValueError:  # the operator stands within quotes
            continue
        if not is_comment:
            pieces.append((_ungrouped(" ".join(words)), operator[0]))
            start = operator.end()
    return pieces


def _ungrouped(text: str) -> str:
    """A command without the brackets of a group that it opens or closes."""
    text = text.lstrip("({} ")
    return text.removesuffix(")").rstrip() if text.count(")") > text.count("(") else text
