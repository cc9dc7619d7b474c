"""Decides whether a probe passes: one run against its expectation, several runs together, and against the base."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from baseline_gate.model.probes import (
    NON_ZERO,
    UNSTABLE,
    Conclusion,
    Expectation,
    HarnessResult,
    Output,
    Probe,
    ProbeOutcome,
    ProbeResult,
    Sample,
    Sampling,
    chomped,
    masked,
    quoted,
)
from baseline_gate.model.words import clipped
from baseline_gate.probes.files.oracle import RAISES, read_literal, spelled
from baseline_gate.probes.outputs import output_change, text_diff
from baseline_gate.probes.retries import is_outage
from baseline_gate.probes.run import Run
from baseline_gate.probes.sampling import Trial

NO_RESULT = "the harness gave no result"
_EXCERPT = 1000  # characters kept of an output that no later run is compared with


@dataclass(frozen=True, slots=True)
class Grade:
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
    most = {} if probe.is_masked else {"most": _EXCERPT}
    return Sample(
        passed=grade.passed,
        output=Output.of(run.text, run.exit, masks, trouble=run.trouble or error, **most),
        reason=grade.reason,
        detail=grade.detail,
        score=run.score,
        error=error,
        outage=run.outage,
    )


def grade_harness_result(result: HarnessResult | None, floor: float | None = None) -> Sample:
    """Take over what a harness said of one probe. Only the floor can overrule it."""
    if result is None:
        return no_answer(NO_RESULT)
    if result.error:
        return no_answer(result.error)
    grade = Grade("passed", result.reason)
    if not result.passed:
        grade = Grade("failed", result.reason or "the harness reports a failure")
    elif low := _below_floor(result.score, floor):
        grade = low
    return Sample(passed=grade.passed, reason=grade.reason, score=result.score)


def no_answer(error: str, detail: str = "") -> Sample:
    """Make the sample of a run that left no output to grade."""
    outage = is_outage(f"{error}\n{detail}")
    return Sample(passed=False, output=Output(trouble=error), reason=error, detail=detail, error=error, outage=outage)


def as_sample(result: ProbeResult) -> Sample:
    """Take a stored result as one run."""
    error = "" if result.answered else result.reason
    output = replace(result.output, trouble="") if result.output.trouble == UNSTABLE else result.output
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
    return replace(sample, passed=False, output=replace(output, trouble=error), reason=error, error=error)


def grade_samples(probe: Probe, samples: Sequence[Sample], path: str | None = None) -> ProbeResult:
    """Combine the runs of one side. All that were answered must pass, and the first that fails is the one shown."""
    trial = Trial(probe, list(samples), path=path)
    if not trial.answers("head"):
        return _result(trial, "error")
    return _result(trial, "failed" if trial.tally("head").missed else "passed")


def grade_trial(trial: Trial, conclusion: Conclusion) -> ProbeResult:
    """Make the head's result from its runs on both sides."""
    result = _result(trial, conclusion)
    if trial.probe.follows_baseline and trial.reference and trial.answers("base"):
        trouble = UNSTABLE if conclusion == "unverified" else ""
        result = replace(result, on_base=replace(trial.reference, trouble=trouble))
    elif trial.probe.follows_baseline and trial.base and trial.reference is None:
        result = replace(result, on_base=Output(trouble=f"the base could not run it ({trial.base[-1].error})"))
    elif trial.probe.follows_baseline and trial.obstacle and trial.reference is None:
        result = replace(result, on_base=Output(trouble=trial.obstacle))
    if len(trial.head) == 1 and trial.head[0].answered and not trial.base:
        return result
    sampling = Sampling(
        conclusion=conclusion, head=trial.tally("head"), base=trial.tally("base"), base_score=trial.score("base")
    )
    if trial.base and not trial.answers("base"):
        sampling = replace(sampling, base_error="outage" if trial.base[-1].outage else "crash")
    return replace(result, sampling=sampling)


def grade_against_base(head: ProbeResult, base: ProbeResult | None) -> Grade:
    """Give the head's final grade. `base` is the baseline's result for the same input."""
    conclusion = head.sampling.conclusion if head.sampling else None
    if conclusion == "error" or not (conclusion or head.answered or head.reason == NO_RESULT):
        return Grade("error", head.reason, head.detail)
    if conclusion == "unclear":
        return Grade("unverified", "it may have got worse, and there are too few runs to tell")
    if head.output.trouble == UNSTABLE:
        return Grade("unstable", head.reason, head.detail)
    if head.output.trouble:
        return Grade("failed", head.reason, head.detail)
    if head.probe.follows_baseline:
        grade = _grade_output(head.output, _base_output(head, base))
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


def _result(trial: Trial, conclusion: Conclusion) -> ProbeResult:
    """Show a miss of a probe that fails, and a right answer of one that passes."""
    probe, answers, hits = trial.probe, trial.answers("head"), trial.hits("head")
    passed = conclusion in ("passed", "noise", "unclear", "unverified")
    wanted = [sample for sample, hit in zip(answers, hits, strict=True) if hit == passed]
    shown = trial.errors("head")[-1] if conclusion == "error" or not answers else (wanted or answers)[0]
    output, reason, detail = shown.output, shown.reason, shown.detail
    if conclusion == "error":
        reason = shown.error
    elif any(hits) and not all(hits):
        why, detail = _first_miss(trial)
        if passed:
            detail = "\n".join(filter(None, [why, detail]))
        else:
            output = replace(output, trouble=UNSTABLE)
            reason = f"unstable: {sum(hits)} of {len(hits)} runs passed; {why}"
    return ProbeResult(
        probe.id,
        passed,
        probe.stored(),
        trial.path,
        output,
        reason,
        detail,
        trial.score("head"),
        samples=tuple(trial.head),
    )


def _first_miss(trial: Trial) -> tuple[str, str]:
    """Give the reason and the detail of the head's first wrong answer."""
    answers = trial.answers("head")
    miss = answers[trial.hits("head").index(False)]
    if not miss.passed:
        return miss.reason, miss.detail
    return "runs of the same code disagree", output_change(trial.reference or answers[0].output, miss.output) or ""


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
