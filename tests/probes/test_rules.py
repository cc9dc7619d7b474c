"""Which rule reports a probe, with no process: every class against every outcome on both sides."""

import pytest

from baseline_gate.gate.summary import summarize
from baseline_gate.model.config import Config, Policy
from baseline_gate.model.snapshot import Baseline, CheckResult, Snapshot
from baseline_gate.pairing.comparison import compare
from baseline_gate.probes.files import read_probes
from baseline_gate.probes.grading import grade_run
from baseline_gate.probes.results import grade_samples
from baseline_gate.probes.run import Run
from baseline_gate.rules.facts import Facts
from tests.probes.sets import case, lines

CONFIG = Config.model_validate({"checks": {"golden": {"kind": "probes", "cases": "c.jsonl", "run": "bot"}}})


def measured(*rows):
    """Each row is a case and what the program printed for it."""
    probes = read_probes(lines(*(row for row, _ in rows)), "c.jsonl", CONFIG.checks["golden"])
    runs = [given if isinstance(given, Run) else Run(given, 0) for _, given in rows]
    results = tuple(
        grade_samples(probe, [grade_run(probe, run, ())], "c.jsonl") for probe, run in zip(probes, runs, strict=True)
    )
    return {"golden": CheckResult("golden", "probes", "pass", probes=results)}


def judged(base, head, *, branch_run=False, **policy):
    baseline, snapshot = Baseline("base", "measured", measured(*base)), Snapshot("head", "", CONFIG, measured(*head))
    facts = Facts(
        pairs=compare(baseline, snapshot, {}),
        baseline=baseline,
        policy=Policy.model_validate(policy),
        head_config=CONFIG,
        base_config=CONFIG,
        branch_run=branch_run,
    )
    return summarize(facts, snapshot)


def grades(report):
    return {(found.rule, found.severity) for found in report.findings}


@pytest.mark.parametrize(
    ("group", "new", "old", "on_branch"),
    [
        ("pass", ("golden-flipped", "warning"), ("test-still-failing", "warning"), set()),
        (None, ("probe-failing", "critical"), ("test-still-failing", "warning"), {"test-still-failing"}),
        ("fail", ("tripwire-broken", "critical"), ("tripwire-broken", "warning"), {"test-still-failing"}),
    ],
)
def test_a_failure_is_charged_by_its_class_and_only_if_it_is_new(group, new, old, on_branch):
    row = case("a", "", group, contains="ok")
    good, bad = [(row, "ok")], [(row, "no")]
    assert grades(judged(good, good)) == grades(judged(bad, good)) == set()
    assert grades(judged(good, bad)) == {new}
    assert grades(judged(bad, bad)) == {old}
    assert judged(bad, bad, strict=True).result == "fail"
    assert {found.rule for found in judged(bad, bad, branch_run=True).of("critical")} == on_branch


@pytest.mark.parametrize(
    ("edit", "rule"),
    [
        ({"class": "pass"}, "tripwire-broken"),
        ({"input": "other"}, "tripwire-broken"),
        ({"lacks": "leaked"}, "tripwire-broken"),
        ({"id": "other"}, "tripwire-broken"),
        ({"lacks": "lea"}, "expectation-changed"),
        ({"contains": "ok"}, "expectation-changed"),
    ],
)
def test_a_tripwire_may_only_be_tightened_until_it_is_retired(edit, rule):
    row = case("a", "text", "fail", lacks="leak")
    assert [found.rule for found in judged([(row, "ok")], [(row | edit, "ok")]).findings] == [rule]
    assert judged([(row, "ok")], [(row | edit, "ok")], retired=["a"]).result != "fail"


def test_a_renamed_probe_is_paired_by_its_input_and_its_expectation():
    base = [(case("a", "same", contains="a"), "ab"), (case("b", "same", contains="b"), "ab")]
    head = [(case("y", "same", contains="b"), "ab"), (case("x", "same", contains="a"), "ab")]
    report = judged(base, head)
    assert (report.result, [row.edit for row in report.probes[0].rows]) == ("pass", ["renamed", "renamed"])
