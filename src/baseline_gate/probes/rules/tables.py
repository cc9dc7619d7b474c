"""A check's probes, case by case, for the report."""

import posixpath
from collections.abc import Sequence
from statistics import fmean

from baseline_gate.model.probes import Edit, Group, ProbeRow, ProbeSplit, ProbeTable
from baseline_gate.probes.rules.pairs import case_path
from baseline_gate.probes.rules.standing import Standing, Suite, suites
from baseline_gate.rules.facts import Facts

_GROUPS: tuple[Group | None, ...] = ("pass", "fail", None)


def probe_tables(facts: Facts) -> tuple[ProbeTable, ...]:
    """Make a table for each check that has probe results."""
    found = [suite for suite in suites(facts) if not suite.removed]
    return tuple(table(suite, clarifies=only_keys_changed(facts)) for suite in found)


def only_keys_changed(facts: Facts) -> bool:
    """Whether the change keeps to the files of probes, and the documents beside a checklist or oracle."""
    keys = {path for check in facts.head_config.checks.values() if (path := case_path(facts, check))}
    specs = {posixpath.dirname(path) for path in keys if path.endswith(".md")}
    return facts.diff is not None and all(
        path in keys or path == facts.config_path or (path.endswith(".md") and posixpath.dirname(path) in specs)
        for path in facts.diff.paths
    )


def table(suite: Suite, *, clarifies: bool = False) -> ProbeTable:
    present = [standing for standing in suite.standings if standing.new]
    groups = {group: [s for s in present if s.probe.group == group] for group in _GROUPS}
    split = [ProbeSplit(group=group, passed=_passed(part), total=len(part)) for group, part in groups.items() if part]
    known = suite.compared or any(standing.old for standing in suite.standings)
    rows = [_row(standing, known=known, clarifies=clarifies) for standing in suite.standings]
    # Means of different sets of cases would not compare.
    scored = [row for row in rows if row.delta is not None] or [row for row in rows if row.after != "absent"]
    return ProbeTable(
        check=suite.name,
        passed=_passed(present),
        total=len(present),
        split=tuple(split) if any(part.group for part in split) else (),
        mean_before=_mean([row.score_before for row in scored]),
        mean_after=_mean([row.score_after for row in scored]),
        compared=known,
        rows=tuple(sorted(rows, key=lambda row: (not row.changed, row.after == "passed") if known else ())),
    )


def _row(standing: Standing, *, known: bool, clarifies: bool) -> ProbeRow:
    edit: Edit | None = standing.revision.kind if standing.revision and known else None
    if edit == "added" and clarifies and standing.after == "passed":
        edit = "clarification"
    flipped = standing.before not in (None, standing.after)
    return ProbeRow(
        id=standing.probe.id,
        group=standing.probe.group,
        before=standing.before,
        after=standing.after,
        score_before=standing.earlier.score if standing.earlier else None,
        score_after=standing.new.score if standing.new else None,
        delta=standing.delta,
        edit=edit,
        reason=standing.reason,
        changed=bool(edit or flipped or standing.delta),
    )


def _passed(standings: Sequence[Standing]) -> int:
    return sum(standing.after == "passed" for standing in standings)


def _mean(scores: Sequence[float | None]) -> float | None:
    known = [score for score in scores if score is not None]
    return round(fmean(known), 4) if known else None
