"""Reads a Makefile's targets and variables, and a justfile's, as far as that is possible without running anything."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from baseline_gate.stacks.tasks.task_runners import Invocation, Script, TaskRunner

MAKEFILES = ("GNUmakefile", "makefile", "Makefile")  # in the order in which make looks for them
JUSTFILES = ("justfile", "Justfile", ".justfile", ".Justfile")
_RULE = re.compile(r"(?P<targets>[^\s:=#][^:=#]*)(?P<colons>::?)(?![:=])(?P<needs>[^#;=]*)(?:$|#|;(?P<command>.*))")
_ASSIGNMENT = re.compile(r"(?P<export>export +)?(?:override +)?(?P<name>[\w.-]+) *(?P<how>[:?+]*)= *(?P<value>[^#]*)")
_INCLUDE = re.compile(r"[-s]?include +(.+)")
_REFERENCE = re.compile(r"\$\$|\$[({]([\w.-]+)[)}]")
_MOST_ROUNDS = 5  # of variables that name others
_MOST_CHARACTERS = 100_000  # that a line may grow to


class Command(NamedTuple):
    written: str  # with make's marks in front
    path: str
    is_conditional: bool

    @property
    def text(self) -> str:
        return self.written.lstrip("@-+ ")

    @property
    def may_fail(self) -> bool:
        return "-" in self.written.removesuffix(self.text)


@dataclass
class Target:
    needs: list[str] = field(default_factory=list)
    recipe: dict[int, Command] = field(default_factory=dict)  # by the number of each command's first line


@dataclass
class Makefile:
    targets: dict[str, Target] = field(default_factory=dict)
    variables: dict[str, str] = field(default_factory=dict)
    exported: list[str] = field(default_factory=list)
    included: list[str] = field(default_factory=list)

    def read(self, lines: Sequence[str], path: str = "") -> None:
        """Add the rules and the variables of one file."""
        current: list[Target] = []
        replaced: list[Target] = []  # a second recipe takes the place of the first
        depth = 0
        for number, line in _joined(lines):
            command = line.strip() if line.startswith("\t") else None
            if command is None:
                depth += _depth_change(line)
                rule = self._declare(line.strip())
                if rule is None:
                    continue
                current = [self.targets.setdefault(name, Target()) for name in self.expanded(rule["targets"]).split()]
                replaced = current if rule["colons"] == ":" and not depth else []
                command = (rule["command"] or "").strip()
                for target in current:
                    target.needs += self.expanded(rule["needs"]).split()
            if command:
                for target in replaced:
                    target.recipe.clear()
                replaced = []
                for target in current:
                    target.recipe[number] = Command(command, path, is_conditional=depth > 0)

    def in_order(self, words: Sequence[str]) -> list[str]:
        """The targets that these arguments make, each after those that it needs."""
        default = self.variables.get(".DEFAULT_GOAL", "").split()
        first = [name for name in self.targets if not name.startswith(".")][:1]
        return list(self._after_needs([word for word in words if word in self.targets] or default or first, set()))

    def expanded(self, text: str) -> str:
        """The text with the values of the variables that are known. `$$` stays."""
        for _ in range(_MOST_ROUNDS):
            text = _REFERENCE.sub(lambda found: self.variables.get(found[1], found[0]), text)
            if len(text) > _MOST_CHARACTERS:
                break
        return text

    def _declare(self, line: str) -> re.Match[str] | None:
        """Take in a variable or an `include`. Return the line's rule, if it is one."""
        assignment, include = _ASSIGNMENT.match(line), _INCLUDE.match(line)
        if include:
            self.included += self.expanded(include[1]).split()
        elif assignment:
            name, value = assignment["name"], assignment["value"].strip()
            if assignment["how"] == "+":
                value = f"{self.variables.get(name, '')} {value}"
            if assignment["how"] != "?" or name not in self.variables:
                self.variables[name] = value
            if assignment["export"]:
                self.exported.append(name)
        return None if include or assignment else _RULE.match(line)

    def _after_needs(self, names: Sequence[str], done: set[str]) -> Iterator[str]:
        for name in names:
            if name in self.targets and name not in done:
                done.add(name)
                yield from self._after_needs(self.targets[name].needs, done)
                yield name


