"""Runs a configuration's checks on one tree, in order."""

from collections.abc import Callable, Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime

from baseline_gate.measure import report_files
from baseline_gate.measure.check import run_check
from baseline_gate.model.config import SETUP, Check, Config
from baseline_gate.model.snapshot import CheckResult
from baseline_gate.workspace.worktree import Workspace, prepare_reports

_SETUP_TIMEOUT = 3600


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def measure(
    workspace: Workspace, config: Config, wanted: Collection[str], *, quick: bool = False
) -> dict[str, CheckResult]:
    """The results of the `wanted` checks, and that of `setup` if it failed."""
    checks = {name: check for name, check in config.ordered().items() if name in wanted}
    if quick:
        checks = {name: check.model_copy(update={"run": check.quick or check.run}) for name, check in checks.items()}
    results: dict[str, CheckResult] = {}
    if any(check.runnable for check in checks.values()) and (failed := set_up(workspace, config, clean=not quick)):
        results[SETUP] = failed
    for name, check in checks.items():
        if check.kind == "build" and not _blocker(results):
            results[name] = _run(workspace, config, name, check)
    rest = {name: check for name, check in checks.items() if name not in results}
    if blocker := _blocker(results):
        why = f"'{blocker}' failed before it"
        results |= {name: CheckResult(name, c.kind, "not-run", c.run, problem=why) for name, c in rest.items()}
    elif config.jobs > 1 and len(rest) > 1:
        results |= _side_by_side(workspace, config, rest)
    else:
        results |= {name: _run(workspace, config, name, check) for name, check in rest.items()}
    return results


def set_up(workspace: Workspace, config: Config, *, clean: bool = True) -> CheckResult | None:
    """Run `clean` and `setup`. Returns the result of the one that failed."""
    for command in filter(None, [config.clean if clean else None, config.setup]):
        prepare_reports(workspace, config)
        result = _run(workspace, config, SETUP, Check(run=command, timeout=_SETUP_TIMEOUT))
        if result.status != "pass":
            return result
    prepare_reports(workspace, config)
    return None


def _blocker(results: Mapping[str, CheckResult]) -> str | None:
    return next((name for name, r in results.items() if r.status == "error" or r.failed_outright), None)


def _run(workspace: Workspace, config: Config, name: str, check: Check) -> CheckResult:
    log = workspace.repo.host.log
    with log.running(_label(workspace, name, check)):
        result = _measured(workspace, config, name, check, log.output)
    _announce(workspace, result)
    return result


def _side_by_side(workspace: Workspace, config: Config, checks: Mapping[str, Check]) -> dict[str, CheckResult]:
    """Each check's output is held back and shown whole, so that logs do not interleave."""
    log = workspace.repo.host.log
    logs: dict[str, list[str]] = {name: [] for name in checks}
    results = {}
    with ThreadPoolExecutor(config.jobs) as pool:
        futures = {
            name: pool.submit(_measured, workspace, config, name, check, logs[name].append)
            for name, check in checks.items()
        }
        try:
            for name, future in futures.items():
                with log.running(_label(workspace, name, checks[name])):
                    results[name] = future.result()
                    log.output("".join(logs.pop(name)))
                _announce(workspace, results[name])
        except BaseException:
            workspace.shell.close()  # or leaving the pool would wait for the commands
            raise
    return results


def _measured(
    workspace: Workspace, config: Config, name: str, check: Check, echo: Callable[[str], None]
) -> CheckResult:
    folder = workspace.repo.folder
    given = [pattern for other in config.checks.values() if not other.runnable for pattern in other.reports]
    spared = {path for pattern in given for path in report_files.matches(folder, pattern)}
    if check.kind == "probes":
        from baseline_gate.probes.measuring import run_probes

        result = run_probes(workspace, name, check, spared=spared, echo=echo)
    else:
        # A quick command seldom measures coverage, and may write no report at all.
        partial = name in config.checks and check.run != config.checks[name].run
        result = run_check(workspace, name, check, spared=spared, echo=echo, partial=partial)
    return replace(result, fingerprint=config.fingerprint(name)) if name in config.checks else result


def _label(workspace: Workspace, name: str, check: Check) -> str:
    first, *more = (check.run or check.cases or "reading reports").strip().splitlines()
    return f"{workspace.label}{name}: {first}{' …' if more else ''}"


def _announce(workspace: Workspace, result: CheckResult) -> None:
    problem = f": {result.problem}" if result.problem else ""
    workspace.repo.host.log.say(f"{workspace.label}{result.name}: {result.status} in {result.seconds:.1f} s{problem}")
