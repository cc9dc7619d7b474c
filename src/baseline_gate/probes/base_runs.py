"""Runs the change's probes on the base's code, where the baseline cannot answer for them."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from typing import NamedTuple

from baseline_gate.measure.worktree import prepared_worktree
from baseline_gate.model.config import Check, Config
from baseline_gate.model.errors import GateError
from baseline_gate.model.probes import UNSTABLE, Output, Probe, ProbeResult, case_path
from baseline_gate.model.snapshot import Baseline, CheckResult
from baseline_gate.model.words import listed
from baseline_gate.probes.case_file import load_cases
from baseline_gate.probes.files import read_probes, uses_harness
from baseline_gate.probes.grading import grade_runs
from baseline_gate.probes.outputs import output_change
from baseline_gate.probes.runner import running
from baseline_gate.source.imports import named_by_command
from baseline_gate.workspace.trees import GitTree
from baseline_gate.workspace.worktree import Workspace

_Doubts = dict[str, Output | None]  # a probe's id -> the baseline's output, if it has one


class Capture(NamedTuple):
    result: ProbeResult
    text: str  # the whole output of its first run


@dataclass(frozen=True)
class Revisions:
    """The two sides of a change, each with the configuration that measures it."""

    base: GitTree
    base_config: Config
    head: GitTree
    config: Config
    checkout: GitTree  # the user's, which is the head unless an old commit is judged

    def base_worktree(self) -> AbstractContextManager[Workspace]:
        return prepared_worktree(self.base, self.base_config, checkout=self.checkout, label="base ")

    def head_probes(self, name: str) -> list[Probe]:
        check = self.config.checks[name]
        if self.head.commit == self.checkout.commit:
            return load_cases(self.head.repo, check).probes
        path = case_path(self.head.repo.prefix, check.cases or "")
        return read_probes("\n".join(self.head.lines(path)), path, check)

    def obstacle(self, name: str) -> str | None:
        """Say why the base cannot run a check's probes. A complaint about a missing script is no behaviour."""
        check = self.base_config.checks[name]
        if uses_harness(check):
            return "a harness runs the cases there"
        absent = named_by_command(check.run or "", self.head.repo.prefix, self.head.paths) - self.base.paths.keys()
        return f"the base has no {listed(sorted(absent))}" if absent else None


def confirm_probes(
    checks: Mapping[str, CheckResult], baseline: Baseline, revisions: Revisions
) -> dict[str, CheckResult]:
    """Finish measuring the head's probes, by running on the base those that the baseline leaves in doubt.

    They are the unstable ones, and those with no expectation that are new or differ. The base runs each twice, so that
    a change is not charged with what the base does not repeat either.
    """
    doubts = {name: _doubts(result, baseline.checks.get(name)) for name, result in checks.items() if not result.carried}
    doubts = {name: found for name, found in doubts.items() if found}
    outputs = _base_outputs(doubts, revisions) if revisions.base_config.policy.missing_baseline == "measure" else {}
    return {
        name: _with_base_outputs(result, doubts[name], outputs.get(name, {})) if name in doubts else result
        for name, result in checks.items()
    }


def capture(workspace: Workspace, name: str, check: Check, probes: Sequence[Probe]) -> list[Capture]:
    """Run each probe at least twice, without scoring it."""
    check, log = check.model_copy(update={"score": None}), workspace.repo.host.log
    label, roots = workspace.label + name, (workspace.repo.root, workspace.users_checkout)
    with (
        log.running(f"{label}: {check.run or check.cases}"),
        running(workspace.shell, check, label, *roots, echo=log.output) as runner,
    ):
        runs = runner.runs(probes, apart=True)
    return [Capture(grade_runs(probe, own, check.masks), own[0].text) for probe, own in zip(probes, runs, strict=True)]


def _doubts(head: CheckResult, base: CheckResult | None) -> _Doubts:
    stored = base.probes if base and base.probes else ()
    by_input = {old.probe.input: old for old in stored if old.probe.is_masked}
    by_id = {(old.id, old.probe.input): old for old in stored}
    doubts: _Doubts = {}
    for new in head.probes or ():
        old = by_id.get((new.id, new.probe.input)) or by_input.get(new.probe.input)
        if new.output.trouble == UNSTABLE and new.probe.form != "harness" and old and old.passed:
            doubts[new.id] = old.output
        elif new.probe.follows_baseline and (old is None or not old.probe.is_masked):
            doubts[new.id] = None
        elif old and _differs(new, old.output):
            doubts[new.id] = old.output
    return doubts


def _base_outputs(doubts: Mapping[str, _Doubts], revisions: Revisions) -> dict[str, dict[str, Output]]:
    """Run the probes in doubt on the base. Where it cannot run them, a stored output still stands."""
    obstacles = {name: revisions.obstacle(name) for name in doubts}
    runnable = [name for name in doubts if not obstacles[name]]
    outputs = {}
    try:
        if runnable:
            with revisions.base_worktree() as workspace:
                outputs = {name: _run_on_base(workspace, name, doubts[name], revisions) for name in runnable}
    except GateError as error:
        obstacles |= dict.fromkeys(runnable, str(error).rstrip("."))
    for name, why in obstacles.items():
        if why:
            outputs[name] = {probe: Output(trouble=why) for probe, stored in doubts[name].items() if stored is None}
    return outputs


def _run_on_base(workspace: Workspace, name: str, doubts: _Doubts, revisions: Revisions) -> dict[str, Output]:
    head_check = revisions.config.checks[name]
    probes = [probe for probe in revisions.head_probes(name) if probe.id in doubts]
    # A new probe may bring its own masks. One that the base has is held to the base's.
    masks = {probe.id: (doubts[probe.id] or head_check).masks for probe in probes}
    outputs = {}
    for chosen in set(masks.values()):
        check = revisions.base_config.checks[name].model_copy(update={"masks": chosen})
        for result, _ in capture(workspace, name, check, [probe for probe in probes if masks[probe.id] == chosen]):
            outputs[result.id] = result.output
    return outputs


def _with_base_outputs(check: CheckResult, doubts: _Doubts, outputs: Mapping[str, Output]) -> CheckResult:
    """Record the base's outputs, and fail the probes that differ from them, so that the totals show it."""
    probes = []
    for result in check.probes or ():
        differs = _differs(result, outputs.get(result.id) or doubts.get(result.id))
        probes.append(replace(result, passed=result.passed and not differs, on_base=outputs.get(result.id)))
    failed = check.status == "pass" and not all(result.passed for result in probes)
    return replace(check, probes=tuple(probes), status="fail" if failed else check.status)


def _differs(result: ProbeResult, base: Output | None) -> bool:
    """Whether a probe with no expectation departs from a sound output of the base."""
    if base is None or base.trouble or not result.probe.follows_baseline:
        return False
    return output_change(base, result.output) is not None
