"""Reads the coverage that probe commands leave."""

import re
import shlex
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from baseline_gate.measure import report_files
from baseline_gate.measure.merging import Merger
from baseline_gate.model.config import Check
from baseline_gate.model.coverage import Coverage
from baseline_gate.model.errors import ReportError
from baseline_gate.model.parsed import Parsed
from baseline_gate.workspace.files import matching_files
from baseline_gate.workspace.scratch import temporary
from baseline_gate.workspace.worktree import Workspace

_SQLITE = b"SQLite format 3\0"
_TOOL = re.compile(r"([^;&|\n(]*\bcoverage3?)\s+run\b")


def is_coverage_data(path: Path) -> bool:
    """Whether it is a data file of coverage.py, which only that tool can turn into a report."""
    with path.open("rb") as stream:
        start = stream.read(1 << 16)
    return start.startswith(_SQLITE) and b"coverage_schema" in start


def read_coverage(workspace: Workspace, check: Check, paths: Sequence[Path]) -> Coverage | None:
    data = {path for path in paths if is_coverage_data(path)}
    reports = [("coverage.py's data", _combined(workspace, check, sorted(data)))] if data else []
    for path in (path for path in paths if path not in data):
        name = report_files.name_of(workspace, path)
        if isinstance(parsed := report_files.read_file(path, name), ReportError):
            raise parsed
        if parsed.coverage is None:
            raise ReportError(f"{name} is no coverage report; a harness's results go in a file named *.jsonl")
        reports.append((name, parsed))
    coverage, problems = Merger(workspace.resolver, workspace.tree.paths, str(workspace.repo.root)).coverage(reports)
    if problems:
        raise ReportError(problems[0])
    return coverage


def _combined(workspace: Workspace, check: Check, paths: Sequence[Path]) -> Parsed:
    """Made by the same coverage.py that the command runs, with the project's own settings."""
    tool = found[1].strip() if (found := _TOOL.search(check.run or "")) else "coverage"
    with temporary(workspace.repo.host) as folder:
        for number, path in enumerate(paths):
            shutil.copyfile(path, copy := folder / f"data.{number}")
            workspace.repo.host.own(copy)
            if check.runnable and report_files.name_of(workspace, path) not in workspace.tree.paths:
                path.unlink()  # each run writes new names, which would pile up
        place = shlex.quote(str(folder))
        data = f"--quiet --data-file={place}/data"
        command = (
            f"{tool} combine {data} {place}; {tool} xml {data} --fail-under=0 --ignore-errors -o {place}/coverage.xml"
        )
        with workspace.shell.run(command, max(check.timeout, 300)) as finished:
            if finished.exit_code != 0:
                raise ReportError(f"`{tool}` could not combine the data files: {finished.tail(300)}")
        if isinstance(parsed := report_files.read_file(folder / "coverage.xml", "coverage.py's report"), ReportError):
            raise parsed
        return parsed


@contextmanager
def discard_coverage_data(workspace: Workspace, check: Check) -> Iterator[None]:
    """Delete the data files of the runs inside, whose coverage nobody reads."""

    def present() -> set[Path]:
        return {path for pattern in check.reports for path in matching_files(workspace.repo.folder, pattern)}

    before = present()
    yield
    for path in filter(is_coverage_data, present() - before):
        path.unlink()
