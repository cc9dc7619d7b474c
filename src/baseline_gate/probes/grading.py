"""Grades one run of a probe against its expectation."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from baseline_gate.model.probe_results import UNSTABLE, HarnessResult, Output, ProbeResult, Sample
from baseline_gate.model.probes import MOST_KEPT, NON_ZERO, Expectation, Probe, ProbeOutcome, chomped, masked, quoted
from baseline_gate.model.words import clipped
from baseline_gate.probes.oracle_answers import read_answer
from baseline_gate.probes.outputs import text_diff
from baseline_gate.probes.retries import is_outage
from baseline_gate.probes.run import Run

_EXCERPT = 1000  # characters kept of an output that no later run is compared with


class Grade(NamedTuple):
    outcome: ProbeOutcome
    reason: str = ""  # one line: expected beside actual
    detail: str = ""  # a diff, or the end of standard error

    @property
    def passed(self) -> bool:
        return self.outcome == "passed"


def grade_run(probe: Probe, run: Run, masks: tuple[str, ...], floor: float | None = None) -> Sample:
    """Hold one run against the probe's expectation. A probe with none passes if it ran; see `grade_against_base`."""
    grade = _grade_answer(probe, run, masks)
    if grade.passed:
        grade = _below_floor(run.score, floor) or grade
    error = run.error if probe.is_sampled else ""
    most = MOST_KEPT if probe.is_masked else _EXCERPT
    return Sample(
        passed=grade.passed,
        output=Output.of(run.text, run.exit, masks, trouble=run.trouble or error, most=most),
        reason=grade.reason,
        detail=grade.detail,
        score=run.score,
        error=error,
        outage=run.outage,
    )


def grade_harness_result(result: HarnessResult, floor: float | None) -> Sample:
    """Take over what a harness said of one probe. Only the floor can overrule it."""
    if result.error:
        return no_answer(result.error)
    if result.passed:
        grade = _below_floor(result.score, floor) or Grade("passed", result.reason)
    else:
        grade = Grade("failed", result.reason or "the harness reports a failure")
    return Sample(passed=grade.passed, reason=grade.reason, score=result.score)


def no_answer(error: str, detail: str = "") -> Sample:
    """Make the sample of a run that left no output to grade."""
    outage = is_outage(f"{error}\n{detail}")
    return Sample(passed=False, output=Output(trouble=error), reason=error, detail=detail, error=error, outage=outage)


def as_sample(result: ProbeResult) -> Sample:
    """Take a stored result as one run."""
    error = "" if result.answered else result.reason
    output = result.output._replace(trouble="") if result.output.trouble == UNSTABLE else result.output
    return Sample(
        passed=result.passed, output=output, reason=result.reason, detail=result.detail, score=result.score, error=error
    )


def without_empty_answers(probes: Sequence[Probe], samples: Sequence[list[Sample]]) -> Sequence[list[Sample]]:
    """Take a set's runs for crashes if all exit with an error, none was expected to, and all print nothing or the same.

    With no expectation, one such run is behaviour like any other. A whole set of them is a program without its key.
    """
    answers = [(probe, sample) for probe, own in zip(probes, samples, strict=True) for sample in own if sample.answered]
    if not all(probe.follows_baseline and sample.output.exit for probe, sample in answers):
        return samples
    texts = {sample.output.text for _, sample in answers}
    if any(texts) and (len(texts) > 1 or len({probe.id for probe, _ in answers}) == 1):
        return samples
    return [[_as_crash(sample) if sample.answered else sample for sample in own] for own in samples]


def _as_crash(sample: Sample) -> Sample:
    output = sample.output
    error = Run(output.text, output.exit, sample.detail, allowed_exit=0).error
    return sample._replace(passed=False, output=output._replace(trouble=error), reason=error, error=error)


def _grade_answer(probe: Probe, run: Run, masks: tuple[str, ...]) -> Grade:
    if run.trouble:
        return Grade("failed", run.trouble, run.errors)
    if probe.follows_baseline and run.error:
        return Grade("failed", "differs from the baseline", f"exit code {run.allowed_exit} → {run.exit}\n{run.errors}")
    if probe.follows_baseline:
        return Grade("passed", detail=run.errors if run.exit else "")
    if probe.expects.call is not None:
        return _grade_call(probe.expects.call, run)
    met = Grade("passed", "judged by its score" if probe.follows_score else str(probe.expects))
    return next(_unmet(probe.expects, run, masks), met)


def _below_floor(score: float | None, floor: float | None) -> Grade | None:
    if score is None or floor is None or score >= floor:
        return None
    return Grade("failed", f"scored {score:g}, below the floor of {floor:g}")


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
    is_right, actual = read_answer(expected, run.text)
    if is_right:
        return Grade("passed", clipped(actual, 200))
    return Grade("failed", f"expected {clipped(expected, 150)}, got {clipped(actual, 200)}")
