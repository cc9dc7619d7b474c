"""Compares whole outputs, and shows where they differ."""

import difflib
from collections.abc import Sequence
from itertools import islice

from baseline_gate.model.probe_results import Output
from baseline_gate.model.probes import is_whole, masked
from baseline_gate.model.words import clipped

_DIFF_LINES = 60


def output_change(old: Output, new: Output) -> str | None:
    """Describe how `new` differs from `old`, if it does. Only the masks of `old` count, so a new one hides nothing."""
    before, after = masked(old.text, old.masks), masked(new.text, old.masks)
    same_text = (
        new.text == old.text
        or (new.digest == old.digest and set(new.hits) <= set(old.masks))
        or (is_whole(old.text) and is_whole(new.text) and before == after)
    )
    parts = []
    if new.exit != old.exit:
        parts.append(f"exit code {old.exit} → {new.exit}")
    if not same_text:
        parts.append(text_diff(before, after))
    return "\n".join(parts) or None


def text_diff(old: str, new: str) -> str:
    """Show the lines that differ, with what a reader could not see spelled out."""
    before, after = old.split("\n"), new.split("\n")
    row = _first_difference(before, after)
    before, after = before[row : row + 2000], after[row : row + 2000]  # difflib is quadratic
    lines = [f"@@ line {row + 1}"]
    if before and after and max(len(before[0]), len(after[0])) > 150:  # reports cut long lines
        skip = _first_difference(before[0], after[0]) - 40
        if skip > 0:
            before[0], after[0] = f"…{before[0][skip:]}", f"…{after[0][skip:]}"
            lines[0] += f", from column {skip + 1}"
    for line in islice(difflib.unified_diff(before, after, n=0, lineterm=""), 3, _DIFF_LINES):
        text = clipped(line[1:], 300)
        visible = text if text.isprintable() and text == text.rstrip() and text else repr(text)
        lines.append("@@" if line.startswith("@@") else line[0] + visible)
    return "\n".join(lines)


def _first_difference(old: Sequence[str], new: Sequence[str]) -> int:
    for index, (a, b) in enumerate(zip(old, new, strict=False)):
        if a != b:
            return index
    return min(len(old), len(new))
