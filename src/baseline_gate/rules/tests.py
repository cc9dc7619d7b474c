"""Rules about the tests that ran. Each follows a test's pair, whatever it is called now."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from baseline_gate.model.cases import Outcome
from baseline_gate.model.evidence import RetryResult
from baseline_gate.model.report import Finding, Item
from baseline_gate.model.words import clipped, count
from baseline_gate.pairing import names
from baseline_gate.pairing.case_pairs import CasePairs
from baseline_gate.pairing.comparison import CheckPair
from baseline_gate.pairing.locate import locator
from baseline_gate.pairing.subtests import parents_among
from baseline_gate.rules.facts import Facts
from baseline_gate.rules.listing import Listing, listing, stable_names
from baseline_gate.rules.rule import Findings, Rule


@Rule(
    "test-failing",
    "critical",
    rank=40,
    meaning="A test fails now. On the base it passed, was skipped, did not exist or failed in another way.",
    advice="Fix the code, or the test if the new behaviour is intended.",
    breaks_branch=True,
)
def test_failing(facts: Facts) -> Findings:
    for pair, tests in facts.test_checks():
        rows = _newly_failing(facts, pair, tests, "real")
        found = _listing(facts, pair, tests, rows)
        befores = {tests.before(row) for row in rows}
        if befores <= {Outcome.PASSED, Outcome.FLAKY}:
            message = f"{count(len(found), 'test fails', 'tests fail')} that passed before"
        elif befores == {Outcome.FAILED}:
            message = f"{count(len(found), 'test fails', 'tests fail')} in another way than on the base"
        elif befores == {None} and pair.base:
            message = count(len(found), "new test fails", "new tests fail")
        else:
            message = count(len(found), "test fails", "tests fail")
        if found:
            # Their parents are not shown, but count for the id, which acceptances of earlier versions carry.
            parents = [
                row for row in parents_among(tests.new, tests.echoes, rows) if tests.before(row) != Outcome.FAILED
            ]
            found.identities += map(tests.new.test_id, parents)
            command = facts.evidence.reproduce.get(pair.name) or pair.head.command
            yield found.finding(test_failing, pair.name, message, reproduce=facts.command(command))


@Rule(
    "test-still-failing",
    "warning",
    rank=120,
    meaning="A test or probe fails, and fails in the same way on the base. Critical under `strict`.",
    advice="This change did not break them. Fix them on the base branch.",
    critical_if=lambda policy: policy.strict,
    breaks_branch=True,
    neutral=True,
)
def test_still_failing(facts: Facts) -> Findings:
    for pair, tests in facts.test_checks():
        old = sorted(set(tests.failing()) - set(tests.newly_failing()))
        if found := _listing(facts, pair, tests, old + _newly_failing(facts, pair, tests, "fails-on-base")):
            message = f"{count(len(found), 'test fails', 'tests fail')} on the base too"
            yield found.finding(test_still_failing, pair.name, message, reproduce=facts.command(pair.head.command))


@Rule(
    "test-flaky",
    "warning",
    rank=170,
    meaning="A test failed, then passed on a retry. It passes in most runs, or is unsteady on the base too.",
    advice="Find what differs between runs.",
)
def test_flaky(facts: Facts) -> Findings:
    for pair, tests in facts.test_checks():
        rows = tests.new.rows(Outcome.FLAKY) + _newly_failing(facts, pair, tests, "flaky")
        if found := _listing(facts, pair, tests, rows):
            yield found.finding(test_flaky, pair.name, f"{count(len(found), 'test')} failed, then passed on a retry")


@Rule(
    "test-skipped",
    "warning",
    rank=150,
    meaning="A test that ran on the base is skipped. Critical if the skip hides a failure that the change causes.",
    advice="Run the tests again, or say why they cannot run.",
    held_by_preset=True,
)
def test_skipped(facts: Facts) -> Findings:
    for pair, tests in facts.test_checks():
        # A skipped module is one row of its own; the tests that it stands for say more.
        rows = [
            row
            for row in tests.new.rows(Outcome.SKIPPED)
            if tests.before(row) not in (None, Outcome.SKIPPED) and (tests.new.suites[row] or not tests.silenced)
        ]
        silenced = [row for row in tests.silenced if tests.old.outcomes[row] != Outcome.SKIPPED]
        hidden = _hidden_failures(facts, pair, tests)
        if hidden:
            yield _hiding_skips(facts, pair, tests, hidden)
        rows = [row for row in rows if tests.partners[row] not in hidden]
        silenced = [row for row in silenced if row not in hidden]
        if found := _listing(facts, pair, tests, rows) + _silenced(facts, tests, silenced):
            yield found.finding(test_skipped, pair.name, f"{count(len(found), 'test is', 'tests are')} newly skipped")


@Rule(
    "test-renamed", "note", rank=390, meaning="A test was renamed, moved or merged into another. It keeps its identity."
)
def test_renamed(facts: Facts) -> Findings:
    for pair, tests in facts.test_checks():
        old, new = tests.old, tests.new
        moves = [*((tests.partners[row], row) for row in tests.renamed), *tests.merged]
        rows = {(old.test_id(before), new.test_id(after)): after for before, after in moves}  # once for all legs
        items = [facts.test_item(new, row, before=was) for (was, _), row in rows.items()]
        if new.namesakes.legs:
            items = [replace(item, name=name) for item, (_, name) in zip(items, rows, strict=True)]
        if items:
            message = f"{count(len(items), 'test was', 'tests were')} renamed or moved"
            yield test_renamed.finding(pair.name, message, items, identities=stable_names(items))


@Rule("test-added", "improvement", rank=320, meaning="There is a new passing test.")
def test_added(facts: Facts) -> Findings:
    for pair, tests in facts.test_checks():
        if pair.base is None or pair.base.cases is None:
            continue
        rows = [row for row in tests.added() if tests.new.outcomes[row] == Outcome.PASSED]
        if found := _listing(facts, pair, tests, rows):
            yield found.finding(test_added, pair.name, f"{count(len(found), 'test')} added")


@Rule("test-fixed", "improvement", rank=300, meaning="A test that failed on the base passes.")
def test_fixed(facts: Facts) -> Findings:
    for pair, tests in facts.test_checks():
        passing = _now_passing(tests, Outcome.FAILED)
        rows = [row for row in passing if (pair.name, tests.new.id(row)) not in facts.evidence.rewritten]
        if found := _listing(facts, pair, tests, rows):
            yield found.finding(test_fixed, pair.name, f"{count(len(found), 'failing test')} fixed")


@Rule("test-unskipped", "improvement", rank=330, meaning="A test that was skipped on the base passes.")
def test_unskipped(facts: Facts) -> Findings:
    for pair, tests in facts.test_checks():
        if found := _listing(facts, pair, tests, _now_passing(tests, Outcome.SKIPPED)):
            message = count(len(found), "skipped test runs again", "skipped tests run again")
            yield found.finding(test_unskipped, pair.name, message)


def _retry_result(facts: Facts, pair: CheckPair, test: str) -> RetryResult:
    return facts.evidence.retries.get((pair.name, test)) or RetryResult("real")


def _newly_failing(facts: Facts, pair: CheckPair, tests: CasePairs, verdict: str) -> list[int]:
    """Return the rows of the newly failing tests for which the extra runs reached `verdict`."""
    return [row for row in tests.newly_failing() if _retry_result(facts, pair, tests.new.id(row)).verdict == verdict]


def _now_passing(tests: CasePairs, before: Outcome) -> list[int]:
    """Return the rows of the passing tests that had the outcome `before` on the base."""
    rows = tests.paired_with(set(tests.old.rows(before)))
    return [row for row in rows if tests.new.outcomes[row] == Outcome.PASSED and tests.before(row) == before]


def _listing(facts: Facts, pair: CheckPair, tests: CasePairs, rows: Collection[int]) -> Listing:
    """List the tests of the head's rows, with their two outcomes and what the extra runs found."""
    if facts.tree:
        locator(facts.tree, facts.folder).read_ahead(tests.new, rows)

    def item(row: int) -> Item:
        before, after = tests.before(row), tests.new.outcome(row).word
        word = None if before is None else before.word
        plain = facts.test_item(tests.new, row, before=word, after=after, detail=tests.new.details.get(row))
        retry = _retry_result(facts, pair, tests.new.id(row))
        notes = [_changed_failure(tests, row) if retry.verdict == "real" else None, retry.note]
        return replace(plain, note=". ".join(filter(None, notes)) or None, culprits=retry.culprits)

    return listing(tests.new, rows, item)


