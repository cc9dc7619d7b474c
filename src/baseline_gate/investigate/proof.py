"""Proof: runs added and edited tests on the base's code."""

import re
from collections.abc import Iterable

from baseline_gate.investigate.answers import Answers
from baseline_gate.investigate.crossing import cross
from baseline_gate.investigate.edits import Edits
from baseline_gate.investigate.split import ends
from baseline_gate.investigate.states import mixed
from baseline_gate.model.cases import Outcome
from baseline_gate.model.words import count


def maybe_proofs(edits: Edits) -> list[int]:
    """The passing tests that have not been seen to pass on the base as they are now."""
    pairs = edits.suite.pairs
    return [row for row in sorted({*edits.reached("new"), *pairs.added()}) if pairs.new.outcomes[row] == Outcome.PASSED]


def find_proofs(edits: Edits, rows: Iterable[int], answers: Answers) -> None:
    suite = edits.suite
    tests = {suite.new(row): row for row in rows}
    found, unknown = cross(edits.run, tests, mixed(edits.head, edits.base, ends(*edits.split.code)), edits.head)
    # Where tests do not load, the credit goes to the added ones that use a new name, if any can be seen to.
    users = {test for test, crossing in found.items() if not crossing.loaded and _adds_a_use(edits, tests[test])}
    for test, crossing in found.items():
        if crossing.loaded or test in users or not users:
            answers.proofs[suite.name, test.id] = crossing
    if unknown:
        answers.proofs_complete = False
        what = count(len(unknown), "added or edited test was", "added or edited tests were")
        why = next(iter(unknown.values()))
        answers.unverified.append(f"In `{suite.name}`, {what} not judged on the base's code: {why}.")


def _adds_a_use(edits: Edits, row: int) -> bool:
    words = re.findall(r"\w+", "\n".join(edits.source("new", row))) if edits.suite.pairs.before(row) is None else ()
    return not edits.renames.introduced.isdisjoint(words)
