"""How an item reads, whatever the output."""

from collections.abc import Hashable, Iterable
from dataclasses import replace

from baseline_gate.formats.marked_lines import has_marked_error, marked_lines
from baseline_gate.model.report import Finding, Item
from baseline_gate.model.words import clipped, listed

_OUTCOMES = frozenset(["passed", "failed", "skipped", "flaky", "error", "warning", "note", "pass", "fail", "not run"])
_WIDTH = 200


def folded(items: Iterable[Item]) -> list[Item]:
    """Put the cases of a parametrized test in one row. It quotes the first, and its note names the cases."""
    groups: dict[Hashable, list[Item]] = {}
    for position, item in enumerate(items):
        key = (item.family, item.path, item.after, item.note, item.culprits) if item.family else position
        groups.setdefault(key, []).append(item)
    return [group[0] if len(group) == 1 else _one_row(group) for group in groups.values()]


def _one_row(cases: list[Item]) -> Item:
    first = cases[0]
    family = first.family or ""
    parameters = listed([clipped(case.name.removeprefix(family), 40) for case in cases], 3)
    note = f"{len(cases):,} cases: {parameters}. {first.note or ''}".rstrip()
    return replace(first, name=family, note=note)


def place(item: Item) -> str:
    """Write where an item stands, as PATH:LINE-END."""
    lines = "-".join(str(line) for line in (item.line, item.end_line) if line)
    return ":".join(filter(None, [item.path, lines]))


def label(found: Finding, item: Item) -> str:
    """Give the item's name, unless its place or its finding says it already."""
    return "" if item.name in (item.path, found.check, "diagnostic") else clipped(item.name, _WIDTH)


def movement(item: Item) -> str:
    """Word before and after, unless they are plain outcomes, which the finding's message has told."""
    if {item.before, item.after} <= {None, *_OUTCOMES}:
        return ""
    before, after = clipped(item.before or "", _WIDTH), clipped(item.after or "", _WIDTH)
    if before and after:
        return f"{before} → {after}"
    return after or f"was {before}"


def is_about_mutants(found: Finding) -> bool:
    """Whether each item's `before` and `after` are a line of code and its mutant."""
    return found.rule == "mutant-survived"


def diff(found: Finding, item: Item) -> str:
    """Write a mutant as a diff of two lines. Any other item has none."""
    if not is_about_mutants(found):
        return ""
    return f"- {clipped(item.before or '', _WIDTH)}\n+ {clipped(item.after or '', _WIDTH)}"


def is_about_a_command(found: Finding) -> bool:
    """Whether a finding's detail is a whole command's output, which is long and has its cause at the end."""
    return found.rule.startswith("check-")


def excerpt(found: Finding, item: Item, most: int) -> str:
    """Pick up to `most` lines of the tool's own words: a command's last, a failure's first."""
    if not most:
        return ""
    lines = [line.rstrip() for line in (item.detail or "").splitlines() if line.strip()]
    if item.after == "skipped":
        return clipped(lines[0], _WIDTH) if lines else ""
    if most > 1 and found.rule.startswith(("test-", "tripwire-")) and has_marked_error(lines):
        lines = marked_lines(lines)
    if len(lines) > most:
        lines = ["…", *lines[-most:]] if is_about_a_command(found) else [*lines[:most], "…"]
    return "\n".join(clipped(line, _WIDTH) for line in lines)
