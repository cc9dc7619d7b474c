"""Reads the values that a script such as setup.py writes out, without running it."""

import ast
import warnings
from collections.abc import Mapping


def parsed(text: str) -> ast.Module:
    """The script's syntax tree, or an empty one if this Python cannot read it."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except (SyntaxError, ValueError, RecursionError):
        return ast.Module(body=[], type_ignores=[])


def assignments(scope: ast.Module | ast.FunctionDef) -> dict[str, ast.expr]:
    """The expression of each name that is assigned at the top of a module or function."""
    statements = [node for node in scope.body if isinstance(node, ast.Assign)]
    return {target.id: node.value for node in statements for target in node.targets if isinstance(target, ast.Name)}


def literal(node: ast.expr | None, names: Mapping[str, ast.expr]) -> object:
    """An expression's value, with None for each part that would have to be computed. Sequences become lists."""
    match node:
        case ast.Constant(value):
            return value
        case ast.Name(name) if name in names:
            return literal(names[name], {key: value for key, value in names.items() if key != name})
        case ast.List(items) | ast.Tuple(items):
            return [literal(item, names) for item in items]
        case ast.Dict(keys, values):
            return {str(literal(key, names)): literal(value, names) for key, value in zip(keys, values, strict=True)}
        case ast.Call(ast.Name("dict"), _, keywords):
            return {keyword.arg: literal(keyword.value, names) for keyword in keywords}
        case ast.BoolOp(ast.Or(), values):  # as in `session.posargs or ["tests"]`
            return literal(values[-1], names)
        case ast.BinOp(left, ast.Add(), right):
            sides = [literal(left, names), literal(right, names)]
            return [item for side in sides if isinstance(side, list) for item in side]
    return None
