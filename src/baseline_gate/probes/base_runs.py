"""Runs the change's cases on the base's code, where the baseline cannot answer for them."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace

from baseline_gate.measure.measurement import measure, set_up
from baseline_gate.model.config import Check, Config
from baseline_gate.model.errors import GateError
from baseline_gate.model.probes import UNSTABLE, Output, Probe, ProbeResult
from baseline_gate.model.snapshot import Baseline, CheckResult
from baseline_gate.model.words import listed
from baseline_gate.probes.case_file import load_cases
from baseline_gate.probes.files import uses_harness
from baseline_gate.probes.runner import running
from baseline_gate.probes.scripts import named_by_command
from baseline_gate.workspace.trees import GitTree
from baseline_gate.workspace.worktree import Workspace, worktree


def prepare(workspace: Workspace, config: Config) -> None:
    """Set the tree up and build it, as before its checks."""
    builds = config.builds()
    results = measure(workspace, config, builds).values() if builds else filter(None, [set_up(workspace, config)])
    if failed := next((result for result in results if result.status == "error" or result.failed_outright), None):
        raise GateError(f"`{failed.name}` failed: {failed.problem or failed.output[-300:] or failed.command}")


@contextmanager
def prepared(tree: GitTree, config: Config) -> Iterator[Workspace]:
    with worktree(tree.repo, tree, config, "base ") as workspace:
        prepare(workspace, config)
        yield workspace


def capture(workspace: Workspace, name: str, check: Check, probes: Sequence[Probe]) -> list[tuple[ProbeResult, str]]:
    """Runs each probe at least twice, without scoring it."""
    check, log = check.model_copy(update={"score": None}), workspace.repo.host.log
    label, roots = workspace.label + name, (workspace.repo.root, workspace.foreign)
    with (
        log.running(f"{label}: {check.run or check.cases}"),
        running(workspace.shell, check, label, *roots, echo=log.output) as runner,
    ):
        return runner.captures(probes, None, apart=True)


def obstacle(check: Check, base: GitTree, head: GitTree) -> str | None:
    """Why the base cannot run this command. Its complaint about a missing script is no behaviour to compare with."""
    if uses_harness(check):
        return "a harness runs the cases there"
    absent = named_by_command(check.run or "", head.repo.prefix, head.paths) - base.paths.keys()
    return f"the base has no {listed(sorted(absent))}" if absent else None


def replayed(
    checks: Mapping[str, CheckResult],
    baseline: Baseline,
    base: GitTree,
    base_config: Config,
    head: GitTree,
    config: Config,
) -> dict[str, CheckResult]:
    """`checks`, with `on_base` set for each probe that is new and follows the baseline, differs from it or is unstable.

    The base runs them twice, so that a change is not charged with what the base does not repeat either.
    """
    doubts = {
        name: found
        for name, result in checks.items()
        if not result.carried and (found := _in_doubt(result, baseline.checks.get(name)))
    }
    outputs: dict[str, dict[str, Output]] = {}
    if doubts and base_config.policy.missing_baseline == "measure":
        blocked = {name: why for name in doubts if (why := obstacle(base_config.checks[name], base, head))}
        try:
            outputs = _run(base, base_config, config, {name: doubts[name] for name in doubts.keys() - blocked.keys()})
        except GateError as error:
            blocked = dict.fromkeys(doubts, str(error).rstrip(".")) | blocked
        for name, why in blocked.items():  # a stored output still stands
            outputs[name] = {probe: Output(trouble=why) for probe, old in doubts[name].items() if old is None}
    return {
        name: _settled(result, doubts[name], outputs.get(name, {})) if name in doubts else result
        for name, result in checks.items()
    }


def _in_doubt(result: CheckResult, base: CheckResult | None) -> dict[str, Output | None]:
    """Probe id to the baseline's output, if it has one."""
    earlier = (base and base.probes) or ()
    by_input = {old.probe.input: old for old in earlier if old.probe.is_masked}
    by_id = {(old.id, old.probe.input): old for old in earlier}
    doubts: dict[str, Output | None] = {}
    for new in result.probes or ():
        old = by_id.get((new.id, new.probe.input)) or by_input.get(new.probe.input)
        if new.output.trouble == UNSTABLE and new.probe.form != "harness" and old and old.passed:
            doubts[new.id] = old.output
        elif new.probe.follows_baseline and (old is None or not old.probe.is_masked):
            doubts[new.id] = None
        elif new.probe.follows_baseline and old and not old.output.trouble and new.output.departure(old.output):
            doubts[new.id] = old.output
    return doubts


def _run(
    base: GitTree, base_config: Config, config: Config, doubts: Mapping[str, Mapping[str, Output | None]]
) -> dict[str, dict[str, Output]]:
    outputs: dict[str, dict[str, Output]] = {name: {} for name in doubts}
    if not doubts:
        return outputs
    with prepared(base, base_config) as workspace:
        for name, wanted in doubts.items():
            probes = [probe for probe in load_cases(base.repo, config.checks[name]).probes if probe.id in wanted]
            # A new case may bring its own masks. One that the base has is held to the base's.
            masks = {probe.id: (wanted[probe.id] or config.checks[name]).masks for probe in probes}
            for chosen in set(masks.values()):
                check = base_config.checks[name].model_copy(update={"masks": chosen})
                for result, _ in capture(workspace, name, check, [p for p in probes if masks[p.id] == chosen]):
                    outputs[name][result.id] = result.output
    return outputs


def _settled(result: CheckResult, doubts: Mapping[str, Output | None], outputs: Mapping[str, Output]) -> CheckResult:
    """With the totals telling that an output differs."""
    probes = []
    for probe in result.probes or ():
        old = outputs.get(probe.id) or doubts.get(probe.id)
        differs = probe.probe.follows_baseline and old and not old.trouble and probe.output.departure(old)
        probes.append(replace(probe, passed=probe.passed and not differs, on_base=outputs.get(probe.id)))
    failed = result.status == "pass" and not all(probe.passed for probe in probes)
    return replace(result, probes=tuple(probes), status="fail" if failed else result.status)
