"""The exported definitions whose code a change altered, whatever became of their signatures."""

from collections.abc import Collection, Iterator, Sequence

from baseline_gate.model.diff import Diff, FileChange
from baseline_gate.source.symbols.changes import ApiChange, change_of
from baseline_gate.source.symbols.impact import impact_of
from baseline_gate.source.symbols.index import Budget
from baseline_gate.stacks.code.modules import Definition, Symbol
from baseline_gate.stacks.code.syntax import Node, text

_LAYOUT = (",", ";")  # which formatters add and drop


def changed_bodies(diff: Diff, changes: Collection[FileChange]) -> Iterator[ApiChange]:
    """Yield each definition whose code differs, beyond comments, docstrings and layout. A class holds its members."""
    budget = Budget()
    for old, new in impact_of(diff).indexes:
        for change in changes:
            if not (change.old and change.new and change.hunks and old.covers(change.old) and new.covers(change.new)):
                continue
            (base,), (head,) = old.load([change.old]), new.load([change.new])
            if not budget.allows(base, head):
                continue  # the comparison of signatures has the same limit, and says so
            for name, before in base.definitions.items():
                after = head.definitions.get(name)
                if after and _differ(before, after):
                    yield change_of(Symbol(base.module, name), base, before[0], after[0])._replace(in_body=True)


def _differ(before: Sequence[Definition], after: Sequence[Definition]) -> bool:
    if [each.node.text for each in before] == [each.node.text for each in after]:
        return False
    return not {_tokens(each.node) for each in before} <= {_tokens(each.node) for each in after}


def _tokens(node: Node) -> tuple[str, ...]:
    tokens, stack = [], [node]
    while stack:
        node = stack.pop()
        is_docstring = node.type == "expression_statement" and [part.type for part in node.children] == ["string"]
        if node.type.endswith("comment") or is_docstring:
            continue
        if node.child_count and node.type != "string":
            stack += reversed(node.children)
            if node.type == "block":  # which only indentation may show
                tokens.append(node.type)
        elif text(node) not in _LAYOUT:
            tokens.append(text(node).replace("'", '"'))
    return tuple(filter(None, tokens))
