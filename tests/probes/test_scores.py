"""Scores: the bound's scale, the floor, slow decay, and cases that only a score judges."""

import pytest

from baseline_gate.model.probe_results import ProbeResult, score_bound
from baseline_gate.model.probes import Probe
from baseline_gate.model.snapshot import CheckResult
from tests.probes.sets import case, config, items, rows, start
from tests.support.golden import RIGHT, golden_set, judge_models
from tests.support.scenario import Commit, judged, merged


def scored(*scores):
    probes = [Probe(id=f"c{number}", form="harness") for number in range(len(scores))]
    results = tuple(ProbeResult(probe.id, True, probe, score=s) for probe, s in zip(probes, scores, strict=True))
    return CheckResult("eval", "probes", "pass", probes=results)


@pytest.mark.parametrize(("top", "bound"), [(0, 0.1), (0.95, 0.1), (2, 0.5), (5, 1), (10, 1), (90, 9), (-90, 9)])
def test_the_default_bound_follows_the_scale(top, bound):
    assert score_bound(None, [top, None, 0]) == bound


@pytest.mark.parametrize(
    ("before", "after", "policy", "result"),
    [
        (0.95, 0.05, {}, "warn"),
        (0.95, 0.9, {}, "pass"),
        (90, 87, {}, "pass"),
        (0.95, 0.05, {"score-drift": 1.0}, "pass"),
    ],
)
def test_drift_is_judged_by_the_scale_unless_the_policy_gives_a_bound(before, after, policy, result):
    base = Commit(eval=scored(before, before), policy=policy)
    assert judged(base, base.changed(eval=scored(after, after))).result == result


def test_slow_decay_is_reported_once_against_the_branchs_best():
    base, rules = Commit(eval=scored(0.9, 0.9)), []
    base = merged(base, base.changed())
    for score in (0.86, 0.82, 0.78, 0.76):
        head = base.changed(eval=scored(score, score))
        rules.append(judged(base, head).rules())
        base = merged(base, head)
    assert rules == [set(), set(), {"score-eroded"}, set()]
    assert base.history[-2].regressions == ("The mean score is 0.12 below the branch's best of 0.90",)


def test_one_sudden_fall_is_no_decay():
    base = Commit(eval=scored(1, 1))
    base = merged(base, base.changed())
    assert judged(base, base.changed(eval=scored(1, 0))).rules() == set()


def test_a_new_hard_case_is_no_decay():
    base = Commit(eval=scored(0.9))
    base = merged(base, base.changed())
    base = merged(base, base.changed(eval=scored(0.9, 0.1)))
    assert judged(base, base.changed(eval=scored(0.88, 0.1))).result == "pass"


def test_one_odd_score_is_measured_again_before_it_counts():
    seen = set()

    def head(probe):
        score = 0.9 if probe.id in seen else 0.7
        seen.add(probe.id)
        return RIGHT._replace(score=score)

    assert judge_models(golden_set(3), lambda probe: RIGHT._replace(score=0.9), head, score="judge").result == "pass"


def test_a_score_alone_judges_a_usual_case_and_the_bases_floor_holds(project):
    extra = 'score = "cat score.txt"\nscore-floor = 3'
    start(project, case("tone", "sorry", "pass"), extra=extra, files={"score.txt": "5"})
    project.write({"app.sed": "s/sorry/we apologize/"})
    assert project.check().result == "pass"

    project.write({"score.txt": "2", "baseline-gate.toml": config(extra.replace("3", "1"))})
    run = project.check()
    assert items(run, "golden-flipped")["tone"]["detail"] == "scored 2, below the floor of 3"
    assert run.names("score-drifted") == ["tone"] and rows(run)["tone"]["delta"] == -3
