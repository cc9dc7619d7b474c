"""Both promises, over seeded combinations of what can go wrong. The flow is real, and the commands are simulated."""

import random

import pytest

from baseline_gate.model.report import Acceptance
from baseline_gate.rules.verdict import decide
from tests.support.bad_days import README, Day, Shop, marked, without

SEEDS = range(10)
DAYS_PER_SEED = 20
ERRORS = {  # a quick run promises to find these
    "a broken test": marked("BREAKS_adds"),
    "a broken flaky test": marked("BREAKS_net"),
    "a new failure in a failing test": marked("BREAKS_old"),
    "a new failure in a test that an outage hits": marked("BREAKS_service"),
    "a test that fails in most runs": marked("UNSTEADY"),
    "a type error in an untouched file": marked("MISTYPED"),
    "a broken build": marked("UNBUILDABLE"),
}
CAUSES = {"checkout": "No space left", "setup": "the mirror said no"}
LOSSES = {
    "a deleted test": without("rounds"),
    "lost coverage in an untouched file": marked("UNREACHED"),
    "a small loss of coverage": marked("UNTRODDEN"),
}


def accepting(report):
    return Acceptance(tuple(found.id for found in report.blocking), "maintainer", "known")


def days(seed):
    dice = random.Random(seed)
    for _ in range(DAYS_PER_SEED):
        drift = [kind for kind in ("rule", "absence", "outage", "coverage") if dice.random() < 0.35]
        yield Day(
            stored=dice.random() < 0.7,
            drift=(*drift, "build") if dice.random() < 0.1 else tuple(drift),
            flake=dice.choice([None, None, 0, 1, 2, 3, 4]),
            old_failure=dice.choice([None, "steady", "varying"]),
            missing_report=dice.random() < 0.15,
            broken_base=dice.choice([None] * 7 + ["checkout", "setup", "setup once"]),
            rerun=dice.random() < 0.6,
            quick=dice.random() < 0.25,
        )


@pytest.mark.parametrize("seed", SEEDS)
def test_a_real_regression_is_never_green(monkeypatch, seed):
    for day in days(seed):
        for regression, files in (ERRORS if day.quick else ERRORS | LOSSES).items():
            report = Shop(monkeypatch, day).check(files)
            assert report.result in ("fail", "error"), f"{regression} passed on {day}"


@pytest.mark.parametrize("seed", SEEDS)
def test_an_empty_change_is_never_held_by_what_the_base_shares(monkeypatch, seed):
    for day in days(seed):
        report = Shop(monkeypatch, day).check(README)
        if report.result == "error":  # no evidence to be green on, which a person can overrule
            assert "build" in day.drift or day.broken_base in CAUSES, day
            assert decide(report, [accepting(report)]).result == "overridden", day
            continue
        for found in report.blocking:
            if day.broken_base in CAUSES:  # nothing can be asked of the base, and the report says why
                assert CAUSES[day.broken_base] in str(report) or "`setup` failed" in str(report), day
            else:  # no drift: the change's own run flaked, and nothing may run the test again
                assert [item.name for item in found.items] == ["tests.test_app::test_net"], f"{day}: {found}"
                assert day.quick or not day.rerun, day
