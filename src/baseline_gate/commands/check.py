"""`check`: judges the working tree against its merge base."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from baseline_gate.commands.local import find_base, from_root
from baseline_gate.gate.flow import conclude, examine
from baseline_gate.gate.store import LocalStore
from baseline_gate.gate.subject import Request
from baseline_gate.model.report import Report
from baseline_gate.workspace.git import Repo


def check(
    repo: Repo, request: Request, scope: Sequence[str], requires: Sequence[str], report_file: Path | None
) -> tuple[Report, str | None]:
    """The report, and the base's own comment template. `request.base` is a ref as the user gave it."""
    request = replace(request, base=find_base(repo, request.base), outputs=from_root(repo, report_file))
    examination = examine(repo, request, LocalStore(repo, request.config))
    report = conclude(examination, scope, requires)
    given = tuple(
        f"`{name}` has no command, so its reports may be older than the working tree."
        for name, definition in examination.subject.config.checks.items()
        if not definition.runnable
    )
    return replace(report, unverified=report.unverified + given), examination.template
