"""Writes and reads a snapshot, through its wire model."""

from collections.abc import Iterable
from dataclasses import asdict
from functools import cache
from itertools import groupby
from typing import Any, BinaryIO, TypeVar

from pydantic import TypeAdapter, ValidationError
from pydantic_core import from_json

from baseline_gate.formats.report_file import MAX_BYTES, first_fault
from baseline_gate.formats.wire import from_wire, optional, to_wire
from baseline_gate.formats.wire import report as wire_report
from baseline_gate.formats.wire import snapshot as wire
from baseline_gate.formats.wire.migrations import Document, current_version, migrate
from baseline_gate.model.cases import Cases
from baseline_gate.model.config import Config
from baseline_gate.model.coverage import FileCoverage
from baseline_gate.model.diagnostics import Diagnostic
from baseline_gate.model.errors import ReportError
from baseline_gate.model.gaps import Gap
from baseline_gate.model.history import Entry
from baseline_gate.model.namesakes import Context
from baseline_gate.model.probe_results import Output, ProbeResult, Sampling, Tally
from baseline_gate.model.probes import Expectation, Pin, Probe
from baseline_gate.model.snapshot import CheckResult, Snapshot
from baseline_gate.model.words import listed

T = TypeVar("T")
_LETTERS = b"sprf"  # by Outcome: skipped, passed, passed on a retry, failed
_TO_LETTERS = bytes.maketrans(bytes(range(4)), _LETTERS)
_FROM_LETTERS = bytes.maketrans(_LETTERS, bytes(range(4)))


def dump_snapshot(snapshot: Snapshot) -> bytes:
    stored = to_wire(
        snapshot,
        wire.Snapshot,
        snapshot=current_version(),
        config=snapshot.config.model_dump(mode="json", by_alias=True, exclude_unset=True),
        history=tuple(to_wire(entry, wire.HistoryEntry) for entry in snapshot.history),
        checks=[_pack_check(check) for check in snapshot.checks.values()],
    )
    return _adapter().dump_json(stored) + b"\n"


def public_history(history: Iterable[Entry]) -> list[dict[str, Any]]:
    """The entries as `history --format json` shows them."""
    return [asdict(to_wire(entry, wire.HistoryEntry)) for entry in history]


def load_snapshot(stream: BinaryIO, name: str) -> Snapshot:
    """Read a snapshot of this version or of any earlier one. `name` is for error messages only."""
    document = _read_document(stream, name)
    try:
        document = migrate(document)
    except (AttributeError, LookupError, TypeError, ValueError) as error:  # a step meets JSON that nothing has checked
        raise _damaged(name, f"it lacks the shape of its version: {error!r}") from None
    try:
        stored = _adapter().validate_python(document)
    except ValidationError as error:
        raise _damaged(name, first_fault(error)) from None
    config, unknown_settings = _read_config(stored.config, name)
    return from_wire(
        stored,
        Snapshot,
        without=("snapshot",),
        config=config,
        unknown_settings=unknown_settings,
        history=tuple(from_wire(entry, Entry) for entry in stored.history),
        checks={check.name: _unpack_check(check) for check in stored.checks},
    )


@cache
def _adapter() -> TypeAdapter[wire.Snapshot]:
    return TypeAdapter(wire.Snapshot)


def _damaged(name: str, cause: str) -> ReportError:
    return ReportError(f"{name} is a damaged snapshot ({cause}). Measure its commit again.")


def _read_document(stream: BinaryIO, name: str) -> Document:
    """Parse the JSON, and check that its version is one that this gate reads."""
    data = stream.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise ReportError(f"{name} is larger than {MAX_BYTES >> 20} MiB, the limit for a snapshot.")
    try:
        document = from_json(data.removeprefix(b"\xef\xbb\xbf"), allow_inf_nan=False)
    except ValueError as error:
        raise ReportError(f"{name} is damaged or is no snapshot ({error}). Measure its commit again.") from None
    version = document.get("snapshot") if isinstance(document, dict) else None
    if not isinstance(version, int) or version < 1:
        raise ReportError(f"{name} is no snapshot. Make one with `baseline-gate snapshot --output FILE`.")
    if version > current_version():
        raise ReportError(
            f"{name} has snapshot format {version}, which is newer than this gate's format {current_version()}. "
            "Upgrade baseline-gate to read it."
        )
    return dict(document)


def _read_config(table: dict[str, Any], name: str) -> tuple[Config, tuple[str, ...]]:
    """Validate the stored configuration, less the keys that only another version knows. Name those."""
    unknown = _unknown_settings(table)
    for *parents, key in unknown:
        parent = table
        for step in parents:
            parent = parent[step]
        del parent[key]
    names = tuple(".".join(place) for place in unknown)
    try:
        return Config.model_validate(table), names
    except ValidationError as error:
        if not names:
            raise _damaged(name, f"config.{first_fault(error)}") from None
        raise ReportError(
            f"{name} depends on settings that this gate does not know ({listed(names)}). "
            "Upgrade baseline-gate to read it."
        ) from None


def _unknown_settings(table: dict[str, Any]) -> list[list[str]]:
    """List the path to each unknown key."""
    try:
        Config.model_validate(table)
    except ValidationError as error:
        unknown = [fault for fault in error.errors() if fault["type"] == "extra_forbidden"]
        return [[str(part) for part in fault["loc"]] for fault in unknown]
    return []


