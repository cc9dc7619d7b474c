"""Follows a package script through its hooks, its chain and the scripts that it calls."""

import re
import shlex
from dataclasses import replace
from fnmatch import fnmatchcase

from baseline_gate.stacks.node.package import Package
from baseline_gate.stacks.node.shell_words import Words, chain, has_option, unquoted
from baseline_gate.stacks.node.steps import (
    LEFT_OUT,
    LINTERS,
    MANAGERS,
    RUNNERS,
    SEQUENCERS,
    TYPE_CHECKERS,
    Step,
    program_name,
)
from baseline_gate.stacks.tasks.task import ASSIGNMENT

_RECOGNISED = RUNNERS | TYPE_CHECKERS | LINTERS | LEFT_OUT
_WORKSPACE_OPTIONS = ("--workspaces", "--workspace", "-ws", "--ws", "-w", "--recursive", "-r", "--filter", "-F")
_BUILD = re.compile(r"(?:build|compile|bundle|generate|prepare|prepack)\b")
_IMPORTS_NODE_TEST = re.compile(r"""["']node:test["']""")
_MOST_CALLS = 200  # scripts that call each other twice over would otherwise never end


def steps_of(package: Package, name: str) -> list[Step]:
    """All that `npm run` runs for a script. A script that it calls stays one step, unless that holds a known tool."""
    return _Reader(package).with_hooks(name, (), ())


def runs_members(step: Step) -> bool:
    """Whether a step runs a script in the workspace's packages."""
    if step.program in ("turbo", "lerna", "nx"):
        return True
    arguments = step.arguments[: step.arguments.index("--")] if "--" in step.arguments else step.arguments
    return step.program in MANAGERS and has_option(arguments, *_WORKSPACE_OPTIONS, "workspace", "workspaces")


def uses_node_test(package: Package) -> bool:
    return any(map(_IMPORTS_NODE_TEST.search, package.test_sources.values()))


class _Reader:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._scripts = package.scripts
        self._open: list[str] = []
        self._calls = 0

    def with_hooks(self, name: str, prefix: Words, arguments: Words) -> list[Step]:
        """`prefix` holds the variables and wrappers in front of the call, and `arguments` go to the last command."""
        before, after = self._hook(f"pre{name}"), self._hook(f"post{name}")
        return [*before, *self._script(name, prefix, arguments), *after]

    def _hook(self, name: str) -> list[Step]:
        # Modern Yarn runs no hooks.
        return self._script(name, (), ()) if name in self._scripts and not self._package.manager.start else []

    def _script(self, name: str, prefix: Words, arguments: Words) -> list[Step]:
        text = self._scripts.get(name, "")
        commands = chain(text)
        if commands is None:
            commands = [("sh", "-c", shlex.quote(text))]
        has_hooks = f"pre{name}" in self._scripts or f"post{name}" in self._scripts
        is_whole = len(commands) == 1 and not (has_hooks or prefix or arguments)
        steps: list[Step] = []
        context: Words = ()
        self._open.append(name)
        for number, words in enumerate(commands, start=1):
            if words[0] in ("cd", "export", "set", "unset"):
                context += (" ".join(words),)
                continue
            step = Step(words + arguments if number == len(commands) else words, name, is_whole)
            steps += [replace(inner, context=context + inner.context) for inner in self._follow(step, prefix, context)]
        self._open.pop()
        return [replace(step, is_whole=False) if step.context else step for step in steps]

    def _follow(self, step: Step, prefix: Words, context: Words) -> list[Step]:
        """The steps of the scripts that a step calls, or else the step itself."""
        if prefix:
            joint = ("env",) if ASSIGNMENT.fullmatch(step.words[0]) else ()
            step = step.with_words(prefix + joint + step.words)
        is_elsewhere = any(command.startswith("cd ") for command in context) or runs_members(step)
        names, arguments = ([], ()) if is_elsewhere else self._called(step)
        self._calls += len(names)
        if not names or self._calls > _MOST_CALLS or any(name in self._open for name in names):
            return [self._as_tool(step)]
        steps = []
        for name in names:
            front = step.words[: step.position]
            inner = self.with_hooks(name, front, arguments)
            is_known = any(each.program in _RECOGNISED or runs_members(each) for each in inner)
            if is_known and not _BUILD.match(name):
                steps += inner
            else:
                steps.append(self._call(name, front, arguments))
        return steps

    def _call(self, name: str, prefix: Words, arguments: Words) -> Step:
        """The step that has the package manager run a script as it is."""
        manager = self._package.manager
        rest = (manager.before_arguments, *arguments) if arguments else ()
        words = (*prefix, *manager.run.split(), shlex.quote(name), *filter(None, rest))
        return Step(words, name, is_whole=not (prefix or arguments))

    def _called(self, step: Step) -> tuple[list[str], Words]:
        """The scripts that a step runs, and the arguments that it passes on."""
        operands = [word for word in step.arguments if not word.startswith("-")]
        if step.program in SEQUENCERS:
            found = [self._matching(unquoted(word)) for word in operands]
            return ([name for names in found for name in names] if all(found) else []), ()
        if step.program not in MANAGERS and (step.program, *step.arguments[:1]) != ("node", "--run"):
            return [], ()
        if operands[:1] in (["run"], ["run-script"]):
            operands = operands[1:]
        elif step.program in ("npm", "bun") and (step.program, *operands[:1]) != ("npm", "test"):
            return [], ()
        if not operands:
            return [], ()
        rest = step.arguments[step.arguments.index(operands[0]) + 1 :]
        if "--" in rest:
            rest = rest[rest.index("--") + 1 :]
        elif step.program == "npm":
            rest = ()  # they are npm's own options
        return self._named(unquoted(operands[0])), rest

    def _named(self, name: str) -> list[str]:
        """The script of this name, or those that pnpm selects by a pattern such as /^test:/."""
        pattern = re.fullmatch(r"/(\^?[\w:-]+(?:\.[*+])?\$?)/", name)
        if pattern:
            return [script for script in self._scripts if re.search(pattern[1], script)]
        return [name] if name in self._scripts else []

    def _matching(self, glob: str) -> list[str]:
        """The scripts that npm-run-all selects, whose `*` stops at a colon."""
        same_depth = [name for name in self._scripts if "**" in glob or name.count(":") == glob.count(":")]
        return [name for name in same_depth if fnmatchcase(name, glob)]

    def _as_tool(self, step: Step) -> Step:
        """Shows the tool behind `yarn jest`, and the runner behind `node test.js`."""
        at = step.position
        if step.program in ("yarn", "pnpm") and step.arguments and program_name(step.arguments[0]) in _RECOGNISED:
            return step.with_words(step.words[:at] + step.arguments)
        if step.program in ("node", "tsx") and self._starts_node_test(step):
            return step.with_arguments(("--test-reporter=spec", *step.arguments))
        return step

    def _starts_node_test(self, step: Step) -> bool:
        files = [unquoted(word).removeprefix("./") for word in step.arguments if not word.startswith("-")]
        endings = ("", ".js", "/index.js")
        text = self._package.project.text(*(file + ending for file in files for ending in endings))
        return bool(_IMPORTS_NODE_TEST.search(text)) and not re.search(r"\brun\(\{", text)
