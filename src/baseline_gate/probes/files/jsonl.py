"""JSON Lines: case files, and the results of an evaluation harness."""

import difflib
import json
import math
import re
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from baseline_gate.model.errors import ReportError
from baseline_gate.model.probe_results import HarnessResult
from baseline_gate.model.probes import Expectation, Pin, Probe, ProbeClass, chomped, digest
from baseline_gate.model.words import clipped
from baseline_gate.probes.retries import is_outage

_T = TypeVar("_T")
_KEYS = ("id", "input", "class", "covers", "equals", "contains", "lacks", "matches", "exit", "pinned")
_REMARKS = ("note", "notes", "comment", "description", "title", "tags", "meta", "source")
_ASSERTION = re.compile(r"expect|assert|should|contain|lack|answer|output|said|says", re.IGNORECASE)
LINE_END = re.compile(r"\r\n|\r|\n")


def read_cases(text: str, name: str) -> list[Probe]:
    return list(_read(text, name, _case))


def read_results(text: str, name: str) -> list[HarnessResult]:
    """Read a harness's results, in the gate's own format."""
    results: dict[str, HarnessResult] = {}
    errors = []
    for line, result, error in _read(text, name, lambda row, line: (line, _result(row), _words(row, "error"))):
        if results.setdefault(result.probe.id, result) is not result:
            raise ReportError(f"{name}:{line}: the id {result.probe.id!r} is a duplicate; report it once")
        errors.append("" if result.passed else error)
    # Beside `passed`, `error` may only be a failure's message. On every line, it is a harness without its key.
    if all(errors):
        return [
            HarnessResult(probe=each.probe, error=error) for each, error in zip(results.values(), errors, strict=True)
        ]
    return list(results.values())


def _read(text: str, name: str, build: Callable[[dict[str, Any], int], _T]) -> Iterator[_T]:
    for number, raw in enumerate(LINE_END.split(text), 1):
        line = raw.strip().strip("\ufeff\x1a")  # joined files have a byte-order mark in the middle
        if not line or line.startswith(("#", "//")):
            continue
        try:
            yield build(_object(line), number)
        except ValueError as error:
            raise ReportError(f"{name}:{number}: {error}") from None


def _object(line: str) -> dict[str, Any]:
    if line.startswith(("[", "```")):
        raise ValueError("JSON Lines has one object per line; remove the list or the code fence around them")
    try:
        value = json.loads(line, object_pairs_hook=_without_repeats)
        json.dumps(value, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        raise ValueError(
            f"not JSON ({error.msg}, column {error.colno}); write one whole object per line, with straight double "
            "quotes and no comma after it"
        ) from None
    except UnicodeError:
        raise ValueError("a \\u escape is half of a surrogate pair; write the whole character") from None
    except RecursionError:
        raise ValueError("it is nested too deeply; pass such an input as a string") from None
    if not isinstance(value, dict):
        raise ValueError('write one object per line, such as {"id": "a", ...}')
    return {key: item for key, item in value.items() if item is not None or key == "input"}


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f"'{key}' is given twice; give it once, with a list if it has several values")
        found[key] = value
    return found


def _case(case: dict[str, Any], line: int) -> Probe:
    expects = _expectation(case)
    extras = {key: value for key, value in case.items() if key not in (*_KEYS, *_REMARKS)}
    for key in extras:
        # A scorer may need keys of its own, but a misspelt expectation must not pass for one.
        if close := difflib.get_close_matches(key.lower(), _KEYS, n=1, cutoff=0.78):
            raise ValueError(f"unknown key '{key}'; did you mean '{close[0]}'? Keys of your own can go under 'meta'")
    given = case.get("input")
    return Probe(
        id=_id(case),
        line=line,
        input=given if given is None or isinstance(given, str) else json.dumps(given, ensure_ascii=False),
        group=_group(case),
        covers=_texts(case, "covers"),
        expects=expects,
        pin=_pin(case.get("pinned")),
        extras=digest(json.dumps(extras, sort_keys=True)) if extras else "",
        payload=json.dumps(case),
    )


def own_keys(probe: Probe) -> list[str]:
    """The keys of a case that the gate does not know."""
    return [key for key in json.loads(probe.payload) if key not in (*_KEYS, *_REMARKS)]


def _expectation(case: dict[str, Any]) -> Expectation:
    equals, code, patterns = case.get("equals"), case.get("exit"), _texts(case, "matches")
    if equals is not None and not isinstance(equals, str):
        raise _wrong("equals", "a string in quotes", equals)
    if code is not None and not (type(code) is int and 0 <= code <= 255):
        raise _wrong("exit", "a number from 0 to 255, without quotes", code)
    for pattern in patterns:
        check_pattern(pattern)
    return Expectation(
        equals=None if equals is None else chomped(equals),
        contains=_texts(case, "contains"),
        lacks=_texts(case, "lacks"),
        matches=patterns,
        exit=code,
    )


def check_pattern(pattern: str) -> None:
    try:
        re.compile(pattern)
    except re.error as error:
        raise ValueError(f"{pattern!r} is not a regular expression ({error}); escape its special characters") from None


def _result(row: dict[str, Any]) -> HarnessResult:
    passed, score = row.get("passed"), row.get("score")
    probe = Probe(id=_id(row), form="harness", group=_group(row), covers=_texts(row, "covers"))
    error, reason = _words(row, "error"), _words(row, "reason")
    if error and passed is None:
        return HarnessResult(probe=probe, error=error)
    # A failure's message may quote an answer that happens to say "try again".
    message = error or reason[:40]
    if passed is False and is_outage(message) and not _ASSERTION.search(message):
        return HarnessResult(probe=probe, error=error or reason)
    if not isinstance(passed, bool):
        raise _wrong("passed", "true or false, without quotes", passed)
    if score is not None and not (type(score) in (int, float) and abs(score) < math.inf):
        raise _wrong("score", "a finite number, without quotes", score)
    return HarnessResult(probe=probe, passed=passed, score=score, reason=reason)


def _words(row: dict[str, Any], key: str) -> str:
    return clipped(" ".join(str(row.get(key) or "").split()), 300)


def _id(row: dict[str, Any]) -> str:
    name = row.get("id")
    if type(name) not in (str, int) or not str(name).strip():
        raise _wrong("id", "a name in quotes", name)
    return str(name).strip()


def _group(row: dict[str, Any]) -> ProbeClass | None:
    if "class" not in row:
        return None
    word = str(row["class"]).strip().lower()
    if word not in ("pass", "fail"):
        raise _wrong("class", '"pass" or "fail"', row["class"])
    return "pass" if word == "pass" else "fail"


def _texts(row: dict[str, Any], key: str) -> tuple[str, ...]:
    value = row.get(key, [])
    texts = value if isinstance(value, list) else [value]
    if not all(isinstance(text, str) and text for text in texts):
        raise _wrong(key, "a string that is not empty, or a list of them", value)
    return tuple(texts)


def _pin(value: object) -> Pin | None:
    if value is None:
        return None
    if not isinstance(value, dict):
        raise _wrong("pinned", "left to `baseline-gate pin`", value)
    return Pin(str(value.get("commit", "")), str(value.get("reason") or ""))


def _wrong(key: str, wanted: str, found: object) -> ValueError:
    shown = "nothing" if found is None else clipped(json.dumps(found, ensure_ascii=False), 60)
    return ValueError(f"'{key}' should be {wanted}; found {shown}")
