"""The source files of one commit, read and parsed only as far as a question needs."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from baseline_gate.model.diff import Tree
from baseline_gate.stacks.go.symbols import Go
from baseline_gate.stacks.jvm.symbols import Jvm
from baseline_gate.stacks.language import DEFAULT, Definition, Language, Links, Symbol
from baseline_gate.stacks.node.symbols import JavaScript
from baseline_gate.stacks.python.symbols import Python
from baseline_gate.stacks.syntax import extension, parse

if TYPE_CHECKING:
    from tree_sitter import Node

LANGUAGES: tuple[type[Language], ...] = (Python, JavaScript, Go, Jvm)
_BY_EXTENSION = {name: language for language in LANGUAGES for name in language.extensions}
_FOREIGN = frozenset(["node_modules", "vendor", "site-packages"])
# Characters that each step may parse. Counting them, not seconds, gives the same report on every machine.
_BUDGET = 2_000_000
_WORD = re.compile(r"\w+")
_RELATIVE = re.compile(r"""from \.+ import|['"][./]+(?:index[.\w]*)?['"]""")  # names a package by dots alone


def language_of(path: str) -> type[Language] | None:
    language = _BY_EXTENSION.get(extension(path))
    return None if language is None or _is_foreign(path) else language


def _is_foreign(path: str) -> bool:
    return path.endswith(".min.js") or not _FOREIGN.isdisjoint(path.split("/"))


@dataclass(eq=False)
class Source:
    language: Language
    path: str
    text: str

    @cached_property
    def data(self) -> bytes:
        return self.text.encode(errors="replace")

    @cached_property
    def root(self) -> "Node":
        return parse(self.path, self.data)

    @cached_property
    def module(self) -> str:
        return self.language.module(self.path, self.text)

    @cached_property
    def links(self) -> Links:
        return self.language.links(self.path, self.root, self.data)

    @cached_property
    def definitions(self) -> dict[str, list[Definition]]:
        found = defaultdict(list)
        for definition in self.language.definitions(self.root):
            found[definition.name].append(definition)
        return dict(found)

    @cached_property
    def sketch(self) -> "Source":
        """The imports alone, which parse in a fraction of the time."""
        return Source(self.language, self.path, self.language.sketch(self.text))


@dataclass
class Budget:
    left: int = _BUDGET
    skipped: list[str] = field(default_factory=list)

    def allows(self, path: str, *sources: Source) -> bool:
        cost = sum(len(source.text) for source in sources)
        if cost > self.left:
            self.skipped.append(path)
            return False
        self.left -= cost
        return True


class Index:
    """The files of one language."""

    def __init__(self, kind: type[Language], tree: Tree, paths: Iterable[str]) -> None:
        self.language = kind(tree, paths)
        self._tree = tree
        self._sources: dict[str, Source] = {}

    @cached_property
    def files(self) -> list[str]:
        endings = tuple(f".{name}" for name in self.language.extensions)
        return [path for path in self._tree.paths if path.endswith(endings) and not _is_foreign(path)]

    def load(self, paths: Collection[str]) -> list[Source]:
        if missing := [path for path in paths if path not in self._sources]:
            self._sources |= {
                path: Source(self.language, path, text) for path, text in self._tree.texts(missing).items()
            }
        return [self._sources[path] for path in paths]

    def homes(self, module: str) -> list[Source]:
        """The file that is the module. A package of several files has none."""
        return self.load(self._homes.get(module, []))

    def trail(self, start: Symbol, *, exact: bool = True) -> list[Symbol]:
        """`start`, and whatever it stands for through re-exports. Without `exact`, only imports are parsed."""
        trail = [start]
        for symbol in trail:
            trail += [step for step in dict.fromkeys(self._steps(symbol, exact)) if step not in trail]
            if len(trail) > 1000:  # a cycle of re-exports can lengthen a dotted name for ever
                break
        return trail

    def _steps(self, symbol: Symbol, exact: bool) -> Iterator[Symbol]:
        name, dot, rest = symbol.name.partition(".")
        if not name:
            return
        bound = False
        for home in self.homes(symbol.module):
            whole = exact and name in home.text
            links = (home if whole else home.sketch).links
            if (target := links.exports.get(name)) and target != Symbol(symbol.module, name):
                bound = True
                yield target.member(rest) if dot else target
            elif whole and name in home.definitions:
                bound = True
            else:
                yield from (wildcard.member(symbol.name) for wildcard in links.export_wildcards)
        if not bound and (inner := self.language.submodule(Symbol(symbol.module, name))):
            yield inner.member(rest)

    def importers(self, module: str) -> list[Source]:
        """Files whose imports may name the module, by a text search."""
        words = [*self.language.hints(module), f"{module}/"]
        return self.load(sorted({path for word in words for path in self._mentions.get(word, ())}))

    def audience(self, module: str, names: Iterable[str]) -> dict[str, set[str]]:
        """The files that may use these top-level names, each with the names that they reach it under."""
        found: dict[str, set[str]] = defaultdict(set)
        asked: dict[str, set[str]] = defaultdict(set)
        pending = [(module, set(names))]
        for home, wanted in pending:
            if not (wanted := wanted - asked[home]):
                continue
            asked[home] |= wanted
            for source in self.importers(home):
                seen = {name for name in wanted if name == DEFAULT or name in source.text}
                if self.language.packaged:
                    found[source.path] |= seen
                elif (seen or self.may_pass_on(source)) and _sees(source, home):
                    found[source.path] |= seen
                    pending.append((source.module, _passed_on(source.sketch.links, home, wanted)))
        return {path: words for path, words in found.items() if words}

    def may_pass_on(self, source: Source) -> bool:
        """Whether it can re-export names that it never spells."""
        imports = source.sketch.text
        return "*" in imports or "require(" in imports or source.path.endswith("__init__.py")

    @cached_property
    def _homes(self) -> dict[str, list[str]]:
        homes = defaultdict(list)
        for path in [] if self.language.packaged else self.files:
            homes[self.language.module(path, "")].append(path)
        return homes

    @cached_property
    def _mentions(self) -> dict[str, list[str]]:
        """Word to the files whose imports have it; and "MODULE/" to those that see it without naming it."""
        mentions = defaultdict(list)
        for source in self.load(self.files):
            imports = self.language.sketch(source.text)
            words = set(_WORD.findall(imports))
            if self.language.packaged:
                words.add(f"{source.module}/")
            elif _RELATIVE.search(imports):
                words.update(source.path[: index + 1] for index, sign in enumerate(source.path) if sign == "/")
                words.add("/")
            for word in words:
                mentions[word].append(source.path)
        return mentions


def _sees(source: Source, module: str) -> bool:
    targets = source.sketch.links.targets
    return any(module in (target.module, posixpath.join(target.module, target.name)) for target in targets)


def _passed_on(links: Links, module: str, names: set[str]) -> set[str]:
    passed = {alias for alias, target in links.exports.items() if target.module == module and target.name in names}
    inner = Symbol(*posixpath.split(module))  # as in `from . import cart`
    whole = {Symbol(module), inner}.intersection([*links.export_wildcards, *links.exports.values()])
    return passed | names if whole else passed
