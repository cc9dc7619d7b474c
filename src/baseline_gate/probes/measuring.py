"""Measures a probe check on one side: a golden set, pinned behaviour, a checklist, an oracle or a harness's results."""

import time
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from baseline_gate.measure import report_files
from baseline_gate.model.config import Check
from baseline_gate.model.errors import ReportError
from baseline_gate.model.probe_results import NO_RESULT, UNSTABLE, Calls, ProbeResult, Sample
from baseline_gate.model.probes import Probe, case_path
from baseline_gate.model.snapshot import CheckResult
from baseline_gate.model.words import listed
from baseline_gate.probes.case_file import CaseFile, load_cases
from baseline_gate.probes.coverage import raw_format, read_coverage
from baseline_gate.probes.files import uses_harness
from baseline_gate.probes.grading import no_answer, without_empty_answers
from baseline_gate.probes.harness import Harness, HarnessError
from baseline_gate.probes.results import grade_samples, grade_trial
from baseline_gate.probes.retries import Budget
from baseline_gate.probes.runner import ProbeError, Request, running_in
from baseline_gate.probes.sampling import Design, Trial, conclude
from baseline_gate.workspace.worktree import Workspace


def run_probes(
    workspace: Workspace,
    name: str,
    check: Check,
    *,
    spared: Collection[Path] = (),
    echo: Callable[[str], None] | None = None,
    exits: Mapping[str, int | None] | None = None,
) -> CheckResult:
    """Run each probe `repeat` times. `exits` gives the base's exit codes for the probes that have no expectation."""
    started, result, budget = time.monotonic(), CheckResult(name, "probes", "pass", check.run), Budget()
    if _comes_with_the_change(workspace, check):
        return replace(result, probes=())
    try:
        cases = load_cases(workspace.repo, check) if check.cases else None
        if cases and not uses_harness(check):
            old = report_files.clear_old(workspace, check.reports, spared)
            result = with_probes(result, _run_cases(workspace, name, check, cases, exits or {}, budget, echo))
            if result.complete:
                result = _with_coverage(result, workspace, check, old)
        else:
            harness = Harness(workspace, check, len(cases.probes) if cases else 1, spared, echo)
            result = _run_harness(result, harness, cases, budget)
    except (ReportError, ProbeError) as error:
        result = replace(result, status="error", problem=str(error))
    return replace(result, seconds=round(time.monotonic() - started, 2), calls=Calls(first=budget.spent))


def with_trials(check: CheckResult, trials: Sequence[Trial], design: Design) -> CheckResult:
    """Set a check's probes from their runs on both sides. With no answer from either, none is blamed on the change."""
    silent = not any(trial.answers("head") or trial.answers("base") for trial in trials)
    return with_probes(check, [grade_trial(trial, "error" if silent else conclude(trial, design)) for trial in trials])


def with_probes(check: CheckResult, probes: Sequence[ProbeResult]) -> CheckResult:
    """Set a check's probes, and the status that follows from them. A set that got no answers did not complete."""
    check = replace(check, probes=tuple(probes), problem="", output="", outage=False)
    if all(_was_cut_short(probe) for probe in probes):
        return _incomplete(check, f"no probe ran to its end: {probes[0].reason}", probes)
    if not any(probe.answered or _is_charged(probe) for probe in probes):
        return _incomplete(check, f"no case got an answer: {probes[0].reason}", probes)
    return replace(check, status="pass" if all(probe.passed for probe in probes) else "fail")


def _was_cut_short(probe: ProbeResult) -> bool:
    """Whether its command did not start, timed out or was killed."""
    code = probe.output.exit
    stopped = probe.probe.form != "harness" and (code is None or code >= 126)
    return stopped and probe.output.trouble not in ("", UNSTABLE)


def _is_charged(probe: ProbeResult) -> bool:
    """Whether further runs showed that the change made it fail."""
    return probe.sampling is not None and probe.sampling.conclusion == "failed"


def _incomplete(check: CheckResult, problem: str, probes: Sequence[ProbeResult]) -> CheckResult:
    service_is_down = any(sample.outage for probe in probes for sample in probe.samples)
    base_fails_too = all(probe.sampling and probe.sampling.base_error for probe in probes)
    outage = service_is_down or base_fails_too
    return replace(check, status="error", problem=problem, output=probes[0].detail, outage=outage)


def _comes_with_the_change(workspace: Workspace, check: Check) -> bool:
    """Whether this is a base from before the case file. It is not broken: it has no probes."""
    if not (workspace.users_checkout and check.cases):
        return False
    path = case_path(workspace.repo.prefix, check.cases)
    return not (workspace.repo.root / path).exists() and (workspace.users_checkout / path).is_file()


def _run_cases(
    workspace: Workspace,
    name: str,
    check: Check,
    cases: CaseFile,
    exits: Mapping[str, int | None],
    budget: Budget,
    echo: Callable[[str], None] | None,
) -> list[ProbeResult]:
    requests = [Request(probe, check.masks, exits.get(probe.id)) for probe in cases.probes]
    with running_in(workspace, name, check, echo) as runner:
        samples = without_empty_answers(cases.probes, runner.sample_repeatedly(requests, budget))
    return [grade_samples(probe, own, cases.path) for probe, own in zip(cases.probes, samples, strict=True)]


def _with_coverage(result: CheckResult, workspace: Workspace, check: Check, old: report_files.Stamps) -> CheckResult:
    paths, problems = report_files.fresh(workspace, check.reports, old)
    shared = [path for path in paths if path.name in {Path(pattern).name for pattern in check.reports}]
    overwritten = next(filter(None, map(raw_format, shared)), None)
    if len(result.probes or ()) > 1 and overwritten:
        problems.append(f"the cases overwrite each other's coverage; {overwritten.advice_on_overwriting}")
    if problems:
        return replace(result, status="error", problem=listed(problems))
    return replace(result, coverage=read_coverage(workspace, check, paths))


def _run_harness(result: CheckResult, harness: Harness, cases: CaseFile | None, budget: Budget) -> CheckResult:
    check = harness.check
    try:
        rounds = [harness.sample(budget) or {} for _ in range(check.repeat if check.run else 1)]
    except HarnessError as error:
        result = replace(result, exit_code=harness.exit_code, outage=error.outage)
        return replace(result, status="error", problem=str(error), output=error.output)
    probes, dropped = [], []
    for probe in _merged(harness.probes, cases):
        samples: list[Sample] = [sample for found in rounds for sample in found.get(probe.id, ())]
        if not all(probe.id in found for found in rounds):
            dropped.append(probe.id)
            samples = [no_answer(NO_RESULT)]
        probes.append(grade_samples(probe, samples, cases.path if cases and probe.line else None))
    result = with_probes(replace(result, exit_code=harness.exit_code), probes)
    if dropped:
        return replace(result, status="error", problem=f"{NO_RESULT} for {listed(dropped)}")
    return replace(result, coverage=read_coverage(harness.workspace, check, harness.other_reports))


def _merged(reported: Mapping[str, Probe], cases: CaseFile | None) -> list[Probe]:
    """List the probes of the harness and of the case file. The file's word on a probe comes first."""
    probes = dict(reported)
    for probe in cases.probes if cases else ():
        own = reported.get(probe.id, probe)
        probes[probe.id] = probe._replace(group=probe.group or own.group, covers=probe.covers or own.covers)
    return list(probes.values())
