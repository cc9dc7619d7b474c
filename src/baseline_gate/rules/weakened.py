"""The rule about tests that were emptied. Their base versions still pass, so no extra run can show it."""

import re
from collections.abc import Iterable, Sequence

from baseline_gate.model.cases import Outcome
from baseline_gate.model.diff import Diff
from baseline_gate.model.report import Item
from baseline_gate.model.words import count
from baseline_gate.pairing import names
from baseline_gate.pairing.cases import UNPAIRED, CasePairs
from baseline_gate.pairing.locate import locator
from baseline_gate.rules.facts import Facts
from baseline_gate.rules.rule import Findings, Rule
from baseline_gate.source import lexer
from baseline_gate.source.paths import is_code
from baseline_gate.stacks.syntax import extension

_ASSERTION = re.compile(
    r"(?<![a-z])[aA]ssert|\b(?:expect\w*\s*[(.]|EXPECT_|ASSERT_|raise\b|throw\b|require\.)"
    r"|\b(?:raises|warns|verify|fail\w*)\(|\.should\b|\bt\.(?:Error|Fatal|Fail)"
)
_EMPTY = re.compile(
    r"(?:self\.)?assert(?:True|!|\.ok)?[ (](?:True|true|1)\)?;?\s*$|expect\((\w+)\)\.to\w+\(\1\)", re.MULTILINE
)
_CALL = re.compile(r"@[\w.]+|\w+(?=\s*\()")


@Rule(
    "test-weakened",
    "warning",
    rank=140,
    meaning="An edited test has lost every assertion that it had.",
    advice="Restore the assertions, or delete the test so that the loss is on the record.",
    costly=True,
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
        after = _code(new.source(tests.new, row), place.path or "")
        if not after or _assertions(after):
            continue
        before = _code(old.source(tests.old, partner), place.path or "")
        lost = _assertions(before)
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
            removed = _assertions(hunk.removed)
            if removed and len(removed) > len(_assertions(_code(hunk.added, change.new))):
                paths.add(change.new)
    return paths


def _code(lines: Sequence[str], path: str) -> list[str]:
    """Strip the comments, and the assertions that cannot fail."""
    text = "\n".join(lines)
    return _EMPTY.sub("", lexer.uncommented(extension(path), text)).splitlines()


def _assertions(lines: Iterable[str]) -> list[str]:
    return [line.strip() for line in filter(_ASSERTION.search, lines)]


def _calls(lines: Iterable[str]) -> set[str]:
    return set(_CALL.findall("\n".join(lines)))
