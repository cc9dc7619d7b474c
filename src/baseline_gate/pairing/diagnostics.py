"""Pairs diagnostics across a diff, so that an old one stays old wherever its line went."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import filterfalse
from typing import NamedTuple

from baseline_gate.formats.diagnostics import floating
from baseline_gate.model.diagnostics import Diagnostic
from baseline_gate.model.diff import Diff, Hunk, Side, Tree
from baseline_gate.model.pairing import Pairing
from baseline_gate.model.snapshot import CheckResult
from baseline_gate.source.definitions import defined_names

_DIGITS = re.compile(r"\d+")
_PATH = re.compile(r"[\w./-]+")
_QUOTED = re.compile(r"""[`'"]([\w.]+)[`'"]""")


class DiagnosticPairs(NamedTuple):
    """One check's diagnostics, sorted by what the change did to them."""

    new: Sequence[Diagnostic]
    outstanding: Sequence[Diagnostic]
    fixed: Sequence[Diagnostic]  # without those of deleted files, which are merely gone
    # Those of `outstanding` that the base's list lacks. They are on untouched lines, and that list was not whole.
    presumed: Sequence[Diagnostic] = ()


@dataclass(slots=True, eq=False)
class _Placed:
    """A diagnostic, with its position put in the new commit's terms."""

    diagnostic: Diagnostic
    path: str | None  # None if its file was deleted
    line: int | None  # None if the change touched its line
    hunk: Hunk | None = None  # the one that holds it, or that ends just above it
    written: str = ""  # its source line, if the change touched that
    tree: Tree | None = None  # has its source line, if the change touched only others of its file

    @property
    def text(self) -> str:
        """Its source line, in a changed file. Most diagnostics pair without it, so their files are never read."""
        if self.tree is None:
            return self.written
        line = self.diagnostic.line
        return "".join(self.tree.lines(self.diagnostic.path)[line - 1 : line])


def masked(message: str) -> str:
    """The message without its numbers."""
    return _DIGITS.sub("#", message)


def pair_results(base: CheckResult, head: CheckResult, diff: Diff | None) -> DiagnosticPairs:
    """Pair two results' diagnostics. An absence from a list that is not whole proves nothing."""
    pairs = pair_diagnostics(base.diagnostics or [], head.diagnostics or [], diff)
    is_outdated = base.reader < head.oldest_reader
    if is_outdated or head.is_partial or len(head.unread) > len(base.unread):
        pairs = pairs._replace(fixed=[])
    # A gap that both sides have hides the same things from both, unless it is a cut, whose place moves.
    has_widened = any(gap.kind == "cut" or gap not in head.gaps for gap in base.gaps if gap.hides_findings)
    if not (is_outdated or has_widened):
        return pairs
    new, presumed = [], []
    for diagnostic in pairs.new:
        if is_on_changed_line(diagnostic, diff):
            new.append(diagnostic)
        else:
            presumed.append(diagnostic)
    return pairs._replace(new=new, outstanding=[*pairs.outstanding, *presumed], presumed=presumed)


def is_on_changed_line(diagnostic: Diagnostic, diff: Diff | None) -> bool:
    """Whether the change wrote the diagnostic's line or, where that means nothing, added its file."""
    change = diff.change("new", diagnostic.path) if diff else None
    if change is None:
        return False
    if not diagnostic.line or floating.is_about_its_file(diagnostic):
        return change.old is None
    return _place(diagnostic, "new", diff).line is None


def pair_diagnostics(old: Sequence[Diagnostic], new: Sequence[Diagnostic], diff: Diff | None) -> DiagnosticPairs:
    """Pair two whole lists of diagnostics."""
    # Most lie in untouched files and are identical. Settling those first keeps the passes below small.
    changed = set(diff.paths) if diff else set()
    before, after = Counter(old), Counter(new)
    common = {d for d, times in after.items() if before.get(d) == times and d.path not in changed}
    pairing = Pairing(
        (_place(d, "old", diff) for d in filterfalse(common.__contains__, old)),
        (_place(d, "new", diff) for d in filterfalse(common.__contains__, new)),
    )
    pairing.by(_within_rule(_same_subjects))
    if diff:
        _pair_across(pairing, diff)
    else:
        pairing.by(_within_rule(_same_file))
        _drop_repeats(pairing)
    return DiagnosticPairs(
        new=[placed.diagnostic for placed in pairing.new],
        outstanding=[*filter(common.__contains__, new), *(placed.diagnostic for _, placed in pairing.pairs)],
        fixed=[placed.diagnostic for placed in pairing.old if placed.path is not None],
    )


def _pair_across(pairing: Pairing[_Placed], diff: Diff) -> None:
    pairing.by(_within_rule(_untouched))
    _drop_repeats(pairing)
    for key in (_untouched_reworded, _same_text_and_file, _same_hunk, _renamed_definition):
        pairing.by(_within_rule(key))
    pairing.by(_within_rule(partial(_about_file, diff.renames)), _within_rule(partial(_about_file, {})))
    pairing.where(_within_rule(_same_line_number), lambda old, new: old.line is not None or new.line is not None)
    pairing.by(_within_rule(_same_text))


def _drop_repeats(pairing: Pairing[_Placed]) -> None:
    """Forget spare copies of an old diagnostic that still stands. An older gate counted each time it was printed."""
    standing = {old.diagnostic for old, _ in pairing.pairs}
    for old in [old for old in pairing.old if old.diagnostic in standing]:
        del pairing.old[old]


def _place(diagnostic: Diagnostic, side: Side, diff: Diff | None) -> _Placed:
    line = diagnostic.line
    change = diff.change(side, diagnostic.path) if diff else None
    if diff is None or change is None:
        return _Placed(diagnostic, diagnostic.path, line)
    if not line:
        return _Placed(diagnostic, change.new, 0)
    hunk = change.last_hunk(side, line)
    if hunk and line < hunk.end(side):
        return _Placed(diagnostic, change.new, None, hunk, hunk.lines(side)[line - hunk.start(side)])
    shift = hunk.end("new") - hunk.end(side) if hunk else 0
    above = hunk if hunk and line == hunk.end(side) else None
    return _Placed(diagnostic, change.new, line + shift, above, tree=diff.tree(side))


_Pass = Callable[[_Placed], Hashable | None]


def _within_rule(key: _Pass) -> _Pass:
    """Add the rule and its level to a key, so that a warning that became an error is new."""

    def narrowed(placed: _Placed) -> Hashable | None:
        found = key(placed)
        return None if found is None else (placed.diagnostic.code, placed.diagnostic.level, found)

    return narrowed


def _untouched(placed: _Placed) -> Hashable | None:
    return None if placed.line is None else (placed.path, placed.line, placed.diagnostic.message)


def _untouched_reworded(placed: _Placed) -> Hashable | None:
    # Without a rule id or a line, only the message tells two problems apart.
    wording = "" if placed.diagnostic.code and placed.line else masked(placed.diagnostic.message)
    return None if placed.line is None else (placed.path, placed.line, wording)


def _same_text(placed: _Placed) -> Hashable | None:
    text = "".join(placed.text.split())
    return (text, masked(placed.diagnostic.message)) if text else None


def _same_text_and_file(placed: _Placed) -> Hashable | None:
    found = _same_text(placed)
    return None if found is None else (placed.path, found)


def _same_hunk(placed: _Placed) -> Hashable | None:
    # The line just below a hunk counts: a problem of a whole block or file sits on whichever line is its first.
    return (placed.hunk, masked(placed.diagnostic.message)) if placed.hunk else None


def _renamed_definition(placed: _Placed) -> Hashable | None:
    if placed.hunk is None or not defined_names(placed.diagnostic.path, placed.text):
        return None
    text = placed.text.strip()
    for name in _QUOTED.findall(placed.diagnostic.message):
        text = text.replace(name, "")
    return placed.hunk, text, masked(_QUOTED.sub("", placed.diagnostic.message))


def _same_file(placed: _Placed) -> Hashable | None:
    return placed.path, masked(placed.diagnostic.message)


def _about_file(renames: Mapping[str, str], placed: _Placed) -> Hashable | None:
    if not floating.is_about_its_file(placed.diagnostic):
        return None
    return placed.path, masked(_PATH.sub(lambda path: renames.get(path[0], path[0]), placed.diagnostic.message))


def _same_line_number(placed: _Placed) -> Hashable | None:
    # A limit on a file's size is reported on the first line past it, whatever stands there.
    message = placed.diagnostic.message
    return (placed.path, placed.diagnostic.line, masked(message)) if _DIGITS.search(message) else None


def _same_subjects(placed: _Placed) -> Hashable | None:
    diagnostic = placed.diagnostic
    return floating.subjects(diagnostic.message) if floating.is_about_several_files(diagnostic) else None
