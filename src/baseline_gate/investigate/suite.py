"""Runs one check's tests on any commit, and says for each test what the run showed."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from baseline_gate.investigate.investigation import Investigation
from baseline_gate.investigate.selectors import MAX_COMMAND, as_rerun, rerun_command, test_at
from baseline_gate.investigate.timed_worktree import TimedWorktree
from baseline_gate.model.cases import Cases, Outcome
from baseline_gate.model.config import SETUP, Check
from baseline_gate.model.snapshot import CheckResult
from baseline_gate.pairing.case_pairs import UNPAIRED, CasePairs
from baseline_gate.pairing.locate import Locator, locator
from baseline_gate.pairing.lookup import Lookup
from baseline_gate.stacks.tools.runner import Test
from baseline_gate.workspace.quoting import takes_any_text
from baseline_gate.workspace.trees import GitTree


class RunResult(NamedTuple):
    """What one run shows of one test. With no outcome, it shows nothing, and `detail` says why."""

    outcome: Outcome | None
    detail: str = ""
    unloadable: bool = False  # its file failed at import, or the code did not compile

    @property
    def passed(self) -> bool:
        return self.outcome in (Outcome.PASSED, Outcome.FLAKY)

    @property
    def failed(self) -> bool:
        return self.outcome == Outcome.FAILED


RunResults = dict[Test, RunResult]


@dataclass(frozen=True)
class Suite:
    """One check's tests on both sides, and the ways to run them again."""

    investigation: Investigation
    worktree: TimedWorktree
    name: str
    pairs: CasePairs

    @property
    def check(self) -> Check:
        return self.investigation.config.checks[self.name]

    def new(self, row: int) -> Test:
        return test_at(self.new_locator, self.pairs.new, row)

    def old(self, row: int) -> Test:
        return test_at(self.old_locator, self.pairs.old, row)

    def base_version(self, row: int) -> Test | None:
        """The base's version of a test of the head."""
        return None if self.pairs.partners[row] == UNPAIRED else self.old(self.pairs.partners[row])

    @cached_property
    def new_locator(self) -> Locator:
        head = self.investigation.head
        return locator(head, head.repo.prefix)

    @cached_property
    def old_locator(self) -> Locator:
        base = self.investigation.base or self.investigation.head
        return locator(base, base.repo.prefix)

    def run_alone(self, tree: GitTree, tests: Iterable[Test], *, ignored_files: bool = True) -> RunResults:
        """Run just these tests. One bad id or file makes some runners run nothing, so the rest go file by file."""
        tests = list(dict.fromkeys(tests))
        runs = {test: RunResult(None, "its file is not there") for test in tests if _is_absent(test, tree)}
        present = [test for test in tests if test not in runs]
        runs |= self._run_selection(tree, present, ignored_files, wide=False)
        missed_by_file = defaultdict(list)
        for test in present:
            if runs[test].outcome is None:
                missed_by_file[test.path or test.suite].append(test)
        for missed in missed_by_file.values():
            if len(missed_by_file) > 1 or not runs[missed[0]].unloadable:
                runs |= self._run_selection(tree, missed, ignored_files, wide=True)
        return runs

    def run_whole(self, tree: GitTree, tests: Iterable[Test]) -> tuple[RunResults, CheckResult]:
        """Run the whole suite, by the command that `tree` has for it."""
        check = self.worktree.config(tree).checks.get(self.name, self.check)
        if check.run is None:
            result = CheckResult(self.name, check.kind, "not-run", problem="the check has no `run` command")
        else:
            result = self.worktree.run(tree, self.name, check)
        return self._read(result, tests), result

    def _run_selection(self, tree: GitTree, tests: Sequence[Test], ignored_files: bool, *, wide: bool) -> RunResults:
        """Run `rerun` for the tests, in halves if the command is too long."""
        command = rerun_command(self.check, tests, tree.repo.prefix, wide=wide)
        if command and len(command.encode(errors="replace")) <= MAX_COMMAND:
            check = as_rerun(self.check, command)
            return self._read(self.worktree.run(tree, self.name, check, ignored_files=ignored_files), tests)
        if command and len(tests) > 1:
            half = len(tests) // 2
            first = self._run_selection(tree, tests[:half], ignored_files, wide=wide)
            return first | self._run_selection(tree, tests[half:], ignored_files, wide=wide)
        why = "`rerun` cannot select it"
        if not takes_any_text(self.check.rerun or "", "{tests}"):
            why += "; make `{tests}` a plain argument of the command, outside quotes"
        return {} if wide else dict.fromkeys(tests, RunResult(None, why))

    def _read(self, result: CheckResult, tests: Iterable[Test]) -> RunResults:
        """Look the tests up in a run's result, which may be that of a failed setup or build."""
        usable = result.name == self.name and not result.ran_checkout_code
        cases = result.cases if usable and result.cases else Cases()
        lookup = Lookup(cases)
        runs, not_listed = {}, _not_listed(result)
        for test in tests:
            row = lookup.row(test.plain_id, test.namesake)
            runs[test] = not_listed if row is None else RunResult(cases.outcome(row), cases.details.get(row, ""))
        return runs


def _not_listed(result: CheckResult) -> RunResult:
    """The result of a test that the run's report does not list."""
    if result.name == SETUP:
        return RunResult(None, "`setup` failed in the worktree")
    ended = result.exit_code is not None and result.exit_code < 126  # and was neither killed nor missing
    if result.kind == "build":
        return RunResult(None, f"the build `{result.name}` failed: {result.problem or result.output}", unloadable=ended)
    problems = result.cases.problems if result.cases is not None else []
    unloadable = ended and any(problem.kind == "unloadable" for problem in problems)
    return RunResult(None, result.problem or "the run's report does not list it", unloadable)


def _is_absent(test: Test, tree: GitTree) -> bool:
    return bool(test.path) and test.path not in tree.paths
