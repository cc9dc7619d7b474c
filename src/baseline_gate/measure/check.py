"""Runs one check and reads what it left."""

import time
from collections.abc import Callable, Collection
from dataclasses import replace
from pathlib import Path

from baseline_gate.formats.reports import read_report
from baseline_gate.measure import report_files
from baseline_gate.measure.accounting import ANALYSER_KINDS, Account
from baseline_gate.measure.completeness import explains_failure, found_no_tests, interruption
from baseline_gate.measure.covered_files import covered_files
from baseline_gate.measure.merging import Merger
from baseline_gate.model.cases import Cases
from baseline_gate.model.config import Check
from baseline_gate.model.errors import ReportError, UnknownFormatError
from baseline_gate.model.parsed import Parsed
from baseline_gate.model.snapshot import CheckResult
from baseline_gate.model.words import listed
from baseline_gate.workspace.disk import require_room
from baseline_gate.workspace.isolation import escaped
from baseline_gate.workspace.shell import Finished
from baseline_gate.workspace.worktree import Workspace

_OUTPUT = "the command's output"
_Reports = list[tuple[str, Parsed]]


def run_check(
    workspace: Workspace,
    name: str,
    check: Check,
    *,
    spared: Collection[Path] = (),
    echo: Callable[[str], None] | None = None,
    partial: bool = False,
) -> CheckResult:
    """Run a check's command, if it has one, and read its reports.

    `spared` files are not deleted even if `reports` match them. A `partial` command need not write every report.
    """
    blank = CheckResult(name, check.kind, "pass", check.run)
    if check.run is None:
        return _conclude(workspace, check, blank, None, {})
    old = report_files.clear_old(workspace, check.reports, spared)
    command, env, started = check.run, workspace.repo.host.env, time.time()
    with workspace.shell.run(command, check.timeout, echo=echo) as finished:
        blank = replace(blank, exit_code=finished.exit_code, seconds=finished.seconds)
        if partial:
            written = [glob for glob in check.reports if report_files.fresh(workspace, [glob], old)[0]]
            check = check.model_copy(update={"reports": tuple(written)})
        result = _conclude(workspace, check, blank, finished, old)
        problem = escaped(command, env, started) if check.kind == "tests" and result.complete else None
        if problem:
            result = replace(result, status="error", problem=problem, ran_checkout_code=True)
        if result.status == "error":
            require_room(workspace.repo.folder, finished.tail())
        if result.status == "error" or result.failed_outright:
            return replace(result, output=finished.tail().replace(f"{workspace.repo.root}/", ""))
        return result


def _conclude(
    workspace: Workspace, check: Check, result: CheckResult, finished: Finished | None, old: report_files.Stamps
) -> CheckResult:
    """Fill a result in from the reports, and give it its status."""
    reports, problems = _read_files(workspace, check, result, old)
    result = replace(result, reports=tuple(name for name, _ in reports))
    if finished:
        try:
            reports += _read_output(check, finished, reports)
        except ReportError as error:
            problems.append(str(error))
    resolver = workspace.resolver.entering(check.folder)
    merger = Merger(resolver, workspace.tree.paths, str(workspace.repo.root))
    covered = covered_files(resolver, workspace.tree.paths, reports)
    cases = merger.cases(reports, succeeded=result.exit_code == 0)
    result = replace(
        result,
        cases=cases,
        coverage=covered.coverage,
        diagnostics=merger.diagnostics(reports),
        gaps=tuple(covered.gaps),
        oldest_reader=merger.oldest_reader(reports),
    )
    if found_no_tests(check, finished, result):
        return replace(result, cases=cases or Cases(), coverage=None)

    stop = interruption(check, finished, result) if finished else None
    causes = [problem.message for problem in cases.problems] if cases is not None else []
    causes += [stop] if stop else problems
    if causes:
        return _with_error(result, causes)
    path = _checkout_file_in_failures(workspace, result)
    if path:
        problem = f"it ran {path} from the working tree instead of this commit's own; add a `setup` command"
        return _with_error(replace(result, ran_checkout_code=True), [problem])
    if covered.problems:
        return _with_error(result, covered.problems)
    output = [finished.stdout, finished.stderr] if finished else []
    return Account(_graded(result), reports, output, workspace.tree, resolver, merger.root).settled()


def _with_error(result: CheckResult, causes: list[str]) -> CheckResult:
    return replace(result, status="error", problem=listed([cause.rstrip(".") for cause in causes]))


def _graded(result: CheckResult) -> CheckResult:
    """Give a finished run its status. A failing exit code needs something in the reports that explains it."""
    analyser = result.kind in ANALYSER_KINDS
    if result.exit_code and not explains_failure(result):
        if result.kind == "build" and result.cases is None:
            return replace(result, status="fail", diagnostics=None)
        if analyser or result.cases is not None:
            what = "failing test" if result.cases is not None else "diagnostic in a known format"
            return replace(result, status="error", problem=f"it exited {result.exit_code} but reported no {what}")
    if analyser and result.diagnostics is None:
        return replace(result, diagnostics=[])
    failed = result.exit_code or (result.cases and result.cases.failed) or result.at_level("error")
    return replace(result, status="fail" if failed else "pass")


def _read_files(
    workspace: Workspace, check: Check, result: CheckResult, old: report_files.Stamps
) -> tuple[_Reports, list[str]]:
    """The report files that this run wrote, and a sentence for each that is missing or cannot be read."""
    paths, problems = report_files.fresh(workspace, check.reports, old)
    if problems and result.exit_code and check.kind == "build":
        problems = []  # a failed build is the cause, not its missing report
    analyser = check.kind in ANALYSER_KINDS
    if result.exit_code == 0 and analyser:
        paths = [path for path in paths if path.stat().st_size > 2]  # no more than a line end is a clean run
    names = [report_files.name_of(workspace, path) for path in paths]
    reports = []
    for name, parsed in zip(names, report_files.read_all(paths, names, of_analyser=analyser), strict=True):
        if isinstance(parsed, ReportError):
            problems.append(str(parsed))
        else:
            reports.append((name, parsed))
    return reports, problems


def _read_output(check: Check, finished: Finished, files: _Reports) -> _Reports:
    """Read the command's output as a report, but only in the formats that the check's kind expects."""
    if check.kind == "tests" and all(parsed.cases is None for _, parsed in files):
        streams = [finished.stdout]
    elif check.kind in ANALYSER_KINDS and not check.reports:
        streams = [finished.stdout, finished.stderr]
    else:
        return []
    reports = []
    for stream in streams:
        try:
            parsed = read_report(stream, _OUTPUT, of_analyser=check.kind != "tests")
        except UnknownFormatError:
            continue
        if (parsed.cases if check.kind == "tests" else parsed.diagnostics) is not None:
            reports.append(("", parsed))
            if not parsed.plain_text:  # beside a structured report, the other stream is a log
                break
    return reports


def _checkout_file_in_failures(workspace: Workspace, result: CheckResult) -> str | None:
    """A file of the user's checkout that a failure in a worktree names. This is the last guard behind `isolation`."""
    if workspace.users_checkout is None or result.cases is None:
        return None
    for detail in result.cases.details.values():
        for rest in detail.split(f"{workspace.users_checkout}/")[1:]:
            path = rest.partition(":")[0].partition('"')[0]
            if path in workspace.tree.paths:
                return path
    return None
