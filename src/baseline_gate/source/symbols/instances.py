"""The values in a file that are instances of a class, as far as their declarations tell."""

import re
from collections import defaultdict
from typing import TYPE_CHECKING

from baseline_gate.source.symbols.index import Source
from baseline_gate.source.symbols.nodes import SCOPES, VARIABLES, declared, qualifier_of
from baseline_gate.stacks.syntax import WORD, children, field, occurrences, text, upwards

if TYPE_CHECKING:
    from tree_sitter import Node

_BASES = ("superclass", "super_interfaces", "class_heritage", "delegation_specifiers")
_FUNCTIONS = ("function_definition", "function_declaration", "method_declaration", "method_definition")
_SELVES = frozenset(["self", "cls", "this", "super", ""])
_COPY = re.compile(rb"(\.?)\b([\w$]++) *(:= range|:?=|\bin\b|\bof\b|:(?= *\w+\) *\{)) *(?:\w+\.)?([\w$]++)(?![.(])")
_COLLECTION = re.compile(rb"(?i:list|set|dict|map|array|sequence|iterable|tuple|collection|queue)\w*[\[<(]|(?<!\w)\[")
_START = re.compile(rb"[(&\s]*(?:new\s+|await\s+)?[\w$.]*")


class Instances:
    def __init__(self, source: Source, name: str, references: "list[Node]") -> None:
        """`references` are the places that name the class, or a function that returns it."""
        self._data = source.data
        self._references = references
        self._heirs = [heir for node in references if (heir := _heir(node))]
        self._name = name.lower()
        self._root = source.root
        self._places: dict[tuple[str, bool], list[Node]] = defaultdict(list)  # (name, is a collection) to its scopes
        words = filter(None, (field(heir, "name") for heir in self._heirs))
        for node in (*references, *(node for word in words for node in occurrences(source.root, source.data, word))):
            self._note(node)
        for match in _COPY.finditer(source.data) if self._places else ():
            dot, copy, how, original = (part.decode() for part in match.groups())
            if self._holds(original, match.start(), many=not how.endswith("=")):
                name_node = source.root.descendant_for_byte_range(*match.span(2))
                self._places[copy, False].append(self._scope(None if dot else name_node))

    def receive(self, member: "Node") -> bool:
        """Whether the member at this place is that of an instance."""
        if not self._references:
            return False
        receiver = qualifier_of(member) or ""
        last = "".join(WORD.findall(re.sub(r"\[[^\]]*\]", "", receiver))[-1:])
        if self._holds(last, member.start_byte, many=receiver.endswith("]")) or last.lower() == self._name:
            return True
        if last in _SELVES:
            return any(heir.start_byte <= member.start_byte < heir.end_byte for heir in self._heirs)
        start = member.parent.start_byte if member.parent else member.start_byte
        made = (each for each in self._references if start <= each.start_byte < member.start_byte)
        return any(_START.fullmatch(self._data, start, each.start_byte) for each in made)  # `new shop.Cart().add`

    def _holds(self, name: str, offset: int, *, many: bool) -> bool:
        return any(scope.start_byte <= offset < scope.end_byte for scope in self._places.get((name, many), ()))

    def _scope(self, node: "Node | None") -> "Node":
        """The function around a local name. Fields and globals hold for the whole file."""
        return next((each for each in upwards(node) if each.type in _FUNCTIONS), self._root)

    def _note(self, reference: "Node") -> None:
        """Records the variables, parameters or fields in whose declaration the reference stands."""
        for node in upwards(reference):
            if node.type in (*SCOPES, "block", "argument_list", "arguments", "value_arguments"):
                return
            if node.type in VARIABLES:
                written = ",".join(re.split("[=:]", text(part))[0] for part in declared(node))
                many = _COLLECTION.search(self._data, node.start_byte, reference.start_byte)
                several = bool(many) or self._data.startswith(b"[]", reference.end_byte)
                for name in written.split(","):
                    is_field = "." in name or children(node, "accessibility_modifier")
                    for word in WORD.findall(name)[-1:]:
                        self._places[word, several].append(self._scope(None if is_field else node))
                return


def _heir(reference: "Node") -> "Node | None":
    """The class that the reference is a base of."""
    for node in upwards(reference):
        if node.type in _BASES or (node.parent and node == node.parent.child_by_field_name("superclasses")):
            return node.parent
        if node.type in SCOPES:
            break
    return None
