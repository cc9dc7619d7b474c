"""Takes verdicts from an evaluation harness, in place of running each case."""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from baseline_gate.formats.encoding import decode
from baseline_gate.measure import report_files
from baseline_gate.model.config import Check
from baseline_gate.model.errors import ReportError
from baseline_gate.model.snapshot import CheckResult
from baseline_gate.model.words import listed
from baseline_gate.probes.case_file import CaseFile
from baseline_gate.probes.coverage import raw_format, read_coverage
from baseline_gate.probes.files.jsonl import HarnessResult, read_results
from baseline_gate.probes.grading import NO_RESULT, grade_harness_results
from baseline_gate.probes.runner import FIXED
from baseline_gate.workspace.worktree import Workspace


def run_harness(
    workspace: Workspace,
    check: Check,
    result: CheckResult,
    cases: CaseFile | None,
    spared: Collection[Path],
    echo: Callable[[str], None] | None,
) -> CheckResult:
    rounds, others = [], list[Path]()
    for _ in range(check.repeat if check.run else 1):
        old = _clear_old(workspace, check, spared) if check.run else {}
        tail = ""
        if check.run:
            with workspace.shell.run(check.run, check.timeout, env=FIXED, echo=echo) as finished:
                result, tail = replace(result, exit_code=finished.exit_code), finished.tail()
        try:
            if check.run and (result.exit_code is None or finished.killed_by):
                raise ReportError(f"it was stopped by {finished.killed_by or f'the time-out of {check.timeout:g} s'}")
            verdicts, others = _read(workspace, check, old)
            if result.exit_code and all(verdict.passed for verdict in verdicts.values()):
                raise ReportError(f"it exited {result.exit_code} but reported no failing case")
        except ReportError as error:
            return replace(result, status="error", problem=str(error), output=tail)
        rounds.append(verdicts)
    probes = {name: verdict.probe for verdicts in rounds for name, verdict in verdicts.items()}
    listed_cases = {probe.id: probe for probe in cases.probes} if cases else {}
    results = tuple(
        grade_harness_results(
            probe, [verdicts.get(name) for verdicts in rounds], cases.path if cases and probe.line else None
        )
        for name, probe in (probes | listed_cases).items()
    )
    result = replace(result, probes=results, coverage=read_coverage(workspace, check, others))
    if dropped := [found.id for found in results if found.output.trouble == NO_RESULT]:
        return replace(result, status="error", problem=f"{NO_RESULT} for {listed(dropped)}")
    return result


def _clear_old(workspace: Workspace, check: Check, spared: Collection[Path]) -> report_files.Stamps:
    """Also deletes untracked results of an earlier run, which a harness that appends would repeat."""
    stamps = report_files.clear_old(workspace, check.reports, spared)
    for path in stamps.keys() - set(spared):
        ours = path.resolve().is_relative_to(workspace.repo.root)
        if ours and report_files.name_of(workspace, path) not in workspace.tree.paths:
            with suppress(ReportError):
                read_results(decode(path.read_bytes()), path.name)
                path.unlink()
    return stamps


def _read(workspace: Workspace, check: Check, old: report_files.Stamps) -> tuple[dict[str, HarnessResult], list[Path]]:
    """The verdicts, and the other reports."""
    paths, problems = report_files.fresh(workspace, check.reports, old)
    if problems:
        raise ReportError(listed(problems))
    verdicts: dict[str, HarnessResult] = {}
    others = []
    for path in paths:
        name = report_files.name_of(workspace, path)
        text = "" if raw_format(path) else decode(path.read_bytes())
        if not (name.lower().endswith((".jsonl", ".ndjson")) or text.lstrip().startswith(("{", "["))):
            others.append(path)
            continue
        for verdict in read_results(text, name):
            if verdicts.setdefault(verdict.probe.id, verdict) is not verdict:
                raise ReportError(f"{name}:{verdict.line}: the id {verdict.probe.id!r} is a duplicate; report it once")
    if not verdicts:
        raise ReportError(
            f"{listed(check.reports)} holds no results, and an empty set proves nothing; "
            'write lines such as {"id": "a", "passed": true}'
        )
    return verdicts, others
