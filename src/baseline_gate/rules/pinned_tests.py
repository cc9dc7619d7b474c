"""Pinned tests: those that the policy says must exist and pass."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace

from baseline_gate.model.cases import Outcome
from baseline_gate.model.report import Item
from baseline_gate.model.words import count
from baseline_gate.pairing.cases import CasePairs
from baseline_gate.pairing.comparison import CheckPair
from baseline_gate.rules.facts import Facts
from baseline_gate.rules.rule import Findings, Rule

_GOOD = (Outcome.PASSED, Outcome.FLAKY)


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
    broken: dict[str | None, dict[str, tuple[Item, bool]]] = defaultdict(dict)
    suites = [cases for pair in facts.pairs for side in (pair.base, pair.head) if side and (cases := side.cases)]
    whole = not facts.quick and all(pair.head.complete for pair in facts.pairs)
    for glob in facts.policy.pinned:
        pinned = _matcher(glob)
        for pair in facts.pairs:
            for item, is_new in _breaches(facts, pair, pair.tests, pinned) if pair.tests else ():
                broken[pair.name][item.name] = item, is_new
        if whole and not any(pinned(cases.id(row)) for cases in suites for row in range(len(cases))):
            broken[None][glob] = Item(glob, after="absent", note="No test has this id, here or on the base."), False
    for check, found in broken.items():
        new = any(is_new for _, is_new in found.values())
        message = f"{count(len(found), 'pinned test does', 'pinned tests do')} not pass"
        yield tripwire_broken.finding(
            check,
            message if new else f"{message}, as on the base",
            [item for item, _ in found.values()],
            severity=None if new else "warning",
            acceptable=not new,
        )


def _breaches(
    facts: Facts, pair: CheckPair, tests: CasePairs, pinned: Callable[[str], bool]
) -> Iterator[tuple[Item, bool]]:
    """Each pinned test that does not pass, and whether the change is to blame."""
    old, new = tests.old, tests.new
    unmet = {row for row in range(len(old)) if pinned(old.id(row))}
    for row, partner in enumerate(tests.partners):
        if not (pinned(new.id(row)) or (partner in unmet and row not in tests.guessed)):
            continue
        if row not in tests.guessed:
            unmet.discard(partner)
        retrial = facts.evidence.retrials.get((pair.name, new.id(row)))
        if new.outcomes[row] not in _GOOD and not (retrial and retrial.verdict == "flaky"):
            before = tests.before(row)
            word = None if before is None else before.word
            item = facts.test_item(new, row, before=word, after=new.outcome(row).word, detail=new.details.get(row))
            yield item, before in (None, *_GOOD) and not (retrial and retrial.verdict == "fails-on-base")
    if pair.head.complete and not facts.quick:
        for row in sorted(unmet):
            item = facts.test_item(old, row, before=old.outcome(row).word, at_base=True)
            yield replace(item, after="absent"), old.outcomes[row] in _GOOD


def _matcher(glob: str) -> Callable[[str], bool]:
    """Only `*` and `?` are special, since brackets are part of test ids. A pytest node id works too."""
    forms = [glob]
    path, separator, rest = glob.partition(".py::")
    if separator:
        *classes, name = rest.split("::")
        forms.append(".".join([path.replace("/", "."), *classes]) + f"::{name}")
    either = "|".join(re.escape(form).replace(r"\*", ".*").replace(r"\?", ".") for form in forms)
    pattern = re.compile(rf"(?:{either})(?:\[.*\])?", re.DOTALL)
    return lambda test: bool(pattern.fullmatch(test))
