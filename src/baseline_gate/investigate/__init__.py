"""Extra runs that answer what a reviewer asks next."""

from dataclasses import replace

from baseline_gate.investigate.inquiry import Inquiry
from baseline_gate.investigate.split import Split
from baseline_gate.model.evidence import Evidence

__all__ = ["Inquiry", "investigate"]


def investigate(inquiry: Inquiry) -> Evidence:
    failing = any(pair.tests and pair.tests.newly_failing() for pair in inquiry.suites)
    split = Split.of(inquiry.diff) if inquiry.diff and inquiry.suites and not inquiry.branch_run else None
    crossed = bool(split and split.code and split.tests)
    evidence = Evidence(proofs_complete=True)
    if failing or crossed:
        from baseline_gate.investigate.agenda import conduct

        evidence = conduct(inquiry)
    # A test that was added inside a source file, such as a doctest, cannot be tried on the base.
    untried = not crossed and any(pair.tests and pair.tests.added() for pair in inquiry.suites)
    return replace(evidence, proofs_complete=evidence.proofs_complete and inquiry.comparable and not untried)
