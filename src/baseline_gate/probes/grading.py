"""Holds one run of a probe against its expectation."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from baseline_gate.model.probes import NON_ZERO, Expectation, Probe, chomped, difference, masked, quoted
from baseline_gate.model.words import clipped
from baseline_gate.probes.files.oracle import judge_answer


@dataclass(frozen=True, slots=True)
class Attempt:
    """One run of a probe's command."""

    text: str  # all of standard output, but for a final line end
    exit: int | None
    errors: str = ""  # the end of standard error
    trouble: str = ""  # why the command did not get to answer


@dataclass(frozen=True, slots=True)
class Grade:
    passed: bool
    reason: str
    detail: str = ""


def grade(probe: Probe, attempt: Attempt, masks: tuple[str, ...]) -> Grade:
    """A probe that follows the baseline passes here if it ran. The rules compare its output."""
    expects = probe.expects
    if attempt.trouble:
        return Grade(False, attempt.trouble, attempt.errors)
    if probe.follows_baseline:
        return Grade(True, "")
    if expects.call is not None:
        right, did = judge_answer(expects.call, attempt.text)
        if attempt.exit:
            right, did = False, f"exit code {attempt.exit}"
        reason = f"expected {clipped(expects.call, 150)}, got {clipped(did, 200)}"
        return Grade(True, clipped(did, 200)) if right else Grade(False, reason, attempt.errors if attempt.exit else "")
    return next(_faults(expects, attempt, masks), Grade(True, str(expects)))


def _find(text: str, part: str) -> int:
    """The final line end was taken off `text`, and may still end a part that is more than a line end."""
    return (f"{text}\n" if chomped(part) else text).find(part)


def _faults(expects: Expectation, attempt: Attempt, masks: tuple[str, ...]) -> Iterator[Grade]:
    text, code = attempt.text, expects.exit or 0
    if not (attempt.exit if code == NON_ZERO else attempt.exit == code):
        wanted = "a non-zero exit code" if code == NON_ZERO else f"exit code {code}"
        yield Grade(False, f"expected {wanted}, got {attempt.exit}", attempt.errors)
    if expects.equals is not None:
        wanted, got = masked(expects.equals, masks), masked(text, masks)
        if got not in (wanted, expects.equals):  # `pin` writes outputs with their masks applied
            yield Grade(False, f"expected {quoted(wanted)}, got {quoted(got)}", difference(wanted, got))
    for part in expects.contains:
        if _find(text, part) < 0:
            yield Grade(False, f"expected to contain {quoted(part)}, got {quoted(text)}")
    for part in expects.lacks:
        if (at := _find(text, part)) >= 0:
            around = "…" * (at > 30) + text[max(0, at - 30) :]
            yield Grade(False, f"expected to lack {quoted(part)}, got {quoted(around)}")
    for pattern in expects.matches:
        if not re.search(pattern, text):
            yield Grade(False, f"expected to match {quoted(pattern)}, got {quoted(text)}")
