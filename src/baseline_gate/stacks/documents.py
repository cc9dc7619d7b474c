"""Reads settings files into nested dicts and lists. Each reader raises ValueError for what it cannot read."""

import configparser
import json
import re
import tomllib
from typing import Any

from baseline_gate.stacks.lexer import DOUBLE_QUOTED, SINGLE_QUOTED, SLASH_COMMENT, Lexer

JSON_LEXER = Lexer(SLASH_COMMENT, (DOUBLE_QUOTED, SINGLE_QUOTED))
YAML_LEXER = Lexer(r"(?<!\S)#[^\n]*", (r'"[^"\n]*"', r"'[^'\n]*'"))


def read_toml(text: str) -> Any:
    return tomllib.loads(text)


def read_json(text: str) -> Any:
    """Reads JSON, with the comments and trailing commas that many tools allow."""
    strict = re.sub(r'("(?:\\.|[^"\\])*")|,(?=\s*[}\]])', r"\1", JSON_LEXER.without_comments(text))
    return json.loads(strict or "{}")


def read_yaml(text: str) -> Any:
    import yaml

    try:
        # This loader builds only strings, lists and dicts, and passes over tags such as RuboCop's `!ruby/regexp`.
        return list(yaml.load_all(text, yaml.BaseLoader))
    except yaml.YAMLError as error:
        raise ValueError(str(error)) from None


def read_json_or_yaml(text: str) -> Any:
    return read_json(text) if text.lstrip().startswith(("{", "/")) else read_yaml(text)


def read_ini(text: str) -> dict[str, dict[str, str]]:
    parser = configparser.RawConfigParser(strict=False, allow_no_value=True, inline_comment_prefixes=("#",))
    try:
        parser.read_string(text)
    except (configparser.Error, AttributeError) as error:
        raise ValueError(str(error)) from None
    return {name: dict(section) for name, section in parser.items()}


def read_ignore_file(text: str) -> Any:
    lines = [line.strip() for line in text.splitlines() if line.strip() and not line.startswith("#")]
    return {
        "ignored": [line for line in lines if not line.startswith("!")],
        "unignored": [line for line in lines if line.startswith("!")],
    }


def table(value: object) -> dict[str, Any]:
    """A value of a settings file if it is a table, else an empty one."""
    return value if isinstance(value, dict) else {}


def yaml_table(text: str) -> dict[str, Any]:
    """A YAML file's first document if that is a table, else an empty one."""
    try:
        return table(next(iter(read_yaml(text)), None)) if text else {}
    except (ValueError, RecursionError):
        return {}


def strings(value: object) -> list[str]:
    """The strings in a value of a settings file, which may be one string or a list."""
    if isinstance(value, str):
        return [value]
    return [item for item in value if isinstance(item, str)] if isinstance(value, list) else []
