"""The public and protected types and methods of Java and Kotlin."""

import re

from baseline_gate.stacks.modules import Definition
from baseline_gate.stacks.surface import Surface
from baseline_gate.stacks.syntax import Node, children, text

_INTERNAL = re.compile(r"/(?:internal|impl)/|^buildSrc/")


def _is_visible(definition: Definition) -> bool:
    """An override can go, since the method that it overrides stays."""
    around, root = [], definition.node
    while root.parent:
        around.append(root)
        root = root.parent
    declarations = [node for node in around if node.type.endswith("_declaration") and "constructor" not in node.type]
    if {"Override", "override"} & _modifiers(definition.node):
        return False
    if root.type == "source_file":  # Kotlin, where public is the default
        return not any("internal" in _modifiers(node) for node in declarations)
    return all({"public", "protected"} & _modifiers(node) or _is_in_interface(node) for node in declarations)


def _modifiers(node: Node) -> set[str]:
    return {text(word).lstrip("@") for modifiers in children(node, "modifiers") for word in modifiers.children}


def _is_in_interface(node: Node) -> bool:
    return node.parent is not None and node.parent.type == "interface_body"


SURFACE = Surface(is_open=lambda path, source, tree: not _INTERNAL.search(path), is_visible=_is_visible)
