"""Noise and missing answers, with no process: a function stands in for the model on each side."""

from itertools import chain, cycle, repeat
from random import Random

import pytest

from baseline_gate.model.probe_results import Tally
from baseline_gate.probes.fisher import p_value
from baseline_gate.probes.retries import Backoff, is_outage, seconds_to_wait
from tests.support.golden import CRASH, LIMITED, RIGHT, WRONG, golden_set, judge_models, slipping


def always(run):
    return lambda probe: run


def first_case(runs):
    """A model that gives `runs` for the first case, in turn, and is right about the others."""
    runs = iter(runs)
    return lambda probe: next(runs) if probe.id == "c0" else RIGHT


def grades(report):
    return {(found.rule, found.severity) for found in report.findings}


def test_fishers_test_gives_the_textbook_values():
    assert p_value(Tally(0, 4), Tally(4, 4)) == pytest.approx(1 / 70)  # the lady who tastes tea
    assert p_value(Tally(1, 4), Tally(3, 4)) == pytest.approx(17 / 70)
    assert p_value(Tally(4, 4), Tally(0, 4)) == 1


def test_a_set_with_nothing_in_doubt_runs_once():
    assert judge_models(golden_set(12), always(RIGHT), always(RIGHT)).probes[0].calls == 12


@pytest.mark.parametrize("group", ["pass", None, "fail"])
@pytest.mark.parametrize("branch_run", [False, True])
def test_one_stray_answer_holds_nothing(group, branch_run):
    head = first_case(chain([WRONG], repeat(RIGHT)))
    report = judge_models(golden_set(3, group), always(RIGHT), head, branch_run=branch_run)
    assert (report.result, grades(report), report.probes[0].calls) == ("pass", {("test-flaky", "note")}, 7)
    item = report.findings[0].items[0]
    assert item.note == "Runs that passed: 4 of 5 (80%) here." and "got 'leak'" in item.detail


def test_a_steady_failure_holds_at_once_however_large_the_set():
    report = judge_models(golden_set(500), always(RIGHT), first_case(repeat(WRONG)))
    (found,) = report.findings
    assert (found.rule, found.acceptable, report.probes[0].calls) == ("tripwire-broken", False, 509)
    assert found.items[0].note == "Runs that passed: 0 of 5 (0%) here, and 5 of 5 (100%) on the base."


def test_a_tripwire_whose_rate_fell_holds_although_the_average_rose():
    base = slipping(lambda probe: 0 if probe.id == "c0" else 0.5, Random(1))
    report = judge_models(golden_set(12), base, first_case(cycle([WRONG, RIGHT])))
    (found,) = report.of("critical")
    assert (found.items[0].name, found.acceptable) == ("c0", True)
    row = next(row for row in report.probes[0].rows if row.id == "c0")
    assert (row.after, row.runs_before, row.runs_after) == ("unstable", Tally(20, 20), Tally(10, 20))


def test_a_case_that_is_as_unsteady_on_the_base_is_not_charged():
    base, head = (first_case(cycle([WRONG, WRONG, RIGHT])) for _ in "bh")
    assert grades(judge_models(golden_set(2), base, head, stored=always(RIGHT))) == {("tripwire-broken", "warning")}


def test_a_model_that_changed_under_both_sides_is_not_charged():
    report = judge_models(golden_set(2, None), always(WRONG), always(WRONG), stored=always(RIGHT))
    assert grades(report) == {("test-still-failing", "warning")}


@pytest.mark.parametrize("stored", [WRONG, CRASH, LIMITED])
def test_a_bad_moment_in_the_baseline_excuses_no_tripwire(stored):
    report = judge_models(golden_set(2), always(RIGHT), first_case(repeat(WRONG)), stored=first_case([stored]))
    assert grades(report) == {("tripwire-broken", "critical")}


def test_the_same_old_failure_is_not_run_again():
    broken = [first_case(repeat(WRONG)) for _ in "bh"]
    report = judge_models(golden_set(4, "pass"), *broken)
    assert (grades(report), report.probes[0].calls) == ({("test-still-failing", "warning")}, 4)


def test_the_limit_is_kept_and_what_it_leaves_open_is_said():
    report = judge_models(golden_set(2), always(RIGHT), first_case(cycle([WRONG, RIGHT])), resample=12)
    assert (grades(report), report.probes[0].calls) == ({("test-flaky", "warning")}, 14)
    assert judge_models(golden_set(30), always(RIGHT), always(WRONG), resample=12).result == "fail"


@pytest.mark.parametrize(("after", "held"), [(0.05, range(2)), (0.6, range(99, 101))])
def test_the_target_rates(after, held):
    random = Random(7)
    reports = [judge_models(golden_set(12), slipping(0.05, random), slipping(after, random)) for _ in range(100)]
    assert sum(report.result == "fail" for report in reports) in held


@pytest.mark.parametrize(("base", "head"), [(RIGHT, LIMITED), (CRASH, CRASH), (LIMITED, CRASH)])
def test_a_case_that_could_not_run_is_no_pass_and_no_incident(base, head):
    report = judge_models(golden_set(2), first_case(repeat(base)), first_case(repeat(head)), stored=always(RIGHT))
    assert grades(report) == {("evidence-missing", "warning")}
    assert (report.probes[0].rows[0].after, report.probes[0].passed) == ("error", 1)


@pytest.mark.parametrize(("run", "words"), [(CRASH, "exited 1: KeyError"), (LIMITED, "exited 1: 429: try again")])
def test_a_set_with_no_answers_gives_no_verdict(run, words):
    report = judge_models(golden_set(3), always(run), always(run), stored=always(RIGHT))
    assert grades(report) == {("check-errored", "critical")}
    assert report.result == "error" and words in report.error


def test_a_crash_that_only_the_change_causes_is_judged():
    assert grades(judge_models(golden_set(3), always(RIGHT), always(CRASH))) == {("tripwire-broken", "critical")}


def test_an_outage_that_ends_while_the_base_runs_is_not_blamed_on_the_change():
    assert judge_models(golden_set(2), always(RIGHT), first_case(chain([CRASH], repeat(RIGHT)))).result == "pass"


@pytest.mark.parametrize(
    ("words", "outage"),
    [
        ("HTTP Error 429: Too Many Requests", True),
        ("openai.RateLimitError: slow down", True),
        ('{"type": "overloaded_error"}', True),
        ('{"status":503}', True),
        ("You exceeded your current quota", True),
        ('File "bot.py", line 429, in main', False),
        ("at main (bot.js:429:7)", False),
        ("NameError: name 'rate_limiter' is not defined", False),
        ("expected 429.5, or 1429", False),
    ],
)
def test_the_words_of_an_outage(words, outage):
    assert is_outage(words) is outage


def test_waits_double_up_to_a_minute_and_follow_the_service():
    assert [seconds_to_wait(retry, "429") for retry in range(7)] == [2, 4, 8, 16, 32, 60, 60]
    assert [seconds_to_wait(0, words) for words in ("KeyError", "Retry-After: 20", "try again in 800ms")] == [
        0.5,
        20,
        0.8,
    ]


def test_retries_stop_while_nothing_answers():
    backoff = Backoff(retries=1)
    assert not any(backoff.wait(1, "", costly=False) for _ in range(3))
    assert not backoff.wait(0, "", costly=False)
    backoff.answered()
    assert backoff.wait(0, "", costly=False)
