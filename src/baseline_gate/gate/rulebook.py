"""Every rule that the gate applies. A rule joins by being declared in one of these modules."""

from baseline_gate.probes.rules import edits, failures, gaps, noise, rebuild, scores
from baseline_gate.rules import (
    checks,
    coverage,
    cross_runs,
    dependents,
    diagnostics,
    drift,
    exit_codes,
    exports,
    gate_changes,
    missing_evidence,
    mutants,
    patch,
    pinned_tests,
    proofs,
    scope,
    suppressions,
    tests,
    unread_output,
    weakened,
)
from baseline_gate.rules.rule import Rulebook

RULEBOOK = Rulebook.of(
    checks,
    missing_evidence,
    unread_output,
    exit_codes,
    tests,
    pinned_tests,
    diagnostics,
    coverage,
    scope,
    cross_runs,
    proofs,
    failures,
    edits,
    noise,
    scores,
    gaps,
    rebuild,
    patch,
    mutants,
    gate_changes,
    suppressions,
    weakened,
    exports,
    dependents,
    drift,
)
RULES = RULEBOOK.rules
