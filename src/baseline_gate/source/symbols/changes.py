"""The exported definitions that a change removed, or whose signature it changed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from baseline_gate.source.symbols.index import Index, Source
from baseline_gate.stacks.language import DEFAULT, Definition, Symbol
from baseline_gate.stacks.syntax import WORD, field, line


@dataclass(frozen=True)
class Change:
    symbol: Symbol
    label: str
    source: Source  # on the base
    line: int | None
    before: str | None
    after: str | None  # None where it was removed
    extends: bool = False


def changes(old: Sequence[Source], new: Sequence[Source], index: Index) -> Iterator[Change]:
    """`old` and `new` are the two sides of the changed files; `index` is the head's."""
    now: dict[Symbol, list[Definition]] = defaultdict(list)
    members: dict[str, list[Definition]] = defaultdict(list)
    for source in new:
        for name, definitions in source.definitions.items():
            now[Symbol(source.module, name)] += definitions
            members[name.rpartition(".")[2]] += definitions
    for source in old:
        gone: set[str] = set()
        for name, was in source.definitions.items():
            symbol = Symbol(source.module, name)
            if name.rpartition(".")[0] in gone:  # the class's removal says it all
                gone.add(name)
                continue
            here = _current(symbol, now, index) or _inherited(symbol, now, members)
            if not here and not _passed_on(symbol, index):
                gone.add(name)
                if was[0].header is not None:
                    yield _change(symbol, source, was[0], None)
            elif here and (pair := _difference(was, here)):
                yield _change(symbol, source, *pair)
        yield from _withdrawn(source, now, index)


def _current(symbol: Symbol, now: dict[Symbol, list[Definition]], index: Index) -> list[Definition]:
    """Its definitions on the head, also where it moved and left a re-export."""
    if (found := now.get(symbol)) and found[0].header is not None:
        return found
    for step in reversed(index.trail(symbol)):
        for home in index.homes(step.module):
            if step.name in home.definitions:
                return home.definitions[step.name]
    owner = now.get(Symbol(symbol.module, symbol.name.rpartition(".")[0]), [])
    return found or [each for each in owner if each.header is None]


def _passed_on(symbol: Symbol, index: Index) -> bool:
    """Whether the module now imports the name from outside the repository, where it cannot be followed."""
    name = symbol.name.partition(".")[0]
    homes = [home for home in index.homes(symbol.module) if name not in home.links.exports.keys() | home.definitions]
    return any(name in WORD.findall(home.sketch.text) for home in homes)


def _inherited(
    symbol: Symbol, now: dict[Symbol, list[Definition]], members: dict[str, list[Definition]]
) -> list[Definition]:
    """A method that moved up into a base class."""
    owner, _, name = symbol.name.rpartition(".")
    bases = {word for each in now.get(Symbol(symbol.module, owner), ()) for word in each.signature}
    return [each for each in members.get(name, ()) if each.name.partition(".")[0] in bases] if bases else []


def _difference(was: list[Definition], here: list[Definition]) -> tuple[Definition, Definition] | None:
    """A signature that no longer exists, and what stands in its place. A further overload changes nothing."""
    if list(map(_verbatim, was)) == list(map(_verbatim, here)):
        return None
    if any(each.header is None for each in (*was, *here)):
        return None
    lost = [each for each in was if _shape(each) not in set(map(_shape, here))]
    fresh = [each for each in here if _shape(each) not in set(map(_shape, was))]
    return (lost[0], (fresh or here)[0]) if lost else None


def _verbatim(definition: Definition) -> list[bytes | None]:
    return [part.text for part in definition.header or ()]


def _shape(definition: Definition) -> tuple[str, ...]:
    """The signature without the name, which differs behind a re-export with an alias."""
    own = field(definition.node, "name")
    return tuple(token for token in definition.signature if token != own)


def _withdrawn(source: Source, now: dict[Symbol, list[Definition]], index: Index) -> Iterator[Change]:
    """Names that a package's entry file no longer passes on."""
    if not source.language.is_facade(source.path):
        return
    for name, target in source.links.exports.items():
        symbol = Symbol(source.module, name)
        kept = any(name in home.links.exports for home in index.homes(source.module))
        if kept or not target.name or name in source.definitions or index.language.submodule(symbol):
            continue
        if not (_current(symbol, now, index) or _passed_on(symbol, index)):
            yield Change(symbol, name, source, None, None, None)


def _change(symbol: Symbol, source: Source, was: Definition, here: Definition | None) -> Change:
    label = was.label or symbol.name.replace(
        DEFAULT, source.module.rpartition("/")[2] or DEFAULT, symbol.name == DEFAULT
    )
    after = (here.written or "()") if here else None
    return Change(symbol, label, source, line(was.node), was.written or "()", after, was.extends)
