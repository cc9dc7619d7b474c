"""What a stack is shown of a project, what it answers, and that answer as TOML."""

import json
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from baseline_gate.model.config import Kind
from baseline_gate.workspace.scratch import SCRATCH

OUT = SCRATCH


@dataclass(frozen=True)
class Project:
    paths: Collection[str]
    read: Callable[[str], str | None]
    which: Callable[[str], str | None]

    def has(self, *names: str) -> bool:
        return any(name in self.paths for name in names)

    def text(self, *names: str) -> str:
        """These files one below the other, as far as they exist."""
        return "\n".join(self.read(name) or "" for name in names if name in self.paths)

    def matching(self, pattern: str) -> list[str]:
        return sorted(filter(re.compile(pattern).fullmatch, self.paths))


@dataclass(frozen=True)
class Step:
    kind: Kind
    run: str
    reports: Sequence[str] = ()
    rerun: str | None = None
    name: str = ""  # defaults to the kind
    comment: str = ""


@dataclass(frozen=True)
class Plan:
    stack: str
    steps: Sequence[Step]
    setup: str = ""


def command(*parts: str) -> str:
    """The parts that are not empty, as one command."""
    return " ".join(filter(None, parts))


def to_toml(plans: Sequence[Plan]) -> str:
    lines = ["# Commands chosen from the project's own files. Edit them freely."]
    if setup := "\n".join(plan.setup.strip() for plan in plans if plan.setup):
        lines += ["", "# Runs once per tree, before the checks.", f"setup = {_string(setup)}"]
    for plan in plans:
        for step in plan.steps:
            # The stack is always part of the name: else a second stack would rename, and so remove, these checks.
            lines += ["", f"[checks.{plan.stack}-{step.name or step.kind}]"]
            lines += [f"# {step.comment}"] if step.comment else []
            lines += [f'kind = "{step.kind}"', f"run = {_string(step.run)}"]
            lines += [f"reports = [{', '.join(map(_string, step.reports))}]"] if step.reports else []
            lines += [f"rerun = {_string(step.rerun)}"] if step.rerun else []
    return "\n".join(lines) + "\n"


def _string(text: str) -> str:
    if "\n" in text and "'''" not in text and text.replace("\n", "").isprintable():
        return f"'''\n{text}\n'''"
    if '"' in text and "'" not in text and text.isprintable():
        return f"'{text}'"
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")
