"""Extra runs that answer what a reviewer asks next: flaky or real, edited to pass, which file, and proof."""

from dataclasses import replace

from baseline_gate.investigate.investigation import Investigation
from baseline_gate.model.evidence import Evidence

__all__ = ["Investigation", "investigate"]


def investigate(investigation: Investigation) -> Evidence:
    """Run whatever the change gives cause for. Most changes give none."""
    tests = [pair.tests for pair in investigation.test_checks if pair.tests]
    failing = any(pairs.newly_failing() for pairs in tests)
    evidence = Evidence(proofs_complete=True)
    if failing or investigation.edits_may_hide_failures:
        from baseline_gate.investigate.questions import answer_questions

        evidence = answer_questions(investigation)
    # A test that was added inside a source file, such as a doctest, cannot be tried on the base.
    untried = not investigation.changes_code_and_tests and any(pairs.added() for pairs in tests)
    return replace(evidence, proofs_complete=evidence.proofs_complete and investigation.comparable and not untried)
