"""What an investigation starts from, and the answers that it collects."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

from baseline_gate.investigate.inline_tests import edits_in_tests
from baseline_gate.model.config import FILE_NAME, Config
from baseline_gate.model.diff import Diff, FileChange
from baseline_gate.model.evidence import CrossRunFailure, RetryResult, TestKey
from baseline_gate.model.words import clipped
from baseline_gate.pairing.comparison import CheckPair
from baseline_gate.pairing.locate import locator
from baseline_gate.source.expected_data import TestInputs
from baseline_gate.source.paths import is_prose, is_test, supports_tests
from baseline_gate.workspace.environments import is_manifest
from baseline_gate.workspace.machine import taint
from baseline_gate.workspace.trees import GitTree


@dataclass(frozen=True)
class Split:
    """The changed files that are tests and those that are code. Prose is neither, unless its examples run."""

    tests: list[FileChange]  # with their fixtures, helpers and snapshots
    code: list[FileChange]
    inline: list[FileChange] = field(default_factory=list)  # files of `code`, with only the hunks in their own tests

    @classmethod
    def of(cls, diff: Diff, documents: Collection[str]) -> Self:
        """`documents` are those whose examples run as tests."""
        tests, code, inputs = [], [], TestInputs(diff.old)
        for change in diff.changes:
            if change.old in documents or _serves_tests(change, inputs):
                tests.append(change)
            elif not all(is_prose(path) for path in paths_of(change)):
                code.append(change)
        return cls(tests, code, edits_in_tests(diff, code))


def _serves_tests(change: FileChange, inputs: TestInputs) -> bool:
    if all(is_test(path) or supports_tests(path) for path in paths_of(change)):
        return True
    if change.old is None or is_manifest(change.old) or change.old.endswith(FILE_NAME):
        return False
    return change.old in inputs


def paths_of(*changes: FileChange) -> list[str]:
    """The old and the new path of each changed file."""
    return [path for change in changes for path in (change.old, change.new) if path]


@dataclass(frozen=True, kw_only=True)
class Investigation:
    """A change that has been measured and compared, and the time that extra runs may take."""

    head: GitTree  # with uncommitted work
    base: GitTree | None
    config: Config
    base_config: Config
    diff: Diff | None
    pairs: Sequence[CheckPair]
    seconds: float
    branch_run: bool
    checkout: GitTree | None = None  # the user's checkout, where that is not the head; nothing then runs in it

    @cached_property
    def test_checks(self) -> list[CheckPair]:
        """The checks that reported tests in this run."""
        known = self.config.checks
        return [pair for pair in self.pairs if pair.tests and pair.head.kind != "probes" and pair.name in known]

    @cached_property
    def split(self) -> Split:
        """The changed files, as tests and code. Empty where no test is to run on the other side's code."""
        if self.diff is None or self.branch_run or not self.test_checks:
            return Split(tests=[], code=[])
        return Split.of(self.diff, self.documents)

    @cached_property
    def documents(self) -> set[str]:
        """The base's documents whose examples run as tests."""
        if self.diff is None or not any(map(is_prose, self.diff.paths)):
            return set()
        found = locator(self.diff.old, self.head.repo.prefix)
        suites = {suite for pair in self.test_checks if pair.tests for suite in pair.tests.old.suites}
        return {path for suite in filter(is_prose, suites) for path in found.files(suite)}

    @property
    def changes_code_and_tests(self) -> bool:
        return bool(self.split.code and self.split.tests)

    @property
    def edits_may_hide_failures(self) -> bool:
        """Whether an edit to tests may be why they pass: the code changed too, or some failed on the base."""
        if not (self.split.tests or self.split.inline):
            return False
        return bool(self.split.code) or any(pair.tests and pair.tests.old.failed for pair in self.test_checks)

    @cached_property
    def taints_base(self) -> str | None:
        """Why a failure on the base may be the change's doing all the same."""
        return taint(self.base, self.head, self.base_config, self.diff) if self.base and self.diff else None

    @property
    def comparable(self) -> bool:
        """Whether both sides' tests are known, so that it can be said which ones tell them apart."""
        whole = all(pair.head.complete and pair.base and pair.base.cases is not None for pair in self.test_checks)
        return whole and not self.branch_run


@dataclass
class Answers:
    """What has been found so far. Each answer holds on its own, as the budget may end at any run."""

    retries: dict[TestKey, RetryResult] = field(default_factory=dict)
    rewritten: dict[TestKey, CrossRunFailure] = field(default_factory=dict)
    hidden_failures: dict[TestKey, CrossRunFailure] = field(default_factory=dict)
    untried_edits: dict[str, str] = field(default_factory=dict)
    idle_tests: dict[TestKey, str] = field(default_factory=dict)
    proofs: dict[TestKey, CrossRunFailure] = field(default_factory=dict)
    proofs_complete: bool = True
    unverified: list[str] = field(default_factory=list)

    def add_note(self, key: TestKey, sentence: str, culprits: tuple[str, ...] = ()) -> None:
        """Add to what is known about a failure, without changing the verdict."""
        known = self.retries.get(key, RetryResult("real"))
        self.retries[key] = known._replace(note=f"{known.note} {sentence}".strip(), culprits=culprits)


def as_reason(detail: str) -> str:
    """Shorten a run's problem, so that it can end a sentence."""
    return clipped(" ".join(detail.split()), 200).rstrip(".")
