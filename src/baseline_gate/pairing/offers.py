"""What a test of the head has to show: its own names and values, and those of the tables and helpers that it uses."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from baseline_gate.model.diff import Diff
from baseline_gate.pairing.locate import locator
from baseline_gate.source.checked import INTERPOLATED, Checks, checks_of
from baseline_gate.source.definitions import declared_names, extent, indent
from baseline_gate.source.outline import Block, Outline

_REACH = 300  # lines above a test that may hold the table of a loop around it
_TOKEN = re.compile(r"\w+|\S")
_LONG_STRING = 5  # tokens; a shorter string stands in too many others
_MOST_STRINGS = 50  # that a value is looked for in


@dataclass(frozen=True)
class Content:
    """The names and values that stand in some source."""

    words: frozenset[str] = frozenset()
    values: frozenset[str] = frozenset()
    strings: tuple[str, ...] = ()
    subjects: frozenset[str] = frozenset()

    @classmethod
    def of(cls, checks: Checks) -> "Content":
        return cls(checks.words, checks.all_values(), checks.strings, checks.subjects)

    def __or__(self, other: "Content") -> "Content":
        words, values = self.words | other.words, self.values | other.values
        return Content(words, values, self.strings + other.strings, self.subjects | other.subjects)

    def has(self, value: str) -> bool:
        """Whether it has the value: as it is, filled into a template, or as a long string that has grown."""
        if value in self.values:
            return True
        if not value.startswith('"'):
            return False
        text = value[1:]
        if any(self._fills(pieces, text) for pieces in self._templates):
            return True
        tokens = _TOKEN.findall(text)
        return len(tokens) >= _LONG_STRING and any(_is_subsequence(tokens, longer) for longer in self._long_strings)

    def _fills(self, pieces: Sequence[str], text: str) -> bool:
        if not text.startswith(pieces[0]):
            return False
        rest = text[len(pieces[0]) :]
        for piece in pieces[1:-1]:
            cell, found, rest = rest.partition(piece or "\0")
            if not (found and self._has_cell(cell)):
                return False
        return rest.endswith(pieces[-1]) and self._has_cell(rest.removesuffix(pieces[-1]))

    def _has_cell(self, text: str) -> bool:
        return text.lower() in self.values or f'"{text}' in self.values

    @cached_property
    def _templates(self) -> list[list[str]]:
        return [pieces for pieces in map(INTERPOLATED.split, self.strings) if len(pieces) > 1][:_MOST_STRINGS]

    @cached_property
    def _long_strings(self) -> list[list[str]]:
        return [tokens for tokens in map(_TOKEN.findall, self.strings) if len(tokens) > _LONG_STRING][:_MOST_STRINGS]


class Offer(NamedTuple):
    """The content of one test of the head."""

    own: Content  # with the loops around it
    used: Mapping[str, Content]  # by the name of each table and helper
    before: Content  # what it had already

    def to(self, words: Collection[str]) -> Content:
        """Its content for a test with these words. A helper that both use says nothing of either."""
        content = self.own
        for name, used in self.used.items():
            if name not in words:
                content |= used
        return content


class Offers:
    """Reads the head's tests, each once."""

    def __init__(self, diff: Diff) -> None:
        self._diff = diff
        self._offers: dict[Block, Offer] = {}
        self._added: dict[str, set[int]] = {}
        self._declared: dict[str, dict[str, list[int]]] = {}
        self._helpers: dict[tuple[str, int], tuple[Content, Content]] = {}

    def of(self, block: Block) -> Offer:
        if block not in self._offers:
            self._offers[block] = self._offer(block)
        return self._offers[block]

    def attributes_of(self, old_class: Block) -> Content:
        """What the head's version of a class sets outside its methods, for the tests that it inherits."""
        path = self._diff.successor(old_class.path)
        namesakes = locator(self._diff.new, "").outline(path).with_chain(old_class.chain) if path else ()
        if not namesakes:
            return Content()
        new_class = namesakes[0]
        methods = {index for block in new_class.outline.blocks if block.parent is new_class for index in block.span()}
        return _read(new_class.outline, set(new_class.span()) - methods)

    def _offer(self, block: Block) -> Offer:
        outline, span, added = block.outline, block.span(), self._added_indexes(block.path)
        groups = {each.line - 1 for each in block.ancestors() if not each.is_template}
        loops = set(_enclosing_headers(outline.lines, span.start)) - groups
        own = Content.of(checks_of(block.path, block.text())) | _read(outline, loops & added)
        before = _read(outline, (index for index in span if index not in added))
        if earlier := self._earlier_version(block):  # it may have grown by lines that were another test's
            had = checks_of(earlier.path, earlier.text())
            before = Content(before.words & had.words, before.values & had.all_values(), had.strings)
        used: dict[str, Content] = {}
        for name, index in self._declarations(block, own.words.union(own.strings, _read(outline, loops).words)):
            offered, old = self._helper(outline, index)
            used[name] = used.get(name, Content()) | offered
            before |= old
        return Offer(own, used, before)

    def _helper(self, outline: Outline, index: int) -> tuple[Content, Content]:
        """What a helper lends, and how much of that it had before. Its old values were never the test's."""
        key = (outline.path, index)
        if key not in self._helpers:
            span, added = extent(outline.lines, index), self._added_indexes(outline.path)
            old = Content(_read(outline, (each for each in span if each not in added)).words)
            offered = old | _read(outline, added.intersection(span))
            # A test uses only a part of a class.
            is_class = sum(block.line - 1 in span for block in outline.blocks) > 2
            self._helpers[key] = (Content(), Content()) if is_class else (offered, old)
        return self._helpers[key]

    def _earlier_version(self, new: Block) -> Block | None:
        change = self._diff.change("new", new.path)
        if not (change and change.old):
            return None
        return next(iter(locator(self._diff.old, "").outline(change.old).with_chain(new.chain)), None)

    def _declarations(self, block: Block, words: Iterable[str]) -> Iterator[tuple[str, int]]:
        """Where the test's own file declares the names that it uses, outside any other test."""
        lines, declared = block.outline.lines, self._declared_in(block.outline)
        depth = indent(lines[block.line - 1])
        own = {each.line - 1 for each in (block, *block.ancestors())}
        for word in words:
            for index in declared.get(word, ())[:3]:
                if index not in own and indent(lines[index]) <= depth:
                    yield word, index

    def _declared_in(self, outline: Outline) -> dict[str, list[int]]:
        if outline.path not in self._declared:
            declared: dict[str, list[int]] = {}
            for index, line in sorted(enumerate(outline.lines), key=lambda each: indent(each[1])):
                # Without its parameters, which no other test can name.
                for name in declared_names(outline.path, ["".join(line.partition("(")[:2])]):
                    declared.setdefault(name, []).append(index)
            self._declared[outline.path] = declared
        return self._declared[outline.path]

    def _added_indexes(self, path: str) -> set[int]:
        if path not in self._added:
            change = self._diff.change("new", path)
            self._added[path] = {line - 1 for line in change.added_lines()} if change else set()
        return self._added[path]


def _read(outline: Outline, indexes: Iterable[int]) -> Content:
    text = "\n".join(outline.lines[index] for index in sorted(indexes))
    return Content.of(checks_of(outline.path, text)) if text else Content()


def _is_subsequence(tokens: Sequence[str], longer: Sequence[str]) -> bool:
    rest = iter(longer)
    return all(token in rest for token in tokens)


def _enclosing_headers(lines: Sequence[str], start: int) -> Iterator[int]:
    """The lines that open the loops and groups around a test, with any table that is written into them."""
    depth, in_table = indent(lines[start]), False
    for index in range(start - 1, max(start - _REACH, -1), -1):
        line = lines[index]
        if not (depth or in_table):
            return
        if not line.strip():
            continue
        if in_table:
            in_table = indent(line) > depth
            yield index
        elif indent(line) < depth:
            depth, in_table = indent(line), line.lstrip().startswith(("]", ")", "}"))
            yield index
