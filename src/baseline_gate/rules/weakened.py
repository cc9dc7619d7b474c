"""The rule about tests that were emptied. Their base versions still pass, so no extra run can show it."""

import re
from collections.abc import Iterable

from baseline_gate.model.cases import Outcome
from baseline_gate.model.diff import Diff
from baseline_gate.model.report import Item
from baseline_gate.model.words import count
from baseline_gate.pairing import names
from baseline_gate.pairing.cases import UNPAIRED, CasePairs
from baseline_gate.pairing.locate import locator
from baseline_gate.rules.facts import Facts
from baseline_gate.rules.rule import Findings, Rule
from baseline_gate.source.assertions import assertions, effective_lines
from baseline_gate.source.paths import is_code

_CALL = re.compile(r"@[\w.]+|\w+(?=\s*\()")


@Rule(
    "test-weakened",
    "warning",
    rank=140,
    meaning="An edited test has lost every assertion that it had.",
    advice="Restore the assertions, or delete the test so that the loss is on the record.",
    costly=True,
    held_by_preset=True,
)
def test_weakened(facts: Facts) -> Findings:
    if facts.diff is None:
        return
    paths = _files_losing_assertions(facts.diff)
    if not paths:
        return
    for pair, tests in facts.test_checks():
        if pair.diff is not facts.diff:  # it is compared with an ancestor, whose tests may differ from the base's
            continue
        items = _emptied_tests(facts, facts.diff, pair.name, tests, paths)
        if items:
            message = f"{count(len(items), 'test has', 'tests have')} no assertion left"
            identities = [names.stable(item.name) for item in items]
            yield test_weakened.finding(pair.name, message, items, identities=identities)


def _emptied_tests(facts: Facts, diff: Diff, check: str, tests: CasePairs, paths: set[str]) -> list[Item]:
    """List the passing tests in `paths` that lost all their assertions.

    Tidying must stay quiet, so a test is left out where a new helper, a decorator or another test may do its checking.
    """
    old, new = locator(diff.old, facts.folder), locator(diff.new, facts.folder)
    added_lines = {line.strip() for change in diff.changes for hunk in change.hunks for line in hunk.added}
    items = {}  # by place, since the cases of a parametrized test share one definition
    for row in new.rows_in(tests.new, paths):
        partner, place = tests.partners[row], new.locate(tests.new, row)
        rewritten = (check, tests.new.id(row)) in facts.evidence.rewritten
        if partner == UNPAIRED or tests.new.outcomes[row] != Outcome.PASSED or rewritten or place in items:
            continue
        path = place.path or ""
        after = effective_lines(path, new.source(tests.new, row))
        if not after or assertions(path, after):
            continue
        before = effective_lines(path, old.source(tests.old, partner))
        lost = assertions(path, before)
        new_calls = _calls(after) - _calls(before) - {names.family(tests.new.names[row])}
        if lost and added_lines.isdisjoint(lost) and not new_calls:
            items[place] = facts.test_item(tests.new, row, detail="\n".join(lost))
    return list(items.values())


def _files_losing_assertions(diff: Diff) -> set[str]:
    """Find the files with an edit that takes out more assertions than it puts in."""
    paths = set()
    for change in diff.changes:
        if change.new is None or not is_code(change.new):
            continue
        for hunk in change.hunks:
            removed = assertions(change.new, hunk.removed)
            if removed and len(removed) > len(assertions(change.new, effective_lines(change.new, hunk.added))):
                paths.add(change.new)
    return paths


def _calls(lines: Iterable[str]) -> set[str]:
    return set(_CALL.findall("\n".join(lines)))
