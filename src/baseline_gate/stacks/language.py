"""What the search for dependents needs to know of a language."""

import posixpath
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from baseline_gate.model.diff import Tree
from baseline_gate.stacks.syntax import text

if TYPE_CHECKING:
    from tree_sitter import Node

DEFAULT = "default"  # the name of what a JavaScript module exports as a whole
_UNSEEN = ("comment", "annotation", "decorator", "line_continuation")
_NOISE = frozenset(["(", ")", ";", ":", "=>", "function", "self", "public", "override", "final", "synchronized"])


class Symbol(NamedTuple):
    module: str  # a file without its extension, a Go folder or a JVM package
    name: str = ""  # dotted for a member; empty for the module itself

    def member(self, name: str) -> "Symbol":
        return Symbol(self.module, f"{self.name}.{name}" if self.name else name)


@dataclass(frozen=True)
class Definition:
    """One signature. Overloads, and a class and its constructors, are several definitions of one name."""

    name: str
    node: "Node"
    header: "Sequence[Node] | None"  # None for a plain value, which may stand for any function
    label: str = ""  # what people call it, where that is not `name`
    extends: bool = False  # a Kotlin extension, which is called like a member

    @cached_property
    def written(self) -> str:
        """The header as it stands, on one line."""
        source, offset, pieces, end = self.node.text or b"", self.node.start_byte, [], 0
        for part in self.header or ():
            inside = part.start_byte >= offset and part.end_byte <= self.node.end_byte
            piece = source[part.start_byte - offset : part.end_byte - offset] if inside else part.text or b""
            pieces.append(b" " * (part.start_byte != end) + piece)
            end = part.end_byte
        return " ".join(b"".join(pieces).decode(errors="replace").split())

    @cached_property
    def signature(self) -> tuple[str, ...]:
        """The header's tokens, without what a formatter or a comment changes."""
        tokens: list[str] = []
        stack = list(reversed(self.header or ()))
        while stack:
            node = stack.pop()
            if node.type.endswith(_UNSEEN) and node.type != "type_annotation":
                continue
            if node.child_count and node.type != "string":
                stack += reversed(node.children)
                continue
            token = text(node).replace("'", '"')
            if token in (")", "]", "}", ">") and tokens[-1:] == [","]:
                tokens.pop()
            if token not in _NOISE:
                tokens.append(token)
        return tuple(tokens[tokens[:1] == [","] :])


@dataclass
class Links:
    """How a file is tied to other modules."""

    names: dict[str, Symbol] = field(default_factory=dict)  # by the name they have in the file
    wildcards: list[Symbol] = field(default_factory=list)  # whose members need no qualifier
    exports: dict[str, Symbol] = field(default_factory=dict)  # passed on, by the name that others import
    export_wildcards: list[Symbol] = field(default_factory=list)
    loaded: list[Symbol] = field(default_factory=list)  # imported with no name of their own
    statements: "list[Node]" = field(default_factory=list)

    @cached_property
    def targets(self) -> set[Symbol]:
        return {*self.names.values(), *self.wildcards, *self.exports.values(), *self.export_wildcards, *self.loaded}


class Language(ABC):
    extensions: ClassVar[tuple[str, ...]]
    markers: ClassVar[tuple[re.Pattern[str], ...]]  # import statements; each starts with a literal, for speed
    statement: ClassVar[re.Pattern[str]] = re.compile(r"(?!\*|//)")  # how a line starts if it is code, not prose
    separator: ClassVar[str] = "\n"
    packaged: ClassVar[bool] = False  # a module is several files, which see each other without imports

    def __init__(self, tree: Tree, paths: Iterable[str]) -> None:
        """`paths` has those of both commits, since an untouched file may import one that is gone."""
        self.tree = tree
        self.paths = frozenset(paths)

    @abstractmethod
    def module(self, path: str, source: str) -> str: ...

    @abstractmethod
    def definitions(self, root: "Node") -> Iterator[Definition]:
        """Those that other files can use."""

    @abstractmethod
    def links(self, path: str, root: "Node", data: bytes) -> Links: ...

    def hints(self, module: str) -> Iterable[str]:
        """An import of the module by name holds one of these words."""
        return re.findall(r"\w+", module)[-1:]

    def submodule(self, symbol: Symbol) -> Symbol | None:
        return None

    def qualified(self, words: Sequence[str]) -> Symbol | None:
        """What a full name means without any import."""
        return None

    def is_facade(self, path: str) -> bool:
        """Whether what the file passes on is meant as its interface."""
        return False

    def sketch(self, source: str) -> str:
        """The import statements alone."""
        ends = {}
        for marker in self.markers:
            for match in marker.finditer(source):
                start, end = match.span()
                near = start - 200 if start > 200 else 0  # a minified line must not be copied for each import
                ends[source.rfind("\n", near, start) + 1 or near] = end
        lines = [source[start : ends[start]].lstrip() for start in sorted(ends)]
        return self.separator.join([*filter(self.statement.match, lines), ""])


def folders(path: str) -> Iterator[str]:
    """Those that hold `path`, innermost first, down to the root, which is empty."""
    while path:
        path = posixpath.dirname(path)
        yield path


def before(node: "Node", *ends: str) -> "list[Node]":
    """The children up to the first of these types."""
    parts = node.children
    return parts[: next((index for index, part in enumerate(parts) if part.type in ends), len(parts))]
