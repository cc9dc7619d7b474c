"""Reads the literals of an oracle entry: its arguments, and what it expects."""

import ast
import json
import re
from contextlib import suppress
from typing import Any

from baseline_gate.model.words import clipped

RAISES = re.compile(r"(?:raises|throws)\s+`?([A-Za-z_][\w.]*)\s*(?:\((.*)\))?`?", re.DOTALL | re.IGNORECASE)
_JSON_NAMES = {"true": True, "false": False, "null": None}
_HINT = "strings need straight quotes"


class _JsonNames(ast.NodeTransformer):
    def visit_Name(self, node: ast.Name) -> ast.expr:
        return ast.Constant(_JSON_NAMES[node.id]) if node.id in _JSON_NAMES else node


def _parsed(text: str) -> ast.expr:
    try:
        tree: ast.Expression = _JsonNames().visit(ast.parse(text.strip(), mode="eval"))
    except (SyntaxError, RecursionError, MemoryError):
        raise ValueError(text) from None
    return tree.body


def read_literal(source: str | ast.expr) -> Any:
    try:
        return ast.literal_eval(_parsed(source) if isinstance(source, str) else source)
    except TypeError:  # such as a list in a set
        raise ValueError(source) from None


def spelled(value: object) -> str:
    """Write a value in one fixed way, so that other quotes or spaces are no edit."""
    if isinstance(value, dict):
        return "{" + ", ".join(sorted(f"{spelled(key)}: {spelled(item)}" for key, item in value.items())) + "}"
    if isinstance(value, set) and value:
        return "{" + ", ".join(sorted(map(spelled, value))) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(spelled, value)) + "]"
    if isinstance(value, tuple):
        return "(" + ", ".join(map(spelled, value)) + (",)" if len(value) == 1 else ")")
    return repr(value)


def read_call(symbol: str, arguments: str) -> tuple[str, str]:
    """Return the call as text, and as the JSON that an adapter gets."""
    if arguments.lower() in ("(none)", "(no arguments)"):
        arguments = ""
    try:
        call = _parsed(f"f({arguments}\n)")
        if not (isinstance(call, ast.Call) and isinstance(call.func, ast.Name)):
            raise ValueError(arguments)
        if any(keyword.arg is None for keyword in call.keywords):  # **unpacked
            raise ValueError(arguments)
        args = [read_literal(node) for node in call.args]
        kwargs = {keyword.arg: read_literal(keyword.value) for keyword in call.keywords}
    except ValueError:
        raise ValueError(f"'input' should be literal arguments, such as \"Ada\", 2, loud=True; {_HINT}") from None
    request: dict[str, object] = {"symbol": symbol, "python": repr((args, kwargs))}
    with suppress(TypeError):  # bytes and sets have no JSON form
        request |= json.loads(json.dumps({"args": args, "kwargs": kwargs}))
    shown = [*map(spelled, args), *(f"{key}={spelled(value)}" for key, value in kwargs.items())]
    return f"{symbol}({', '.join(shown)})", json.dumps(request)


def read_expected(text: str) -> str:
    try:
        if raises := RAISES.fullmatch(text):
            return f"raises {raises[1]}" + (f"({read_literal(raises[2])!r})" if raises[2] else "")
        return spelled(read_literal(re.sub(r"(?i)^returns\s+(`?)(.*)\1$", r"\2", text)))
    except ValueError:
        raise ValueError(
            f"no machine can check {clipped(text, 60)!r}; 'expects' should be a literal, such as \"Hola\" or [1, 2], "
            f'or raises ValueError("message"); {_HINT}'
        ) from None
