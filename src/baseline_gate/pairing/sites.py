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
from baseline_gate.source.definitions import indent
from baseline_gate.source.paths import is_code

_TOKEN = re.compile(r"\w+|[<>=!]=|[-+*/<>]")
_KEPT = 0.85  # of a body's tokens
_MAX_BODY = 300  # lines; comparing bodies is quadratic in their length
_MAX_SITES = 50


class Site(NamedTuple):
    term: str
    path: str
    line: int
    hunk: Hunk


class Sites:
    """An index of one side's changed lines, for the terms that may name a test."""

    def __init__(self, diff: Diff, side: Side, wanted: set[str]) -> None:
        self._tree = diff.tree(side)
        self._sites: dict[str, dict[str, list[Site]]] = defaultdict(lambda: defaultdict(list))
        self._uses: Counter[tuple[str, str]] = Counter()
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

    def claim(self, terms: Iterable[str], files: Sequence[str]) -> Site | None:
        """Like `find`, but tests of one name in one file take their sites in turn."""
        if not (sites := self.find(terms, files)):
            return None
        key = (sites[0].term, sites[0].path)
        self._uses[key] += 1
        return sites[(self._uses[key] - 1) % len(sites)]

    def body(self, site: Site) -> tuple[str, ...]:
        """The tokens after the name, down to the end of its indented block."""
        if not is_code(site.path):
            return ()
        if site not in self._bodies:
            first, *rest = self._tree.lines(site.path)[site.line - 1 : site.line + _MAX_BODY] or [""]
            block = [first.partition(site.term)[2]]
            for line in rest:
                if line.strip() and indent(line) <= indent(first) and line.strip()[0] not in "){":
                    break
                block.append(line)
            self._bodies[site] = tuple(token for token in _TOKEN.findall("\n".join(block)) if token != "self")
        return self._bodies[site]


class Bodies:
    def __init__(self, diff: Diff, old: Sites, new: Sites) -> None:
        self._diff, self._old, self._new = diff, old, new

    def kept(self, old: Site, new: Site) -> bool:
        a, b = self._old.body(old), self._new.body(new)
        if a == b or not a or not b:
            return bool(a) and a == b
        same = 0
        for tag, a_from, a_to, b_from, b_to in SequenceMatcher(None, a, b, autojunk=False).get_opcodes():
            swaps = zip(a[a_from:a_to], b[b_from:b_to], strict=False)
            same += sum(tag == "equal" or bool(self._swaps.get(swap, set()) - {new.path}) for swap in swaps)
        return 2 * same >= _KEPT * (len(a) + len(b))

    @cached_property
    def _swaps(self) -> dict[tuple[str, str], set[str | None]]:
        """Identifiers that the change replaced, and in which files; None stands for a definition, in any file.

        A test's body is kept if it only follows such a rename.
        """
        swaps = defaultdict(set)
        for change in self._diff.changes:
            for hunk in change.hunks:
                for removed, added in zip(hunk.removed, hunk.added, strict=False):
                    a, b = _TOKEN.findall(removed), _TOKEN.findall(added)
                    for old, new in zip(a, b, strict=True) if len(a) == len(b) else ():
                        if old != new and old.isidentifier():
                            swaps[old, new].add(None if names.defines(added, new) else change.new)
        return swaps
