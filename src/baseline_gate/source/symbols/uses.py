"""Where a file uses a symbol. Names are resolved through imports and scopes; types only from declarations."""

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from baseline_gate.source.symbols.changes import Change
from baseline_gate.source.symbols.index import Index, Source
from baseline_gate.source.symbols.instances import Instances
from baseline_gate.source.symbols.nodes import DEFINITIONS, DOTS, SCOPES, declaration_of, is_label, qualifier_of
from baseline_gate.stacks.language import DEFAULT, Symbol
from baseline_gate.stacks.syntax import WORD, extension, line, occurrences, text, upwards

if TYPE_CHECKING:
    from tree_sitter import Node

_CHAIN = re.compile(r"[\w$]+(?:\s*\.\s*[\w$]+)*")


class Reader:
    def __init__(self, index: Index, source: Source) -> None:
        self._index = index
        self._source = source
        self._links = source.links
        self._jvm = extension(source.path) in ("java", "kt")
        self._found: dict[str, list[Node]] = {}
        self._meanings: dict[int, set[Symbol]] = {}
        self._classes: dict[Symbol, Instances] = {}
        self._hidden: dict[str, list[tuple[int, int]]] = {}

    def lines(self, change: Change, names: set[str], makers: Iterable[Symbol]) -> list[int]:
        """`names` are those that its top-level name goes by; `makers` are functions that return its class."""
        owner, _, member = change.symbol.name.rpartition(".")
        nodes = self._references(change.symbol, {member} if owner else names, extends=change.extends)
        if owner:
            instances = self._instances(Symbol(change.symbol.module, owner), names, makers)
            nodes += [
                node
                for node in self._occurrences(member)
                if (qualifier_of(node) is not None or (self._jvm and self._is_called(node))) and instances.receive(node)
            ]
        real = [node for node in nodes if not self._imports(node)]
        # An import alone breaks only if the name is gone.
        return sorted({line(node) for node in real or (nodes if change.after is None else ())})

    def _instances(self, owner: Symbol, names: set[str], makers: Iterable[Symbol]) -> Instances:
        if owner not in self._classes:
            name = owner.name.rpartition(".")[2]
            references = [node for symbol in (owner, *makers) for node in self._references(symbol, names | {name})]
            self._classes[owner] = Instances(self._source, name, references)
        return self._classes[owner]

    def _references(self, symbol: Symbol, names: set[str], *, extends: bool = False) -> "list[Node]":
        aliases = {
            alias
            for alias, target in self._links.names.items()
            if (target.name.rpartition(".")[2] or DEFAULT) in names and WORD.fullmatch(alias)
        }
        return [
            node
            for word in sorted(names | aliases)
            for node in self._occurrences(word)
            if symbol in self._meaning(node) or (extends and self._is_called(node) and symbol in self._named([word]))
        ]

    def _occurrences(self, word: str) -> "list[Node]":
        if word not in self._found:
            nodes = occurrences(self._source.root, self._source.data, word)
            self._found[word] = [node for node in nodes if "identifier" in node.type]
        return self._found[word]

    def _imports(self, node: "Node") -> bool:
        return any(each.start_byte <= node.start_byte < each.end_byte for each in self._links.statements)

    def _meaning(self, node: "Node") -> set[Symbol]:
        if node.start_byte not in self._meanings:
            self._meanings[node.start_byte] = self._resolve(node)
        return self._meanings[node.start_byte]

    def _resolve(self, node: "Node") -> set[Symbol]:
        word, qualifier = text(node), qualifier_of(node)
        if self._imports(node):
            return self._imported(node)
        if qualifier is None:
            if (
                is_label(node)
                or declaration_of(node)
                or (self._jvm and word[0].islower() and not self._is_called(node))
            ):
                return set()
            words = [word]
        elif qualifier in self._links.names:
            words = [qualifier, word]
        elif _CHAIN.fullmatch(qualifier):
            words = [*WORD.findall(qualifier), word]
        else:
            return set()
        found = set() if self._is_hidden(words[0], node) else self._named(words)
        # `const run = require("./run")` is the module and its one export alike.
        called = qualifier is None and not (node.next_sibling and node.next_sibling.type in DOTS)
        return found | {step for each in found if called and not each.name for step in self._trail(each, DEFAULT)}

    def _imported(self, node: "Node") -> set[Symbol]:
        """What a name in an import statement brings in."""
        after = node.next_sibling
        if after and after.type in DOTS:
            return set()
        rest = self._source.data[node.end_byte : node.end_byte + 200].decode(errors="replace")
        if re.match(r"\s+import\b", rest) and extension(self._source.path).startswith("py"):
            return set()
        alias = match[1] if (match := re.match(r"(?:\s+as\s+|\s*:\s*)([\w$]+)", rest)) else text(node)
        target = self._links.names.get(alias) or self._links.exports.get(alias)
        return set(self._index.trail(target if target.name else target.member(DEFAULT))) if target else set()

    def _named(self, words: list[str]) -> set[Symbol]:
        if self._jvm and words[0].endswith("Kt") and words[1:]:  # how Java names a Kotlin file's functions
            home = self._links.names.get(words[0])
            return {Symbol(home.module, words[1])} if home else self._named(words[1:])
        if target := self._links.names.get(words[0]):
            starts = [target]
        else:
            starts = [wildcard.member(words[0]) for wildcard in self._links.wildcards]
        rest = ".".join(words[1:])
        found = {step for start in starts for step in self._trail(start, rest)}
        return found | set(filter(None, [self._index.language.qualified(words)]))

    def _trail(self, start: Symbol, rest: str) -> list[Symbol]:
        return self._index.trail(start.member(rest) if rest else start)

    def _is_called(self, node: "Node") -> bool:
        data = self._source.data
        following = data[node.end_byte : node.end_byte + 20].lstrip()
        return following[:1] in (b"(", b"{", b"<") or data[node.start_byte - 2 : node.start_byte] == b"::"

    def _is_hidden(self, word: str, node: "Node") -> bool:
        """Whether a declaration of the file's own takes the name at this place."""
        if word not in self._hidden:
            self._hidden[word] = list(self._scopes(word))
        return any(start <= node.start_byte < end for start, end in self._hidden[word])

    def _scopes(self, word: str) -> Iterator[tuple[int, int]]:
        for node in self._occurrences(word):
            if qualifier_of(node) is not None or self._imports(node) or not (declaration := declaration_of(node)):
                continue
            defines = DEFINITIONS.fullmatch(declaration.type)
            scope = next((each for each in upwards(declaration.parent) if each.type in SCOPES), None)
            # Members hide nothing where they are reached through a receiver; on the JVM, variables hide no function.
            member = declaration.type in ("method_definition", "method_declaration", "field_declaration")
            if not defines if self._jvm else member or (scope and scope.type in ("class_definition", "class_body")):
                continue
            if scope or word not in self._links.names:  # beside an import, a top-level one is a fallback
                scope = scope or self._source.root
                short = declaration.type in ("short_var_declaration", "var_spec")
                yield declaration.end_byte if short else scope.start_byte, scope.end_byte
