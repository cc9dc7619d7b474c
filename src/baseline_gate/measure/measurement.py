"""Runs a configuration's checks on one tree, in order."""

from collections.abc import Callable, Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Protocol

from baseline_gate.measure.check import run_check
from baseline_gate.measure.masking import masked
from baseline_gate.measure.own_reports import noting_written
from baseline_gate.model.config import SETUP, Check, Config, sub_project
from baseline_gate.model.errors import GateError
from baseline_gate.model.scratch import SCRATCH
from baseline_gate.model.snapshot import CheckResult
from baseline_gate.workspace.files import matching_files
from baseline_gate.workspace.scratch import provide_scripts, scratch
from baseline_gate.workspace.worktree import Workspace

_SETUP_TIMEOUT = 3600

Echo = Callable[[str], None]
StepRunner = Callable[[Workspace, Config, str, Check], CheckResult]


class CheckRunner(Protocol):
    """Measures a check in a way of its own, as for probes. The caller hands it in, since it lies in a higher layer."""

    def __call__(
        self, workspace: Workspace, name: str, check: Check, *, spared: Collection[Path], echo: Echo
    ) -> CheckResult: ...


def measure(
    workspace: Workspace, config: Config, wanted: Collection[str], *, run_probes: CheckRunner
) -> dict[str, CheckResult]:
    """Set a workspace up and run the `wanted` checks. Returns their results, and that of `setup` if it failed."""
    checks = select(config, wanted)
    return run_checks(workspace, config, checks, _prepare_for(workspace, config, checks, clean=True), run_probes)


def measure_quickly(
    workspace: Workspace, config: Config, wanted: Collection[str], runners: Mapping[str, CheckRunner]
) -> dict[str, CheckResult]:
    """Measure without `clean`, through the checks' `quick` commands. Those in `runners` select their own tests."""
    checks = {
        name: check.model_copy(update={"run": check.rerun if name in runners else check.quick or check.run})
        for name, check in select(config, wanted).items()
    }
    return _run_rest(workspace, config, checks, _prepare_for(workspace, config, checks, clean=False), runners)


def _prepare_for(
    workspace: Workspace, config: Config, checks: Mapping[str, Check], *, clean: bool
) -> dict[str, CheckResult]:
    if any(check.runnable for check in checks.values()):
        return prepare(workspace, config, checks, clean=clean)
    return _build(workspace, config, checks, run_step)


def select(config: Config, names: Collection[str]) -> dict[str, Check]:
    """The named checks, in running order."""
    return {name: check for name, check in config.ordered().items() if name in names}


def run_step(
    workspace: Workspace, config: Config, name: str, check: Check, runner: CheckRunner | None = None
) -> CheckResult:
    """Run one command or check, with its output and its outcome in the log."""
    log = workspace.repo.host.log
    with log.running(_label(workspace, name, check)):
        result = _run_one(workspace, config, name, check, log.output, runner)
    _announce(workspace, result)
    return result


def prepare(
    workspace: Workspace, config: Config, checks: Mapping[str, Check], *, clean: bool = True, run: StepRunner = run_step
) -> dict[str, CheckResult]:
    """Run `clean`, `setup` and the builds among `checks`, up to the first that fails.

    Returns the results of the builds, or that of `setup` if it failed.
    """
    for command in filter(None, [config.clean if clean else None, config.setup]):
        _make_report_folder(workspace, config)
        result = run(workspace, config, SETUP, Check(run=command, timeout=_SETUP_TIMEOUT))
        if result.status != "pass":
            return {SETUP: result}
    _make_report_folder(workspace, config)
    return _build(workspace, config, checks, run)


def prepare_or_raise(workspace: Workspace, config: Config) -> None:
    """Set a workspace up and build it, as before its checks. Raises `GateError` if that fails."""
    raise_on_failure(prepare(workspace, config, select(config, config.builds())))


def first_failure(results: Mapping[str, CheckResult], folder: str = "") -> CheckResult | None:
    """The setup or build among `results` after which no check can run, or none of the sub-project in `folder`.

    A build that lists what it found stops nothing.
    """
    builds = [result for result in results.values() if result.kind == "build"]
    failed = [result for result in builds if result.status == "error" or result.failed_outright]
    return next((result for result in failed if sub_project(result.name, result.command) in ("", folder)), None)


def raise_on_failure(prepared: Mapping[str, CheckResult]) -> None:
    failed = first_failure(prepared)
    if failed:
        raise GateError(f"`{failed.name}` failed: {failed.problem or failed.output[-300:] or failed.command}")


