"""Brings a snapshot of any earlier version up to the current one.

A new version is one function at the end of `STEPS`, and a sample of that version in tests/snapshots.
"""

from collections.abc import Callable
from typing import Any

from baseline_gate.formats.cases.wording import CTEST_COULD_NOT_START

Document = dict[str, Any]


def _to_version_2(document: Document) -> Document:
    for check in document["checks"]:
        if check["cases"] is not None:
            _mark_as_folded(check["cases"])
            _fail_tests_that_could_not_start(check["cases"])
    return document


def _mark_as_folded(cases: Document) -> None:
    """Version 1 folded the cases of one id into one row, and did not say where a case was reported."""
    size = len(cases["names"])
    cases.update(contexts=[[{}, size]] if size else [], folded=True)


def _fail_tests_that_could_not_start(cases: Document) -> None:
    """Version 1 had a test that CTest could not start as skipped."""
    outcomes = list(cases["outcomes"])
    for row, detail in cases["details"].items():
        if detail in CTEST_COULD_NOT_START:
            outcomes[int(row)] = "f"
    cases["outcomes"] = "".join(outcomes)


# In order: the first step turns version 1 into version 2. A step works on plain JSON and uses no model, so that it
# stays right however the models change later.
STEPS: tuple[Callable[[Document], Document], ...] = (_to_version_2,)


def current_version() -> int:
    return len(STEPS) + 1


def migrate(document: Document) -> Document:
    """Apply each step from the document's own version on."""
    for version in range(document["snapshot"], current_version()):
        document = STEPS[version - 1](document)
        document["snapshot"] = version + 1
    return document
