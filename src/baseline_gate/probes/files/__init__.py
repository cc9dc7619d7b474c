"""Reads a file of probes: JSON Lines cases, or a Markdown checklist or oracle."""

import json
import re
from contextlib import suppress

from baseline_gate.formats import promptfoo
from baseline_gate.model.config import Check, is_markdown
from baseline_gate.model.errors import ReportError
from baseline_gate.model.probe_results import HarnessResult
from baseline_gate.model.probes import Probe
from baseline_gate.model.words import clipped
from baseline_gate.probes.files.jsonl import own_keys, read_cases, read_results

_RESULTS = re.compile(r"\.(?:jsonl|ndjson)$|^(?!.*cov).*\.json$", re.IGNORECASE)


def uses_harness(check: Check) -> bool:
    """Whether verdicts come from `reports`. Beside `cases` and `run`, reports that are not JSON are coverage."""
    if check.cases and is_markdown(check.cases):
        return False
    results = any(_RESULTS.search(pattern) for pattern in check.reports)
    return bool(check.reports) and (results or not (check.cases and check.run))


def results_format(start: str) -> str | None:
    """Name the format of a harness's results by the start of the file, or return None for any other file."""
    first = next((line for line in start.split("\n") if line.strip() and not line.startswith(("#", "//"))), "")
    if '"evalId"' in start[:200] or '"promptIdx"' in first:
        return promptfoo.NAME
    with suppress(ValueError, RecursionError):
        row = json.loads(first)
        if isinstance(row, dict) and "id" in row and row.keys() & {"passed", "error"}:
            return "harness-jsonl"
    return None


def read_harness_results(text: str, name: str) -> list[HarnessResult]:
    """Read a harness's results, in any known format. An id that comes again is a further run of that probe."""
    results = promptfoo.read_promptfoo(text, name)
    return read_results(text, name) if results is None else results


def read_probes(text: str, name: str, check: Check) -> list[Probe]:
    """Read a file that has at least one probe, and no id twice. `name` tells the format, and starts every message."""
    if is_markdown(name):
        from baseline_gate.probes.files.markdown import read_markdown  # its parser is slow to load

        probes = read_markdown(text, name)
    elif uses_harness(check):
        probes = [probe._replace(form="harness") for probe in read_cases(text, name)]
    else:
        probes = [_runnable(probe, name, scored=bool(check.score)) for probe in read_cases(text, name)]
    if not probes:
        example = "- [ ] `command` exits 0" if is_markdown(name) else '{"id": "a", "input": "", "contains": "ok"}'
        raise ReportError(f"{name} holds no probes, and an empty set proves nothing; add a line such as {example}")
    lines: dict[str, int | None] = {}
    for probe in probes:
        if lines.setdefault(probe.id, probe.line) != probe.line:
            raise ReportError(
                f"{name}:{probe.line}: {clipped(probe.id, 80)!r} is a duplicate of line {lines[probe.id]}; "
                "change or remove one"
            )
    return probes


def _runnable(probe: Probe, name: str, *, scored: bool) -> Probe:
    unread = own_keys(probe)
    if probe.input is None and (unread or not probe.expects):
        raise ReportError(f"{name}:{probe.line}: this case has no 'input'; add it, as \"\" if the command reads none")
    meant = [key for key in unread if re.match("expect|assert|want|output|stdout", key, re.IGNORECASE)]
    if meant and not scored:
        raise ReportError(
            f"{name}:{probe.line}: nothing reads '{meant[0]}'; the expectations are equals, contains, lacks, matches "
            "and exit, and keys of your own can go under 'meta'"
        )
    return probe._replace(input=probe.input or "", scored=scored)