def _changed_failure(tests: CasePairs, row: int) -> str | None:
    """Describe the base's failure where it differs from the head's, since an old failure can hide a new one."""
    if row not in tests.changed_failures:
        return None
    old = names.stable(tests.old.details.get(tests.partners[row], "").partition("\n")[0])
    return f"On the base it fails differently: {clipped(old, 200) or 'with no message'}"


def _silenced(facts: Facts, tests: CasePairs, rows: Iterable[int]) -> Listing:
    """List the tests of the base's rows that a skipped module or test of the head stands for."""
    old = tests.old
    return listing(
        old, rows, lambda row: facts.test_item(old, row, before=old.outcome(row).word, after="skipped", at_base=True)
    )


def _hidden_failures(facts: Facts, pair: CheckPair, tests: CasePairs) -> dict[int, str]:
    """The base's rows of the tests that are switched off and would fail, with their failures."""
    known = facts.evidence.hidden_failures
    if not known:
        return {}
    failures = ((row, known.get((pair.name, tests.old.id(row)))) for row in range(len(tests.old)))
    return {row: failure.detail for row, failure in failures if failure}


def _hiding_skips(facts: Facts, pair: CheckPair, tests: CasePairs, hidden: dict[int, str]) -> Finding:
    now = {tests.partners[row]: row for row in tests.paired_with(hidden.keys())}

    def item(row: int) -> Item:
        cases, place = (tests.new, now[row]) if row in now else (tests.old, row)
        detail, at_base = hidden[row], row not in now
        return facts.test_item(cases, place, before="passed", after="skipped", detail=detail, at_base=at_base)

    found = listing(tests.old, hidden, item)
    what = count(len(found), "test that this change breaks is", "tests that this change breaks are")
    finding = found.finding(test_skipped, pair.name, f"{what} skipped or expected to fail")
    return replace(finding, severity="critical", advice="Fix the code, or have a maintainer accept the failure.")
