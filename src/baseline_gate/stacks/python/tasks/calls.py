"""One command of a task, without the programs that only start it."""

import posixpath
import re
import shlex
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from baseline_gate.stacks.python.needs import Needs, needs_in
from baseline_gate.stacks.tasks.task import ASSIGNMENT, is_known

_PYTHON = re.compile(r"python[\d.]*|pypy3?|py")
_MANAGERS = ("uv", "poetry", "pdm", "pipenv", "hatch", "rye", "pipx")
_STARTERS = ("env", "time", "exec", "then", "do", "xvfb-run", "uvx")
# Options of the starting programs that are followed by a value.
_WITH_VALUE = {
    *("-W", "-X", "-p", "--python", "--group", "--only-group", "--extra", "--with", "--from", "--package"),
    *("--source", "--rcfile", "--include", "--omit", "--data-file", "--concurrency", "--context"),
}
_ALIASES = {"py.test": "pytest", "django-admin": "django", "django-admin.py": "django"}


@dataclass(frozen=True, kw_only=True)
class Call:
    program: str  # a command or module by its name, or a script by its path
    arguments: tuple[str, ...] = ()
    source: str  # the file that declares it
    task: str = ""
    env: Mapping[str, str] = field(default_factory=dict)
    needs: Needs = field(default_factory=Needs)
    isolated: bool = False  # it runs with its needs alone, and without the project
    files: Sequence[str] | None = None  # those that a hook is given
    label: str = ""  # what to call it, if not by its words
    before: tuple["Call", ...] = field(default=(), compare=False, repr=False)  # the earlier steps of its task

    def __str__(self) -> str:
        return self.label or " ".join([self.program, *filter(is_known, self.arguments)])

    def split(self, with_value: Collection[str], paths: Collection[str]) -> tuple[list[list[str]], list[str]]:
        """The options, each with its value, and the targets. What is not known whole is left out.

        A word after an option is its value if `with_value` has the option, or if the word is no file or folder.
        """
        options: list[list[str]] = []
        targets = []
        open_option = ""
        for word in self.arguments:
            if word.startswith("-"):
                options.append([word])
                open_option = "" if "=" in word else word
                continue
            if open_option in with_value or (open_option and is_known(word) and not _is_path(word, paths)):
                options[-1].append(word)
            elif is_known(word):
                targets.append(posixpath.normpath(word))
            open_option = ""
        return [option for option in options if all(map(is_known, option)) and option != ["--"]], targets


def task_calls(commands: Sequence[Sequence[str]], template: Call) -> list[Call]:
    """A task's calls. Its install commands become the needs of all the others."""
    calls, needs, env = [], template.needs, dict(template.env)
    for words in commands:
        call = _unwrapped(list(words), replace(template, env=dict(env), needs=Needs()))
        installed = _installed_by(call)
        if installed is not None:
            needs += installed
        elif call.program == "export":
            env |= {found[1]: found[2] for found in map(ASSIGNMENT.fullmatch, call.arguments) if found}
        elif call.program and is_known(call.program):
            calls.append(call)
    calls = [replace(call, needs=needs + call.needs) for call in calls]
    return [replace(call, before=tuple(calls[:position])) for position, call in enumerate(calls)]


def _unwrapped(words: list[str], call: Call) -> Call:
    """Fill `call` in from a command's words, passing over the programs that only start another."""
    while words:
        first = words.pop(0)
        name = first if first.endswith((".py", ".sh")) else posixpath.basename(first)
        assignment = ASSIGNMENT.fullmatch(first)
        if assignment:
            call = replace(call, env={**call.env, assignment[1]: assignment[2]})
        elif name in (*_MANAGERS, "coverage") and words[:1] == ["run"]:
            words.pop(0)
            options = _take_options(words, () if name != "coverage" else ("-p",))
            if name == "uv":
                asked = needs_in([word for word in options if word != "--with"])
                call = replace(call, needs=call.needs + asked)
        elif _PYTHON.fullmatch(name) and words[:1] == ["-c"]:
            return replace(call, program="-c", label=shlex.join(["python", *words]))
        elif _PYTHON.fullmatch(name) or name in _STARTERS or _starts_script(name, words):
            _take_options(words, ())
        else:
            return replace(call, program=_ALIASES.get(name, name.removeprefix("./")), arguments=tuple(words))
    return call


def _starts_script(program: str, arguments: Sequence[str]) -> bool:
    return program in ("sh", "bash") and bool(arguments) and arguments[0].endswith(".sh")


def _take_options(words: list[str], flags: Collection[str]) -> list[str]:
    """Remove the options before the next program. `flags` take no value here, though they do elsewhere."""
    options = []
    while words and words[0].startswith("-"):
        option = words.pop(0)
        options.append(option)
        if option == "-c":  # a program in a string
            words.clear()
        elif option.startswith("-m") and len(option) > 2:
            words.insert(0, option[2:])
        elif option in _WITH_VALUE and option not in flags and words:
            options.append(words.pop(0))
    return options


def _installed_by(call: Call) -> Needs | None:
    """What a call installs, if it is an installer."""
    words = [call.program.removesuffix("3"), *call.arguments]
    if words[:2] == ["uv", "pip"]:
        words.pop(0)
    if words[0] in ("pip", *_MANAGERS) and words[1:2] in (["install"], ["sync"]):
        return needs_in(words[2:]) if words[0] != "pipx" else Needs()
    return None


def _is_path(word: str, paths: Collection[str]) -> bool:
    path = posixpath.normpath(word.partition("::")[0])
    return path == "." or "*" in path or path in paths or any(each.startswith(f"{path}/") for each in paths)
