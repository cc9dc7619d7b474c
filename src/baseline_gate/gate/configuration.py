"""Works out a tree's checks: from its file, from the action's inputs, or by discovery."""

import os
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from baseline_gate.formats.config_file import EXAMPLE, parse_config, validate_config
from baseline_gate.gate.rulebook import RULES
from baseline_gate.model.config import FILE_NAME, Config
from baseline_gate.model.discovery import Omissions
from baseline_gate.model.errors import ConfigError
from baseline_gate.stacks.tools.recognition import RUNNERS
from baseline_gate.workspace.git import Repo
from baseline_gate.workspace.trees import GitTree


@dataclass(frozen=True, kw_only=True)
class ConfigChoice:
    """What the caller says about the configuration."""

    config: str | None = None
    build_command: str | None = None
    test_command: str | None = None
    reports: tuple[str, ...] = ()

    @property
    def has_inputs(self) -> bool:
        return bool(self.build_command or self.test_command or self.reports)


class LoadedConfig(NamedTuple):
    config: Config
    source: Literal["file", "inputs", "discovery"]
    omissions: Omissions | None = None  # of a discovered one


def config_path(repo: Repo, choice: ConfigChoice) -> str:
    """The configuration's path from the repository's root."""
    return os.path.relpath((repo.folder / (choice.config or FILE_NAME)).resolve(), repo.root)


def written_config(repo: Repo, choice: ConfigChoice) -> LoadedConfig | None:
    """The working tree's configuration, unless it is left to discovery."""
    name = choice.config or FILE_NAME
    try:
        data = (repo.folder / name).read_bytes()
    except OSError as error:
        if name != FILE_NAME or not isinstance(error, FileNotFoundError):
            raise ConfigError(f"Cannot read the configuration {name}: {error.strerror}. Check its path.") from None
        data = None
    return _combined(data, name, choice)


def head_config(written: LoadedConfig | None, tree: GitTree, choice: ConfigChoice) -> LoadedConfig:
    """The written configuration, else the discovered one. It has at least one check."""
    name = choice.config or FILE_NAME
    found = written or _discovered(tree)
    if found and found.omissions and not found.config.checks:
        raise ConfigError(str(found.omissions.obstacles[0]))
    if found is None or not found.config.checks:
        cause = f"{name} has no checks" if written else f"There is no {name}, and no known test or lint tool was found"
        raise ConfigError(f"{cause}, so nothing can be measured. Add lines like these to {name}:\n\n{EXAMPLE}")
    return found


def base_config(tree: GitTree, head: LoadedConfig, choice: ConfigChoice) -> tuple[Config | None, tuple[str, ...]]:
    """The base's own configuration if it has a valid one, and what to tell the user if not."""
    path = config_path(tree.repo, choice)
    try:
        found = _combined(tree.read(path), path, choice)
    except ConfigError as error:
        note = f"The base's configuration is invalid ({error}), so this change's checks and the default policy apply."
        return None, (note,)
    # Discovering the base too keeps a change from dropping a check by deleting a tool's settings.
    if found is None and head.source == "discovery":
        found = _discovered(tree)
    return (found.config if found else None), ()


def _discovered(tree: GitTree) -> LoadedConfig | None:
    from baseline_gate.gate.discovery import discover_in  # a written configuration does without it

    discovered = discover_in(tree)
    return LoadedConfig(discovered.config, "discovery", discovered.omissions) if discovered else None


def _refuse_unknown_runners(config: Config, file: str) -> None:
    known = sorted(runner.name for runner in RUNNERS)
    for name, check in config.checks.items():
        if check.runner and check.runner not in known:
            raise ConfigError(f"{file}: checks.{name}.runner: unknown runner; choose one of {', '.join(known)}")


def _combined(data: bytes | None, name: str, choice: ConfigChoice) -> LoadedConfig | None:
    """The file's configuration, with the action's inputs laid over it. None if there is neither."""
    config = None if data is None else parse_config(data, name, RULES)
    if config:
        _refuse_unknown_runners(config, name)
    if not choice.has_inputs:
        return LoadedConfig(config, "file") if config else None
    table: dict[str, Any] = config.model_dump(by_alias=True, exclude_unset=True) if config else {}
    inputs: dict[str, dict[str, Any]] = {
        "build": {"run": choice.build_command},
        "tests": {"run": choice.test_command, "reports": choice.reports},
    }
    for check, keys in inputs.items():
        if given := {key: value for key, value in keys.items() if value}:
            table.setdefault("checks", {}).setdefault(check, {}).update(given)
    return LoadedConfig(validate_config(table, "The action's inputs"), "file" if config else "inputs")
