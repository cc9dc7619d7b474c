"""Reads settings files into nested dicts and lists. Each reader raises ValueError for what it cannot read."""

import ast
import configparser
import json
import re
import tomllib
from collections.abc import Iterator
from typing import Any

from baseline_gate.source.lexer import uncommented
from baseline_gate.stacks import syntax

_YAML_COMMENT = re.compile(r"""("[^"\n]*"|'[^'\n]*')|(?:^|\s)#.*""")


def read_toml(text: str) -> Any:
    return tomllib.loads(text)


def read_json(text: str) -> Any:
    """With the comments and trailing commas that tsconfig.json allows."""
    return json.loads(re.sub(r'("(?:\\.|[^"\\])*")|,(?=\s*[}\]])', r"\1", uncommented("json", text)) or "{}")


def read_ini(text: str) -> Any:
    parser = configparser.RawConfigParser(strict=False, allow_no_value=True, inline_comment_prefixes=("#",))
    try:
        parser.read_string(text)
    except (configparser.Error, AttributeError) as error:
        raise ValueError(str(error)) from None
    return {name: dict(section) for name, section in parser.items()}


def read_patterns(text: str) -> Any:
    """An ignore file."""
    lines = [line.strip() for line in text.splitlines() if line.strip() and not line.startswith("#")]
    return {
        "ignored": [line for line in lines if not line.startswith("!")],
        "unignored": [line for line in lines if line.startswith("!")],
    }


def read_conftest(text: str) -> Any:
    """The strings that go into each variable, by assignment, `append` or `extend`."""
    if "collect_ignore" not in text:
        return {}
    try:
        tree = ast.parse(text)
    except (SyntaxError, MemoryError) as error:
        raise ValueError(str(error)) from None
    found: dict[str, list[str]] = {}
    for node in ast.walk(tree):
        match node:
            case (
                ast.Assign(targets=[ast.Name(id=name)])
                | ast.AugAssign(target=ast.Name(id=name))
                | ast.AnnAssign(target=ast.Name(id=name))
                | ast.Call(func=ast.Attribute(value=ast.Name(id=name), attr="append" | "extend"))
            ):
                values = [part.value for part in ast.walk(node) if isinstance(part, ast.Constant)]
                found.setdefault(name, []).extend(value for value in values if isinstance(value, str))
    return found


def read_script(text: str) -> Any:
    """The object literals of a JavaScript or TypeScript file, wherever they stand. Nothing is run."""
    root = syntax.parse("config.ts", text.encode(errors="replace"))
    if root.has_error:
        raise ValueError("it has a syntax error")
    return list(_literals(root))


def _literals(node: Any) -> Iterator[Any]:
    if node.type == "object":
        pairs = syntax.children(node, "pair")
        yield {syntax.field(pair, "key").strip("'\""): _value(pair.child_by_field_name("value")) for pair in pairs}
    elif node.type == "call_expression" and syntax.field(node, "function") == "globalIgnores":
        yield {"ignores": _value(node.child_by_field_name("arguments").named_child(0) or node)}
    else:
        for child in node.named_children:
            yield from _literals(child)


def _value(node: Any) -> Any:
    if node.type == "array":
        return [_value(child) for child in node.named_children if child.type != "comment"]
    return list(_literals(node)) or syntax.text(node).strip("'\"`")


def read_yaml(text: str) -> Any:
    import yaml

    try:
        # This loader builds only strings, lists and dicts, and passes over tags such as RuboCop's `!ruby/regexp`.
        return list(yaml.load_all(text, yaml.BaseLoader))
    except yaml.YAMLError as error:
        raise ValueError(str(error)) from None


def without_yaml_comment(line: str) -> str:
    return _YAML_COMMENT.sub(lambda match: match[1] or "", line).rstrip()


def read_either(text: str) -> Any:
    return read_json(text) if text.lstrip().startswith(("{", "/")) else read_yaml(text)
