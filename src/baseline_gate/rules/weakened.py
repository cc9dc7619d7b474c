"""Tests that were emptied. Their base versions still pass, so no extra run can show it."""

import re
from collections.abc import Iterable, Sequence

from baseline_gate.model.cases import Outcome
from baseline_gate.model.diff import Diff
from baseline_gate.model.words import count
from baseline_gate.pairing import names
from baseline_gate.pairing.cases import UNPAIRED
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
    """Only where nothing else can do the checking: a helper, a decorator or another test. Tidying must stay quiet."""
    if facts.diff is None or not (paths := _losing(facts.diff)):
        return
    old, new = (locator(tree, facts.folder) for tree in (facts.diff.old, facts.diff.new))
    moved = {line.strip() for change in facts.diff.changes for hunk in change.hunks for line in hunk.added}
    for pair in facts.pairs:
        if not (tests := pair.tests) or pair.diff is not facts.diff:
            continue
        items = {}
        for row in new.rows_in(tests.new, paths):
            was, place = tests.partners[row], new.locate(tests.new, row)
            rewritten = (pair.name, tests.new.id(row)) in facts.evidence.rewritten
            if was == UNPAIRED or tests.new.outcomes[row] != Outcome.PASSED or rewritten or place in items:
                continue
            after = _code(new.source(tests.new, row), place.path or "")
            if not after or _assertions(after):
                continue
            before = _code(old.source(tests.old, was), place.path or "")
            new_calls = _calls(after) - _calls(before) - {names.family(tests.new.names[row])}
            if (lost := _assertions(before)) and moved.isdisjoint(lost) and not new_calls:
                items[place] = facts.test_item(tests.new, row, detail="\n".join(lost))
        if found := list(items.values()):
            message = f"{count(len(found), 'test has', 'tests have')} no assertion left"
            yield test_weakened.finding(pair.name, message, found, identities=(names.stable(i.name) for i in found))


def _losing(diff: Diff) -> set[str]:
    """The files with an edit that takes out more assertions than it puts in."""
    return {
        path
        for change in diff.changes
        if (path := change.new) and is_code(path)
        for hunk in change.hunks
        if (lost := _assertions(hunk.removed)) and len(lost) > len(_assertions(_code(hunk.added, path)))
    }


def _code(lines: Sequence[str], path: str) -> list[str]:
    """Without comments, and without assertions that cannot fail."""
    text = "\n".join(lines)
    return _EMPTY.sub("", lexer.uncommented(extension(path), text)).splitlines()


def _assertions(lines: Iterable[str]) -> list[str]:
    return [line.strip() for line in filter(_ASSERTION.search, lines)]


def _calls(lines: Iterable[str]) -> set[str]:
    return set(_CALL.findall("\n".join(lines)))
