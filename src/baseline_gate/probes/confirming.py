"""Measures the head's probes against the base: those in doubt run again, on either side."""

import time
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from baseline_gate.measure.masking import masked
from baseline_gate.model.config import Check, Policy
from baseline_gate.model.probe_pairs import BaseProbe
from baseline_gate.model.probe_results import ProbeResult, score_bound
from baseline_gate.model.probes import Probe
from baseline_gate.model.snapshot import Baseline, CheckResult
from baseline_gate.probes.case_file import load_cases
from baseline_gate.probes.comparison import base_probes, pair_probes
from baseline_gate.probes.files import uses_harness
from baseline_gate.probes.grading import as_sample
from baseline_gate.probes.measuring import run_probes, with_trials
from baseline_gate.probes.revisions import Revisions
from baseline_gate.probes.sampler import Sampler
from baseline_gate.probes.sampling import Design, Side, Trial, resample
from baseline_gate.workspace.worktree import Workspace


@dataclass(frozen=True)
class HeadProbes:
    """Measures the probes of one change's head. Call `measure` for each check, and `confirm` once all have run."""

    baseline: Baseline
    policy: Policy
    revisions: Revisions | None  # None where there is no base
    runs_base: bool
    branch_run: bool = False

    def measure(
        self, workspace: Workspace, name: str, check: Check, *, spared: Collection[Path], echo: Callable[[str], None]
    ) -> CheckResult:
        """Run a check's probes, and again those in doubt. The head is set up now, and most doubts end here."""
        check = self._with_base_floor(name, check)
        stored = self._stored(name)
        exits = {old.id: old.output.exit for old in stored if old.probe.is_masked and old.answered}
        result = run_probes(workspace, name, check, spared=spared, echo=echo, exits=exits)
        if not _can_resample(result):
            return result
        cases = load_cases(workspace.repo, check).probes if check.cases else []
        return self._resampled(result, check, cases, lambda _: workspace, ("head",))

    def confirm(self, results: Mapping[str, CheckResult]) -> dict[str, CheckResult]:
        """Settle the remaining doubts by running the base too."""
        confirmed, revisions = dict(results), self.revisions
        if revisions is None or not self.runs_base:
            return confirmed
        with _Workspaces(revisions) as workspaces:
            for name, result in results.items():
                if result.carried or not _can_resample(result):
                    continue
                check = self._with_base_floor(name, revisions.config.checks[name])
                result = self._resampled(result, check, revisions.head_probes(name), workspaces.open, ("base", "head"))
                confirmed[name] = masked(result, revisions.head.repo.host.secrets)
        return confirmed

    def _stored(self, name: str) -> tuple[ProbeResult, ...]:
        stored = self.baseline.checks.get(name)
        return stored.probes if stored and stored.probes else ()

    def _with_base_floor(self, name: str, check: Check) -> Check:
        """Keep the base's `score-floor` in force until a lower one has merged."""
        old = self.revisions.base_config.checks[name].score_floor if self.revisions else None
        if old is None or (check.score_floor is not None and check.score_floor >= old):
            return check
        return check.model_copy(update={"score_floor": old})

    def _resampled(
        self,
        result: CheckResult,
        check: Check,
        cases: Sequence[Probe],
        open_side: Callable[[Side], Workspace],
        sides: Sequence[Side],
    ) -> CheckResult:
        name, started, heads = result.name, time.monotonic(), result.probes or ()
        obstacle = self.revisions.obstacle(name) if self.revisions and self.runs_base else None
        trials = self._trials(name, heads, cases, obstacle)
        design = Design(
            cases=len(trials),
            repeat=check.repeat,
            score_bound=score_bound(self.policy.score_drift, [old.score for old in self._stored(name)]),
            resamples=check.resample > 0 and check.runnable,
            branch_run=self.branch_run,
        )
        checks: dict[Side, Check] = {"head": check}
        if self.revisions:
            checks["base"] = self.revisions.base_config.checks[name]
        sampler = Sampler(name, checks, trials, open_side, result.calls)
        if check.runnable:
            resample(trials, design, sampler.draw, sides)
        settled = with_trials(result, trials, design)
        if not result.complete and check.reports and not uses_harness(check):
            settled = replace(result, probes=settled.probes, outage=settled.outage)  # its coverage was never read
        return replace(settled, calls=sampler.calls, seconds=round(result.seconds + time.monotonic() - started, 2))

    def _trials(
        self, name: str, heads: Sequence[ProbeResult], cases: Sequence[Probe], obstacle: str | None
    ) -> list[Trial]:
        whole = {probe.id: probe for probe in cases if probe.form != "harness"}  # a result has its input abridged
        olds = self._base_probes(name)
        by_input = {old.probe.input: old for old in self._stored(name) if old.probe.is_masked}
        base_can_run = self.runs_base and obstacle is None
        trials = []
        for head, pair in zip(heads, pair_probes(olds, heads), strict=False):
            samples = list(head.samples or [as_sample(head)])
            trial = Trial(whole.get(head.id, head.probe), samples, obstacle=obstacle, path=head.path)
            if head.probe.follows_baseline:
                trial.stored, trial.on_base = pair.base_result or by_input.get(head.probe.input), base_can_run
            elif pair.base and _asks_the_same(pair.base.probe, head.probe):
                trial.stored, trial.on_base = pair.base_result, base_can_run
            elif head.probe.form == "harness" and not olds:
                trial.on_base = base_can_run and name in self.baseline.broken  # only a run can tell what it has
            trials.append(trial)
        return trials

    def _base_probes(self, name: str) -> list[BaseProbe]:
        if self.revisions is None:
            return base_probes(self.baseline, name, None, None, "")
        base = self.revisions.base
        return base_probes(self.baseline, name, self.revisions.base_config.checks[name], base, base.repo.prefix)


def _asks_the_same(old: Probe, new: Probe) -> bool:
    return (old.input, old.expects, old.extras) == (new.input, new.expects, new.extras)


def _can_resample(result: CheckResult) -> bool:
    """Whether a check has results to doubt: it completed, or its only fault is that no case got an answer."""
    if not result.probes or any(probe.is_unreported for probe in result.probes):
        return False
    return result.complete or not any(probe.answered for probe in result.probes)


class _Workspaces(ExitStack):
    """Keeps one side set up at a time, since a `setup` may install into a place that both share."""

    def __init__(self, revisions: Revisions) -> None:
        super().__init__()
        self._revisions = revisions
        self._open: tuple[Side, Workspace] | None = None

    def open(self, side: Side) -> Workspace:
        if self._open is None or self._open[0] != side:
            self._open = None
            self.close()
            prepared = self._revisions.base_worktree() if side == "base" else self._revisions.head_workspace()
            self._open = side, self.enter_context(prepared)
        return self._open[1]
