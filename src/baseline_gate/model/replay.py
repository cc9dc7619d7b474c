"""What the gate would have said of a branch's past commits."""

from collections import Counter
from dataclasses import dataclass

from baseline_gate.model.report import Report


@dataclass(frozen=True)
class ReplayedCommit:
    commit: str
    subject: str
    report: Report


@dataclass(frozen=True)
class RuleCount:
    rule: str
    fired: int  # commits with a finding of this rule
    held: int  # commits that it held


@dataclass(frozen=True)
class Replay:
    commits: tuple[ReplayedCommit, ...]  # oldest first
    notes: tuple[str, ...] = ()

    @property
    def rules(self) -> list[RuleCount]:
        """The rules that fired, those that held most commits first."""
        reports = [each.report for each in self.commits]
        fired = Counter(rule for report in reports for rule in {found.rule for found in report.findings})
        held = Counter(rule for report in reports for rule in {found.rule for found in report.blocking})
        counts = [RuleCount(rule, fired[rule], held[rule]) for rule in fired]
        return sorted(counts, key=lambda count: (-count.held, -count.fired, count.rule))

    @property
    def lenient_severity(self) -> dict[str, str]:
        """The `severity` entries under which no commit would have been held."""
        warnings_hold = any(each.report.fail_on == "warning" for each in self.commits)
        return {count.rule: "note" if warnings_hold else "warning" for count in self.rules if count.held}
