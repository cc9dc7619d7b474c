"""Mutants: small edits that break a changed line, and what the tests made of them."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Literal, NamedTuple


class Operator(IntEnum):
    """The kinds of edit. A line gets the first that applies."""

    BOUNDARY = 1
    CONDITION = 2
    LOGIC = 3
    ARITHMETIC = 4
    STATEMENT = 5
    RETURN = 6


class Edit(NamedTuple):
    """Replaces a file's bytes from `start` to `end`."""

    start: int
    end: int
    text: str


class Function(NamedTuple):
    path: str
    line: int
    name: str

    @property
    def short_name(self) -> str:
        """Its name without that of its class."""
        return self.name.rpartition(".")[2]


class Mutant(NamedTuple):
    function: Function
    line: int
    statement_line: int  # where its statement starts, which is all that some coverage reports list
    operator: Operator
    edit: Edit
    before: str  # the line as it is
    after: str  # and with the edit
    test_to_add: str  # a sentence

    @property
    def path(self) -> str:
        return self.function.path


# "unbuilt": the code no longer compiled or loaded. "unreached": no test ran the edited code.
# "untried": the budget ended first, or no run could tell.
Fate = Literal["caught", "survived", "unbuilt", "unreached", "untried"]


class Killer(NamedTuple):
    """A test that fails on a mutant."""

    check: str
    test: str
    detail: str


class MutantResult(NamedTuple):
    mutant: Mutant
    fate: Fate
    killers: tuple[Killer, ...] = ()  # none where the run hung or crashed
    why: str = ""  # it is untried


class MutantTotals(NamedTuple):
    caught: int = 0
    survived: int = 0
    unbuilt: int = 0
    untried: int = 0  # with those that no test was seen to run


def mutant_totals(results: Sequence[MutantResult]) -> MutantTotals | None:
    if not results:
        return None
    fates = [result.fate for result in results]
    return MutantTotals(
        caught=fates.count("caught"),
        survived=fates.count("survived"),
        unbuilt=fates.count("unbuilt"),
        untried=fates.count("untried") + fates.count("unreached"),
    )


def unchecked_functions(results: Sequence[MutantResult]) -> dict[Function, list[Mutant]]:
    """The functions with survivors, of whose mutants none was caught and none is left to try."""
    excused = {result.mutant.function for result in results if result.fate in ("caught", "untried")}
    survivors: dict[Function, list[Mutant]] = {}
    for result in results:
        if result.fate == "survived" and result.mutant.function not in excused:
            survivors.setdefault(result.mutant.function, []).append(result.mutant)
    return survivors


def edited(data: bytes, edits: Sequence[Edit]) -> bytes:
    """Apply edits to a file. Of two that overlap, only the first is made."""
    parts, position = [], 0
    for edit in sorted(edits):
        if edit.start >= position:
            parts += [data[position : edit.start], edit.text.encode()]
            position = edit.end
    return b"".join([*parts, data[position:]])
