"""Rules about running one commit's tests on the other commit's code."""

from collections.abc import Iterator
from dataclasses import replace

from baseline_gate.model.cases import Cases, Outcome
from baseline_gate.model.diff import FileChange
from baseline_gate.model.report import Item
from baseline_gate.model.words import count, listed
from baseline_gate.pairing.case_pairs import CasePairs
from baseline_gate.rules.facts import Facts
from baseline_gate.rules.listing import stable_names
from baseline_gate.rules.missing_evidence import evidence_missing
from baseline_gate.rules.rule import Findings, Rule, Unverified
from baseline_gate.rules.weakened import test_weakened
from baseline_gate.source.comments import is_comment
from baseline_gate.source.paths import is_product_code, is_test


@Rule(
    "test-rewritten",
    "warning",
    rank=130,
    meaning="An edited test passes, but its base version fails on the new code.",
    advice="Confirm that the new behaviour is intended.",
    held_by_preset=True,
)
def test_rewritten(facts: Facts) -> Findings:
    if not facts.evidence.rewritten:
        return
    for pair, tests in facts.test_checks():
        items = list(_rewritten_items(facts, pair.name, tests.new))
        if items:
            what = count(
                len(items),
                "edited test passes, but its base version fails",
                "edited tests pass, but their base versions fail",
            )
            found = test_rewritten.finding(pair.name, f"{what} on the new code", items, identities=stable_names(items))
            # A test that failed on the base may have given way to an old bug, whatever the code's edit is.
            is_rewording = facts.policy.preset and not tests.old.failed and _only_rewords_errors(facts)
            yield replace(found, severity="note") if is_rewording else found


def _only_rewords_errors(facts: Facts) -> bool:
    from baseline_gate.source.messages import only_rewords_errors

    return facts.diff is not None and only_rewords_errors(facts.diff)


@test_weakened.also
def assertions_idle(facts: Facts) -> Findings:
    if not facts.evidence.idle_tests:
        return
    for pair, tests in facts.test_checks():
        idle = {row: facts.evidence.idle_tests.get((pair.name, tests.new.id(row))) for row in tests.added()}
        items = [facts.test_item(tests.new, row, detail=source) for row, source in idle.items() if source]
        if items:
            message = f"{count(len(items), 'new test passes', 'new tests pass')} with an assertion that is made to fail"
            advice = "The assertion never runs, or its failure is caught. Assert the result in the test's own body."
            yield assertions_idle.finding(pair.name, message, items, identities=stable_names(items), advice=advice)


@evidence_missing.also
def edits_untried(facts: Facts) -> Findings:
    for check, why in facts.evidence.untried_edits.items():
        message = f"`{check}` has edited tests whose base versions were not tried on the new code: {why}"
        advice = (
            "Read the edits to the tests, or raise `investigate-seconds`. A `rerun` command makes the runs shorter."
        )
        paths = [path for path in facts.diff.paths if is_test(path)] if facts.diff else []
        yield evidence_missing.finding(check, message, identities=["untried edits", *paths], advice=advice)


@Unverified
def unproven_change(facts: Facts) -> Findings:
    """Say when source files changed and every test has the same outcome without those edits."""
    evidence = facts.evidence
    if not (facts.diff and evidence.proofs_complete) or evidence.proofs or evidence.rewritten:
        return
    suites = {pair.name: tests for pair, tests in facts.test_checks() if tests.new}
    if not suites or any(_changed_an_outcome(facts, name, tests) for name, tests in suites.items()):
        return
    if paths := [change.name for change in facts.diff.changes if _alters_source(change)]:
        yield f"No test tells this change from the base: outcomes are the same without the edits to {listed(paths)}."


def _rewritten_items(facts: Facts, check: str, cases: Cases) -> Iterator[Item]:
    for row in range(len(cases)):
        failure = facts.evidence.rewritten.get((check, cases.id(row)))
        if failure:
            note = None if failure.loaded else "Its base version does not load or compile with the new code."
            yield replace(facts.test_item(cases, row, after="passed", detail=failure.detail), note=note)


def _changed_an_outcome(facts: Facts, check: str, tests: CasePairs) -> bool:
    """Whether the change itself made a test fail or pass."""
    retries = (facts.evidence.retries.get((check, tests.new.id(row))) for row in tests.newly_failing())
    if any(retry is None or retry.verdict == "real" for retry in retries):
        return True
    failed = set(tests.old.rows(Outcome.FAILED))
    return any(tests.new.outcomes[row] == Outcome.PASSED for row in tests.paired_with(failed))


def _alters_source(change: FileChange) -> bool:
    """Whether a file is product code, and more than its comments and blank lines changed."""
    lines = (line for hunk in change.hunks for line in (*hunk.removed, *hunk.added))
    return is_product_code(change.name) and not all(is_comment(change.name, line) for line in lines)
