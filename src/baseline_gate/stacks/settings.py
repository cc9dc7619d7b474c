"""Where a stack's tools keep their settings, and how each setting loosens.

Patterns match a whole key, which is dotted, in lower case, and has `_` for `-`: `ruff.per_file_ignores`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from baseline_gate.stacks import loosening
from baseline_gate.stacks.loosening import Comparison

ANY_DEPTH = r"\.(?:.*\.)?"


@dataclass(frozen=True)
class SettingsFile:
    name: str  # a pattern
    read: Callable[[str], Any]
    tool: str = ""  # that its keys belong to, unless they say so themselves
    is_project: bool = False  # each such file is a project of its own, which a new one does not loosen


@dataclass(frozen=True, kw_only=True)
class Settings:
    files: tuple[SettingsFile, ...] = ()
    # (pattern, replacement) for a key's other spellings, so that moving it to another file or table changes nothing.
    spellings: tuple[tuple[str, str], ...] = ()
    # Keys whose values are command lines. Each option becomes a key of its own, such as `pytest.addopts __ignore`.
    commands: tuple[str, ...] = ()
    rules: tuple[tuple[str, Comparison], ...] = ()  # the first that matches a key decides


# A script of one stack may run the tools of another, so these hold in every command line.
_LAX_FLAGS = r".* __(?:no_cov|passwithnotests|exit_zero|collect_only|co|lf|last_failed|onlychanged)"
_STRICT_FLAGS = r".* __(?:strict\w*|cov_branch)"
FLAGS = f"{_LAX_FLAGS}|{_STRICT_FLAGS}"  # the options that take no value
OPTION_RULES: tuple[tuple[str, Comparison], ...] = (
    (r".* __(?:ignore\w*|deselect|exclude|disable\w*|extend_ignore|omit|testpathignorepatterns)", loosening.longer),
    (r".* (?:_k|_t|__(?:testnamepattern|testpathpatterns?|grep))", loosening.filtered),
    (_LAX_FLAGS, loosening.switched_on),
    (_STRICT_FLAGS, loosening.switched_off),
    (r".* __(?:cov_)?fail_under", loosening.lowered),
    (r".* __max_warnings", loosening.raised),
)
