"""Linters, type checkers and formatters, with the project's own options and targets."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from baseline_gate.model.config import Kind
from baseline_gate.stacks.projects.recipe import CheckSpec, command
from baseline_gate.stacks.python.needs import Needs
from baseline_gate.stacks.python.survey import Survey, kept, shell_words, variables_of
from baseline_gate.stacks.python.tasks import hooks
from baseline_gate.stacks.python.tasks.calls import Call

# Options that change files, install packages or shape the output.
_DROPPED = (
    r"--(?:(?:no-|unsafe-|show-)?fix(?:es|-only)?|exit-non-zero-on-\w+|diff|check|watch|install-types|non-interactive"
    r"|(?:output-)?format|output(?:-file|json)?|statistics|count|show-source|pretty|colou?r|quiet|verbose|[\w-]+-report)"
    r"|-[qvf]+"
)
_WITH_VALUE = {"--config", "--config-file", "--rcfile", "--exclude", "--extend-exclude", "--ignore", "--project"}
_WITH_VALUE |= {"--ignore-paths", "--package", "--module", "--cache-dir", "-p", "-m"}
# The top-level folders and files with Python code that git does not ignore. A fixed list would break when one moves.
# `ls` leaves out what is hidden or deleted. The shell would split a name at a space, so `?` stands for it.
_OWN_CODE = (
    """$(ls | grep -Fx "$(git -c core.quotepath=off ls-files -co --exclude-standard '*.py' | cut -d/ -f1 | uniq)" """
    "| tr ' ' '?')"
)


@dataclass(frozen=True)
class Tool:
    """An analyser that discovery knows how to run."""

    name: str  # ends the check's name
    kind: Kind
    package: str
    subcommand: str = ""
    options: str = ""
    imports_the_project: bool = False
    walks_everything: bool = False  # given ".", it would check virtual environments too


_RUFF = Tool("lint", "lint", "ruff", "check", "--no-fix --output-format=json")
_MYPY = Tool("types", "types", "mypy", imports_the_project=True)
_PYRIGHT = Tool("pyright", "types", "pyright", imports_the_project=True)
_FLAKE8 = Tool("flake8", "lint", "flake8", options="--format=default", walks_everything=True)
_PYLINT = Tool(
    "pylint", "lint", "pylint", options="--output-format=json", imports_the_project=True, walks_everything=True
)
_RUFF_FORMAT = Tool("format", "lint", "ruff", "format", "--check")
_BLACK = Tool("format", "lint", "black", options="--check")
_TOOLS = (_MYPY, _PYRIGHT, _RUFF, _FLAKE8, _PYLINT, _RUFF_FORMAT, _BLACK)


@dataclass(frozen=True)
class Analyser:
    """A tool as this project runs it."""

    tool: Tool
    words: Sequence[str]  # its options and targets
    calls: Sequence[Call] = ()  # those of the project that it stands for

    @property
    def needs(self) -> Needs:
        return self.calls[0].needs if self.calls else Needs()

    def is_isolated(self, survey: Survey, of_tests: Needs) -> bool:
        """Whether it gets an environment of its own, so that its task's packages cannot disturb the tests."""
        if self.calls and self.calls[0].isolated:
            return True
        own = Needs(requirements=self.needs.requirements, files=self.needs.files)
        is_asked_for = self.tool.package in survey.packages.names_in(own)
        return is_asked_for and not self.tool.imports_the_project and self.needs != of_tests

    @property
    def checks_everything(self) -> bool:
        return all(word == "." or word.startswith("-") for word in self.words)

    def includes(self, survey: Survey, call: Call) -> bool:
        """Whether a call starts the same tool on nothing but these targets."""
        if not _starts(call, self.tool):
            return False
        return self.checks_everything or set(_parts(survey, self.tool, call)[1]) <= {*self.words, "."}

    def check(self, python: str) -> CheckSpec:
        tool, variables = self.tool, variables_of(self.calls[0] if self.calls else None)
        words = shell_words(self.words)
        if tool.walks_everything and self.words[-1:] == ["."]:
            words = command(shell_words(self.words[:-1]), _OWN_CODE)
        run = command(variables, python, "-m", tool.package, tool.subcommand, tool.options, words)
        return CheckSpec(tool.kind, run, name=tool.name)


def analysers_of(survey: Survey) -> list[Analyser]:
    """The tools that the project runs, then those that it only declares or configures."""
    found = [_as_called(survey, tool) for tool in _TOOLS]
    chosen = {each.tool.name: each for each in reversed(found) if each}
    for tool in _TOOLS:
        if tool.name not in chosen and _is_implied(survey, tool, [each.tool for each in chosen.values()]):
            chosen[tool.name] = Analyser(tool, _default_targets(survey, tool))
    return sorted(chosen.values(), key=lambda each: _TOOLS.index(each.tool))


def _is_implied(survey: Survey, tool: Tool, chosen: Sequence[Tool]) -> bool:
    """Whether a tool that no task runs is in use. Settings often outlive a tool that another has replaced."""
    declared, configured = survey.declares(tool.package), survey.configures(tool.package)
    if tool is _RUFF_FORMAT:
        in_own_file = re.search(r"^\[format\]", survey.project.text("ruff.toml", ".ruff.toml"), re.MULTILINE)
        return bool(in_own_file or survey.packages.table("tool", "ruff", "format"))
    if tool in (_RUFF, _MYPY) or (declared and configured):
        return declared or configured
    if (_MYPY if tool is _PYRIGHT else _RUFF) in chosen:
        return False
    return configured or (declared and tool is not _PYLINT)  # its defaults suit few projects


def _as_called(survey: Survey, tool: Tool) -> Analyser | None:
    calls = [call for call in survey.calls if _starts(call, tool)]
    if not calls:
        return None

    def preference(call: Call) -> tuple[bool, bool, bool]:
        # A hook pins its version, but only a task gives a tool the project's packages.
        is_second_best = (call.source == hooks.SOURCE) == tool.imports_the_project
        has_few_rules = any(word.startswith("--select") for word in call.arguments)
        return "--exit-zero" in call.arguments, has_few_rules, is_second_best

    first = min(calls, key=preference)
    options, _ = _parts(survey, tool, first)
    same = [call for call in calls if (call.source, call.task) == (first.source, first.task)]
    same = [call for call in same if _parts(survey, tool, call)[0] == options]
    targets = list(dict.fromkeys(target for call in same for target in _parts(survey, tool, call)[1]))
    if first.files is not None and not targets:
        return None  # the hook applies to no file
    names_targets = targets or {"-p", "-m", "--package", "--module"} & set(options)
    return Analyser(tool, [*options, *(targets if names_targets else _default_targets(survey, tool))], same)


def _starts(call: Call, tool: Tool) -> bool:
    if call.program != tool.package or "--version" in call.arguments or "--verifytypes" in call.arguments:
        return False
    return (call.arguments[:1] == ("format",)) == (tool is _RUFF_FORMAT)


def _parts(survey: Survey, tool: Tool, call: Call) -> tuple[list[str], list[str]]:
    """A call's options and its targets."""
    options, targets = call.split(_WITH_VALUE, survey.project.paths)
    targets = [target for target in targets if target != tool.subcommand]
    if call.files is not None:
        is_everything = len(call.files) == len(survey.project.matching(r".*\.pyi?"))
        targets += ["."] if is_everything else survey.layout.targets_for(call.files)
    return kept(options, _DROPPED), targets


def _default_targets(survey: Survey, tool: Tool) -> list[str]:
    """What to check, as far as the tool's own settings do not say."""
    sources = survey.layout.sources
    if tool is _MYPY:
        return [] if _mypy_chooses(survey) else sources
    if tool is _PYLINT and sources != ["."]:
        return sources
    return ["."] if tool is _BLACK or tool.walks_everything else []


def _mypy_chooses(survey: Survey) -> bool:
    texts = survey.project.text("mypy.ini", ".mypy.ini", "setup.cfg")
    in_ini = re.search(r"^\[mypy\][^\[]*^(?:files|packages|modules)\s*=", texts, re.MULTILINE)
    return bool(in_ini or survey.packages.table("tool", "mypy").keys() & {"files", "packages", "modules"})
