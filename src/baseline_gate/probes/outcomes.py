"""Gives a probe its outcome on the base and on the head, once both are measured."""

from baseline_gate.model.probe_results import UNSTABLE, Output, ProbeResult
from baseline_gate.model.probes import ProbeOutcome
from baseline_gate.probes.grading import Grade
from baseline_gate.probes.outputs import output_change


def grade_against_base(head: ProbeResult, base: ProbeResult | None) -> Grade:
    """Give the head's final grade. `base` is the baseline's result for the same input."""
    conclusion = head.sampling.conclusion if head.sampling else None
    if conclusion == "error" or not (conclusion or head.answered or head.is_unreported):
        return Grade("error", head.reason, head.detail)
    if conclusion == "unclear":
        return Grade("unverified", "it may have got worse, and there are too few runs to tell")
    if head.output.trouble == UNSTABLE:
        return Grade("unstable", head.reason, head.detail)
    if head.output.trouble:
        return Grade("failed", head.reason, head.detail)
    if head.probe.follows_baseline:
        stored = base.output if base else None
        grade = _grade_output(head.output, head.on_base or stored)
        if head.passed or not grade.passed:
            return grade
    if not head.passed:
        return Grade("failed", head.reason, head.detail)
    if change := _hidden_by_new_mask(head, base):
        return Grade("failed", "only a new mask hides this difference; masks apply once they have merged", change)
    return Grade("passed", head.reason)


def base_outcome(base: ProbeResult | None, head: ProbeResult | None) -> ProbeOutcome | None:
    """Say how a probe does on the base: by its runs there that `head` records, or else by the baseline."""
    sampling = head.sampling if head else None
    if head and head.on_base and head.on_base.trouble == UNSTABLE:
        return "unstable" if base else None
    if sampling and sampling.base.answered:
        if sampling.conclusion != "old":
            return "passed" if sampling.base.passed or sampling.head.answered else "failed"
        return "unstable" if sampling.base.passed else "failed"
    if base is None:
        return None
    if not base.answered:
        return "error"
    if base.output.trouble == UNSTABLE:
        return "unstable"
    if base.passed or (base.probe.follows_baseline and not base.output.trouble):
        return "passed"
    return "failed"


def _grade_output(output: Output, base: Output | None) -> Grade:
    """Grade a probe that has no expectation, and so must give the base's output."""
    if base is None:
        return Grade("unverified", "the baseline has no output for its input")
    if base.trouble == UNSTABLE:
        return Grade("unverified", "the base does not repeat its own output")
    if base.trouble:
        return Grade("unverified", base.trouble)
    if change := output_change(base, output):
        return Grade("failed", "differs from the baseline", change)
    return Grade("passed", "as on the baseline")


def _hidden_by_new_mask(head: ProbeResult, base: ProbeResult | None) -> str | None:
    """Find a difference from the base that only a mask of the change's own lets pass."""
    expected = head.probe.expects.equals
    if expected is None or base is None or not base.passed or base.probe.expects.equals != expected:
        return None
    if set(head.output.hits) <= set(base.output.masks):
        return None
    return output_change(base.output, head.output)
