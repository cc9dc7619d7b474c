"""Reads `baseline-gate.toml`, and words its faults as file, key and fix."""

import tomllib
from collections.abc import Collection, Mapping
from typing import Any

from pydantic import BaseModel, ValidationError

from baseline_gate.formats.encoding import decode
from baseline_gate.model.config import SETUP, Check, Config, Policy
from baseline_gate.model.errors import ConfigError
from baseline_gate.model.words import clipped, nearest

EXAMPLE = """[checks.tests]
run = "pytest --junitxml=out/junit.xml"
reports = ["out/junit.xml"]"""

_TABLES: dict[str, type[BaseModel]] = {"at the top": Config, "under [checks.NAME]": Check, "under [policy]": Policy}
_WANTED = {
    "tuple_type": 'should be a list of strings, such as ["a", "b"]',
    "model_type": "should be a table, which starts with its name in brackets on a line of its own",
    "dict_type": "should be a table of keys and values",
    "float_type": "should be a number, without quotes or a unit",
    "int_type": "should be a whole number, without quotes",
    "bool_type": "should be true or false, without quotes",
    "string_type": "should be a string in quotes",
}


def parse_config(data: bytes, name: str, rule_ids: Collection[str] = ()) -> Config:
    """Read a configuration. Given `rule_ids`, refuse a `severity` for any other id."""
    try:
        table = tomllib.loads(decode(data))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise ConfigError(
            f"{name} is not valid TOML: {error}. Strings need straight quotes; use single ones around backslashes."
        ) from None
    return validate_config(table, name, rule_ids)


def validate_config(table: Mapping[str, Any], name: str, rule_ids: Collection[str] = ()) -> Config:
    try:
        config = Config.model_validate(table, context=rule_ids)
    except ValidationError as error:
        raise ConfigError("\n".join(f"{name}: {_explain(fault)}" for fault in error.errors())) from None
    if SETUP in config.checks and (config.setup or config.clean):
        raise ConfigError(
            f"{name}: checks.{SETUP}: the top-level command is reported under this name; rename the check."
        )
    return config


def _explain(fault: Mapping[str, Any]) -> str:
    place = [str(part) for part in fault["loc"] if part != "[key]"]
    key = ".".join(place)
    if fault["type"] == "extra_forbidden":
        return f"{key}: unknown key; {_suggestion(place)}"
    if fault["type"] == "value_error":
        return f"{key}: {fault['ctx']['error']}"
    wanted = _WANTED.get(fault["type"], fault["msg"].removeprefix("Input "))
    return f"{key}: {wanted}; found {clipped(repr(fault['input']), 60)}"


def _suggestion(place: list[str]) -> str:
    for where, table in _TABLES.items():
        if place[-1] in _keys(table):
            return f"'{place[-1]}' belongs {where}"
    table = Config
    if len(place) > 1:
        table = Policy if place[0] == "policy" else Check
    return f"did you mean '{nearest(place[-1], _keys(table))}'?"


def _keys(table: type[BaseModel]) -> list[str]:
    return [field.alias or name for name, field in table.model_fields.items()]
