"""The part that a name plays where it stands."""

import re
from typing import TYPE_CHECKING

from baseline_gate.stacks.syntax import children

if TYPE_CHECKING:
    from tree_sitter import Node

# Node types of all the grammars, which agree on most and clash on none.
DOTS = (".", "?.", "::", "optional_chain")
SCOPES = (
    *("function_definition", "lambda", "class_definition", "list_comprehension", "generator_expression"),
    *("function_declaration", "function_expression", "arrow_function", "method_definition", "statement_block"),
    *("method_declaration", "func_literal", "statement_list", "class_body", "interface_body", "lambda_literal"),
)
DEFINITIONS = re.compile(r"(?:function|method|class|interface|enum|record|object)_(?:definition|declaration)|type_spec")
VARIABLES = (
    *(
        "assignment",
        "typed_parameter",
        "default_parameter",
        "typed_default_parameter",
        "for_statement",
        "for_in_clause",
    ),
    *("variable_declarator", "required_parameter", "optional_parameter", "public_field_definition", "field_definition"),
    *("assignment_expression", "assignment_pattern", "short_var_declaration", "var_spec", "parameter_declaration"),
    *("field_declaration", "local_variable_declaration", "formal_parameter", "enhanced_for_statement", "range_clause"),
    *("property_declaration", "variable_declaration", "parameter", "class_parameter", "assignment_statement"),
    *("as_pattern", "resource"),
)
_PARAMETERS = ("parameters", "lambda_parameters", "formal_parameters")


def qualifier_of(node: "Node") -> str | None:
    """What stands before the dot."""
    dot, parent = node.prev_sibling, node.parent
    if not (dot and parent and dot.type in DOTS) or dot.start_byte == parent.start_byte:
        return None
    return (parent.text or b"")[: dot.start_byte - parent.start_byte].decode(errors="replace").strip()


def is_label(node: "Node") -> bool:
    """The name of a keyword argument, a key or a field."""
    parent, after = node.parent, node.next_sibling
    if node.type in ("property_identifier", "field_identifier") or not parent:
        return True
    if parent.type == "literal_element":
        return bool(parent.next_sibling and parent.next_sibling.type == ":")
    return parent.type in ("keyword_argument", "value_argument") and bool(after and after.type == "=")


def declared(node: "Node") -> "list[Node]":
    """The parts of a declaration that hold the new names."""
    fields = ("left", "name", "pattern", "property", "alias", "declarator")
    named = [part for name in fields for part in node.children_by_field_name(name)]
    return named or children(node, "identifier", "variable_declaration")[:1]


def declaration_of(node: "Node") -> "Node | None":
    """The declaration that introduces this very name."""
    if node.parent and node.parent.type in ("expression_list", "pattern_list", "as_pattern_target"):
        node = node.parent
    if not (parent := node.parent):
        return None
    if parent.type in _PARAMETERS or (
        parent.type == "arrow_function" and node == parent.child_by_field_name("parameter")
    ):
        return node
    declares = parent.type in VARIABLES or DEFINITIONS.fullmatch(parent.type)
    return parent if declares and node in declared(parent) else None
