"""Writes discovered checks as the text of `baseline-gate.toml`."""

from collections.abc import Mapping

import tomlkit
from tomlkit.items import String

from baseline_gate.model.config import Config


def config_text(config: Config, comments: Mapping[str, str]) -> str:
    """The configuration as TOML. `comments` maps a check's name to the comment that opens its table."""
    document = tomlkit.document()
    document.add(tomlkit.comment("Commands chosen from the project's own files. Edit them freely."))
    if config.setup:
        document.add(tomlkit.nl())
        document.add(tomlkit.comment("Runs once per tree, before the checks."))
        document.add("setup", _command(config.setup))
    checks = tomlkit.table(is_super_table=True)
    for name, check in config.checks.items():
        table = tomlkit.table()
        if name in comments:
            table.add(tomlkit.comment(comments[name]))
        for key, value in check.model_dump(mode="json", by_alias=True, exclude_unset=True).items():
            table.add(key, _command(value) if isinstance(value, str) else value)
        checks.add(name, table)
    document.add("checks", checks)
    policy = config.policy.model_dump(mode="json", by_alias=True, exclude_unset=True)
    if policy:
        document.add("policy", {key: _plain(value) for key, value in policy.items()})
    return tomlkit.dumps(document)


def _plain(value: object) -> object:
    """A whole number as a person writes it, without a decimal point."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _command(text: str) -> String:
    """A string in the style that needs no escapes, so that a command reads as in a shell."""
    printable = text.replace("\n", "").isprintable()
    if printable and "\n" in text and "'''" not in text:
        # TOML drops a line break after the opening quotes.
        return tomlkit.string(f"\n{text}", literal=True, multiline=True, escape=False)
    needs_no_escapes = printable and "\n" not in text and "'" not in text
    return tomlkit.string(text, literal=needs_no_escapes and '"' in text)
