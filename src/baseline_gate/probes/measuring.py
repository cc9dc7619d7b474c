"""Measures a probe check: a golden set, pinned behaviour, a checklist, an oracle or a harness's results."""

import time
from collections.abc import Callable, Collection
from dataclasses import replace
from pathlib import Path

from baseline_gate.measure import report_files
from baseline_gate.model.config import Check
from baseline_gate.model.errors import ReportError
from baseline_gate.model.probes import UNSTABLE, case_path
from baseline_gate.model.snapshot import CheckResult
from baseline_gate.model.words import listed
from baseline_gate.probes.case_file import CaseFile, load_cases
from baseline_gate.probes.coverage import raw_format, read_coverage
from baseline_gate.probes.files import uses_harness
from baseline_gate.probes.harness import run_harness
from baseline_gate.probes.runner import ProbeError, running
from baseline_gate.workspace.worktree import Workspace


def run_probes(
    workspace: Workspace,
    name: str,
    check: Check,
    *,
    spared: Collection[Path] = (),
    echo: Callable[[str], None] | None = None,
) -> CheckResult:
    started, result = time.monotonic(), CheckResult(name, "probes", "pass", check.run)
    if _comes_with_the_change(workspace, check):
        return replace(result, probes=())
    try:
        cases = load_cases(workspace.repo, check) if check.cases else None
        if cases and not uses_harness(check):
            result = _run_cases(workspace, check, result, cases, spared, echo)
        else:
            result = run_harness(workspace, check, result, cases, spared, echo)
    except (ReportError, ProbeError) as error:
        result = replace(result, status="error", problem=str(error))
    if result.status == "pass" and not all(probe.passed for probe in result.probes or ()):
        result = replace(result, status="fail")
    return replace(result, seconds=round(time.monotonic() - started, 2))


def _comes_with_the_change(workspace: Workspace, check: Check) -> bool:
    """Whether this is a base from before the case file. It is not broken: it has no probes."""
    if not (workspace.users_checkout and check.cases):
        return False
    path = case_path(workspace.repo.prefix, check.cases)
    return not (workspace.repo.root / path).exists() and (workspace.users_checkout / path).is_file()


def _run_cases(
    workspace: Workspace,
    check: Check,
    result: CheckResult,
    cases: CaseFile,
    spared: Collection[Path],
    echo: Callable[[str], None] | None,
) -> CheckResult:
    old = report_files.clear_old(workspace, check.reports, spared)
    label = workspace.label + result.name
    with running(workspace.shell, check, label, workspace.repo.root, workspace.users_checkout, echo=echo) as runner:
        probes = tuple(runner.results(cases.probes, cases.path))
    result = replace(result, probes=probes)
    if all(probe.output.trouble not in ("", UNSTABLE) for probe in probes):
        problem = f"no probe ran to its end: {probes[0].output.trouble}"
        return replace(result, status="error", problem=problem, output=probes[0].detail)
    paths, problems = report_files.fresh(workspace, check.reports, old)
    shared = [path for path in paths if path.name in {Path(pattern).name for pattern in check.reports}]
    overwritten = next(filter(None, map(raw_format, shared)), None)
    if len(probes) > 1 and overwritten:
        problems.append(f"the cases overwrite each other's coverage; {overwritten.advice_on_overwriting}")
    if problems:
        return replace(result, status="error", problem=listed(problems))
    return replace(result, coverage=read_coverage(workspace, check, paths))
