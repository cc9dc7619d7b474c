"""Writes and reads the JSON report, through its wire model."""

from functools import cache
from typing import BinaryIO

from pydantic import TypeAdapter, ValidationError

from baseline_gate.formats.wire import from_wire, optional, to_wire
from baseline_gate.formats.wire import report as wire
from baseline_gate.model.errors import ReportError
from baseline_gate.model.mutants import MutantTotals
from baseline_gate.model.probe_results import Tally
from baseline_gate.model.probe_table import ProbeRow, ProbeSplit, ProbeTable
from baseline_gate.model.report import Acceptance, BaselineTotals, CheckSummary, Finding, Item, Report
from baseline_gate.model.totals import Totals

MAX_BYTES = 512 << 20


def dump_report(report: Report) -> bytes:
    return _adapter().dump_json(public_report(report), indent=2) + b"\n"


def load_report(stream: BinaryIO, name: str) -> Report:
    data = stream.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise ReportError(f"{name} is larger than {MAX_BYTES >> 20} MiB, which no report of the gate's is.")
    try:
        return _own_report(_adapter().validate_json(data, strict=True))
    except ValidationError as error:
        raise ReportError(f"{name} is not a report of this version of the gate: {first_fault(error)}.") from None


def first_fault(error: ValidationError) -> str:
    """Word the first thing that failed validation as "place: cause"."""
    fault = error.errors(include_input=False)[0]
    place = ".".join(map(str, fault["loc"]))
    return f"{place}: {fault['msg']}" if place else fault["msg"]


@cache
def _adapter() -> TypeAdapter[wire.Report]:
    return TypeAdapter(wire.Report)


def public_report(report: Report) -> wire.Report:
    """The report as JSON and comment templates show it."""
    return to_wire(
        report,
        wire.Report,
        schema=1,
        baseline=optional(to_wire, report.baseline, wire.BaselineTotals),
        current=to_wire(report.current, wire.Totals),
        mutants=optional(to_wire, report.mutants, wire.MutantTotals),
        checks=tuple(map(_public_check, report.checks)),
        findings=tuple(map(public_finding, report.findings)),
        probes=tuple(map(_public_probes, report.probes)),
        trend=tuple(to_wire(totals, wire.Totals) for totals in report.trend),
    )


def _public_check(check: CheckSummary) -> wire.CheckSummary:
    baseline = optional(to_wire, check.baseline, wire.Totals)
    return to_wire(check, wire.CheckSummary, current=to_wire(check.current, wire.Totals), baseline=baseline)


def public_finding(finding: Finding) -> wire.Finding:
    items = tuple(to_wire(item, wire.Item) for item in finding.items)
    accepted = optional(to_wire, finding.accepted, wire.Acceptance)
    return to_wire(finding, wire.Finding, items=items, accepted=accepted)


def _public_probes(table: ProbeTable) -> wire.ProbeTable:
    split = tuple(to_wire(part, wire.ProbeSplit) for part in table.split)
    rows = tuple(map(_public_row, table.rows))
    return to_wire(table, wire.ProbeTable, split=split, rows=rows)


def _public_row(row: ProbeRow) -> wire.ProbeRow:
    before, after = (optional(to_wire, runs, wire.Tally) for runs in (row.runs_before, row.runs_after))
    return to_wire(row, wire.ProbeRow, runs_before=before, runs_after=after)


def _own_report(report: wire.Report) -> Report:
    return from_wire(
        report,
        Report,
        without=("schema",),
        baseline=optional(from_wire, report.baseline, BaselineTotals),
        current=from_wire(report.current, Totals),
        mutants=optional(from_wire, report.mutants, MutantTotals),
        checks=tuple(map(_own_check, report.checks)),
        findings=tuple(map(_own_finding, report.findings)),
        probes=tuple(map(_own_probes, report.probes)),
        trend=tuple(from_wire(totals, Totals) for totals in report.trend),
    )


def _own_check(check: wire.CheckSummary) -> CheckSummary:
    baseline = optional(from_wire, check.baseline, Totals)
    return from_wire(check, CheckSummary, current=from_wire(check.current, Totals), baseline=baseline)


def _own_finding(finding: wire.Finding) -> Finding:
    items = tuple(from_wire(item, Item) for item in finding.items)
    accepted = optional(from_wire, finding.accepted, Acceptance)
    return from_wire(finding, Finding, items=items, accepted=accepted)


def _own_probes(table: wire.ProbeTable) -> ProbeTable:
    split = tuple(from_wire(part, ProbeSplit) for part in table.split)
    rows = tuple(map(_own_row, table.rows))
    return from_wire(table, ProbeTable, split=split, rows=rows)


def _own_row(row: wire.ProbeRow) -> ProbeRow:
    before, after = (optional(from_wire, runs, Tally) for runs in (row.runs_before, row.runs_after))
    return from_wire(row, ProbeRow, runs_before=before, runs_after=after)
