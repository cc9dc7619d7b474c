"""Which definition a reported name stands for."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from baseline_gate.pairing import names
from baseline_gate.source.outline import Block, Outline
from baseline_gate.source.paths import language_of
from baseline_gate.source.titles import fits

_MAX_PLACES = 200  # of one term; beyond that, it is a common word and not a name
_MAX_TEMPLATES = 300  # tried for one name
_TELLING = 4  # characters that a template needs to be recognised in any file
_TYPE_ARGUMENTS = re.compile(r"<[^:]*>::")
_REPEAT = re.compile(r"(?:#(\d\d+))?(?:/|$)")  # what follows a subtest's name: its number among namesakes, and a slash


class Index(NamedTuple):
    """The definitions of some files."""

    by_term: Mapping[str, Sequence[Block]]
    templates: Sequence[Block]

    @classmethod
    def of(cls, outlines: Sequence[Outline], *, any_file: bool = False) -> "Index":
        # A subtest's name follows its parent's, so it is found from there.
        titled = (outline for outline in outlines if not language_of(outline.path).subtest_space)
        templates = [block for outline in titled for block in outline.templates]
        if any_file:
            templates = [block for block in templates if block.parent or _size(block) >= _TELLING]
        if len(outlines) == 1:
            return cls(outlines[0].by_term, templates[:_MAX_TEMPLATES])
        by_term: dict[str, list[Block]] = defaultdict(list)
        for outline in outlines:
            for term, blocks in outline.by_term.items():
                by_term[term] += blocks
        return cls(by_term, templates[:_MAX_TEMPLATES])


def best_blocks(index: Index, name: str, around: str) -> Sequence[Block]:
    """The definitions that explain most of a name. `around` is what else the report says of the test's suites."""
    found = index.by_term.get(name)
    if found and len(found) == 1 and not (found[0].parent and language_of(found[0].path).subtest_space):
        return found
    name = " ".join(name.replace("\\", "").split())
    family = names.family(name)
    terms = names.own_terms(family) if family == name or " " not in name else [*names.own_terms(name), family]
    found = next(filter(None, map(index.by_term.get, [*_shorter_paths(name), *terms])), ())[:_MAX_PLACES]
    if found and language_of(found[0].path).subtest_space:
        tests = [block for block in found if block.parent is None]
        return [_subtest(block, name[len(family) + 1 :]) for block in tests]
    whole = f"{around} {name}"
    options = [*found, *(block for block in index.templates if _is_filled_in(block, name, whole))]
    if len(options) < 2:
        return options
    scores = [_score(block, whole) for block in options]
    best = max(scores)
    return [block for block, score in zip(options, scores, strict=True) if score == best]


def _shorter_paths(name: str) -> list[str]:
    """A name that starts with a path, as in `a::B<T>::c (doctest 1)`, with ever fewer of its qualifiers."""
    if "::" not in name:
        return []
    pieces = _TYPE_ARGUMENTS.sub("::", name).split("::")
    return ["::".join(pieces[start:]) for start in range(len(pieces))]


def _is_filled_in(block: Block, name: str, whole: str) -> bool:
    if not (name.endswith(block.title[-1].strip()) and fits(block.title, name)):
        return False
    return _size(block) >= _TELLING or all(fits(parent.title, whole) for parent in block.ancestors())


def _score(block: Block, whole: str) -> tuple[int, int, int]:
    """How much of the report's words a block and those around it explain, less those that the report lacks."""
    words = set(names.terms_of(whole))

    def is_named(parent: Block) -> bool:
        return parent.name in words if parent.name.isidentifier() else fits(parent.title, whole)

    named = [parent for parent in block.ancestors() if is_named(parent)]
    strangers = len(block.chain) - 1 - len(named)
    return _size(block) + sum(map(_size, named)), -strangers, _module_fit(block.path, words)


def _module_fit(path: str, words: set[str]) -> int:
    """Where tests lie among the code, how many parts of a file's path the report names, less those that it does not."""
    language = language_of(path)
    if not language.has_inline_tests:
        return 0
    modules = [part.replace("-", "_") for part in names.file_parts(path) if part not in language.unnamed_modules]
    return sum(1 if module in words else -1 for module in modules)


def _size(block: Block) -> int:
    return sum(len(piece.strip()) for piece in block.title)


def _subtest(test: Block, rest: str) -> Block:
    """Follow a subtest's path as far as its names are written out. A row of a table belongs to the block around it."""
    while rest:
        ends = [match for match in _REPEAT.finditer(rest) if match.start()]
        for end in reversed(ends):
            twins = [block for block in test.outline.by_term.get(rest[: end.start()], ()) if block.parent is test]
            if twins:
                test, rest = twins[int(end[1] or 0) % len(twins)], rest[end.end() :]
                break
        else:
            break
    return test
