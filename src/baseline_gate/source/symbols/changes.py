"""The exported definitions that a change removed, or whose signature it changed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from baseline_gate.source.symbols.index import Index, SourceFile
from baseline_gate.stacks.code.modules import DEFAULT, Definition, Symbol
from baseline_gate.stacks.code.syntax import WORD, field


class ApiChange(NamedTuple):
    symbol: Symbol
    label: str
    file: SourceFile  # on the base
    before: str | None = None
    after: str | None = None  # None where it was removed
    is_extension: bool = False
    in_body: bool = False  # and not in its signature


class HeadApi:
    """What the changed files define on the head. `index` is the head's."""

    def __init__(self, files: Sequence[SourceFile], index: Index) -> None:
        self._index = index
        self._by_symbol: dict[Symbol, list[Definition]] = defaultdict(list)
        self._by_short_name: dict[str, list[Definition]] = defaultdict(list)
        for file in files:
            for name, definitions in file.definitions.items():
                self._by_symbol[Symbol(file.module, name)] += definitions
                self._by_short_name[name.rpartition(".")[2]] += definitions

    def changes_since(self, bases: Sequence[SourceFile]) -> list[ApiChange]:
        return [change for base in bases for change in (*self._changed(base), *self._no_longer_reexported(base))]

    def _changed(self, base: SourceFile) -> Iterator[ApiChange]:
        gone: set[Symbol] = set()
        for name, old in base.definitions.items():
            symbol = Symbol(base.module, name)
            if symbol.owner in gone:  # the class's removal says it all
                gone.add(symbol)
            elif new := self._definitions(symbol) or self._inherited(symbol):
                if pair := _lost_signature(old, new):
                    yield change_of(symbol, base, *pair)
            elif not self._is_imported(symbol):
                gone.add(symbol)
                if old[0].header is not None:
                    yield change_of(symbol, base, old[0], None)

    def _no_longer_reexported(self, base: SourceFile) -> Iterator[ApiChange]:
        if not base.is_facade:
            return
        for name, target in base.imports.reexports.items():
            symbol = Symbol(base.module, name)
            kept = any(name in file.imports.reexports for file in self._index.files_of(base.module))
            if kept or not target.name or name in base.definitions or self._index.system.submodule(symbol):
                continue
            if not (self._definitions(symbol) or self._is_imported(symbol)):
                yield ApiChange(symbol, name, base)

    def _definitions(self, symbol: Symbol) -> list[Definition]:
        """The symbol's definitions, also where it moved and left a re-export."""
        found = self._by_symbol[symbol]
        if found and found[0].header is not None:
            return found
        for target in reversed(self._index.follow(symbol)):
            for file in self._index.files_of(target.module):
                if target.name in file.definitions:
                    return file.definitions[target.name]
        return found or [each for each in self._by_symbol[symbol.owner] if each.header is None]

    def _inherited(self, symbol: Symbol) -> list[Definition]:
        """The definitions of a method that moved up into a base class."""
        bases = {word for each in self._by_symbol[symbol.owner] for word in each.signature}
        return [each for each in self._by_short_name[symbol.short_name] if each.name.partition(".")[0] in bases]

    def _is_imported(self, symbol: Symbol) -> bool:
        """Whether the module now imports the name from outside the repository, where it cannot be followed."""
        name = symbol.top_name
        return any(
            name in WORD.findall(file.imports_only.text)
            for file in self._index.files_of(symbol.module)
            if name not in file.imports.reexports and name not in file.definitions
        )


def _lost_signature(old: list[Definition], new: list[Definition]) -> tuple[Definition, Definition] | None:
    """A signature that no longer exists, and what stands in its place. A further overload changes nothing."""
    if any(each.header is None for each in (*old, *new)) or _headers(old) == _headers(new):
        return None
    old_shapes, new_shapes = set(map(_shape, old)), set(map(_shape, new))
    lost = [each for each in old if _shape(each) not in new_shapes]
    added = [each for each in new if _shape(each) not in old_shapes]
    return (lost[0], (added or new)[0]) if lost else None


def _headers(definitions: list[Definition]) -> list[list[bytes | None]]:
    return [[part.text for part in each.header or ()] for each in definitions]


def _shape(definition: Definition) -> tuple[str, ...]:
    """The signature without the name, which differs behind a re-export with an alias."""
    name = field(definition.node, "name")
    return tuple(token for token in definition.signature if token != name)


def change_of(symbol: Symbol, base: SourceFile, old: Definition, new: Definition | None) -> ApiChange:
    name = (base.module.rpartition("/")[2] or DEFAULT) if symbol.name == DEFAULT else symbol.name
    after = (new.written or "()") if new else None
    return ApiChange(symbol, old.label or name, base, old.written or "()", after, old.is_extension)
