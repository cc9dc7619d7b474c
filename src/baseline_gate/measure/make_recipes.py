"""Reads from a Makefile what was still to run when a recipe failed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from baseline_gate.formats.commands import MakeFailure

_RULE = re.compile(r"(?P<targets>[^\s:=#][^:=#]*)::?(?!=)(?P<needs>[^#;=]*)(?:$|#)")
_GOALS = re.compile(r"\bg?make((?: +[^\s;&|]+)*)")


@dataclass
class _Target:
    needs: list[str] = field(default_factory=list)
    recipe: dict[int, str] = field(default_factory=dict)  # by the number of each command's first line


def around_failure(lines: Sequence[str], command: str, failure: MakeFailure, *, went_on: bool) -> tuple[str, list[str]]:
    """The command that failed, and those that would have followed it. Both are empty if this is another Makefile."""
    targets = _targets(lines)
    recipe = targets[failure.target].recipe if failure.target in targets else {}
    if failure.line not in recipe:
        return "", []
    rest = [text for number, text in recipe.items() if number > failure.line]
    words = [word for call in _GOALS.findall(command) for word in call.split()]
    default = [name for name in targets if not name.startswith(".")][:1]
    order = list(_in_order([word for word in words if word in targets] or default, targets, set()))
    if failure.target in order and not went_on:
        later = order[order.index(failure.target) + 1 :]
        rest += [text for name in later for text in targets[name].recipe.values()]
    return recipe[failure.line], rest


def _in_order(names: Sequence[str], targets: dict[str, _Target], done: set[str]) -> Iterator[str]:
    for name in names:
        if name in targets and name not in done:
            done.add(name)
            yield from _in_order(targets[name].needs, targets, done)
            yield name


def _targets(lines: Sequence[str]) -> dict[str, _Target]:
    targets: dict[str, _Target] = {}
    current: list[_Target] = []
    for number, line in _joined(lines):
        rule = _RULE.match(line)
        if line.startswith("\t"):
            for target in current:
                target.recipe[number] = line.strip().lstrip("@-+ ")
        elif rule:
            current = [targets.setdefault(name, _Target()) for name in rule["targets"].split()]
            for target in current:
                target.needs += rule["needs"].split()
    return targets


def _joined(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Yield each line with its continuations, after the number of its first."""
    pieces: list[str] = []
    for number, line in enumerate(lines, 1):
        pieces.append(line.removesuffix("\\"))
        if not line.endswith("\\"):
            yield number + 1 - len(pieces), " ".join([pieces[0], *map(str.strip, pieces[1:])])
            pieces = []
