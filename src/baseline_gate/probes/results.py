"""Makes a probe's result from all its runs."""

from collections.abc import Sequence
from dataclasses import replace

from baseline_gate.model.probe_results import UNSTABLE, Conclusion, Output, ProbeResult, Sample, Sampling
from baseline_gate.model.probes import Probe
from baseline_gate.probes.outputs import output_change
from baseline_gate.probes.sampling import Trial


def grade_samples(probe: Probe, samples: Sequence[Sample], path: str | None = None) -> ProbeResult:
    """Combine the runs of one side. All that were answered must pass, and the first that fails is the one shown."""
    trial = Trial(probe, list(samples), path=path)
    if not trial.answers("head"):
        return _result(trial, "error")
    return _result(trial, "failed" if trial.tally("head").missed else "passed")


def grade_trial(trial: Trial, conclusion: Conclusion) -> ProbeResult:
    """Make the head's result from its runs on both sides."""
    result = _result(trial, conclusion)
    if trial.probe.follows_baseline:
        result = replace(result, on_base=_output_on_base(trial, conclusion))
    if len(trial.head) == 1 and trial.head[0].answered and not trial.base:
        return result
    sampling = Sampling(
        conclusion=conclusion, head=trial.tally("head"), base=trial.tally("base"), base_score=trial.score("base")
    )
    if trial.base and not trial.answers("base"):
        sampling = sampling._replace(base_error="outage" if trial.base[-1].outage else "crash")
    return replace(result, sampling=sampling)


def _output_on_base(trial: Trial, conclusion: Conclusion) -> Output | None:
    """Give what the base printed in this run, or why it could not. None where the stored output stands."""
    reference = trial.reference
    if reference:
        trouble = UNSTABLE if conclusion == "unverified" else ""
        return reference._replace(trouble=trouble) if trial.answers("base") else None
    if trial.base:
        return Output(trouble=f"the base could not run it ({trial.base[-1].error})")
    return Output(trouble=trial.obstacle) if trial.obstacle else None


def _result(trial: Trial, conclusion: Conclusion) -> ProbeResult:
    """Make the head's result. It shows a miss of a probe that fails, and a right answer of one that passes."""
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
            output = output._replace(trouble=UNSTABLE)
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
