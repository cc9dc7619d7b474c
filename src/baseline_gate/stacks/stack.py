"""The value that describes one ecosystem."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Stack:
    """All that is particular to one ecosystem. A stack states only what applies to it."""

    name: str
