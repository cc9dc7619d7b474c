"""Grading, with no process: runs against an expectation, runs together, and edits to an expectation."""

import pytest

from baseline_gate.model.probe_results import Output
from baseline_gate.model.probes import NON_ZERO, Expectation, Probe
from baseline_gate.probes.edits import implies
from baseline_gate.probes.grading import grade_run
from baseline_gate.probes.outcomes import grade_against_base
from baseline_gate.probes.outputs import output_change, text_diff
from baseline_gate.probes.results import grade_samples
from baseline_gate.probes.run import Run


def probe(**expects):
    return Probe(id="a", input="", expects=Expectation(**expects))


def grade_runs(probe, runs, masks):
    return grade_samples(probe, [grade_run(probe, run, masks) for run in runs])


@pytest.mark.parametrize(
    ("expects", "run", "reason"),
    [
        ({"equals": "a"}, Run("b", 0), "expected 'a', got 'b'"),
        ({"contains": ("a", "b")}, Run("a", 0), "expected to contain 'b', got 'a'"),
        ({"lacks": ("b",)}, Run("a" * 40 + "b", 0), f"expected to lack 'b', got '…{'a' * 30}b'"),
        ({"matches": ("^b",)}, Run("ab", 0), "expected to match '^b', got 'ab'"),
        ({"exit": 2}, Run("", 0), "expected exit code 2, got 0"),
        ({"exit": NON_ZERO}, Run("", 0), "expected a non-zero exit code, got 0"),
        ({"call": "[1]"}, Run('{"python": "(1,)"}', 0), "expected [1], got (1,)"),
        ({"call": "1"}, Run('{"returns": true}', 0), "expected 1, got True"),
        (
            {"call": "raises E('a')"},
            Run('{"raises": "E", "message": "b"}', 0),
            "expected raises E('a'), got raises E('b')",
        ),
    ],
)
def test_a_miss_says_what_was_expected(expects, run, reason):
    grade = grade_run(probe(**expects), run, ())
    assert (grade.passed, grade.reason) == (False, reason)


@pytest.mark.parametrize(
    ("expects", "run"),
    [
        ({"equals": "at 1"}, Run("at 2", 0)),
        ({"contains": ("a\n",)}, Run("a", 0)),
        ({"exit": NON_ZERO}, Run("", 3)),
        ({"call": "(1,)"}, Run('noise\n{"returns": [1]}', 0)),
        ({"call": "raises Base"}, Run('{"raises": ["E", "Base"]}', 0)),
    ],
)
def test_a_run_that_meets_its_expectation_passes(expects, run):
    assert grade_run(probe(**expects), run, (r"\d",)).passed


def test_a_mask_never_hides_what_a_probe_lacks():
    assert not grade_run(probe(lacks=("1",)), Run("1", 0), (r"\d",)).passed


def test_runs_that_disagree_are_unstable_and_their_scores_are_averaged():
    result = grade_runs(probe(equals="a"), [Run("a", 0, score=1), Run("b", 0, score=2)], ())
    assert (grade_against_base(result, None).outcome, result.score) == ("unstable", 1.5)
    assert result.reason == "unstable: 1 of 2 runs passed; expected 'a', got 'b'"


@pytest.mark.parametrize(
    ("base", "outcome"), [(["a"], "passed"), (["b"], "failed"), (["a", "b"], "unverified"), ([], "unverified")]
)
def test_a_probe_with_no_expectation_is_held_to_the_base(base, outcome):
    stored = grade_runs(probe(), [Run(text, 0) for text in base], ()) if base else None
    assert grade_against_base(grade_runs(probe(), [Run("a", 0)], ()), stored).outcome == outcome


def test_an_exact_output_implies_less_once_masks_apply():
    exact, safe = Expectation(equals="ok"), Expectation(lacks=("secret",))
    assert implies(exact, safe) and not implies(exact, safe, with_masks=True)
    assert implies(Expectation(exit=2), Expectation(exit=NON_ZERO))
    assert not implies(Expectation(exit=NON_ZERO), Expectation(exit=2))


def test_a_difference_shows_in_long_outputs_and_in_blanks():
    old, new = (Output.of("x" * 50_000 + middle + "x" * 50_000, 0, ()) for middle in "ab")
    assert len(old.text) < 40_000 and output_change(old, new) and not output_change(old, old)
    assert text_diff("a\nb", "a\nb \r") == "@@ line 2\n-b\n+'b \\r'"
    assert "a" + "x" * 9 in text_diff("x" * 500 + "a" + "x" * 9, "x" * 510)[:150]
