"""How far a change reaches: the definitions that it changed, their users, and the users of whole files."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from baseline_gate.model.diff import Diff, FileChange
from baseline_gate.source.paths import is_test
from baseline_gate.source.symbols.changes import Change, changes
from baseline_gate.source.symbols.index import LANGUAGES, Budget, Index, Source, language_of
from baseline_gate.source.symbols.users import module_users, package_users, passes_on
from baseline_gate.source.symbols.uses import Reader
from baseline_gate.stacks.language import Definition, Symbol
from baseline_gate.stacks.syntax import WORD, line, text

_FEW = 100  # changed files; with more, it pays to ask first which of them anything imports
_DECLARES = re.compile(r"\b(?:def|class|func|fun|function|export|exports|public|interface|type)\b")


@dataclass
class Changes:
    found: list[Change] = field(default_factory=list)
    unreadable: list[str] = field(default_factory=list)
    budget: Budget = field(default_factory=Budget)


class Radius:
    def __init__(self, diff: Diff) -> None:
        self._diff = diff
        paths = frozenset([*diff.old.paths, *diff.new.paths])
        self._old = {kind: Index(kind, diff.old, paths) for kind in LANGUAGES}
        self._new = {kind: Index(kind, diff.new, paths) for kind in LANGUAGES}
        self._touched = set(diff.paths)

    @cached_property
    def exposed(self) -> list[FileChange]:
        """The changed files that an untouched one could use."""
        found = []
        for kind, index in self._new.items():
            own = [c for c in self._diff.changes if c.old and language_of(c.old) is kind and not _holds_tests(c.old)]
            if not own or self._touched.issuperset(index.files):
                continue
            if len(own) > _FEW:
                bases = self._old[kind].load([change.old or "" for change in own])
                modules = {module for module in {base.module for base in bases} if self._is_reached(index, module)}
                own = [change for change, base in zip(own, bases, strict=True) if base.module in modules]
            found += own
        return found

    def _is_reached(self, index: Index, module: str) -> bool:
        importers = index.importers(module)
        return any(each.path not in self._touched for each in importers) or any(
            passes_on(each, module) for each in importers
        )

    def changes(self, files: Collection[FileChange]) -> Changes:
        result = Changes()
        for kind, index in self._new.items():
            own = [change for change in files if change.old and language_of(change.old) is kind]
            arrived = [c.new for c in self._diff.changes if own and c.new and language_of(c.new) is kind]
            heads = dict(zip(arrived, index.load(arrived), strict=True))
            bases = self._old[kind].load([change.old or "" for change in own])
            old, new = [], []
            for change, base in sorted(zip(own, bases, strict=True), key=lambda pair: not _declares(pair[0])):
                head = [heads.pop(change.new)] if change.new in heads else []
                if not result.budget.allows(base.path, base, *head):
                    continue
                if head and _is_unreadable(base, head[0], change):
                    result.unreadable.append(head[0].path)
                else:
                    old.append(base)
                    new += head
            found = list(changes(old, new, index))
            # What seems removed may have moved to another file of its package, or up into a base class.
            gone = {change.symbol.name.rpartition(".")[2] for change in found if change.after is None}
            spare = Budget(Budget().left // 4, result.budget.skipped)
            homes = [each for each in heads.values() if gone and not gone.isdisjoint(_added(self._diff, each.path))]
            homes = [each for each in homes if spare.allows(each.path, each)]
            result.found += changes(old, new + homes, index) if homes else found
        return result

    def uses(self, found: Collection[Change], budget: Budget) -> Iterator[tuple[Change, str, list[int]]]:
        """Each untouched file that uses a changed definition, with the lines."""
        asked: dict[str, list[tuple[Change, set[str], list[Symbol]]]] = defaultdict(list)
        searches: dict[tuple[str, str], tuple[list[Symbol], dict[str, set[str]]]] = {}  # one serves a whole class
        for change in found:
            owner, _, member = change.symbol.name.rpartition(".")
            index, key = self._index(change.source.path), (change.source.path, f"{owner}." if owner else member)
            if key not in searches:
                makers = _makers(change.source, owner) if owner else []
                names = {symbol.name.partition(".")[0] for symbol in (change.symbol, *makers)}
                searches[key] = makers, index.audience(change.symbol.module, names)
            makers, audience = searches[key]
            for path, words in audience.items():
                if path not in self._touched and (not owner or member in index.load([path])[0].text):
                    asked[path].append((change, words, makers))
        for path in sorted(asked):
            index = self._index(path)
            (source,) = index.load([path])
            if budget.allows(path, source):
                reader = Reader(index, source)
                for change, words, makers in asked[path]:
                    if lines := reader.lines(change, words, makers):
                        yield change, path, lines

    def users(self, paths: Collection[str], budget: Budget) -> dict[str, int]:
        """How many files use each of these. Only imports are parsed, so this is cheap even for a hub."""
        counts = dict.fromkeys(paths, 0)
        for kind, index in self._new.items():
            own = index.load([path for path in paths if language_of(path) is kind])
            found = package_users(index, own, budget) if kind.packaged else module_users(index, own)
            counts |= {path: len(users - {path}) for path, users in found.items()}
        return counts

    def function_at(self, path: str, lines: int) -> str | None:
        """The exported definition that holds most of the lines in this bitmap."""
        if not language_of(path):
            return None
        (source,) = self._index(path).load([path])

        def held(each: Definition) -> int:
            return ((lines & ((2 << each.node.end_point[0] + 1) - 1)) >> line(each.node)).bit_count()

        owners = {name.rpartition(".")[0] for name in source.definitions}
        inner = [each for name, group in source.definitions.items() if name not in owners for each in group]
        best = max((each for each in inner if each.header is not None), key=held, default=None)
        return (best.label or best.name) if best and held(best) else None

    def _index(self, path: str) -> Index:
        kind = language_of(path)
        assert kind
        return self._new[kind]


@lru_cache(maxsize=1)
def radius(diff: Diff) -> Radius:
    """Several rules ask about one diff, and should read its files once."""
    return Radius(diff)


def _holds_tests(path: str) -> bool:
    """Unlike a helper beside it, such a file exports nothing."""
    name = path.rpartition("/")[2]
    return is_test(name) and name != "conftest.py"


def _declares(change: FileChange) -> bool:
    """Whether the edit is likely to touch a definition, and so should come first."""
    return change.old != change.new or any(_DECLARES.search(row) for hunk in change.hunks for row in hunk.removed)


def _added(diff: Diff, path: str) -> list[str]:
    change = diff.change("new", path)
    return WORD.findall(" ".join(row for hunk in (change.hunks if change else ()) for row in hunk.added))


def _is_unreadable(base: Source, head: Source, change: FileChange) -> bool:
    """Whether a syntax error, or a binary or huge file, hides a definition, which must not be called removed."""
    emptied = change.hunks and not any(hunk.added for hunk in change.hunks)
    if not head.root.has_error and (head.text or emptied):
        return False
    return any(
        name not in head.definitions
        or any(part.has_error for each in head.definitions[name] for part in each.header or ())
        for name in base.definitions
    )


def _returns(definition: Definition, name: str) -> bool:
    parts = definition.header or ()
    first = next(
        (index for index, part in enumerate(parts) if "parameter" in part.type and text(part)[:1] == "("), None
    )
    return first is not None and any(name in WORD.findall(text(part)) for part in parts[first + 1 :])


def _makers(source: Source, owner: str) -> list[Symbol]:
    """Functions beside a class that are declared to return it, or return a new one."""
    word = re.escape(owner.rpartition(".")[2])
    made = re.compile(rf"return\s+(?:new\s+|&)?{word}\b".encode())
    return [
        Symbol(source.module, name)
        for name, group in source.definitions.items()
        if name != owner and "." not in name
        if any(_returns(each, owner) or made.search(each.node.text or b"") for each in group)
    ]
