"""Decides whether a probe passes: one run against its expectation, several runs together, and against the base."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

from baseline_gate.model.probes import (
    NON_ZERO,
    UNSTABLE,
    Expectation,
    Output,
    Probe,
    ProbeOutcome,
    ProbeResult,
    chomped,
    masked,
    quoted,
)
from baseline_gate.model.words import clipped
from baseline_gate.probes.files.jsonl import HarnessResult
from baseline_gate.probes.files.oracle import RAISES, read_literal, spelled
from baseline_gate.probes.outputs import output_change, text_diff

NO_RESULT = "the harness gave no result"
_EXCERPT = 1000  # characters kept of an output that no later run is compared with


@dataclass(frozen=True, slots=True)
class Run:
    """One run of a probe's command."""

    text: str  # all of standard output, but for a final line end
    exit: int | None
    errors: str = ""  # the end of standard error
    trouble: str = ""  # why the command did not get to answer
    score: float | None = None


@dataclass(frozen=True, slots=True)
class Grade:
    outcome: ProbeOutcome
    reason: str = ""  # one line: expected beside actual
    detail: str = ""  # a diff, or the end of standard error

    @property
    def passed(self) -> bool:
        return self.outcome == "passed"


def grade_run(probe: Probe, run: Run, masks: tuple[str, ...]) -> Grade:
    """Hold one run against the probe's expectation. A probe with none passes if it ran; see `grade_against_base`."""
    if run.trouble:
        return Grade("failed", run.trouble, run.errors)
    if probe.follows_baseline:
        return Grade("passed")
    if probe.expects.call is not None:
        return _grade_call(probe.expects.call, run)
    return next(_unmet(probe.expects, run, masks), Grade("passed", str(probe.expects)))


def grade_runs(probe: Probe, runs: Sequence[Run], masks: tuple[str, ...], path: str | None = None) -> ProbeResult:
    """Combine the runs of one probe. All must pass, and the first that fails is the one shown."""
    outputs = [_output(probe, run, masks) for run in runs]
    grades = [grade_run(probe, run, masks) for run in runs]
    shown = next((index for index, grade in enumerate(grades) if not grade.passed), 0)
    output, grade = outputs[shown], grades[shown]
    passes = sum(grade.passed for grade in grades)
    if 0 < passes < len(runs):
        grade = Grade("unstable", _unstable(passes, len(runs), grade.reason), grade.detail)
    elif probe.follows_baseline and grade.passed:
        changes = [change for other in outputs if (change := output_change(output, other))]
        if changes:
            grade = Grade("unstable", f"unstable: {len(runs)} runs of the same code disagree", changes[0])
    if grade.outcome == "unstable":
        output = replace(output, trouble=UNSTABLE)
    score = _mean_score([run.score for run in runs])
    return ProbeResult(probe.id, grade.passed, probe.stored(), path, output, grade.reason, grade.detail, score)


def grade_harness_results(probe: Probe, runs: Sequence[HarnessResult | None], path: str | None) -> ProbeResult:
    """Combine what a harness said of one probe in each of its runs. All must pass."""
    results = [result for result in runs if result]
    if len(results) < len(runs):
        return ProbeResult(probe.id, False, probe.stored(), path, Output(trouble=NO_RESULT), NO_RESULT)
    reported = results[0].probe
    probe = replace(probe, group=probe.group or reported.group, covers=probe.covers or reported.covers)
    passes = sum(result.passed for result in results)
    worst = min(results, key=lambda result: result.passed)
    output, reason = Output(), worst.reason
    if not (reason or worst.passed):
        reason = "the harness reports a failure"
    if 0 < passes < len(results):
        output, reason = Output(trouble=UNSTABLE), _unstable(passes, len(results), reason)
    score = _mean_score([result.score for result in results])
    return ProbeResult(probe.id, worst.passed, probe.stored(), path, output, reason, score=score)


def grade_against_base(head: ProbeResult, base: ProbeResult | None) -> Grade:
    """Give the head's final grade. `base` is the baseline's result for the same input."""
    if head.output.trouble == UNSTABLE:
        return Grade("unstable", head.reason, head.detail)
    if head.output.trouble:
        return Grade("failed", head.reason, head.detail)
    if head.probe.follows_baseline:
        return _grade_output(head.output, _base_output(head, base))
    if not head.passed:
        return Grade("failed", head.reason, head.detail)
    if change := _hidden_by_new_mask(head, base):
        return Grade("failed", "only a new mask hides this difference; masks apply once they have merged", change)
    return Grade("passed", head.reason)


def base_outcome(base: ProbeResult, head: ProbeResult | None) -> ProbeOutcome:
    """Say how a probe did on the base, by the baseline and by the runs there that `head` records."""
    output = _base_output(head, base)
    if base.output.trouble == UNSTABLE or (output and output.trouble == UNSTABLE):
        return "unstable"
    if base.passed or (base.probe.follows_baseline and not base.output.trouble):
        return "passed"
    return "failed"


