"""The reports of replayed commits, kept under the git directory so that a replay can resume."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from baseline_gate import __version__
from baseline_gate.formats.report_file import dump_report, load_report
from baseline_gate.model.config import Config
from baseline_gate.model.errors import ReportError
from baseline_gate.model.report import Report
from baseline_gate.workspace.files import write_atomically


@dataclass(frozen=True)
class Journal:
    """One report for each commit. It holds only for the version of the gate and the configuration that made it."""

    folder: Path
    config: Config | None  # None for discovery
    mutate: bool = False

    def report(self, commit: str) -> Report | None:
        try:
            with self._path(commit).open("rb") as stream:
                return load_report(stream, commit)
        except (OSError, ReportError):
            return None  # the commit is judged again

    def record(self, commit: str, report: Report) -> None:
        """Keep a report, unless a check did not complete: the user may mend the machine and replay again."""
        for outdated in self.folder.glob(f"{commit}.*.json"):
            outdated.unlink(missing_ok=True)
        statuses = {status for check in report.checks for status in (check.status, check.baseline_status)}
        if report.result != "error" and not statuses & {"error", "not-run"}:
            write_atomically(self._path(commit), dump_report(report))

    def _path(self, commit: str) -> Path:
        settings = self.config.model_dump_json() if self.config else ""
        key = hashlib.sha256(f"{__version__}\0{settings}\0{self.mutate}".encode()).hexdigest()[:8]
        return self.folder / f"{commit}.{key}.json"
