"""The names that a change takes from a package's public surface."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from baseline_gate.model.diff import Diff, FileChange
from baseline_gate.source.definitions import defined_names
from baseline_gate.source.paths import is_sample, is_test
from baseline_gate.source.symbols.impact import impact_of, is_unreadable
from baseline_gate.source.symbols.index import Budget, Index, SourceFile
from baseline_gate.stacks import STACKS
from baseline_gate.stacks.code.modules import Symbol
from baseline_gate.stacks.code.surface import Surface
from baseline_gate.stacks.code.syntax import WORD, line

# A line at the top level, an import, a constant, or a part of a list of names.
_OFFERING = re.compile(r"""\S|\s+(?:from |import |pub |[A-Z]\w*[ :(=]|["']?[\w$]+["']?(?:,|$| as |: [\w$]+,?$))""")


class RemovedExport(NamedTuple):
    name: str  # as users spell it
    offered_by: str  # the file from which they import it
    path: str  # of the base's file that lost it
    line: int | None


@dataclass
class RemovedExports:
    found: list[RemovedExport] = field(default_factory=list)
    budget: Budget = field(default_factory=Budget)


def removed_exports(diff: Diff, changes: Collection[FileChange]) -> RemovedExports:
    result = RemovedExports()
    suspects = [change for change in changes if _may_lose_a_name(change)]
    surfaces = {stack.modules: stack.surface for stack in STACKS}
    for old, new in impact_of(diff).indexes if suspects else ():
        surface = surfaces[type(old.system)]
        own = {change.old: change for change in suspects if change.old and old.covers(change.old)}
        if surface and own:
            comparison = _Comparison(diff, _Side(old, surface), _Side(new, surface), result.budget)
            result.found += [each for base in old.load(own) for each in comparison.removed(base, own[base.path])]
    once = {(each.offered_by, each.name): each for each in reversed(result.found)}
    result.found = sorted(once.values(), key=lambda each: (each.path, each.line or 0, each.name))
    return result


def _may_lose_a_name(change: FileChange) -> bool:
    """Whether it removes a line that may offer a name, so that the file is worth parsing."""
    if not change.old or is_test(change.old) or is_sample(change.old):
        return False
    rows = (row for hunk in change.hunks for row in hunk.removed if row.strip())
    return change.old != change.new or any(_OFFERING.match(row) or defined_names(change.name, row) for row in rows)


@dataclass
class _Side:
    """What one commit's files offer."""

    index: Index
    surface: Surface
    _names: dict[SourceFile, set[str]] = field(default_factory=dict)

    def names(self, file: SourceFile) -> set[str]:
        """The names that a file offers, with its classes' members, but without those behind a wildcard."""
        if file not in self._names:
            self._names[file] = self._read_names(file)
        return self._names[file]

    def visible(self, file: SourceFile) -> set[str]:
        """The names that a file defines, and that can be used outside its package."""
        return {name for name, group in file.definitions.items() if self.surface.is_visible(group[0])}

    def _read_names(self, file: SourceFile) -> set[str]:
        visible = self.visible(file)
        listed = self.surface.listed(file.root)
        if listed is not None:
            return listed | {name for name in visible if name.partition(".")[0] in listed}
        prefix = self.surface.private_prefix
        passed_on = file.imports.reexports if file.is_facade else ()
        return visible | {name for name in passed_on if not (prefix and name.startswith(prefix))}

    def behind_wildcards(self, file: SourceFile) -> set[str]:
        """The top-level names that a file passes on by re-exporting whole modules."""
        if not file.is_facade or self.surface.listed(file.root) is not None:
            return set()
        files, seen = [file], {file}
        for each in files:  # which grows meanwhile
            for target in each.imports.reexported_wildcards:
                reached = [other for other in self.index.files_of(target.module) if other not in seen]
                files += reached
                seen.update(reached)
        return {name for other in files[1:] for name in self.names(other) if "." not in name}

    def offers(self, entry: SourceFile, name: str) -> bool:
        return name in self.names(entry) or name in self.behind_wildcards(entry)

    def defines(self, symbol: Symbol) -> bool:
        """Whether a name leads to a definition, or out of the repository, where it cannot be followed."""
        for target in self.index.follow(symbol):
            if not target.name or (target != symbol and target.module not in self.index.system.paths_by_module):
                return True
            for file in self.index.files_of(target.module):
                is_bound = target.top_name in file.definitions or target.top_name in file.imports.reexports
                is_foreign = not is_bound and target.top_name in WORD.findall(file.imports_only.text)
                if is_foreign or target.name in file.definitions:
                    return True
        return False


@dataclass
class _Comparison:
    diff: Diff
    old: _Side
    new: _Side
    budget: Budget

    def removed(self, base: SourceFile, change: FileChange) -> Iterator[RemovedExport]:
        tree, surface = self.diff.old, self.old.surface
        entries = self.old.index.load(
            [path for path in surface.entries(base.path, tree) if self.old.index.covers(path)]
        )
        is_open = surface.is_open(base.path, base.text, tree)
        heads = self.new.index.load([change.new] if change.new and self.new.index.covers(change.new) else [])
        if not (entries or is_open) or not self.budget.allows(base, *heads):
            return
        if heads and is_unreadable(base, heads[0], change):
            return  # the search for dependents says so
        lost = self._lost(base, [head for head in heads if head.module == base.module])
        for name in lost:
            if name.rpartition(".")[0] in lost or self._is_inherited(base, name):
                continue  # the class's removal says it all
            homes = [(entry, alias) for entry in entries for alias in self._aliases(entry, Symbol(base.module, name))]
            gone = [(entry, alias) for entry, alias in homes if self._has_left(entry, alias)]
            if not homes and is_open and not self._is_internal(base, entries) and not self._has_moved(base, name):
                gone = [(base, name)]
            if gone:
                entry, alias = gone[-1]
                yield RemovedExport(alias, entry.path, base.path, _line_of(base, name, change))

    def _lost(self, base: SourceFile, heads: list[SourceFile]) -> set[str]:
        lost = self.old.names(base).difference(*map(self.new.names, heads))
        lost = lost.difference(*(self.new.surface.on_demand(head.text) for head in heads))
        wildcards = [target for head in heads for target in head.imports.reexported_wildcards]
        if base.is_facade and not set(base.imports.reexported_wildcards) <= set(wildcards):
            lost |= self.old.behind_wildcards(base)
        if self.old.surface.listed(base.root) is None and any(self.new.surface.listed(head.root) for head in heads):
            # A first list of exports only says what was public all along.
            return {name for name in lost if not self.new.defines(Symbol(base.module, name))}
        return lost

    def _aliases(self, entry: SourceFile, symbol: Symbol) -> list[str]:
        """The names under which the base's entry offers a symbol."""
        top = Symbol(symbol.module, symbol.top_name)
        renamed = [alias for alias, target in entry.imports.reexports.items() if target.name == top.name]
        return [
            alias + symbol.name.removeprefix(top.name)
            for alias in dict.fromkeys([top.name, *renamed])
            if top in self.old.index.follow(Symbol(entry.module, alias)) and self.old.offers(entry, alias)
        ]

    def _has_left(self, entry: SourceFile, name: str) -> bool:
        index = self.new.index
        moved = [self.diff.successor(entry.path) or "", *self.new.surface.entries(entry.path, self.diff.new)]
        heads = index.files_of(entry.module) or index.load(list(filter(index.covers, moved)))
        offering = [head for head in heads if self.new.offers(head, name.partition(".")[0])]
        if not offering:
            return True
        return self.old.defines(Symbol(entry.module, name)) and not self.new.defines(Symbol(offering[0].module, name))

    def _is_internal(self, base: SourceFile, entries: list[SourceFile]) -> bool:
        if not self.old.surface.entries_choose or self.old.surface.listed(base.root) is not None:
            return False
        return any(entry is not base and entry.reexports(base.module) for entry in entries)

    def _has_moved(self, base: SourceFile, name: str) -> bool:
        """Whether another file offers the name now, or this one takes it from elsewhere."""
        if name not in base.definitions:
            return False
        heads = self.new.index.files_of(base.module)
        if any(name in head.definitions for head in heads):
            return False  # it was only taken off the list
        return self.new.defines(Symbol(base.module, name)) or name in self._arrived

    def _is_inherited(self, base: SourceFile, name: str) -> bool:
        """Whether a member's class has a supertype that may supply it."""
        owner, _, member = name.rpartition(".")
        path = self.diff.successor(base.path)
        if not (owner and path and self.new.index.covers(path)):
            return False
        (head,) = self.new.index.load([path])
        if any(each.header is None for each in head.definitions.get(owner, ())):
            return True  # the class became an alias, whose members are not known
        words = {word for each in head.definitions.get(owner, ())[:1] for word in each.signature} - {owner}
        if any(f"{word}.{member}" in self._arrived or f"{word}.{member}" in head.definitions for word in words):
            return True
        return any(self.new.defines(Symbol(head.module, f"{word}.{member}")) for word in words if word.isidentifier())

    @cached_property
    def _arrived(self) -> set[str]:
        """The names that the change defines in files which did not have them."""
        changes = {
            change.new: change for change in self.diff.changes if change.new and self.new.index.covers(change.new)
        }
        found: set[str] = set()
        spare = Budget(skipped=self.budget.skipped)
        for head in self.new.index.load([path for path in changes if not is_test(path)]):
            bases = self.old.index.load([head.path] if changes[head.path].old == head.path else [])
            if spare.allows(head, *bases):
                found |= self.new.visible(head).difference(*(base.definitions for base in bases))
        return found


def _line_of(base: SourceFile, name: str, change: FileChange) -> int | None:
    """The first removed line that has the name; else its definition's."""
    word = name.rpartition(".")[2]
    rows = [(number, row) for hunk in change.hunks for number, row in enumerate(hunk.removed, hunk.old_start)]
    defined = [line(each.node) for each in base.definitions.get(name, ())]
    named = [number for number, row in rows if word in WORD.findall(row)]
    return next(iter([*(number for number in defined if number in named), *named, *defined]), None)
