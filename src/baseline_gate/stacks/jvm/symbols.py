"""Java and Kotlin, which share their packages."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from baseline_gate.stacks.language import Definition, Language, Links, Symbol, before
from baseline_gate.stacks.syntax import WORD, children, field, text

if TYPE_CHECKING:
    from tree_sitter import Node

_PACKAGE = re.compile(r"^[ \t]*package\s+([\w.`]+)", re.MULTILINE)
_CAPITAL = re.compile(r"\.[A-Z]")
_TYPES = tuple(f"{kind}_declaration" for kind in ("class", "interface", "enum", "record", "object", "annotation_type"))
_TYPE_BODIES = ("class_body", "interface_body", "enum_body", "enum_class_body", "annotation_type_body")
_BODIES = (*_TYPE_BODIES, "block", "constructor_body", "function_body")
_CONSTRUCTORS = ("constructor_declaration", "secondary_constructor")


class Jvm(Language):
    extensions = ("java", "kt")
    markers = (re.compile(r"package [\w.`]+;?"), re.compile(r"import [^\n]*"))
    packaged = True

    def module(self, path: str, source: str) -> str:
        return match[1].replace("`", "") if (match := _PACKAGE.search(source)) else ""

    def sketch(self, source: str) -> str:
        # A full name needs no import, so its package is noted too.
        ends = (match.start() for match in _CAPITAL.finditer(source))
        words = {WORD.findall(f"_ {source[max(end - 40, 0) : end]}")[-1] for end in ends}
        return f"{super().sketch(source)}// {' '.join(word for word in words if word.islower())}\n"

    def qualified(self, words: Sequence[str]) -> Symbol | None:
        """By convention a package's name ends where a capital letter starts."""
        split = next((index for index, word in enumerate(words) if word[:1].isupper()), len(words) - 1)
        return Symbol(".".join(words[:split]), ".".join(words[split:])) if split > 0 else None

    def definitions(self, root: "Node", owner: str = "") -> Iterator[Definition]:
        for node in root.named_children:
            name = owner + field(node, "name")
            if node.type in ("enum_body_declarations", "companion_object"):
                for body in children(node, "class_body") or [node]:
                    yield from self.definitions(body, owner)
            elif _private(node):
                continue
            elif node.type in ("method_declaration", "function_declaration"):
                header = before(node, *_BODIES)
                yield Definition(name, node, header, extends=any(part.type == "." for part in header))
            elif node.type == "type_alias":
                yield Definition(owner + field(node, "type"), node, None)
            elif node.type in _TYPES:
                yield Definition(name, node, before(node, *_BODIES))
                yield from _constructors(name, node)
                for body in children(node, *_TYPE_BODIES):
                    yield from self.definitions(body, f"{name}.")

    def links(self, path: str, root: "Node", data: bytes) -> Links:
        package = next(iter(children(root, "package_declaration", "package_header")), None)
        links = Links(wildcards=[Symbol(self.module(path, text(package)))])
        for statement in children(root, "import_declaration", "import"):
            links.statements.append(statement)
            names = [text(name) for name in statement.named_children if name.type.endswith("identifier")]
            words = names[0].replace("`", "").split(".") if names else []
            if any(text(part) == "*" for part in statement.children):
                if target := self.qualified([*words, ""]):
                    links.wildcards.append(Symbol(target.module, target.name.rstrip(".")))
            elif target := self.qualified(words):
                links.names[names[1] if names[1:] else words[-1]] = target
        return links


def _private(node: "Node") -> bool:
    return any(text(word) == "private" for modifiers in children(node, "modifiers") for word in modifiers.children)


def _constructors(name: str, node: "Node") -> Iterator[Definition]:
    written = [member for body in children(node, *_TYPE_BODIES) for member in children(body, *_CONSTRUCTORS)]
    for member in written:
        if not _private(member):
            yield Definition(name, member, children(member, "formal_parameters", "function_value_parameters"))
    if not written or children(node, "primary_constructor", "formal_parameters"):
        yield Definition(name, node, [])
