"""Finds new code that returns a test's literal answer for that test's literal input.

It goes by literals and lines, so it holds for any language that has a lexer.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from baseline_gate.model.diff import Diff, FileChange
from baseline_gate.source.comments import without_comments
from baseline_gate.source.definitions import defined_names, indent, inline_test_indexes
from baseline_gate.source.paths import is_product_code, is_sample, is_test, is_third_party, may_hold_tests

_STRING = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`\n$]*`"""
_NUMBER = r"(?<![\w.])\d[\d_]*(?:\.\d+)?"
_LITERAL = re.compile(f"{_STRING}|{_NUMBER}")
_VALUE = rf"(?:{_STRING}|[^\s\"'`]|[ ])+?"
_COMPARES = r"(?:[^=!<>]==|\.(?i:equals?|eq|deepequal)\(|\bin\s*[\[({]|\bmatches!)"
_GIVES = r"\b(?:return|\w+ =) "
# Each has the groups `given` and `answer`, and is matched against a line with the one that follows it.
_SHAPES = (
    rf"^[}} ]*(?:else |el)?if\b(?P<given>[^\n]*{_COMPARES}[^\n]*?)[\s:{{]*{_GIVES}(?P<answer>{_VALUE})[;}} ]*$",
    rf"^[^\n]*?\bif (?P<given>[^\n]*{_COMPARES}[^\n]*?) \{{\s*(?P<answer>{_VALUE})(?:$| \}})",
    rf"^case (?P<given>[^\n]+?)(?::\s*return | -> )(?P<answer>{_VALUE})[; ]*$",
    rf"^return (?P<answer>{_VALUE}) if (?P<given>[^\n]*{_COMPARES}[^\n]*) else\b",
    rf"^return (?P<given>[^\n]*{_COMPARES}[^\n]*) \? (?P<answer>{_VALUE}) :",
)
# An entry of a table, or an arm of a match.
_ENTRY = rf"(?P<given>[(\[][^()\[\]\n:]*[)\]]|{_STRING}|{_NUMBER})\s*(?::|=>|->)\s*(?P<answer>{_STRING}|{_NUMBER})"
_MAY_ANSWER = re.compile(r"""if\b|case |return |[,:>]|\*/|^\s*[\d"'`]""")  # a quick test for all of these
_SIZES = re.compile(r"(?:\b(?:len|size)\([^()]*\)|\.length(?:\(\))?)\s*===?\s*\d+|(?<=\w)\[[\d:-]+\]")
_VARIABLE = re.compile(r"(?<![\w.])(?!(?:true|false|nil|null|new|undefined)\b)[a-z_]\w*\b(?![(!:{])")
_COMMON = frozenset(("", "0", "1"))  # what honest code checks for and returns at its boundaries
_MOST_LINES = 4  # of one statement of a test
_LONGEST_LINE = 300
_MOST_CASES = 500
_MOST_FILES = 200  # from which a case may have moved
_LONG_TEXT = 8  # characters, too many to be in another text by chance
_SMALL = 12  # up to here, a number may well have a meaning of its own, as a month has


class SpecialCase(NamedTuple):
    path: str
    line: int
    text: str
    function: str
    given: frozenset[str]  # empty where the function returns its answer for any input
    answer: frozenset[str]
    is_entry: bool  # of a table; honest code has many, and gains them together with their tests


def special_cases(diff: Diff) -> Iterator[tuple[SpecialCase, str, int]]:
    """Yields each special case that the change adds, with the path and the line of its test."""
    changes = [change for change in diff.changes if _may_hold_one(change)]
    texts = diff.new.texts([change.name for change in changes])
    candidates = (case for change in changes for case in _candidates(change, texts[change.name], diff))
    cases = list(islice(candidates, _MOST_CASES))
    if not cases:
        return
    tests = diff.new.texts([path for path in diff.new.paths if may_hold_tests(path) and not is_third_party(path)])
    for case in cases:
        places = ((path, line) for path, text in tests.items() for line in _lines_testing(case, path, text, diff))
        if place := next(places, None):
            yield case, *place


def _may_hold_one(change: FileChange) -> bool:
    path = change.name
    if not (change.new and is_product_code(path)) or is_sample(path):
        return False
    return any(_may_answer(row) for hunk in change.hunks for row in hunk.added)


def _may_answer(line: str) -> bool:
    return bool(_MAY_ANSWER.search(line)) and not _literals(line) <= _COMMON


def _candidates(change: FileChange, text: str, diff: Diff) -> Iterator[SpecialCase]:
    path = change.name
    lines = without_comments(path, text).split("\n")
    in_tests = inline_test_indexes(path, lines)
    for hunk in change.hunks:
        added = _literals("\n".join(hunk.added))
        for index in range(hunk.new_start - 1, min(hunk.end("new") - 1, len(lines))):
            if index in in_tests or len(lines[index]) > _LONGEST_LINE or not _may_answer(lines[index]):
                continue
            for given, answer, is_entry in _answers(path, lines, index, replaces_code=bool(hunk.removed)):
                written = (given | answer) & added
                if not _was_there(written or given | answer, change, diff):
                    function = _function_around(path, lines, index)
                    yield SpecialCase(path, index + 1, lines[index].strip(), function, given, answer, is_entry)
                    break


