"""Rules about single tests. Each follows a test's pair, whatever it is called now."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from baseline_gate.model.cases import Outcome, case_id
from baseline_gate.model.evidence import RetryResult
from baseline_gate.model.report import Finding, Item
from baseline_gate.model.words import clipped, count
from baseline_gate.pairing import names
from baseline_gate.pairing.cases import UNPAIRED, CasePairs
from baseline_gate.pairing.comparison import CheckPair
from baseline_gate.rules.facts import Facts
from baseline_gate.rules.rule import Findings, Rule


@Rule(
    "test-failing",
    "critical",
    rank=40,
    meaning="A test fails now. On the base it passed, was skipped or did not exist.",
    advice="Fix the code, or the test if the new behaviour is intended.",
    breaks_branch=True,
)
def test_failing(facts: Facts) -> Findings:
    for pair, tests in facts.test_checks():
        rows = _newly_failing(facts, pair, tests, "real")
        befores = {tests.before(row) for row in rows}
        if befores <= {Outcome.PASSED, Outcome.FLAKY}:
            message = f"{count(len(rows), 'test fails', 'tests fail')} that passed before"
        elif befores == {None} and pair.base:
            message = count(len(rows), "new test fails", "new tests fail")
        else:
            message = count(len(rows), "test fails", "tests fail")
        if items := _items(facts, pair, tests, rows):
            command = facts.evidence.reproduce.get(pair.name) or pair.head.command
            yield _finding(test_failing, pair, message, items, reproduce=facts.command(command))


@Rule(
    "test-still-failing",
    "warning",
    rank=120,
    meaning="A test or probe fails, and fails on the base too. Critical under `strict`.",
    advice="This change did not break them. Fix them on the base branch.",
    critical_if=lambda policy: policy.strict,
    breaks_branch=True,
    neutral=True,
)
def test_still_failing(facts: Facts) -> Findings:
    for pair, tests in facts.test_checks():
        old = [row for row in tests.new.rows(Outcome.FAILED) if tests.before(row) == Outcome.FAILED]
        if items := _items(facts, pair, tests, old + _newly_failing(facts, pair, tests, "fails-on-base")):
            message = f"{count(len(items), 'test fails', 'tests fail')} on the base too"
            yield _finding(test_still_failing, pair, message, items, reproduce=facts.command(pair.head.command))


@Rule(
    "test-flaky",
    "warning",
    rank=170,
    meaning="A test failed, then passed on a retry.",
    advice="Find what differs between runs.",
)
def test_flaky(facts: Facts) -> Findings:
    for pair, tests in facts.test_checks():
        rows = tests.new.rows(Outcome.FLAKY) + _newly_failing(facts, pair, tests, "flaky")
        if items := _items(facts, pair, tests, rows):
            yield _finding(test_flaky, pair, f"{count(len(items), 'test')} failed, then passed on a retry", items)


@Rule(
    "test-removed",
    "critical",
    rank=80,
    meaning="A test is gone from a complete run, and was not renamed or moved.",
    advice="Restore the tests, or have a maintainer accept their removal.",
)
def test_removed(facts: Facts) -> Findings:
    for pair, tests in _complete_runs(facts):
        if items := _absent_items(facts, tests, tests.removed, None):
            yield _finding(test_removed, pair, f"{count(len(items), 'test was', 'tests were')} removed", items)


@Rule(
    "test-cases-reduced",
    "warning",
    rank=160,
    meaning="A parametrized test has fewer cases.",
    advice="Confirm that the dropped cases are no longer needed.",
)
def test_cases_reduced(facts: Facts) -> Findings:
    for pair, tests in _complete_runs(facts):
        items = [
            replace(
                facts.test_item(tests.new, row, detail="\n".join(tests.old.names[old] for old in lost)),
                name=case_id(tests.new.suites[row], names.family(tests.new.names[row])),
                note=f"{count(len(lost), 'case')} fewer",
            )
            for row, lost in tests.reduced
        ]
        if items:
            lost_ids = [names.stable(tests.old.id(row)) for _, lost in tests.reduced for row in lost]
            message = f"{count(len(items), 'parametrized test')} lost {count(len(lost_ids), 'case')}"
            yield test_cases_reduced.finding(pair.name, message, items, identities=lost_ids)


@Rule(
    "test-skipped",
    "warning",
    rank=150,
    meaning="A test is newly skipped.",
    advice="Run the tests again, or say why they cannot run.",
)
def test_skipped(facts: Facts) -> Findings:
    for pair, tests in facts.test_checks():
        # A skipped module is one row of its own; the tests that it stands for say more.
        rows = [
            row
            for row in tests.new.rows(Outcome.SKIPPED)
            if pair.base and tests.before(row) != Outcome.SKIPPED and (tests.new.suites[row] or not tests.silenced)
        ]
        silenced = [row for row in tests.silenced if tests.old.outcomes[row] != Outcome.SKIPPED]
        if items := _items(facts, pair, tests, rows) + _absent_items(facts, tests, silenced, "skipped"):
            yield _finding(test_skipped, pair, f"{count(len(items), 'test is', 'tests are')} newly skipped", items)


@Rule("test-renamed", "note", rank=390, meaning="A test was renamed or moved. It keeps its identity.")
def test_renamed(facts: Facts) -> Findings:
    for pair, tests in facts.test_checks():
        items = [facts.test_item(tests.new, row, before=tests.old.id(tests.partners[row])) for row in tests.renamed]
        if items:
            yield _finding(test_renamed, pair, f"{count(len(items), 'test was', 'tests were')} renamed or moved", items)


@Rule("test-added", "improvement", rank=320, meaning="There is a new passing test.")
def test_added(facts: Facts) -> Findings:
    for pair, tests in facts.test_checks():
        if pair.base is None or pair.base.cases is None:
            continue
        rows = [row for row in tests.added() if tests.new.outcomes[row] == Outcome.PASSED]
        if items := _items(facts, pair, tests, rows):
            yield _finding(test_added, pair, f"{count(len(items), 'test')} added", items)


@Rule("test-fixed", "improvement", rank=300, meaning="A test that failed on the base passes.")
def test_fixed(facts: Facts) -> Findings:
    for pair, tests in facts.test_checks():
        if items := _items(facts, pair, tests, _now_passing(tests, Outcome.FAILED)):
            yield _finding(test_fixed, pair, f"{count(len(items), 'failing test')} fixed", items)


@Rule("test-unskipped", "improvement", rank=330, meaning="A test that was skipped on the base passes.")
def test_unskipped(facts: Facts) -> Findings:
    for pair, tests in facts.test_checks():
        if items := _items(facts, pair, tests, _now_passing(tests, Outcome.SKIPPED)):
            message = count(len(items), "skipped test runs again", "skipped tests run again")
            yield _finding(test_unskipped, pair, message, items)


def _complete_runs(facts: Facts) -> Iterator[tuple[CheckPair, CasePairs]]:
    """Yield the checks that ran all their tests. Only there does an absent test mean anything."""
    return ((pair, tests) for pair, tests in facts.test_checks() if pair.head.complete and not facts.quick)


def _retry_result(facts: Facts, pair: CheckPair, test: str) -> RetryResult:
    return facts.evidence.retries.get((pair.name, test)) or RetryResult("real")


def _newly_failing(facts: Facts, pair: CheckPair, tests: CasePairs, verdict: str) -> list[int]:
    """Return the rows of the newly failing tests for which the extra runs reached `verdict`."""
    return [row for row in tests.newly_failing() if _retry_result(facts, pair, tests.new.id(row)).verdict == verdict]


def _now_passing(tests: CasePairs, before: Outcome) -> list[int]:
    """Return the rows of the passing tests that had the outcome `before` on the base."""
    were = set(tests.old.rows(before))
    if not were:
        return []
    return [row for row, old in enumerate(tests.partners) if old in were and tests.new.outcomes[row] == Outcome.PASSED]


def _items(facts: Facts, pair: CheckPair, tests: CasePairs, rows: Iterable[int]) -> list[Item]:
    """Make an item for each of the head's rows, with its two outcomes and what the extra runs found."""
    items = []
    for row in rows:
        before = None if tests.partners[row] == UNPAIRED else tests.old.outcome(tests.partners[row]).word
        after, detail = tests.new.outcome(row).word, tests.new.details.get(row)
        item = facts.test_item(tests.new, row, before=before, after=after, detail=detail)
        retry = _retry_result(facts, pair, item.name)
        note = retry.note or _changed_failure(tests, row)
        items.append(replace(item, note=note, culprits=retry.culprits))
    return items


def _changed_failure(tests: CasePairs, row: int) -> str | None:
    """Describe the base's failure where it differs from the head's, since an old failure can hide a new one."""
    if tests.before(row) != Outcome.FAILED or tests.new.outcome(row) != Outcome.FAILED:
        return None
    details = tests.old.details.get(tests.partners[row], ""), tests.new.details.get(row, "")
    old, new = (names.stable(detail.partition("\n")[0]) for detail in details)
    return f"On the base it fails differently: {clipped(old, 200)}" if old and old != new else None


def _absent_items(facts: Facts, tests: CasePairs, rows: Iterable[int], after: str | None) -> list[Item]:
    """Make an item for each of the base's rows that the head's report lacks."""
    old = tests.old
    return [facts.test_item(old, row, before=old.outcome(row).word, after=after, at_base=True) for row in rows]


def _finding(rule: Rule, pair: CheckPair, message: str, items: list[Item], reproduce: str | None = None) -> Finding:
    identities = (names.stable(item.name) for item in items)
    return rule.finding(pair.name, message, items, identities=identities, reproduce=reproduce)
