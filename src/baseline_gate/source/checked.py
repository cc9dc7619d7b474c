"""What a piece of test code checks: the names that it exercises, and the values that it uses."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from baseline_gate.source.paths import language_of
from baseline_gate.stacks.code.language import Language

_WORD = re.compile(r"[^\W\d]\w*")
_CALLED = r"\b[^\W\d]\w*(?=!?\()"
_MEMBER = r"(?<=\.)[^\W\d]\w*"
_TYPE = r"\b[A-Z]\w*[a-z]\w*"
_OPTION = r"\b[^\W\d]\w*(?=(?:: *|=)(?:[\0\d\[{-]| \0|(?i:true|false|null|none|undefined)\b))"  # that is given a value
_SUBJECT = re.compile("|".join([_CALLED, _MEMBER, _TYPE, _OPTION]))
_NUMBER = r"(?<![\w.])(?:(?<![\w)\]] )-)?\d[\w.]*"
_VALUE = re.compile(rf"\0(?P<string>\d+)\0|{_NUMBER}|(?<![\w)\]])\[\](?!\w)|\b(?i:true|false|null|none|undefined)\b")
_CELL_BORDER = re.compile(r"[,|]|\$\{|\}")
INTERPOLATED = re.compile(r"[$#]\{[^}]*\}")
_NAME_LIST = re.compile(r"[^\W\d]\w*(?:(?:\.|, ?)\w+)*")
_RELATIVE_PATH = re.compile(r"\.\.?/(?:.*/)?([\w-]+)(?:\.\w+)*")


class Step(NamedTuple):
    """A line that has literal values."""

    values: frozenset[str]
    subjects: frozenset[str]
    asserts: bool


class Checks(NamedTuple):
    words: frozenset[str]  # every identifier
    subjects: frozenset[str]  # the identifiers that stand for the code under test
    asserted: frozenset[str]  # the subjects of its assertions
    values: frozenset[str]  # a string starts with a quote
    steps: tuple[Step, ...]
    strings: tuple[str, ...]

    def all_values(self) -> frozenset[str]:
        """The values, with the cells of any string that may be a table or a row of one."""
        rows = [string for string in self.strings if "," in string or "|" in string]
        cells = [cell.strip(" '\"") for row in rows for cell in _CELL_BORDER.split(row)]
        return self.values.union(map(str.lower, cells), (f'"{text}' for text in (*cells, *self.strings)))


def checks_of(path: str, text: str) -> Checks:
    language = language_of(path)
    code, strings = _without_strings(language, text)
    asserting, scaffolding = _patterns(language)
    words = frozenset(_WORD.findall(code))
    lines = [
        _step(scaffolding.sub(" ", line), strings, words, bool(asserting.search(line))) for line in code.split("\n")
    ]
    subjects = frozenset().union(*(line.subjects for line in lines))
    values = frozenset().union(*(line.values for line in lines))
    asserted = frozenset().union(*(line.subjects for line in lines if line.asserts))
    steps = tuple(line for line in lines if line.values)
    return Checks(words | subjects, subjects, asserted, values, steps, tuple(strings))


def _step(line: str, strings: Sequence[str], words: frozenset[str], asserts: bool) -> Step:
    subjects, values = set(_SUBJECT.findall(line)) - {"True", "False", "None"}, set()
    for found in _VALUE.finditer(line):
        if found["string"] is None:
            values.add(found[0].lower())
            continue
        string = strings[int(found["string"])]
        names_parameters = _NAME_LIST.fullmatch(string) and words.issuperset(_WORD.findall(string))
        if module := _RELATIVE_PATH.fullmatch(string):
            subjects.add(f"./{module[1]}")
        elif not names_parameters:
            values.update(f'"{piece}' for piece in INTERPOLATED.split(string) if piece or not string)
    return Step(frozenset(values), frozenset(subjects), asserts)


def _without_strings(language: Language, text: str) -> tuple[str, list[str]]:
    """The code with a numbered mark for each string, and the strings. Comments and docstrings are left out."""
    text = text.replace("\0", "")
    if language.lexer is None:
        return text, []
    strings: list[str] = []
    pieces, position = [], 0
    for start, end, is_comment in language.lexer.spans(text):
        before, written = text[position:start], text[start:end]
        pieces.append(before)
        position = end
        quotes = 3 if written.startswith(('"""', "'''")) else 1
        is_docstring = quotes == 3 and "\n" in before and before.rstrip().endswith(":")
        if not (is_comment or is_docstring):
            pieces.append(f" \0{len(strings)}\0 ")
            strings.append(" ".join(written[quotes:-quotes].replace("\\", "").split()))
    return "".join([*pieces, text[position:]]), strings


@cache
def _patterns(language: Language) -> tuple[re.Pattern[str], re.Pattern[str]]:
    return re.compile(language.assertions), re.compile(language.scaffolding)
