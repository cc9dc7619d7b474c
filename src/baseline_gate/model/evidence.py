"""What extra runs found out, beyond the reports."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

TestKey = tuple[str, str]  # check, test id


class RetryResult(NamedTuple):
    """What running a newly failing test again has shown."""

    verdict: Literal["real", "flaky", "fails-on-base"]
    note: str = ""
    culprits: tuple[str, ...] = ()


class CrossRunFailure(NamedTuple):
    """How one side's version of a test fails on the other side's code."""

    detail: str
    loaded: bool = True  # False where it fails at import or does not compile


@dataclass(frozen=True, slots=True)
class Evidence:
    """What retries and cross runs showed, for the rules to judge."""

    retries: Mapping[TestKey, RetryResult] = field(default_factory=dict)
    reproduce: Mapping[str, str] = field(default_factory=dict)  # check -> a command for just its failing tests
    rewritten: Mapping[TestKey, CrossRunFailure] = field(default_factory=dict)  # by the id that the test has now
    # Tests that are now skipped or expected to fail, and that the change breaks. By the id on the base.
    hidden_failures: Mapping[TestKey, CrossRunFailure] = field(default_factory=dict)
    untried_edits: Mapping[str, str] = field(default_factory=dict)  # check -> why the base's tests did not all run
    # Added tests that pass although their assertions were made to fail, each with the first of those.
    idle_tests: Mapping[TestKey, str] = field(default_factory=dict)
    proofs: Mapping[TestKey, CrossRunFailure] = field(default_factory=dict)  # new or edited tests that the base fails
    proofs_complete: bool = False  # every added or edited test was tried on the base's code
    settled: frozenset[str] = frozenset()  # the checks whose new failures were tried on the base, where that was due
    unverified: tuple[str, ...] = ()
