"""Pairs diagnostics across a diff, so that an old one stays old wherever its line went."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

from baseline_gate.model.diagnostics import Diagnostic
from baseline_gate.model.diff import Diff, Hunk, Side
from baseline_gate.model.pairing import Pairing
from baseline_gate.source.definitions import defined_names

_DIGITS = re.compile(r"\d+")
_QUOTED = re.compile(r"""[`'"]([\w.]+)[`'"]""")


@dataclass(frozen=True, slots=True)
class DiagnosticPairs:
    new: Sequence[Diagnostic]
    outstanding: Sequence[Diagnostic]
    fixed: Sequence[Diagnostic]  # without those of deleted files, which are merely gone


@dataclass(slots=True, eq=False)
class _Placed:
    """A diagnostic, with its position put in the new commit's terms."""

    diagnostic: Diagnostic
    path: str | None  # None if its file was deleted
    line: int | None  # None if the change touched its line
    hunk: Hunk | None = None  # the one that holds it, or that ends just above it
    text: str = ""  # its source line, in a changed file


def masked(message: str) -> str:
    """The message without its numbers."""
    return _DIGITS.sub("#", message)


def pair_diagnostics(old: Sequence[Diagnostic], new: Sequence[Diagnostic], diff: Diff | None) -> DiagnosticPairs:
    # Most lie in untouched files and are identical. Settling those first keeps the passes below small.
    changed = set(diff.paths) if diff else set()
    before, after = Counter(old), Counter(new)
    common = {d for d, _ in before.items() & after.items() if d.path not in changed}
    pairing = Pairing(
        (_place(d, "old", diff) for d in old if d not in common),
        (_place(d, "new", diff) for d in new if d not in common),
    )
    for key in _PASSES if diff else (_same_file,):
        pairing.by(_within_rule(key))
    return DiagnosticPairs(
        new=[placed.diagnostic for placed in pairing.new],
        outstanding=[*filter(common.__contains__, new), *(placed.diagnostic for _, placed in pairing.pairs)],
        fixed=[placed.diagnostic for placed in pairing.old if placed.path is not None],
    )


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
    text = "".join(diff.tree(side).lines(diagnostic.path)[line - 1 : line])
    shift = hunk.end("new") - hunk.end(side) if hunk else 0
    return _Placed(diagnostic, change.new, line + shift, hunk if hunk and line == hunk.end(side) else None, text)


_Pass = Callable[[_Placed], Hashable | None]


def _within_rule(key: _Pass) -> _Pass:
    """Adds the rule and its level to a key, so that a warning that became an error is new."""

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


_PASSES = (_untouched, _untouched_reworded, _same_text_and_file, _same_hunk, _renamed_definition, _same_text)
