"""Has a system built from its spec alone, and grades the result with the spec's two keys."""

import re
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path

from baseline_gate.formats.encoding import decode
from baseline_gate.measure.masking import masked
from baseline_gate.model.config import Check
from baseline_gate.model.errors import GateError
from baseline_gate.model.probe_pairs import ProbeComparison
from baseline_gate.model.probes import Probe
from baseline_gate.model.report import CheckSummary, Report
from baseline_gate.model.snapshot import CheckResult, totals
from baseline_gate.model.words import clipped, count, listed
from baseline_gate.probes.comparison import pair_probes
from baseline_gate.probes.files import read_probes
from baseline_gate.probes.files.markdown import read_points
from baseline_gate.probes.results import grade_samples
from baseline_gate.probes.retries import Budget
from baseline_gate.probes.rules.rebuild import rebuild_findings
from baseline_gate.probes.runner import Request, running
from baseline_gate.probes.sandbox import BlindShell, copy_spec, originals
from baseline_gate.probes.tables import probe_table
from baseline_gate.rules.verdict import decide
from baseline_gate.workspace.clock import now
from baseline_gate.workspace.host import Host

ENTRIES = ("AGENTS.md", "README.md")
CHECKLIST = "functional-checklist.md"
ORACLE = "test-oracle.md"
DEBT = "SPEC_DEBT.md"
_FEWEST_ITEMS = 5
_ITEM_SECONDS = 300.0
_ADAPTER = re.compile(r"^Adapter: *`([^`]+)`", re.MULTILINE | re.IGNORECASE)


@dataclass(frozen=True)
class _Key:
    """A checklist or an oracle. It is read before the builder starts, so the builder cannot change it."""

    name: str
    path: str
    check: Check
    probes: list[Probe]


def blind_rebuild(host: Host, spec: Path, builder: str, *, only: Sequence[str], timeout: float) -> Report:
    """Run the builder in a copy of the spec, and grade the probes that match `only`, or all."""
    keys = _keys(spec)
    chosen = [replace(key, probes=[p for p in key.probes if _wanted(p, key, only)]) for key in keys]
    for glob in only:
        if not any(_wanted(probe, key, [glob]) for key in keys for probe in key.probes):
            example = keys[0].probes[0].id
            raise GateError(
                f"--only {glob} matches no item, entry or heading. It needs to match all of, say: {example}"
            )
    folder = Path(tempfile.mkdtemp(prefix="baseline-gate-rebuild-")).resolve()
    copy_spec(spec.resolve(), folder)
    inherited = _debt(folder)
    with BlindShell(folder, host, originals(host, spec.resolve(), Path.cwd())) as shell:
        built = _build(shell, builder, timeout)
        debt = [point for point in _debt(folder) if point not in inherited]
        graded = [_grade(shell, key) for key in chosen if key.probes]
    gaps = list(_left_out(keys, chosen))
    if shell.fault:
        gaps.append(f"The rebuild was not isolated: bubblewrap {shell.fault}. The builder could read the original.")
    isolation = "" if shell.fault else "The original was hidden with bubblewrap. "
    report = _report(built, graded, debt, gaps, f"{isolation}The result is kept in {folder}.")
    return masked(report, host.secrets)


def _report(
    built: CheckResult, graded: Sequence[CheckResult], debt: Sequence[str], gaps: Sequence[str], note: str
) -> Report:
    """Make the report. There is no baseline: the keys alone judge."""
    comparisons = [ProbeComparison(key.name, pair_probes((), key.probes or ())) for key in graded]
    checks = [
        CheckSummary(
            name=check.name,
            kind=check.kind,
            status=check.status,
            command=check.command,
            exit_code=check.exit_code,
            seconds=check.seconds,
            current=totals([check]),
        )
        for check in (built, *graded)
    ]
    report = Report(
        timestamp=now(),
        result="pass",
        is_rebuild=True,
        baseline_notes=(note,),
        current=totals(graded),
        checks=tuple(checks),
        findings=tuple(rebuild_findings(built, comparisons, debt)),
        probes=tuple(map(probe_table, comparisons)),
        unverified=tuple(gaps),
    )
    return decide(report)


def _keys(spec: Path) -> list[_Key]:
    if not spec.is_dir():
        raise GateError(f"--spec {spec} is no folder. Name the one that holds {CHECKLIST}.")
    if not any((spec / name).is_file() and (spec / name).read_bytes().strip() for name in ENTRIES):
        raise GateError(
            f"{spec} has no entry document. Write {' or '.join(ENTRIES)}, which tells a builder what to do."
        )
    if not (spec / CHECKLIST).is_file():
        raise GateError(f"{spec} has no {CHECKLIST}. Write one with at least {_FEWEST_ITEMS} items.")
    keys = []
    for name, path in (("checklist", spec / CHECKLIST), ("oracle", spec / ORACLE)):
        if path.is_file():
            text = decode(path.read_bytes())
            adapter = _ADAPTER.search(text)
            check = Check(kind="probes", cases=str(path), run=adapter[1] if adapter else None, timeout=_ITEM_SECONDS)
            keys.append(_Key(name, str(path), check, read_probes(text, str(path), check)))
    items = sum(probe.form == "checklist" for probe in keys[0].probes)
    if items < _FEWEST_ITEMS:
        raise GateError(f"{keys[0].path} has {count(items, 'item')}. A rebuild needs at least {_FEWEST_ITEMS}.")
    return keys


def _wanted(probe: Probe, key: _Key, only: Sequence[str]) -> bool:
    names = (probe.id, probe.input or "", probe.id.partition("(")[0], probe.section, key.name)
    return not only or any(name == glob or fnmatchcase(name, glob) for glob in only for name in names)


def _left_out(keys: Sequence[_Key], chosen: Sequence[_Key]) -> Iterator[str]:
    for key, kept in zip(keys, chosen, strict=True):
        if left := [f"`{probe.id}`" for probe in key.probes if probe not in kept.probes]:
            yield f"--only left out {len(left)} of {len(key.probes)} in the {key.name}: {listed(left, len(left))}."
    if not any(probe.form == "oracle" for key in keys for probe in key.probes):
        yield f"The spec has no {ORACLE}, so nothing behind the checklist's commands is checked."


def _build(shell: BlindShell, builder: str, timeout: float) -> CheckResult:
    log = shell.host.log
    with log.running(f"builder: {clipped(builder, 200)}"), shell.run(builder, timeout, echo=log.output) as finished:
        result = CheckResult("builder", "build", "pass", builder, finished.exit_code, finished.seconds)
        if finished.exit_code == 0:
            return result
        if finished.exit_code is None:
            return replace(result, status="error", problem=f"timed out after {timeout:g} s", output=finished.tail())
        return replace(result, status="fail", problem=f"exited {finished.exit_code}", output=finished.tail())


def _debt(folder: Path) -> list[str]:
    path = folder / DEBT
    return read_points(decode(path.read_bytes())) if path.is_file() and not path.is_symlink() else []


def _grade(shell: BlindShell, key: _Key) -> CheckResult:
    log = shell.host.log
    with (
        log.running(f"{key.name}: {key.path}"),
        running(shell, key.check, key.name, [shell.folder], log.output) as runner,
        shell.showing(runner.adapter.parent),
    ):
        samples = runner.sample_repeatedly([Request(probe) for probe in key.probes], Budget())
    results = tuple(grade_samples(probe, own, key.path) for probe, own in zip(key.probes, samples, strict=True))
    return CheckResult(key.name, "probes", "pass" if all(r.passed for r in results) else "fail", probes=results)
