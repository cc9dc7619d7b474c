"""Lays out a check's probes as the report's table."""

import math
import posixpath
from collections.abc import Sequence

from baseline_gate.model.probe_pairs import ProbeComparison, ProbePair
from baseline_gate.model.probe_table import ProbeRow, ProbeSplit, ProbeTable
from baseline_gate.model.probes import EditKind, ProbeClass, case_path
from baseline_gate.rules.facts import Facts

_CLASSES: tuple[ProbeClass | None, ...] = ("pass", "fail", None)


def probe_tables(facts: Facts) -> tuple[ProbeTable, ...]:
    """Make a table for each probe check that ran."""
    ran = [comparison for comparison in facts.probes if not comparison.removed]
    return tuple(probe_table(comparison, clarifies=_edits_only_probes(facts)) for comparison in ran)


def probe_table(comparison: ProbeComparison, *, clarifies: bool = False) -> ProbeTable:
    """Make one check's table. With `clarifies`, a new probe that passes is marked as a clarification."""
    present = [pair for pair in comparison.pairs if pair.head]
    compared = comparison.has_baseline or any(pair.base for pair in comparison.pairs)
    rows = [_row(pair, _edit(pair, clarifies) if compared else None) for pair in comparison.pairs]
    if compared:
        rows.sort(key=lambda row: (not row.changed, row.after == "passed"))
    # Means of different sets of probes would not compare.
    scored = [row for row in rows if row.delta is not None] or [row for row in rows if row.after != "absent"]
    return ProbeTable(
        check=comparison.check,
        passed=_passed(present),
        total=len(present),
        split=_split(present),
        mean_before=_mean([row.score_before for row in scored]),
        mean_after=_mean([row.score_after for row in scored]),
        compared=compared,
        calls=comparison.calls,
        rows=tuple(rows),
    )


def _edits_only_probes(facts: Facts) -> bool:
    """Whether the change keeps to the files of probes, and the documents beside a checklist or oracle."""
    files = {case_path(facts.folder, check.cases) for check in facts.head_config.checks.values() if check.cases}
    specs = {posixpath.dirname(path) for path in files if path.endswith(".md")}
    return facts.diff is not None and all(
        path in files or path == facts.config_path or (path.endswith(".md") and posixpath.dirname(path) in specs)
        for path in facts.diff.paths
    )


def _split(pairs: Sequence[ProbePair]) -> tuple[ProbeSplit, ...]:
    if not any(pair.probe.group for pair in pairs):
        return ()
    parts = {group: [pair for pair in pairs if pair.probe.group == group] for group in _CLASSES}
    return tuple(
        ProbeSplit(group=group, passed=_passed(part), total=len(part)) for group, part in parts.items() if part
    )


def _edit(pair: ProbePair, clarifies: bool) -> EditKind | None:
    if pair.edit is None:
        return None
    if pair.edit.kind == "added" and clarifies and pair.after == "passed":
        return "clarification"
    return pair.edit.kind


def _row(pair: ProbePair, edit: EditKind | None) -> ProbeRow:
    flipped = pair.before not in (None, pair.after)
    sampling = pair.sampling
    score_before, score_after = pair.scores
    return ProbeRow(
        id=pair.probe.id,
        group=pair.probe.group,
        before=pair.before,
        after=pair.after,
        score_before=score_before,
        score_after=score_after,
        delta=pair.delta,
        edit=edit,
        reason=pair.reason,
        changed=bool(edit or flipped or pair.delta or (sampling and sampling.head.passed and sampling.head.missed)),
        runs_before=sampling.base if sampling and sampling.base.answered else None,
        runs_after=sampling.head if sampling and sampling.head.answered else None,
    )


def _passed(pairs: Sequence[ProbePair]) -> int:
    return sum(pair.after == "passed" for pair in pairs)


def _mean(scores: Sequence[float | None]) -> float | None:
    known = [score for score in scores if score is not None]
    return round(math.fsum(known) / len(known), 4) if known else None
