"""The tests and suites that a file defines, and how they nest."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

from baseline_gate.source.comments import line_starts, without_comments
from baseline_gate.source.definitions import extent, indent, lines_defining_tests
from baseline_gate.source.paths import language_of
from baseline_gate.source.titles import Title, read_title
from baseline_gate.stacks.code.language import Example, Language

_IDENTIFIER = re.compile(r"\w+")
_MODIFIERS = r"only|skip|todo|each|for|concurrent|sequential|serial|parallel|fail\w*|fixme|describe|\w*[iI]f"

_Found = tuple[Title, str, Sequence[str]]  # a block's title, its spelling, and its terms


@dataclass(slots=True, eq=False)
class Block:
    """The definition of a test, or of a class or group around tests."""

    outline: "Outline"
    line: int
    title: Title
    spelling: str  # of the title, in the source
    parent: "Block | None"
    example: Example | None = None

    @property
    def path(self) -> str:
        return self.outline.path

    @property
    def name(self) -> str:
        return "…".join(self.title)

    @property
    def is_template(self) -> bool:
        """Whether values are filled into its title when it runs."""
        return len(self.title) > 1

    @property
    def chain(self) -> tuple[str, ...]:
        """Its name after those of the blocks around it."""
        return (*self.parent.chain, self.name) if self.parent else (self.name,)

    def ancestors(self) -> Iterator["Block"]:
        block = self.parent
        while block:
            yield block
            block = block.parent

    def span(self) -> range:
        """The indexes of its lines, from its decorators to the end of its body."""
        return self.example.span if self.example else extent(self.outline.lines, self.line - 1)

    def text(self) -> str:
        """Its source without its title."""
        if self.example:
            return self.example.code
        span = self.span()
        lines = self.outline.lines
        own = "\n".join(lines[self.line - 1 : span.stop]).replace(self.spelling, "", 1)
        return "\n".join([*lines[span.start : self.line - 1], own])


class Outline:
    """The blocks of one file, in order."""

    def __init__(self, path: str, lines: Sequence[str]) -> None:
        self.path, self.lines = path, lines
        self.blocks: list[Block] = []
        self.by_term: dict[str, list[Block]] = {}  # by what a report may call them
        self.templates: list[Block] = []
        self._read(language_of(path))
        self._read_examples(language_of(path))

    def with_chain(self, chain: tuple[str, ...]) -> Sequence[Block]:
        return self._by_chain.get(chain, ())

    @cached_property
    def _by_chain(self) -> dict[tuple[str, ...], list[Block]]:
        chains = defaultdict(list)
        for block in self.blocks:
            chains[block.chain].append(block)
        return chains

    def _read(self, language: Language) -> None:
        patterns = _patterns(language)
        around: list[tuple[int, Block]] = []  # the open blocks, with their indentation
        for number, line in lines_defining_tests(self.path, self.lines):
            depth = indent(line)
            while around and around[-1][0] >= depth:
                around.pop()
            found = self._titled(language, number) if patterns.call.search(line) else []
            for title, spelling, terms in found or self._named(language, patterns, number):
                block = Block(self, number, title, spelling, around[-1][1] if around else None)
                around.append((depth, block))
                self.blocks.append(block)
                if found and block.is_template:
                    self.templates.append(block)
                for term in terms:
                    self.by_term.setdefault(term, []).append(block)

    def _read_examples(self, language: Language) -> None:
        for example in language.examples(self.lines) if language.examples else ():
            block = Block(self, example.span.start + 1, (example.name,), "", None, example)
            self.blocks.append(block)
            self.by_term.setdefault(example.name, []).append(block)

    def _titled(self, language: Language, number: int) -> list[_Found]:
        text, starts = self._code
        found: list[_Found] = []
        for call in _patterns(language).call.finditer(text[starts[number - 1] : starts[number] - 1]):
            read = read_title(text, starts[number - 1] + call.end(), call[0].strip())
            if read is None:
                continue
            title, spelling = read
            if language.subtest_space:
                title = tuple(piece.replace(" ", language.subtest_space) for piece in title)
            found.append((title, spelling, title if len(title) == 1 else ()))
        return found

    def _named(self, language: Language, patterns: "_Patterns", number: int) -> list[_Found]:
        line = self.lines[number - 1]
        header = line.strip()
        if header.startswith(("//", "/*", "* ", "# ")):
            return []
        found = patterns.named.search(line)
        if found is None:  # in a macro or a generic function, any word may be the name
            return [((header,), header, _IDENTIFIER.findall(line))] if patterns.other.match(line) else []
        name = found[1].strip("`")
        if not language.display_name:
            return [((name,), name, (name,))]
        decorators = self.lines[extent(self.lines, number - 1).start : number]
        return [((name,), name, (name, *re.findall(language.display_name, "\n".join(decorators))))]

    @cached_property
    def _code(self) -> tuple[str, list[int]]:
        """The text without comments, and where each line starts in it."""
        text = without_comments(self.path, "\n".join(self.lines))
        return text, line_starts(text)


def sole_definition(path: str, lines: Sequence[str], name: str) -> int | None:
    """The line that defines a function which its file names nowhere else. It takes a fraction of an outline's time."""
    language = language_of(path)
    numbers = [number for number, line in enumerate(lines, 1) if name in line]
    if len(numbers) != 1 or language.subtest_space:
        return None
    line = lines[numbers[0] - 1]
    is_titled = _patterns(language).call.search(line)  # which may stand in a comment, or go on below
    return numbers[0] if not is_titled and name in Outline(path, [line]).by_term else None


class _Patterns(NamedTuple):
    call: re.Pattern[str]  # that takes a title, at the start of a statement
    named: re.Pattern[str]  # a keyword, and the name after it
    other: re.Pattern[str]


@cache
def _patterns(language: Language) -> _Patterns:
    keywords, statement = language.test_keywords, r"(?:^|=>|[{;])\s*(?:await |return )?"
    return _Patterns(
        call=re.compile(rf"{statement}(?:\w+\.)?(?:{language.titled_calls})\b(?:\.(?:{_MODIFIERS})\b)*"),
        named=re.compile(rf"\b(?:{keywords})\s+(?:\([^)]*\)\s*)?(\w+|`[^`]+`)"),
        other=re.compile(rf"[^(\"'=]*\b(?:{keywords})(?:\s*<|(?<=[A-Z])\s*\()"),
    )
