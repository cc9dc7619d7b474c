"""Runs one check's tests in the lab, and says for each what was really seen."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from baseline_gate.investigate.lab import Lab
from baseline_gate.investigate.selectors import rerun_command, test_at
from baseline_gate.model.cases import Cases, Outcome
from baseline_gate.model.config import SETUP, Check
from baseline_gate.model.snapshot import CheckResult
from baseline_gate.pairing import names
from baseline_gate.pairing.cases import UNPAIRED, CasePairs
from baseline_gate.pairing.locate import Locator, locator
from baseline_gate.stacks.runner import Test
from baseline_gate.workspace.trees import GitTree

_MAX_COMMAND = 100_000  # bytes; a command is one argument of bash, and Linux allows those 128 KiB
_FOREIGN = "from the working tree"  # how `run_check` says that the user's checkout ran, and not this commit


@dataclass(frozen=True, slots=True)
class Seen:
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


Trial = dict[Test, Seen]


@dataclass(frozen=True)
class Suite:
    lab: Lab
    name: str
    pairs: CasePairs

    @property
    def check(self) -> Check:
        return self.lab.inquiry.config.checks[self.name]

    def new(self, row: int) -> Test:
        return test_at(self.new_locator, self.pairs.new, row)

    def old(self, row: int) -> Test:
        return test_at(self.old_locator, self.pairs.old, row)

    def partner(self, row: int) -> Test | None:
        """The base's version of a test of the head."""
        return None if self.pairs.partners[row] == UNPAIRED else self.old(self.pairs.partners[row])

    @cached_property
    def new_locator(self) -> Locator:
        return locator(self.lab.inquiry.head, self.lab.inquiry.head.repo.prefix)

    @cached_property
    def old_locator(self) -> Locator:
        return locator(self.lab.inquiry.base or self.lab.inquiry.head, self.lab.inquiry.head.repo.prefix)

    def alone(self, tree: GitTree, tests: Iterable[Test], *, bare: bool = False) -> Trial:
        """Run just these tests. One bad id or file makes some runners run nothing, so the rest go file by file."""
        tests = list(dict.fromkeys(tests))
        trial = {test: Seen(None, "its file is not there") for test in tests if _is_absent(test, tree)}
        trial |= self._selected(tree, [test for test in tests if test not in trial], bare, wide=False)
        files = defaultdict(list)
        for test in tests:
            if trial[test].outcome is None and not _is_absent(test, tree):
                files[test.path or test.suite].append(test)
        for group in files.values():
            if len(files) > 1 or not trial[group[0]].unloadable:
                trial |= self._selected(tree, group, bare, wide=True)
        return trial

    def together(self, tree: GitTree, tests: Iterable[Test]) -> tuple[Trial, CheckResult]:
        """Run the whole suite, by the command that `tree` has for it."""
        check = self.lab.config(tree).checks.get(self.name, self.check)
        if check.run is None:
            result = CheckResult(self.name, check.kind, "not-run", problem="the check has no `run` command")
        else:
            result = self.lab.run(tree, self.name, check)
        return self._read(result, tests), result

    def _selected(self, tree: GitTree, tests: Sequence[Test], bare: bool, *, wide: bool) -> Trial:
        command = rerun_command(self.check, tests, tree.repo.prefix, wide=wide)
        if command and len(command.encode(errors="replace")) <= _MAX_COMMAND:
            # A rerun seldom measures coverage, so only the reports that it names are expected, if it names any.
            named = tuple(report for report in self.check.reports if report in (self.check.rerun or ""))
            check = self.check.model_copy(update={"run": command, "reports": named or self.check.reports})
            return self._read(self.lab.run(tree, self.name, check, bare=bare), tests)
        if command and (half := len(tests) // 2):
            first = self._selected(tree, tests[:half], bare, wide=wide)
            return first | self._selected(tree, tests[half:], bare, wide=wide)
        return {} if wide else dict.fromkeys(tests, Seen(None, "`rerun` cannot select it"))

    def _read(self, result: CheckResult, tests: Iterable[Test]) -> Trial:
        usable = result.name == self.name and _FOREIGN not in result.problem
        cases = result.cases if usable and result.cases else Cases()
        rows = {cases.id(row): row for row in range(len(cases))}
        rows = {names.stable(test): row for test, row in rows.items()} | rows
        trial, unseen = {}, _unseen(result)
        for test in tests:
            row = rows.get(test.id, rows.get(names.stable(test.id)))
            trial[test] = unseen if row is None else Seen(cases.outcome(row), cases.details.get(row, ""))
        return trial


def _unseen(result: CheckResult) -> Seen:
    if result.name == SETUP:
        return Seen(None, "`setup` failed in the worktree")
    ended = result.exit_code is not None and result.exit_code < 126  # and was neither killed nor missing
    if result.kind == "build":
        return Seen(None, f"the build `{result.name}` failed: {result.problem or result.output}", ended)
    problems = result.cases.problems if result.cases is not None else []
    unloadable = ended and any(problem.kind == "unloadable" for problem in problems)
    return Seen(None, result.problem or "the run's report does not list it", unloadable)


def _is_absent(test: Test, tree: GitTree) -> bool:
    return bool(test.path) and test.path not in tree.paths
