"""`inspect`: says what one report file holds."""

from collections import Counter
from pathlib import Path

from baseline_gate.formats.encoding import decode
from baseline_gate.formats.limits import MAX_FILE
from baseline_gate.measure.report_files import read_file
from baseline_gate.model.coverage import branch_ratio, line_ratio
from baseline_gate.model.errors import ReportError
from baseline_gate.probes.files import read_harness_results, results_format


def inspect(path: Path) -> dict[str, str | int]:
    if counted := _harness_results(path):
        return counted
    parsed = read_file(path, str(path))
    if isinstance(parsed, ReportError):
        raise parsed
    cases = parsed.cases
    if cases is not None:
        counts = {"total": len(cases), "passed": cases.passed, "failed": cases.failed, "skipped": cases.skipped}
        return {"kind": "tests", "format": parsed.format, **counts}
    if parsed.coverage is not None:
        lines, branches = line_ratio(parsed.coverage.values()), branch_ratio(parsed.coverage.values())
        counts = {"lines_covered": lines.covered, "lines_total": lines.total}
        counts |= {"branches_covered": branches.covered, "branches_total": branches.total}
        return {"kind": "coverage", "format": parsed.format, **counts}
    # With no command that failed, a diagnostic of no stated severity is a warning.
    levels = Counter(diagnostic.level for diagnostic in parsed.diagnostics or ())
    counts = {"total": levels.total(), "error": levels["error"], "warning": levels["warning"] + levels["unstated"]}
    return {"kind": "diagnostics", "format": parsed.format, **counts}


def _harness_results(path: Path) -> dict[str, str | int] | None:
    """Count a harness's results, or return None for any other file."""
    try:
        with path.open("rb") as stream:
            name = results_format(decode(stream.read(1 << 20)))
        if name is None or path.stat().st_size > MAX_FILE:
            return None
        results = read_harness_results(decode(path.read_bytes()), str(path))
    except OSError:
        return None  # the reader of reports words the fault
    passed, errors = sum(result.passed for result in results), sum(bool(result.error) for result in results)
    counts = {"total": len(results), "passed": passed, "failed": len(results) - passed - errors, "errors": errors}
    classes = Counter(result.probe.group for result in results)
    return {"kind": "probes", "format": name, **counts, "pass_class": classes["pass"], "fail_class": classes["fail"]}
