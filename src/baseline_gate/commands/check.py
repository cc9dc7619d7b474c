"""`check`: judges the working tree against its merge base."""

from collections.abc import Sequence
from dataclasses import replace

from baseline_gate.gate.change import Change
from baseline_gate.gate.flow import assess, conclude
from baseline_gate.gate.store import LocalStore
from baseline_gate.model.report import Report


def check(change: Change, scope: Sequence[str], requires: Sequence[str]) -> Report:
    report = conclude(assess(change, LocalStore(change.repo, change.choice.config)), scope, requires)
    given = tuple(
        f"`{name}` has no command, so its reports may be older than the working tree."
        for name, definition in change.config.checks.items()
        if not definition.runnable
    )
    return replace(report, unverified=report.unverified + given)