def _depth_change(line: str) -> int:
    """1 for a line that opens a conditional, and -1 for one that closes it."""
    if re.match(r" *ifn?(?:eq|def)\b", line):
        return 1
    return -1 if re.match(r" *endif\b", line) else 0


def _joined(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Yield each line with its continuations, after the number of its first."""
    pieces: list[str] = []
    for number, line in enumerate((line.rstrip("\r") for line in lines), 1):
        pieces.append(line.removesuffix("\\"))
        if not line.endswith("\\"):
            yield number + 1 - len(pieces), " ".join([pieces[0], *map(str.strip, pieces[1:])])
            pieces = []


def _make(call: Invocation) -> list[Script] | None:
    folder = call.path(call.value_of("-C", "--directory"))
    inside = Invocation(call.program, call.arguments, folder, call.tree)
    names = [call.value_of("-f", "--file"), *MAKEFILES]
    paths = [path for path in map(inside.path, filter(None, names)) if path in call.tree.paths][:1]
    if not paths:
        return None
    makefile = Makefile(variables={"MAKE": "make"})
    for path in paths:  # which grows meanwhile
        makefile.read(call.tree.lines(path), path)
        included = dict.fromkeys(map(inside.path, makefile.included))
        paths += [each for each in included if each in call.tree.paths and each not in paths]
    makefile.variables |= {found["name"]: found["value"] for found in map(_ASSIGNMENT.match, call.arguments) if found}
    phony = makefile.targets.get(".PHONY", Target()).needs
    for name, target in makefile.targets.items():
        if not target.needs and name not in phony and inside.path(name) in call.tree.paths:
            target.recipe.clear()  # it is up to date
    return _scripts(makefile, inside)


def _just(call: Invocation) -> list[Script] | None:
    path = next((path for path in map(call.path, JUSTFILES) if path in call.tree.paths), "")
    if not path:
        return None
    makefile = Makefile()
    makefile.read([as_make(line) for line in call.tree.lines(path)], path)
    return _scripts(makefile, call)


def as_make(line: str) -> str:
    """A justfile's line in make's syntax."""
    line = re.sub(r"\{\{ *([\w-]+) *\}\}", r"$(\1)", line.replace("$", "$$"))
    if line.startswith((" ", "\t")):
        return f"\t{line.strip()}"
    return line.replace('"', "") if ":=" in line else re.sub(r"^@?([\w-]+)[^:]*:", r"\1:", line)


def _scripts(makefile: Makefile, call: Invocation) -> list[Script]:
    exports = "".join(f"export {name}='{makefile.variables[name]}'; " for name in makefile.exported)
    return [
        Script(
            makefile.expanded(exports + command.text).replace("$$", "$"),
            command.path,
            number,
            call.folder,
            may_fail=command.may_fail or _ignores_errors(makefile, name, call),
            is_conditional=command.is_conditional,
        )
        for name in makefile.in_order(call.arguments)
        for number, command in makefile.targets[name].recipe.items()
    ]


def _ignores_errors(makefile: Makefile, name: str, call: Invocation) -> bool:
    """Whether a target passes whatever its commands do."""
    ignored, variables = makefile.targets.get(".IGNORE"), makefile.variables
    if ignored and (name in ignored.needs or not ignored.needs):
        return True
    flags = [*call.arguments, *variables.get("MAKEFLAGS", "").split()]
    has_no_shell = variables.get("SHELL", "").endswith(("true", ":", "echo"))
    return has_no_shell or any(flag in ("-i", "--ignore-errors", "-n", "--dry-run") for flag in flags)


TASK_RUNNERS = (TaskRunner("g?make", _make, ("make test", "make check", "make lint")), TaskRunner("just", _just))
