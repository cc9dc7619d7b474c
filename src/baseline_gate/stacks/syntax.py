"""Syntax trees. tree-sitter and each grammar load on first use, since most runs need neither."""

import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Node, Parser

_GRAMMARS = {
    "py pyi": ("python", "language"),
    "js jsx mjs cjs": ("javascript", "language"),
    "ts mts cts": ("typescript", "language_typescript"),
    "tsx": ("typescript", "language_tsx"),
    "go": ("go", "language"),
    "java": ("java", "language"),
    "kt kts": ("kotlin", "language"),
}
_BY_EXTENSION = {name: grammar for names, grammar in _GRAMMARS.items() for name in names.split()}
WORD = re.compile(r"[\w$]+")


def extension(path: str) -> str:
    return path.rpartition(".")[2] if "." in path else ""


def parse(path: str, data: bytes) -> "Node":
    """Never fails: what the grammar cannot read becomes error nodes."""
    return _parser(*_BY_EXTENSION[extension(path)]).parse(data).root_node


@cache
def _parser(package: str, function: str) -> "Parser":
    from tree_sitter import Language, Parser

    return Parser(Language(getattr(import_module(f"tree_sitter_{package}"), function)()))


def text(node: "Node | None") -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def field(node: "Node", name: str) -> str:
    return text(node.child_by_field_name(name))


def line(node: "Node") -> int:
    return node.start_point[0] + 1


def children(node: "Node | None", *types: str) -> "list[Node]":
    return [child for child in node.named_children if child.type in types] if node else []


def upwards(node: "Node | None") -> "Iterator[Node]":
    """The node, then its ancestors."""
    while node:
        yield node
        node = node.parent


def occurrences(root: "Node", data: bytes, word: str) -> "Iterator[Node]":
    """The tokens that are `word`. A text search finds them far faster than a walk over the tree."""
    for match in re.finditer(re.escape(word.encode()), data):
        node = root.descendant_for_byte_range(*match.span())
        if node and node.byte_range == match.span() and not node.type.endswith(("content", "fragment", "text")):
            yield node
