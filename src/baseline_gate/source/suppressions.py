"""Finds the directives that silence a tool, and pairs them across a change."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate

from baseline_gate.model.diff import Diff, FileChange, Side
from baseline_gate.source.lexer import Span, spans
from baseline_gate.stacks import syntax
from baseline_gate.stacks.directives import SCRIPTS, TRIGGER, Directive, directives

_CODE = re.compile(r"[\w@][\w@/:.*-]*")
_REACH = 30  # lines that one annotation's list may take
_MOST_TRIED = 50  # candidates for one pairing, which keeps a huge change linear
_MOST_PARSED = 200  # scripts checked against the grammar; the lexer decides the rest


@dataclass(frozen=True, eq=False)
class Suppression:
    path: str
    line: int
    text: str
    kind: str
    codes: frozenset[str]  # empty where it silences everything
    subject: tuple[str, ...]  # the words of the code that it applies to
    place: tuple[int, int] = field(repr=False)  # which change, which hunk

    def covers(self, other: "Suppression") -> bool:
        return not self.codes or bool(other.codes and other.codes <= self.codes)


def added_suppressions(diff: Diff) -> list[tuple[Suppression, Suppression | None]]:
    """Each new one, with the narrower one that it replaces, if any."""
    new = list(_edited(diff, "new"))
    old = list(_edited(diff, "old")) if new else []
    ways: tuple[tuple[Callable[[Suppression], Hashable], float], ...] = (
        (lambda each: (each.place[0], each.subject), 0),  # re-indented, or moved within its file
        (lambda each: each.subject, 0),  # moved to another file
        (lambda each: each.place, 0),  # edited in place
        (lambda each: each.place[0], 0.6),  # moved and edited
    )
    taken: set[Suppression] = set()
    for key, likeness in ways:
        groups: dict[Hashable, list[Suppression]] = defaultdict(list)
        for each in reversed(old):
            if each not in taken:
                groups[each.kind, key(each)].append(each)
        for each in new:
            options = [] if each in taken else groups[each.kind, key(each)]
            for index in range(len(options) - 1, max(len(options) - 1 - _MOST_TRIED, -1), -1):
                if options[index].covers(each) and _likeness(options[index], each) >= likeness:
                    taken |= {each, options.pop(index)}
                    break
    narrower = {(each.kind, each.place[0], each.subject): each for each in old if each not in taken}
    return [(each, narrower.get((each.kind, each.place[0], each.subject))) for each in new if each not in taken]


def _likeness(one: Suppression, other: Suppression) -> float:
    first, second = set(one.subject), set(other.subject)
    return 2 * len(first & second) / (len(first) + len(second) or 1)


def _edited(diff: Diff, side: Side) -> Iterator[Suppression]:
    """Those on the lines that this side of the diff has."""
    known = {
        path: (number, change)
        for number, change in enumerate(diff.changes)
        if (path := change.path(side)) and change.hunks and directives(syntax.extension(path))
    }
    # An annotation's list can grow on a line that does not name the annotation.
    suspects = [path for path, (_, change) in known.items() if _is_suspect(path, change, side)]
    texts = diff.tree(side).texts(suspects) if suspects else {}
    for rank, (path, text) in enumerate(texts.items()):
        number, change = known[path]
        if any(directive.pattern.search(text) for directive in directives(syntax.extension(path))):
            yield from _in_file(path, text, number, change, side, parse=rank < _MOST_PARSED)


def _is_suspect(path: str, change: FileChange, side: Side) -> bool:
    if syntax.extension(path) in ("java", "kt", "kts", "scala", "rs", *SCRIPTS):
        return True
    return any(TRIGGER.search("\n".join(hunk.lines(side)).lower()) for hunk in change.hunks)


def _in_file(
    path: str, text: str, number: int, change: FileChange, side: Side, *, parse: bool
) -> Iterator[Suppression]:
    lines = text.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    extension = syntax.extension(path)
    regions: list[Span] | None = None
    for directive in directives(extension):
        for match in directive.pattern.finditer(text):
            first, last = bisect_right(starts, match.start()), bisect_right(starts, match.end() - 1)
            hunk = change.last_hunk(side, last)
            if not hunk or hunk.end(side) <= first or last - first > _REACH:
                continue
            if regions is None:
                exact = parse and extension in SCRIPTS[:8]
                regions = (_parsed(path, text) if exact else None) or list(spans(extension, text))
            region = _region(regions, match.start())
            code = text[starts[first - 1] : region.start if region else match.start()]
            if _is_honoured(directive, match.start(), region, code):
                following = text[region.end if region else match.end() :][:500].strip(" \t\n}").partition("\n")[0]
                yield Suppression(
                    path,
                    first,
                    " ".join(match[0].split()).lstrip("#/* ") if region else " ".join(match[0].split()),
                    " ".join(_CODE.findall(match["kind"].lower())),
                    _codes(match.groupdict().get("codes") or ""),
                    tuple(syntax.WORD.findall(code) or syntax.WORD.findall(following)),
                    (number, hunk.old_start),
                )


def _parsed(path: str, text: str) -> list[Span] | None:
    """Only a grammar tells a script's comments from regular expressions, nested templates and JSX text."""
    data = text.encode("ascii", "replace")  # so that offsets stay those of the text
    root = syntax.parse(path, data)
    nodes = (root.descendant_for_byte_range(*match.span()) for match in re.finditer(rb"/[/*]", data))
    found = {Span(*node.byte_range, True) for node in nodes if node and node.type == "comment"}
    return None if root.has_error else sorted(found) or [Span(0, 0, False)]


def _region(regions: list[Span], offset: int) -> Span | None:
    index = bisect_right(regions, offset, key=lambda span: span.start)
    return regions[index - 1] if index and offset < regions[index - 1].end else None


def _is_honoured(directive: Directive, offset: int, region: Span | None, code: str) -> bool:
    if directive.where == "code":
        return region is None
    if region is None or not region.is_comment:
        return False
    # Inside a comment that has a line to itself, it is prose or commented-out code.
    return offset == region.start or (directive.where == "trailing" and bool(code.strip()))


def _codes(written: str) -> frozenset[str]:
    written = re.sub(r'justification\s*=\s*"[^"]*"|reason\s*=\s*"[^"]*"|\w+\s*=|\s--\s.*', "", written, flags=re.DOTALL)
    codes = frozenset(code.lower().rstrip(":.") for code in _CODE.findall(written))
    return frozenset() if "all" in codes else codes