def _pack_check(check: CheckResult) -> wire.Check:
    probes = coverage = None
    if check.probes is not None:
        probes = tuple(map(_pack_probe, check.probes))
    if check.coverage is not None:
        coverage = {path: _pack_coverage(file) for path, file in check.coverage.items()}
    return to_wire(
        check,
        wire.Check,
        probes=probes,
        cases=optional(_pack_cases, check.cases),
        coverage=coverage,
        diagnostics=optional(_pack_diagnostics, check.diagnostics),
        gaps=tuple(to_wire(gap, wire.Gap) for gap in check.gaps),
        unread=_pack_diagnostics(list(check.unread)) if check.unread else None,
    )


def _unpack_check(check: wire.Check) -> CheckResult:
    probes = coverage = None
    if check.probes is not None:
        probes = tuple(map(_unpack_probe, check.probes))
    if check.coverage is not None:
        coverage = {path: _unpack_coverage(file) for path, file in check.coverage.items()}
    return from_wire(
        check,
        CheckResult,
        probes=probes,
        cases=optional(_unpack_cases, check.cases),
        coverage=coverage,
        diagnostics=optional(_unpack_diagnostics, check.diagnostics),
        gaps=tuple(from_wire(gap, Gap) for gap in check.gaps),
        unread=tuple(_unpack_diagnostics(check.unread)) if check.unread else (),
    )


def _pack_probe(result: ProbeResult) -> wire.ProbeResult:
    probe = result.probe
    expects = to_wire(probe.expects, wire.Expectation)
    return to_wire(
        result,
        wire.ProbeResult,
        probe=to_wire(probe, wire.Probe, expects=expects, pin=optional(to_wire, probe.pin, wire.Pin)),
        output=to_wire(result.output, wire.Output),
        on_base=optional(to_wire, result.on_base, wire.Output),
        sampling=optional(_pack_sampling, result.sampling),
    )


def _unpack_probe(result: wire.ProbeResult) -> ProbeResult:
    probe = result.probe
    expects = from_wire(probe.expects, Expectation)
    return from_wire(
        result,
        ProbeResult,
        probe=from_wire(probe, Probe, expects=expects, pin=optional(from_wire, probe.pin, Pin)),
        output=from_wire(result.output, Output),
        on_base=optional(from_wire, result.on_base, Output),
        sampling=optional(_unpack_sampling, result.sampling),
    )


def _pack_sampling(sampling: Sampling) -> wire.Sampling:
    head, base = (to_wire(tally, wire_report.Tally) for tally in (sampling.head, sampling.base))
    return to_wire(sampling, wire.Sampling, head=head, base=base)


def _unpack_sampling(sampling: wire.Sampling) -> Sampling:
    return from_wire(sampling, Sampling, head=from_wire(sampling.head, Tally), base=from_wire(sampling.base, Tally))


def _pack_cases(cases: Cases) -> wire.Cases:
    outcomes = cases.outcomes.translate(_TO_LETTERS).decode()
    suites, files = _to_runs(cases.suites), _to_runs(cases.files)
    contexts = [(to_wire(context, wire.Context), length) for context, length in _to_runs(cases.contexts)]
    return to_wire(cases, wire.Cases, suites=suites, outcomes=outcomes, files=files, contexts=contexts)


def _unpack_cases(cases: wire.Cases) -> Cases:
    outcomes = bytearray(cases.outcomes.encode().translate(_FROM_LETTERS))
    suites, files = _to_rows(cases.suites), _to_rows(cases.files)
    contexts = _to_rows([(from_wire(context, Context), length) for context, length in cases.contexts])
    return from_wire(cases, Cases, suites=suites, outcomes=outcomes, files=files, contexts=contexts)


def _to_runs(rows: list[T]) -> list[tuple[T, int]]:
    return [(value, len(list(run))) for value, run in groupby(rows)]


def _to_rows(runs: list[tuple[T, int]]) -> list[T]:
    rows: list[T] = []
    for value, length in runs:
        rows += [value] * length
    return rows


def _pack_coverage(file: FileCoverage) -> wire.FileCoverage:
    branches = [f"{bitmap:x}" for bitmap in file.branches]
    taken = [f"{bitmap:x}" for bitmap in file.taken]
    return f"{file.lines:x}", f"{file.covered:x}", branches, taken


def _unpack_coverage(file: wire.FileCoverage) -> FileCoverage:
    lines, covered, branches, taken = file
    return FileCoverage(
        lines=int(lines, 16),
        covered=int(covered, 16),
        branches=tuple(int(bitmap, 16) for bitmap in branches),
        taken=tuple(int(bitmap, 16) for bitmap in taken),
    )


def _pack_diagnostics(rows: list[Diagnostic]) -> wire.Diagnostics:
    return wire.Diagnostics(
        paths=[row.path for row in rows],
        lines=[row.line for row in rows],
        levels=[row.level for row in rows],
        codes=[row.code for row in rows],
        messages=[row.message for row in rows],
    )


def _unpack_diagnostics(columns: wire.Diagnostics) -> list[Diagnostic]:
    rows = zip(columns.paths, columns.lines, columns.levels, columns.codes, columns.messages, strict=True)
    return list(map(Diagnostic._make, rows))
