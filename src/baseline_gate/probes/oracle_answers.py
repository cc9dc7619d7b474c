"""Reads what an oracle's adapter answers, and compares it with what the entry expects."""

import json
from typing import Any

from baseline_gate.probes.files.oracle import RAISES, read_literal, spelled


def read_answer(expected: str, output: str) -> tuple[bool, str]:
    """Return whether the last line of an adapter's output meets `expected`, and what the call did."""
    try:
        answer = json.loads(output.strip().rpartition("\n")[2])
    except (ValueError, RecursionError):
        answer = None
    if not isinstance(answer, dict) or not answer.keys() & {"returns", "python", "raises", "error"}:
        return False, 'no answer; the adapter should print {"returns": ...} or {"raises": ...}'
    if "error" in answer:
        return False, f"no call: {answer['error']}"
    raises = RAISES.fullmatch(expected)
    if "raises" in answer:
        names = answer["raises"] if isinstance(answer["raises"], list) and answer["raises"] else [answer["raises"]]
        message = str(answer.get("message", ""))
        actual = f"raises {names[0]}({message!r})"
        if raises is None or raises[1].rpartition(".")[2] not in names:
            return False, actual
        return not raises[2] or str(read_literal(raises[2])) == message, actual
    if "returns" in answer:
        value = answer["returns"]
        return not raises and _same(read_literal(expected), value, typed=False), spelled(value)
    actual = str(answer["python"])
    try:
        return not raises and _same(read_literal(expected), read_literal(actual)), actual
    except ValueError:  # an object that no literal can equal
        return False, actual


def _same(wanted: Any, got: Any, *, typed: bool = True) -> bool:
    """Compare as `==` does, except that True is not 1. JSON has no tuples, so they are lists unless `typed`."""
    if isinstance(wanted, list | tuple) and isinstance(got, list | tuple):
        alike = len(wanted) == len(got) and (not typed or type(wanted) is type(got))
        return alike and all(_same(a, b, typed=typed) for a, b in zip(wanted, got, strict=True))
    if isinstance(wanted, dict) and isinstance(got, dict):
        return wanted.keys() == got.keys() and all(_same(wanted[key], got[key], typed=typed) for key in wanted)
    return isinstance(wanted, bool) == isinstance(got, bool) and bool(wanted == got)
