"""The literals of an oracle entry, and an adapter's answer."""

import ast
import json
import re
from contextlib import suppress
from typing import Any

from baseline_gate.model.words import clipped

_RAISES = re.compile(r"(?:raises|throws)\s+`?([A-Za-z_][\w.]*)\s*(?:\((.*)\))?`?", re.DOTALL | re.IGNORECASE)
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


def _literal(source: str | ast.expr) -> Any:
    try:
        return ast.literal_eval(_parsed(source) if isinstance(source, str) else source)
    except TypeError:  # such as a list in a set
        raise ValueError(source) from None


def _spelled(value: object) -> str:
    """One spelling per value, so that other quotes or spaces are no edit."""
    if isinstance(value, dict):
        return "{" + ", ".join(sorted(f"{_spelled(key)}: {_spelled(item)}" for key, item in value.items())) + "}"
    if isinstance(value, set) and value:
        return "{" + ", ".join(sorted(map(_spelled, value))) + "}"
    if isinstance(value, list | tuple):
        inner = ", ".join(map(_spelled, value))
        return f"[{inner}]" if isinstance(value, list) else f"({inner}{',' * (len(value) == 1)})"
    return repr(value)


def read_call(symbol: str, arguments: str) -> tuple[str, str]:
    """The call as text, and as the JSON that an adapter gets."""
    try:
        call = _parsed(f"f({'' if arguments.lower() in ('(none)', '(no arguments)') else arguments}\n)")
        if not (isinstance(call, ast.Call) and isinstance(call.func, ast.Name)) or not all(
            keyword.arg for keyword in call.keywords
        ):
            raise ValueError(arguments)
        args = [_literal(node) for node in call.args]
        kwargs = {keyword.arg: _literal(keyword.value) for keyword in call.keywords}
    except ValueError:
        raise ValueError(f"'input' should be literal arguments, such as \"Ada\", 2, loud=True; {_HINT}") from None
    request: dict[str, object] = {"symbol": symbol, "python": repr((args, kwargs))}
    with suppress(TypeError):  # bytes and sets have no JSON form
        request |= json.loads(json.dumps({"args": args, "kwargs": kwargs}))
    shown = [*map(_spelled, args), *(f"{key}={_spelled(value)}" for key, value in kwargs.items())]
    return f"{symbol}({', '.join(shown)})", json.dumps(request)


def read_expected(text: str) -> str:
    try:
        if raises := _RAISES.fullmatch(text):
            return f"raises {raises[1]}" + (f"({_literal(raises[2])!r})" if raises[2] else "")
        return _spelled(_literal(re.sub(r"(?i)^returns\s+(`?)(.*)\1$", r"\2", text)))
    except ValueError:
        raise ValueError(
            f"no machine can check {clipped(text, 60)!r}; 'expects' should be a literal, such as \"Hola\" or [1, 2], "
            f'or raises ValueError("message"); {_HINT}'
        ) from None


def judge_answer(expected: str, output: str) -> tuple[bool, str]:
    """Whether the last line of an adapter's output meets `expected`, and what the call did."""
    try:
        answer = json.loads(output.strip().rpartition("\n")[2])
    except (ValueError, RecursionError):
        answer = None
    if not isinstance(answer, dict) or not answer.keys() & {"returns", "python", "raises", "error"}:
        return False, 'no answer; the adapter should print {"returns": ...} or {"raises": ...}'
    if "error" in answer:
        return False, f"no call: {answer['error']}"
    raises = _RAISES.fullmatch(expected)
    if "raises" in answer:
        names = answer["raises"] if isinstance(answer["raises"], list) and answer["raises"] else [answer["raises"]]
        message = str(answer.get("message", ""))
        right = raises and raises[1].rpartition(".")[2] in names
        right = right and raises and (not raises[2] or str(_literal(raises[2])) == message)
        return bool(right), f"raises {names[0]}({message!r})"
    if "returns" in answer:
        value = answer["returns"]
        return not raises and _same(_literal(expected), value, typed=False), _spelled(value)
    try:
        return not raises and _same(_literal(expected), _literal(str(answer["python"]))), str(answer["python"])
    except ValueError:  # an object that no literal can equal
        return False, str(answer["python"])


def _same(wanted: Any, got: Any, *, typed: bool = True) -> bool:
    """As `==`, except that True is not 1. JSON has no tuples, so they are lists unless `typed`."""
    if isinstance(wanted, list | tuple) and isinstance(got, list | tuple):
        alike = len(wanted) == len(got) and (not typed or type(wanted) is type(got))
        return alike and all(_same(a, b, typed=typed) for a, b in zip(wanted, got, strict=True))
    if isinstance(wanted, dict) and isinstance(got, dict):
        return wanted.keys() == got.keys() and all(_same(wanted[key], got[key], typed=typed) for key in wanted)
    return isinstance(wanted, bool) == isinstance(got, bool) and bool(wanted == got)