def _output(probe: Probe, run: Run, masks: tuple[str, ...]) -> Output:
    if probe.is_masked:
        return Output.of(run.text, run.exit, masks, trouble=run.trouble)
    return Output.of(run.text, run.exit, masks, trouble=run.trouble, most=_EXCERPT)


def _unstable(passes: int, runs: int, reason: str) -> str:
    return f"unstable: {passes} of {runs} runs passed; {reason}"


def _mean_score(scores: Sequence[float | None]) -> float | None:
    known = [score for score in scores if score is not None]
    return round(fmean(known), 9) if known else None


def _unmet(expects: Expectation, run: Run, masks: tuple[str, ...]) -> Iterator[Grade]:
    """Yield a failing grade for each part of the expectation that the run misses."""
    text, code = run.text, expects.exit or 0
    if code == NON_ZERO and not run.exit:
        yield Grade("failed", f"expected a non-zero exit code, got {run.exit}", run.errors)
    if code not in (NON_ZERO, run.exit):
        yield Grade("failed", f"expected exit code {code}, got {run.exit}", run.errors)
    if expects.equals is not None:
        wanted, got = masked(expects.equals, masks), masked(text, masks)
        if got not in (wanted, expects.equals):  # `pin` writes outputs with their masks applied
            yield Grade("failed", f"expected {quoted(wanted)}, got {quoted(got)}", text_diff(wanted, got))
    for part in expects.contains:
        if _find(text, part) < 0:
            yield Grade("failed", f"expected to contain {quoted(part)}, got {quoted(text)}")
    for part in expects.lacks:
        position = _find(text, part)
        if position >= 0:
            around = f"…{text[position - 30 :]}" if position > 30 else text
            yield Grade("failed", f"expected to lack {quoted(part)}, got {quoted(around)}")
    for pattern in expects.matches:
        if not re.search(pattern, text):
            yield Grade("failed", f"expected to match {quoted(pattern)}, got {quoted(text)}")


def _find(text: str, part: str) -> int:
    """Find `part` in an output. Its final line end was taken off, and may still end a part that has more in it."""
    return (f"{text}\n" if chomped(part) else text).find(part)


def _grade_call(expected: str, run: Run) -> Grade:
    """Grade an oracle entry by its adapter's answer."""
    if run.exit:
        return Grade("failed", f"expected {clipped(expected, 150)}, got exit code {run.exit}", run.errors)
    is_right, actual = _read_answer(expected, run.text)
    if is_right:
        return Grade("passed", clipped(actual, 200))
    return Grade("failed", f"expected {clipped(expected, 150)}, got {clipped(actual, 200)}")


def _read_answer(expected: str, output: str) -> tuple[bool, str]:
    """Return whether the last line of an adapter's output meets `expected`, and what the call did."""
    try:
        answer = json.loads(output.strip().rpartition("\n")[2])
    except (ValueError, RecursionError):
        answer = None
    if not isinstance(answer, dict) or not answer.keys() & {"returns", "python", "raises", "error"}:
        return False, 'no answer; the adapter should print {"returns": ...} or {"raises": ...}'
    if "error" in answer:
        return False, f"no call: {answer['error']}"
    raises = RAISES.fullmatch(expected)
    if "raises" in answer:
        names = answer["raises"] if isinstance(answer["raises"], list) and answer["raises"] else [answer["raises"]]
        message = str(answer.get("message", ""))
        actual = f"raises {names[0]}({message!r})"
        if raises is None or raises[1].rpartition(".")[2] not in names:
            return False, actual
        return not raises[2] or str(read_literal(raises[2])) == message, actual
    if "returns" in answer:
        value = answer["returns"]
        return not raises and _same(read_literal(expected), value, typed=False), spelled(value)
    actual = str(answer["python"])
    try:
        return not raises and _same(read_literal(expected), read_literal(actual)), actual
    except ValueError:  # an object that no literal can equal
        return False, actual


def _same(wanted: Any, got: Any, *, typed: bool = True) -> bool:
    """Compare as `==` does, except that True is not 1. JSON has no tuples, so they are lists unless `typed`."""
    if isinstance(wanted, list | tuple) and isinstance(got, list | tuple):
        alike = len(wanted) == len(got) and (not typed or type(wanted) is type(got))
        return alike and all(_same(a, b, typed=typed) for a, b in zip(wanted, got, strict=True))
    if isinstance(wanted, dict) and isinstance(got, dict):
        return wanted.keys() == got.keys() and all(_same(wanted[key], got[key], typed=typed) for key in wanted)
    return isinstance(wanted, bool) == isinstance(got, bool) and bool(wanted == got)


def _base_output(head: ProbeResult | None, base: ProbeResult | None) -> Output | None:
    """Pick what the base gave in this run, or else what the baseline stored."""
    if head and head.on_base:
        return head.on_base
    return base.output if base else None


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
