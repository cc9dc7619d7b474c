"""The results that `promptfoo eval --output` writes, as JSON or as JSON Lines."""

import json
import math
from collections import defaultdict
from typing import Any

from baseline_gate.model.errors import ReportError
from baseline_gate.model.probe_results import HarnessResult
from baseline_gate.model.probes import Probe, ProbeClass, digest
from baseline_gate.model.words import clipped

NAME = "promptfoo"
DEFAULT_CONFIGS = tuple(f"promptfooconfig.{ending}" for ending in ("yaml", "yml", "json", "js", "cjs", "mjs", "ts"))

_ERROR = 2  # the `failureReason` of a provider or a grader that failed; 1 is a failed assertion
_CLASSES: dict[str, ProbeClass] = {"pass": "pass", "fail": "fail"}

_Row = dict[str, Any]


def read_promptfoo(text: str, name: str) -> list[HarnessResult] | None:
    """Read one result for each row, or return None if this is no output of promptfoo's. Repeats share an id."""
    if '"promptIdx"' not in text and '"evalId"' not in text:
        return None
    try:
        rows = _rows(text)
        if rows is None:
            return None
        rows.sort(key=lambda row: (row["testIdx"], row["promptIdx"]))
        return [_result(row, probe_id) for row, probe_id in zip(rows, _ids(rows), strict=True)]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise ReportError(f"{name} is cut short or is no whole output of promptfoo's ({error}); run it again") from None


def _rows(text: str) -> list[_Row] | None:
    first, end = json.JSONDecoder().raw_decode(text.strip())
    if "promptIdx" in first and "success" in first:
        return [first, *(json.loads(line) for line in text.strip()[end:].split("\n") if line.strip())]
    if isinstance(first, dict) and isinstance(first.get("results"), dict):
        return list(first["results"]["results"])
    return None


def _ids(rows: list[_Row]) -> list[str]:
    """Name each row by its test. Its place in the file shifts, and changes are about its prompt or provider."""
    titles = [_title(row) for row in rows]
    variables: dict[str, set[str]] = defaultdict(set)
    assertions: dict[str, list[object]] = defaultdict(list)
    for row, title in zip(rows, titles, strict=True):
        variables[title].add(_variables(row))
    ids = []
    for row, title in zip(rows, titles, strict=True):
        name = f"{title} ({_variables(row)})" if len(variables[title]) > 1 else title
        checks = _test(row).get("assert")
        if checks not in assertions[name]:
            assertions[name].append(checks)
        number = assertions[name].index(checks) + 1
        if number > 1:
            name += f" #{number}"
        ids.append(f"{name} [column {row['promptIdx'] + 1}]" if row["promptIdx"] else name)
    return ids


def _test(row: _Row) -> _Row:
    return dict(row.get("testCase") or {})


def _metadata(row: _Row) -> _Row:
    return dict(_test(row).get("metadata") or {})


def _title(row: _Row) -> str:
    return str(_metadata(row).get("id") or _test(row).get("description") or _variables(row) or "test").strip()


def _variables(row: _Row) -> str:
    given = _test(row).get("vars") or row.get("vars") or {}
    pairs = [f"{key}={value}" for key, value in sorted(given.items()) if not key.startswith("__")]
    return _shortened(" ".join(", ".join(pairs).split()))


def _shortened(text: str) -> str:
    """Cut a long text, in a way that keeps two of them apart."""
    return text if len(text) <= 100 else f"{clipped(text, 90)} {digest(text)[:8]}"


def _result(row: _Row, probe_id: str) -> HarnessResult:
    metadata = _metadata(row)
    group, covers = metadata.get("class"), metadata.get("covers") or []
    probe = Probe(
        id=probe_id,
        form="harness",
        group=_CLASSES.get(str(group).strip().lower()),
        covers=(covers,) if isinstance(covers, str) else tuple(map(str, covers)),
    )
    grading = row.get("gradingResult") or {}
    if row.get("failureReason") == _ERROR or (row.get("error") and not grading):
        return HarnessResult(probe=probe, error=_cause(str(row.get("error") or "promptfoo reports an error")))
    reason = " ".join(str(grading.get("reason") or "").split())
    if not row["success"] and _grader_failed(grading):
        return HarnessResult(probe=probe, error=clipped(reason or "its grader failed", 300))
    score = row.get("score")
    if type(score) not in (int, float) or not math.isfinite(score or 0):
        score = None
    return HarnessResult(probe=probe, passed=row["success"] is True, score=score, reason=clipped(reason, 300))


def _grader_failed(grading: _Row) -> bool:
    """Whether every assertion that failed did so because the model that grades it could not be asked."""
    failed = [part for part in grading.get("componentResults") or [] if not part.get("pass")]
    return bool(failed) and all((part.get("metadata") or {}).get("graderError") for part in failed)


def _cause(error: str) -> str:
    """Keep the provider's own words. For a script, they come after its whole command line and before a stack."""
    lines = [line.strip() for line in error.split("\n") if line.strip() and not line.lstrip().startswith("at ")]
    words = [line for line in lines if "Command failed: " not in line] or lines
    return clipped(" ".join(list(dict.fromkeys(words))[-3:]), 300)
