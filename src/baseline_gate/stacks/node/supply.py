"""Whether a program that a script names will be there once the package's dependencies are installed."""

import re

from baseline_gate.stacks.node.package import Package, package_in
from baseline_gate.stacks.node.steps import Step

# Of the programs that are not named as their package is.
_PACKAGES = {
    "tsc": "typescript",
    "tsgo": "@typescript/native-preview",
    "biome": "@biomejs/biome",
    "attw": "@arethetypeswrong/cli",
    "markdownlint": "markdownlint-cli",
}


def is_supplied(package: Package, step: Step) -> bool:
    """Whether a dependency, the lock file, npx or this machine has the step's program."""
    if "npx" in step.words[: step.position] or package.project.which(step.program):
        return True
    name = _PACKAGES.get(step.program, step.program)
    return any(_declares(each, name) or _locks(each, name) for each in _installers(package))


def _installers(package: Package) -> list[Package]:
    """The packages whose dependencies may lie in a node_modules that this one's scripts look into."""
    root = package_in(package.project.root) if package.project.root else None
    return [package, package.top, *package.top.members, *filter(None, [root])]


def _declares(package: Package, name: str) -> bool:
    """A preset such as @scope/eslint-config counts, since it brings its tool along as a peer."""
    named = re.compile(rf"(?<![a-z]){re.escape(name)}(?![a-z])")
    return any(map(named.search, [*package.own_dependencies, *package.peer_dependencies]))


def _locks(package: Package, name: str) -> bool:
    lock = package.project.text(*package.manager.locks)
    return bool(re.search(rf"""[\s"'/]{re.escape(name)}["@/]""", lock))
