"""Where a stack's tools keep their settings, and how each setting loosens.

Patterns match a whole key, which is dotted, in lower case, and has `_` for `-`: `ruff.per_file_ignores`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from baseline_gate.stacks.settings import loosening
from baseline_gate.stacks.settings.loosening import Comparison
from baseline_gate.stacks.tasks.task_runners import TaskRunner

ANY_DEPTH = r"\.(?:.*\.)?"


class SettingsFile(NamedTuple):
    name: str  # the pattern of its path's end, without groups
    read: Callable[[str], Any]
    tool: str = ""  # that its keys belong to, unless they say so themselves
    is_project: bool = False  # each such file is a project of its own, which a new one does not loosen
    shadows: str = ""  # the tool that reads a new file of this name in place of its settings beside or above it


@dataclass(frozen=True, kw_only=True)
class Settings:
    files: tuple[SettingsFile, ...] = ()
    # (pattern, replacement) for a key's other spellings, so that moving it to another file or table changes nothing.
    spellings: tuple[tuple[str, str], ...] = ()
    # Keys whose values are command lines. Each option becomes a key of its own, such as `pytest.addopts __ignore`.
    commands: tuple[str, ...] = ()
    tasks: tuple[str, ...] = ()  # like `commands`, but one that is new or gone loosens nothing by itself
    rules: tuple[tuple[str, Comparison], ...] = ()  # the first that matches a key decides

    # For the commands behind a check. An option's key there starts with its tool: `go test _run`.
    judges: str = ""  # the pattern of the tools that can find fault, each with its subcommand
    aliases: tuple[tuple[str, str], ...] = ()  # (pattern, name) for the other names of such a tool
    wrappers: str = ""  # the pattern of the tools that a project keeps as a script of its own
    task_runners: tuple[TaskRunner, ...] = ()
    lax_flags: tuple[str, ...] = ()  # keys of the options without a value that let more through
    strict_flags: tuple[str, ...] = ()  # and of those that let less through


# A script of one stack may run the tools of another, so these hold in every command line.
LAX_FLAGS = r".* __(?:no_cov|passwithnotests|exit_zero|collect_only|co|lf|last_failed|onlychanged|help|version)"
STRICT_FLAGS = r".* __(?:strict\w*|cov_branch)"
OPTION_RULES: tuple[tuple[str, Comparison], ...] = (
    (r".* __(?:(?:extend_)?(?:ignore|exclude)\w*|deselect|disable\w*|omit|skip|\w+ignorepatterns)", loosening.longer),
    (r".* (?:_k|__(?:test_?name_?pattern|testpathpatterns?|f?grep|shard))", loosening.filtered),
    (r".* __include", loosening.narrower),
    (r".* __(?:(?:cov_)?fail_under\w*|lines|branches|functions|statements)", loosening.lowered),
    (r".* __(?:max_warnings|max_complexity|(?:max_)?line_length)", loosening.raised),
    (r".* __(?:reruns|retry|retries)", loosening.allowed_more),
)
