"""How the policy and the kind of run grade a finding."""

import pytest

from baseline_gate.gate.rulebook import RULES
from baseline_gate.rules.judge import judge
from baseline_gate.rules.rule import Rulebook
from tests.support.results import ran
from tests.support.scenario import Commit, facts_of, judged


@pytest.mark.parametrize(
    ("policy", "options", "removed", "still_failing"),
    [
        ({}, {}, "critical", "warning"),
        ({"strict": True}, {}, "critical", "critical"),
        ({"strict": True, "severity": {"test-still-failing": "note", "test-removed": "off"}}, {}, None, "note"),
        ({}, {"branch_run": True}, "warning", "critical"),
        ({"severity": {"test-still-failing": "warning"}}, {"branch_run": True}, "warning", "warning"),
        ({}, {"quick": True}, None, None),
        ({"strict": True}, {"quick": True}, None, "critical"),
    ],
)
def test_grades(policy, options, removed, still_failing):
    base = Commit(tests=ran("a::gone", "a::old fail", "a::kept"), policy=policy)
    run = judged(base, base.changed(tests=ran("a::old fail", "a::kept")), **options)
    grades = {found["rule"]: found["severity"] for found in run.report["findings"]}
    assert (grades.get("test-removed"), grades.get("test-still-failing")) == (removed, still_failing)


@pytest.mark.parametrize(
    ("severity", "quick", "runs"),
    [("warning", False, True), ("off", False, False), ("warning", True, False), ("critical", True, True)],
)
def test_a_costly_rule_runs_only_when_it_would_be_shown(severity, quick, runs):
    rule = RULES["test-weakened"](lambda facts: iter(["It ran."]))
    base = Commit(tests=ran("a::one"), policy={"severity": {rule.id: severity}})
    _, unverified = judge(facts_of(base, base.changed(), quick=quick), Rulebook({rule.id: rule}, [rule]))
    assert bool(unverified) == runs
