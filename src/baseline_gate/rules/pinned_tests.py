"""The rule about pinned tests: those that the policy says must exist and pass."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from baseline_gate.model.cases import Outcome
from baseline_gate.model.report import Item
from baseline_gate.model.words import count
from baseline_gate.pairing.case_pairs import CasePairs
from baseline_gate.pairing.comparison import CheckPair
from baseline_gate.rules.facts import Facts
from baseline_gate.rules.rule import Findings, Rule
from baseline_gate.stacks.tools.recognition import RUNNERS

_PASSING = (Outcome.PASSED, Outcome.FLAKY)


class _Breach(NamedTuple):
    """A pinned test that does not pass."""

    item: Item
    is_new: bool  # the change is to blame


@Rule(
    "tripwire-broken",
    "critical",
    rank=30,
    meaning="A pinned test or a fail-class probe fails, is skipped, is gone or was loosened.",
    advice="Restore it. To retire it, first merge a change to `pinned` or `retired` in the policy.",
    acceptable=False,
    breaks_branch=True,
)
def tripwire_broken(facts: Facts) -> Findings:
    by_check: dict[str | None, dict[str, _Breach]] = defaultdict(dict)
    ran_everything = not facts.quick and all(pair.head.complete for pair in facts.pairs)
    for glob in facts.policy.pinned:
        is_pinned = _matcher(glob)
        for pair, tests in facts.test_checks():
            for breach in _breaches(facts, pair, tests, is_pinned):
                by_check[pair.name][breach.item.name] = breach
        if ran_everything and not any(map(is_pinned, _every_test_id(facts))):
            item = Item(glob, after="absent", note="No test has this id, here or on the base.")
            by_check[None][glob] = _Breach(item, is_new=False)
    for check, breaches in by_check.items():
        items = [breach.item for breach in breaches.values()]
        message = f"{count(len(items), 'pinned test does', 'pinned tests do')} not pass"
        if any(breach.is_new for breach in breaches.values()):
            yield tripwire_broken.finding(check, message, items)
        else:
            message += ", as on the base"
            yield tripwire_broken.finding(check, message, items, severity="warning", acceptable=True)


def _every_test_id(facts: Facts) -> Iterator[str]:
    for pair in facts.pairs:
        for result in (pair.base, pair.head):
            if result and result.cases:
                yield from map(result.cases.plain_id, range(len(result.cases)))


def _breaches(facts: Facts, pair: CheckPair, tests: CasePairs, is_pinned: Callable[[str], bool]) -> Iterator[_Breach]:
    """Yield each pinned test that does not pass. A pin follows its test through a move, but not through a guess."""
    old, new = tests.old, tests.new
    pinned = {row for row in range(len(old)) if is_pinned(old.plain_id(row))}
    running = {old.test_id(partner) for partner in pinned.intersection(tests.partners)}
    on_lost_legs = (row for rows in tests.lost_legs.values() for row in rows)
    missing = pinned.difference(row for row in on_lost_legs if old.test_id(row) in running)
    for row, partner in enumerate(tests.partners):
        if partner in pinned and row not in tests.guessed:
            missing.discard(partner)
        elif not is_pinned(new.plain_id(row)):
            continue
        retry = facts.evidence.retries.get((pair.name, new.id(row)))
        verdict = retry.verdict if retry else "real"
        if new.outcomes[row] in _PASSING or verdict == "flaky" or _is_for_other_legs(tests, row):
            continue
        before = tests.before(row)
        word = None if before is None else before.word
        item = facts.test_item(new, row, before=word, after=new.outcome(row).word, detail=new.details.get(row))
        is_worse = before in (None, *_PASSING) or row in tests.changed_failures
        yield _Breach(item, is_new=is_worse and verdict != "fails-on-base")
    if pair.head.complete and not facts.quick:
        for row in sorted(missing):
            item = facts.test_item(old, row, before=old.outcome(row).word, after="absent", at_base=True)
            yield _Breach(item, is_new=old.outcomes[row] in _PASSING)


def _is_for_other_legs(tests: CasePairs, row: int) -> bool:
    """Whether the test is skipped on this leg, as it was before, and passes on another."""
    new = tests.new
    if new.outcomes[row] != Outcome.SKIPPED or tests.before(row) in _PASSING or not new.leg(row):
        return False
    rows = new.namesakes.rows.get(new.key(row), ())
    return any(new.outcomes[each] in _PASSING and new.test_id(each) == new.test_id(row) for each in rows)


def _matcher(glob: str) -> Callable[[str], bool]:
    """Compile a pin. Only `*` and `?` are special, since brackets are part of test ids. A runner's own id works too."""
    forms = {glob, *(runner.report_id(glob) for runner in RUNNERS if runner.report_id)}
    either = "|".join(re.escape(form).replace(r"\*", ".*").replace(r"\?", ".") for form in forms)
    pattern = re.compile(rf"(?:{either})(?:\[.*\])?", re.DOTALL)
    return lambda test: bool(pattern.fullmatch(test))