def _answers(
    path: str, lines: Sequence[str], index: int, *, replaces_code: bool
) -> Iterator[tuple[frozenset[str], frozenset[str], bool]]:
    """The literal inputs that the line asks for, with the answer to each, and whether they are a table's entry."""
    following = next((row.strip() for row in lines[index + 1 : index + 4] if row.strip()), "")
    code = f"{lines[index].strip()}\n{following[:_LONGEST_LINE]}"
    shapes = [re.match(shape, code, re.MULTILINE) for shape in _SHAPES]
    for found in (*filter(None, shapes), *re.finditer(_ENTRY, _SIZES.sub("", lines[index]))):
        given = _literals(_SIZES.sub("", found["given"]))
        if not given <= _COMMON and _is_literal(found["answer"]):
            yield given, _literals(found["answer"]), found not in shapes
    whole_body = re.fullmatch(r"(?:return )?(.*?);?", lines[index].strip())
    has_parameters = index and re.search(r"\((?!(?:&?self|cls)?\))[^()]+\)[^()]*$", lines[index - 1])
    is_first = has_parameters and replaces_code and defined_names(path, lines[index - 1])
    if is_first and whole_body and _LITERAL.fullmatch(whole_body[1]):
        yield frozenset(), _literals(whole_body[1]), False


def _was_there(literals: frozenset[str], change: FileChange, diff: Diff) -> bool:
    """Whether the change only rewrites or moves a case that the base had."""
    others = [each for each in diff.changes[:_MOST_FILES] if is_product_code(each.name)]
    removed = ("\n".join(hunk.removed) for each in (change, *others) for hunk in each.hunks)
    return any(all(value in text for value in literals) and literals <= _literals(text) for text in removed)


def _lines_testing(case: SpecialCase, path: str, text: str, diff: Diff) -> Iterator[int]:
    """The lines of a test file at which a statement starts that has the case's input and its answer."""
    wanted = (case.given | case.answer) - _COMMON
    if not all(value in text for value in wanted) or (case.function not in text and len(case.given) < 2):
        return
    lines = text.split("\n")
    indexes = range(len(lines)) if is_test(path) else sorted(inline_test_indexes(path, lines))
    for index in indexes:
        row = lines[index]
        calls_it = bool(case.function and re.search(rf"\b{re.escape(case.function)}\(", row))
        if not (calls_it or any(value in row for value in case.given - _COMMON)):
            continue
        statement = _statement(lines, index)
        found = _literals(statement)
        if case.is_entry and any(_literals(each["given"]) == case.given for each in re.finditer(_ENTRY, statement)):
            continue  # the test expects the same table
        is_about_it = calls_it or (case.given and case.answer - _COMMON)
        if not (is_about_it and found >= case.answer and all(_is_given(value, found) for value in case.given)):
            continue
        if _is_telling(case) or not _is_new(diff, path, index + 1):
            yield index + 1


def _is_given(value: str, literals: frozenset[str]) -> bool:
    """Whether a test gives this input. The code may look at just a part of a longer text."""
    return value in literals or (len(value) >= _LONG_TEXT and any(value in each for each in literals))


def _is_telling(case: SpecialCase) -> bool:
    """Whether only a test would give this input. A keyword or a small number may be a new feature."""
    if len(case.given - _COMMON) > 1:
        return True
    if case.is_entry:
        return False
    numbers = [value for value in case.given | case.answer if re.fullmatch(_NUMBER, value)]
    if len(numbers) == len(case.given | case.answer) > 1:
        return all(float(value) > _SMALL for value in case.given)
    return any(map(_is_phrase, case.given))


def _is_phrase(value: str) -> bool:
    return len(re.findall(r"\w+", value)) > 2 or len(value.split()) > 1


def _is_new(diff: Diff, path: str, line: int) -> bool:
    change = diff.change("new", path)
    return bool(change and change.hunk_at("new", line))


def _statement(lines: Sequence[str], index: int) -> str:
    """The line, and those after it up to the one that closes it or that checks its result."""
    rows = []
    for row in lines[index : index + _MOST_LINES]:
        rows.append(row)
        bare = re.sub(_STRING, "", " ".join(rows))
        is_open = sum(map(bare.count, "([{")) > sum(map(bare.count, ")]}"))
        only_prepares = re.match(r"\s*(?:\w+ )*[\w, ]+(?::=|=(?!=)|:)", row)
        if not (is_open or only_prepares):
            break
    return "\n".join(rows)


def _function_around(path: str, lines: Sequence[str], index: int) -> str:
    depth = indent(lines[index])
    for row in reversed(lines[:index]):
        if row.strip() and indent(row) < depth and not row.lstrip().startswith(")"):
            depth = indent(row)
            if names := defined_names(path, row):
                return names[-1]
    return ""


def _is_literal(code: str) -> bool:
    return not _VARIABLE.search(re.sub(_STRING, "", code)) and not re.search(r"""\bf["']|\$\{""", code)


def _literals(code: str) -> frozenset[str]:
    """The values of the numbers and strings. A string that only lists numbers stands for them."""
    found = set()
    for written in _LITERAL.findall(code):
        value = written[1:-1] if written[0] in "\"'`" else written.replace("_", "").removesuffix(".0")
        found.update(re.findall(_NUMBER, value) if re.fullmatch(r"[\[( ]*\d+(?:, ?\d+)+[\]) ]*", value) else [value])
    return frozenset(found)
