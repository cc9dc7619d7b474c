"""Edited to pass: runs the base's versions of edited tests on the new code."""

from collections.abc import Iterable, Mapping

from baseline_gate.investigate.answers import Answers, reason
from baseline_gate.investigate.crossing import cross
from baseline_gate.investigate.edits import Edits
from baseline_gate.investigate.split import ends
from baseline_gate.investigate.states import mixed
from baseline_gate.model.cases import Outcome
from baseline_gate.model.words import count


def maybe_rewritten(edits: Edits) -> dict[int, int]:
    """Old row to new row, for the tests that pass on both sides and that the edits can reach."""
    pairs, passed = edits.suite.pairs, int(Outcome.PASSED)
    reached = set(edits.reached("old"))
    rows = {old: new for new, old in enumerate(pairs.partners) if old in reached}
    # A case may have gone because it fails.
    rows |= {old: new for new, lost in pairs.reduced for old in lost if old in reached}
    return {old: new for old, new in rows.items() if pairs.old.outcomes[old] == passed == pairs.new.outcomes[new]}


def find_rewritten(edits: Edits, rows: Mapping[int, int], answers: Answers) -> None:
    suite = edits.suite
    tests = {suite.old(old): (old, new) for old, new in rows.items()}
    away = mixed(edits.head, edits.base, ends(*edits.changes), edits.texts)
    found, unknown = cross(edits.run, tests, away, edits.base)
    for test, crossing in found.items():
        old, new = tests[test]
        # A file that does not load fails its untouched tests too, which says nothing about them.
        if crossing.loaded or _was_edited(edits, old, new):
            answers.rewritten.setdefault((suite.name, suite.pairs.new.id(new)), crossing)
        else:
            unknown[test] = reason(crossing.detail)
    if unknown:
        what = count(len(unknown), "test in edited files was", "tests in edited files were")
        why = next(iter(unknown.values()))
        answers.unverified.append(f"In `{suite.name}`, {what} not judged by the base's version: {why}.")


def _was_edited(edits: Edits, old: int, new: int) -> bool:
    before, after, pairs = edits.source("old", old), edits.source("new", new), edits.suite.pairs
    if pairs.old.names[old] != pairs.new.names[new] and min(len(before), len(after)) > 1:
        before, after = before[1:], after[1:]  # a new name is no edit
    return _squeezed(map(edits.renames.followed, before)) != _squeezed(after)


def _squeezed(lines: Iterable[str]) -> str:
    """Without layout and comment lines."""
    return "".join("".join(line.split()) for line in lines if not line.lstrip().startswith(("#", "//")))