def run_checks(
    workspace: Workspace,
    config: Config,
    checks: Mapping[str, Check],
    prepared: Mapping[str, CheckResult],
    run_probes: CheckRunner,
) -> dict[str, CheckResult]:
    """Run the checks that `prepare` has left. Returns their results after those of `prepare`."""
    runners = {name: run_probes for name, check in checks.items() if check.kind == "probes"}
    return _run_rest(workspace, config, checks, prepared, runners)


def _run_rest(
    workspace: Workspace,
    config: Config,
    checks: Mapping[str, Check],
    prepared: Mapping[str, CheckResult],
    runners: Mapping[str, CheckRunner],
) -> dict[str, CheckResult]:
    results = dict(prepared)
    for name, check in checks.items():
        failed = first_failure(prepared, sub_project(name, check.run))
        if failed and name not in prepared:
            problem = f"'{failed.name}' failed before it"
            results[name] = CheckResult(name, check.kind, "not-run", check.run, problem=problem)
    rest = {name: check for name, check in checks.items() if name not in results}
    if config.jobs > 1 and len(rest) > 1:
        results |= _run_in_parallel(workspace, config, rest, runners)
    else:
        for name, check in rest.items():
            results[name] = run_step(workspace, config, name, check, runners.get(name))
    return results


def _build(
    workspace: Workspace, config: Config, checks: Mapping[str, Check], run: StepRunner
) -> dict[str, CheckResult]:
    results: dict[str, CheckResult] = {}
    for name, check in checks.items():
        if check.kind == "build" and not first_failure(results, sub_project(name, check.run)):
            results[name] = run(workspace, config, name, check)
    return results


def _make_report_folder(workspace: Workspace, config: Config) -> None:
    """Make the gate's own folder, if a command or a path in the configuration names it."""
    texts = [config.clean, config.setup]
    for check in config.checks.values():
        texts += [check.run, check.rerun, check.quick, check.score, check.cases, *check.reports]
    if any(SCRATCH in text for text in texts if text):
        scratch(workspace.repo.folder, workspace.repo.host)
        provide_scripts(workspace.repo.folder, workspace.repo.host, list(filter(None, texts)))


def _run_in_parallel(
    workspace: Workspace, config: Config, checks: Mapping[str, Check], runners: Mapping[str, CheckRunner]
) -> dict[str, CheckResult]:
    """Run checks side by side. Each one's output waits on disk and is shown whole, so logs do not interleave."""
    log = workspace.repo.host.log
    results = {}
    with ExitStack() as stack:
        logs = {name: stack.enter_context(TemporaryFile("w+", encoding="utf-8", newline="")) for name in checks}
        pool = stack.enter_context(ThreadPoolExecutor(config.jobs))
        futures = {
            name: pool.submit(
                _run_one, workspace, config, name, check, partial(_hold_back, logs[name]), runners.get(name)
            )
            for name, check in checks.items()
        }
        try:
            for name, future in futures.items():
                with log.running(_label(workspace, name, checks[name])):
                    results[name] = future.result()
                    logs[name].seek(0)
                    while text := logs[name].read(1 << 16):
                        log.output(text)
                _announce(workspace, results[name])
        except BaseException:
            workspace.shell.close()  # or leaving the pool would wait for the commands
            raise
    return results


def _hold_back(log: IO[str], text: str) -> None:
    log.write(text)


def _run_one(
    workspace: Workspace, config: Config, name: str, check: Check, echo: Echo, runner: CheckRunner | None
) -> CheckResult:
    # Reports that an earlier step made must outlive the clearing of this check's old ones.
    given = [pattern for other in config.checks.values() if not other.runnable for pattern in other.reports]
    spared = {path for pattern in given for path in matching_files(workspace.repo.folder, pattern)}
    # A setup or a build may write another check's reports, as by running the tests.
    writers = config.checks.values() if check.kind == "build" else [check]
    watched = {pattern for each in writers if check.runnable and each.runnable for pattern in each.reports}
    with noting_written(workspace, watched):
        if runner:
            result = runner(workspace, name, check, spared=spared, echo=echo)
        else:
            # A quick command seldom measures coverage, and may write no report at all.
            is_partial = name in config.checks and check.run != config.checks[name].run
            result = run_check(workspace, name, check, spared=spared, echo=echo, partial=is_partial)
    result = masked(result, workspace.repo.host.secrets)
    return replace(result, fingerprint=config.fingerprint(name)) if name in config.checks else result


def _label(workspace: Workspace, name: str, check: Check) -> str:
    first, *more = (check.run or check.cases or "reading reports").strip().splitlines()
    return f"{workspace.label}{name}: {first}{' …' if more else ''}"


def _announce(workspace: Workspace, result: CheckResult) -> None:
    problem = f": {result.problem}" if result.problem else ""
    workspace.repo.host.log.say(f"{workspace.label}{result.name}: {result.status} in {result.seconds:.1f} s{problem}")
