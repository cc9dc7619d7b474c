"""Where a test's name stands on the changed lines, and whether its body was kept."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from baseline_gate.model.diff import Diff, Hunk, Side
from baseline_gate.pairing import names
from baseline_gate.source.definitions import body, defined_names
from baseline_gate.source.paths import is_code
from baseline_gate.source.renames import replacements

_TOKEN = re.compile(r"\w+|[<>=!]=|[-+*/<>]")
_KEPT = 0.85  # of a body's tokens
_MAX_BODY = 300  # lines; comparing bodies is quadratic in their length
_MAX_SITES = 50


class Site(NamedTuple):
    """A changed line that has a term of a test's name."""

    term: str
    path: str
    line: int
    hunk: Hunk


class Sites:
    """An index of one side's changed lines, for the terms that may name a test."""

    def __init__(self, diff: Diff, side: Side, wanted: set[str]) -> None:
        self._tree = diff.tree(side)
        self._sites: dict[str, dict[str, list[Site]]] = defaultdict(lambda: defaultdict(list))
        self._taken: Counter[tuple[str, str]] = Counter()
        self._bodies: dict[Site, tuple[str, ...]] = {}
        titles = any(not term.isidentifier() for term in wanted)
        for change in diff.changes:
            path = change.path(side) or ""
            for hunk in change.hunks:
                for number, line in enumerate(hunk.lines(side), hunk.start(side)):
                    for term in wanted.intersection(names.terms_of(line, titles=titles)):
                        self._sites[term][path].append(Site(term, path, number, hunk))

    def find(self, terms: Iterable[str], files: Sequence[str]) -> list[Site]:
        """The sites of the first term that has any: in the test's own files if it is there, else anywhere."""
        for term in terms:
            if by_path := self._sites.get(term):
                own = [site for path in files for site in by_path.get(path, ())]
                return own or list(islice((site for sites in by_path.values() for site in sites), _MAX_SITES))
        return []

    def take(self, terms: Iterable[str], files: Sequence[str]) -> Site | None:
        """Finds one site. Tests of one name in one file take their sites in turn."""
        sites = self.find(terms, files)
        if not sites:
            return None
        key = (sites[0].term, sites[0].path)
        self._taken[key] += 1
        return sites[(self._taken[key] - 1) % len(sites)]

    def body(self, site: Site) -> tuple[str, ...]:
        """The tokens after the name, down to the end of its indented block."""
        if not is_code(site.path):
            return ()
        if site not in self._bodies:
            lines = self._tree.lines(site.path)[site.line - 1 : site.line + _MAX_BODY] or [""]
            block = [lines[0].partition(site.term)[2], *body(lines, 0)]
            self._bodies[site] = tuple(token for token in _TOKEN.findall("\n".join(block)) if token != "self")
        return self._bodies[site]


class Bodies:
    """Compares the bodies of tests across a change."""

    def __init__(self, diff: Diff, old: Sites, new: Sites) -> None:
        self._diff, self._old, self._new = diff, old, new

    def kept(self, old: Site, new: Site) -> bool:
        """Whether most tokens stayed, or only follow a rename."""
        before, after = self._old.body(old), self._new.body(new)
        if not before or not after:
            return False
        if before == after:
            return True
        same = 0
        for tag, start, end, new_start, new_end in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
            for tokens in zip(before[start:end], after[new_start:new_end], strict=False):
                if tag == "equal" or self._renames.get(tokens, set()) - {new.path}:
                    same += 1
        return 2 * same >= _KEPT * (len(before) + len(after))

    @cached_property
    def _renames(self) -> dict[tuple[str, str], set[str | None]]:
        """The files in which the change replaced one identifier by another. None stands for a renamed definition."""
        renames = defaultdict(set)
        for each in replacements(self._diff.changes):
            if each.line and each.old.isidentifier():
                is_definition = each.new in defined_names(each.path, each.line)
                renames[each.old, each.new].add(None if is_definition else each.path)
        return renames
