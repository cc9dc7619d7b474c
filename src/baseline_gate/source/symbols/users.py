"""Which files use a file, told from imports alone."""

import re
from collections import defaultdict

from baseline_gate.source.symbols.index import Budget, Index, Source
from baseline_gate.stacks.language import DEFAULT, Symbol
from baseline_gate.stacks.syntax import WORD


def passes_on(source: Source, module: str) -> bool:
    if not source.language.is_facade(source.path):
        return False
    links = source.sketch.links
    return any(target.module == module for target in (*links.exports.values(), *links.export_wildcards))


def module_users(index: Index, sources: list[Source]) -> dict[str, set[str]]:
    """Files that import the file, directly or through a re-export."""
    wanted = {source.module: source for source in sources}
    candidates: dict[str, Source] = {}
    pending, seen = list(wanted), set(wanted)
    for module in pending:
        for source in index.importers(module):
            candidates[source.path] = source
            if source.module not in seen and passes_on(source, module):
                seen.add(source.module)
                pending.append(source.module)
    users = defaultdict(set)
    for path, source in candidates.items():
        for target in _imported(source):
            for step in index.trail(target, exact=False):
                home = wanted.get(step.module)
                if home and (step == target or step.name == DEFAULT or step.name.partition(".")[0] in home.text):
                    users[home.path].add(path)
    return users


def _imported(source: Source) -> set[Symbol]:
    """With what it takes from a module that it imports whole."""
    links = source.sketch.links
    return links.targets | {
        target.member(name)
        for alias, target in links.names.items()
        if not target.name
        for name in re.findall(rf"{re.escape(alias)}\.(\w+)", source.text)
    }


def package_users(index: Index, sources: list[Source], budget: Budget) -> dict[str, set[str]]:
    """Files that see the package, and have one of the file's names as a word."""
    homes: dict[str, dict[str, str]] = defaultdict(dict)
    for source in sources:
        if source.path.endswith(".java"):
            homes[source.module][source.path.rpartition("/")[2].removesuffix(".java")] = source.path
        elif budget.allows(source.path, source):
            homes[source.module] |= {name: source.path for name in source.definitions if "." not in name}
    seen: dict[str, list[str]] = defaultdict(list)
    for module in homes:
        for source in index.importers(module):
            if any(target.module == module for target in source.sketch.links.targets):
                seen[source.path].append(module)
    users = defaultdict(set)
    for source in index.load(seen):
        words = set(WORD.findall(source.text))
        for module in seen[source.path]:
            for name in words & homes[module].keys():
                users[homes[module][name]].add(source.path)
    return users
