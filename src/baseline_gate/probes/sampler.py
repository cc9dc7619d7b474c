"""Runs the probes that are in doubt again, on the side that `sampling` asks for."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count

from baseline_gate.model.config import Check
from baseline_gate.model.errors import GateError
from baseline_gate.model.probe_results import Calls, Sample
from baseline_gate.probes.coverage import discard_coverage_data
from baseline_gate.probes.files import uses_harness
from baseline_gate.probes.grading import no_answer
from baseline_gate.probes.harness import Harness, HarnessError
from baseline_gate.probes.retries import Budget
from baseline_gate.probes.runner import ProbeError, Request, running_in
from baseline_gate.probes.sampling import REFERENCE_RUNS, Side, Trial
from baseline_gate.workspace.worktree import Workspace


@dataclass
class Sampler:
    """Adds runs to the trials of one check, within its limit of calls."""

    name: str
    checks: Mapping[Side, Check]
    trials: Sequence[Trial]
    open_side: Callable[[Side], Workspace]
    before: Calls
    _references: Budget = field(default_factory=Budget)

    def __post_init__(self) -> None:
        self._extra = Budget(self.checks["head"].resample, self.before.extra)
        per_call = 2 if self.checks["head"].score else 1
        # BASELINE_GATE_RUN goes on above every number that the runs so far can have used.
        self._serial = count(self.before.total * per_call * (1 + self.checks["head"].retries) + 1)

    @property
    def calls(self) -> Calls:
        return Calls(self.before.first + self._references.spent, self._extra.spent)

    def draw(self, side: Side, trials: Sequence[Trial]) -> bool:
        """Add a run on one side to each of the trials. Returns False if it could add none."""
        # Without the base's output, a probe with no expectation has no meaning, so the limit never withholds that.
        exempt = [t for t in trials if side == "base" and t.probe.follows_baseline and len(t.base) < REFERENCE_RUNS]
        budget = self._references if exempt else self._extra
        is_harness = uses_harness(self.checks[side])
        if not budget.allows(len(self.trials) if is_harness else 1):
            return False
        trials = exempt or trials
        sample = self._from_harness if is_harness else self._from_cases
        try:
            workspace = self.open_side(side)
            with discard_coverage_data(workspace, self.checks[side]):
                samples = sample(workspace, side, trials, budget)
        except GateError as error:
            if side == "head":
                return False
            for trial in self.trials:
                trial.on_base, trial.obstacle = False, str(error).rstrip(".")
            return True
        for trial, own in zip(trials, samples, strict=False):
            trial.samples(side).extend(own)
        return bool(samples)

    def _from_cases(
        self, workspace: Workspace, side: Side, trials: Sequence[Trial], budget: Budget
    ) -> list[list[Sample]]:
        log = workspace.repo.host.log
        log.say(f"{workspace.label}{self.name}: running {len(trials):,} of {len(self.trials):,} again")
        with running_in(workspace, self.name, self.checks[side], log.output) as runner:
            runner.serial = self._serial
            try:
                return [[sample] for sample in runner.sample([self._request(side, trial) for trial in trials], budget)]
            except ProbeError as error:
                if side == "base":
                    raise
                return [[no_answer(str(error))] for _ in trials]

    def _request(self, side: Side, trial: Trial) -> Request:
        if not trial.probe.follows_baseline:
            return Request(trial.probe, self.checks[side].masks)
        # A new probe may bring its own masks. One that the base has is held to the base's.
        reference = trial.reference
        masks = reference.masks if reference and side == "base" else self.checks["head"].masks
        allowed_exit = reference.exit if reference else None
        if not trial.answers("head") and allowed_exit in (None, trial.head[0].output.exit):
            allowed_exit = 0  # the whole set exits with an error and says nothing
        return Request(trial.probe, masks, allowed_exit, later=side == "base" and len(trial.base) == 1)

    def _from_harness(
        self, workspace: Workspace, side: Side, trials: Sequence[Trial], budget: Budget
    ) -> list[list[Sample]]:
        log = workspace.repo.host.log
        log.say(f"{workspace.label}{self.name}: running the harness again for {len(trials):,} of {len(self.trials):,}")
        harness = Harness(workspace, self.checks[side], len(self.trials), echo=log.output)
        try:
            found = harness.sample(budget, {trial.probe.id for trial in trials})
        except HarnessError as error:
            return [[no_answer(str(error), error.output[-1000:])] for _ in trials]
        if found is None:
            return []
        for trial in trials:
            if side == "base" and trial.probe.id not in found:
                trial.on_base = False  # it is new
        return [
            found.get(trial.probe.id, [] if side == "base" else [no_answer("the harness left it out")])
            for trial in trials
        ]
