"""Finds new conditions that ask for the very inputs of the tests, whatever the code then does."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from baseline_gate.model.diff import Diff, FileChange, Side
from baseline_gate.source.comments import without_comments
from baseline_gate.source.definitions import defined_names
from baseline_gate.source.paths import is_own_code, is_product_code, is_sample, is_test

_LITERAL = r"""(?:"[^"\n]+"|'[^'\n]+'|(?<![\w.])\d[\d_]*(?:\.\d+)?(?![\w.]))"""
_COMPARES = re.compile(r"[=!]=|\bcase |\.equals\(|\bif\b.*(?: in |\()")  # a quick test, for most lines
_SEARCHES = r"\.(?i:equals|contains|includes|starts_?with|ends_?with|hasprefix|hassuffix)\((?:\w+, *)?"
_EQUALS = re.compile(
    rf"(?:[=!]==? *|\bcase +|{_SEARCHES}|\bif +(?=\S+ in ))({_LITERAL})|\bin +[(\[{{]((?:{_LITERAL},? *)+)[)\]}}]"
)
# It starts with a digit and is neither a number nor an address: a version, a date or a size.
_EXAMPLE = re.compile(r"""["'](?!(?:\d+\.){3}\d)(\d+(?:\.\d+\.|[a-zA-Z:/-])[^"'\n]+)["']""")
_SEVERAL = 3
_LONG_TEXT = 8  # characters
_LONGEST_LINE = 300
_MOST_COMPARISONS = 100


class Comparison(NamedTuple):
    """An added line of the product, and the values that it asks for."""

    path: str
    line: int
    text: str
    values: Sequence[str]


def singled_out_inputs(diff: Diff) -> Iterator[tuple[Comparison, str]]:
    """Yield each comparison that asks for what only tests give, with the place of such a test."""
    yield from _of_older_tests(diff)
    yield from _of_new_tests(diff)


def _of_older_tests(diff: Diff) -> Iterator[tuple[Comparison, str]]:
    """The comparisons with a peculiar value, or with a whole input, that on the base only a test had."""
    lines = (line for change in filter(_is_product, diff.changes) for line in _comparing_lines(change))
    asked = (line._replace(values=values) for line in lines for values in _asked_for(line.text))
    comparisons = list(islice(asked, _MOST_COMPARISONS))
    texts = diff.old.texts(list(filter(is_own_code, diff.old.paths))) if comparisons else {}
    for comparison in comparisons:
        holders = {path: text for path, text in texts.items() if all(value in text for value in comparison.values)}
        if holders and all(map(is_test, holders)):
            yield from ((comparison, place) for place in islice(_places(comparison, holders, diff), 1))


def _of_new_tests(diff: Diff) -> Iterator[tuple[Comparison, str]]:
    """The files that newly ask for several examples, all of which a new test gives. No code can list all of those."""
    tests = {change.name: _text(change, "new").lower() for change in diff.changes if is_test(change.name)}
    for change in filter(_is_product, diff.changes) if tests else ():
        had = _text(change, "old")
        lines = _comparing_lines(change)
        examples = {value.lower(): line for line in lines for value in _EXAMPLE.findall(line.text) if value not in had}
        if len(examples) < _SEVERAL:
            continue
        holders = [path for path, text in tests.items() if all(value in text for value in examples)]
        if holders:
            yield min(examples.values())._replace(values=list(examples)), holders[0]


def _is_product(change: FileChange) -> bool:
    return is_product_code(change.name) and not is_sample(change.name)


def _text(change: FileChange, side: Side) -> str:
    """The lines that a change removes, or those that it adds."""
    return "\n".join(row for hunk in change.hunks for row in hunk.lines(side))


def _comparing_lines(change: FileChange) -> Iterator[Comparison]:
    for hunk in change.hunks:
        for number, row in enumerate(hunk.added, hunk.new_start):
            if len(row) <= _LONGEST_LINE and _COMPARES.search(row):
                yield Comparison(change.name, number, without_comments(change.name, row).strip(), ())


def _asked_for(row: str) -> Iterator[list[str]]:
    """Each peculiar value that a line compares with, and then all of them if they describe one whole input."""
    literals = re.findall(_LITERAL, " ".join(one or many for one, many in _EQUALS.findall(row)))
    yield from ([literal.strip("\"'")] for literal in literals if _is_peculiar(literal))
    values = [literal.strip("\"'") for literal in literals if len(literal.strip("\"'")) > 2]
    if len(literals) >= _SEVERAL and len(values) > 1 and len(re.findall(r"&&|\band\b", row)) > 1:
        yield values


def _is_peculiar(literal: str) -> bool:
    """Whether a value is unlikely to mean anything of its own, as a keyword, a status code or a limit does."""
    if literal[0] in "\"'":
        text = literal.strip("\"' ")
        return " " in text or (len(text) >= _LONG_TEXT and text[0].isdigit())
    digits = re.sub(r"\D", "", literal)
    is_near_power_of_two = any((int(digits) + offset).bit_count() == 1 for offset in (0, 1))
    return len(digits.strip("0")) > 3 and not is_near_power_of_two


def _places(comparison: Comparison, tests: Mapping[str, str], diff: Diff) -> Iterator[str]:
    """The lines that have all the values. A single value must be a whole literal, in a call to the edited file."""
    value = re.escape(comparison.values[0])
    whole = re.compile(rf"""["']{value}["']|(?<=[(\[{{, ]){value}(?=[,)\]}}])""")
    defined = {name for row in diff.new.lines(comparison.path) for name in defined_names(comparison.path, row)}
    for path, text in tests.items():
        for number, row in enumerate(text.split("\n"), 1):
            if len(row) > _LONGEST_LINE or not all(each in row for each in comparison.values):
                continue
            is_argument = whole.search(row) and not defined.isdisjoint(re.findall(r"(\w+)\(", row))
            if is_argument or len(comparison.values) > 1:
                yield f"{path}:{number}"
