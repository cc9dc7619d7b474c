"""Runs without a mutant, against which the runs with one are read."""

import re
from collections.abc import Collection, Set
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from baseline_gate.model.cases import Cases, Outcome
from baseline_gate.model.mutants import Fate
from baseline_gate.model.reach import Reach
from baseline_gate.model.snapshot import CheckResult
from baseline_gate.pairing import names


class Scope(Enum):
    """Which of a check's tests a run takes."""

    RELATED = auto()  # those that the runner finds related to the mutated files
    LIKELY = auto()  # those in files that the change edits or that are named after a mutated one
    ALL = auto()  # all, through `rerun`, which spares the cost of coverage
    CHECK = auto()  # all, through `run`


@dataclass(frozen=True)
class Control:
    """A run of the unaltered code in the worktree."""

    scope: Scope
    result: CheckResult
    reach: Reach
    passed_on_head: Set[str]

    @cached_property
    def passed(self) -> set[str]:
        """The tests that can catch a mutant. One that fails without it, here or in the head's own run, cannot."""
        return passing(self.result.cases) & self.passed_on_head

    @cached_property
    def lost(self) -> set[str]:
        """The tests that pass in the head's own run and not here."""
        is_whole = self.scope in (Scope.ALL, Scope.CHECK)
        expected = self.passed_on_head if is_whole else self.passed_on_head & _listed(self.result.cases)
        return set(expected) - self.passed

    @property
    def is_clean(self) -> bool:
        """Whether nothing fails, so that a run may stop at its first failure."""
        return self.result.status == "pass"

    @property
    def is_usable(self) -> bool:
        return self.result.kind == "tests" and (self.is_clean if self.result.cases is None else bool(self.passed))

    def read(self, result: CheckResult, expected: Collection[str], build_error: str) -> tuple[Fate, dict[str, str]]:
        """What a run with a mutant shows, and each failure that caught it. `expected` are the tests to run."""
        if result.kind != "tests":
            return "unbuilt", {}
        if result.exit_code is None:
            return "caught", {}  # it hangs
        cases = result.cases or Cases()
        failures = {key_of(cases.plain_id(row)): cases.details.get(row, "") for row in cases.rows(Outcome.FAILED)}
        killers = {key: detail for key, detail in failures.items() if key in self.passed}
        if killers:
            return "caught", killers
        problems = {problem.kind for problem in cases.problems}
        if result.status == "pass" and (cases.passed or not expected):
            return "survived", {}
        if expected and not problems and _listed(cases).issuperset(expected):
            return "survived", {}  # what failed does so without the mutant, or is a threshold of coverage
        if "unloadable" in problems or (build_error and re.search(build_error, result.output)):
            return "unbuilt", {}
        has_crashed = bool(problems) or result.exit_code > 128 or self.result.cases is None
        return "caught" if has_crashed else "untried", {}


def key_of(plain_id: str) -> str:
    """A test's id without what differs between two runs."""
    return names.stable(plain_id)


def passing(cases: Cases | None) -> set[str]:
    """The keys of the tests that passed at once, each time that they ran."""
    if cases is None:
        return set()
    unsteady = [*cases.rows(Outcome.FAILED), *cases.rows(Outcome.FLAKY)]
    passed = {key_of(cases.plain_id(row)) for row in cases.rows(Outcome.PASSED)}
    return passed - {key_of(cases.plain_id(row)) for row in unsteady}


def _listed(cases: Cases | None) -> set[str]:
    return {key_of(cases.plain_id(row)) for row in range(len(cases))} if cases else set()
