"""Which file: finds the smallest set of changed files that, applied to the base, brings a failure about."""

from collections.abc import Callable, Sequence
from typing import Literal

from baseline_gate.investigate.answers import Answers
from baseline_gate.investigate.retrial import Suspect
from baseline_gate.investigate.states import mixed
from baseline_gate.investigate.suite import Suite, Trial
from baseline_gate.model.diff import Diff, FileChange
from baseline_gate.source.paths import is_code, is_test
from baseline_gate.stacks.runner import Test
from baseline_gate.workspace.trees import GitTree

Subset = tuple[int, ...]  # of the changed files
Verdict = Literal["same", "passes", "other"]


def find_culprits(suite: Suite, base: GitTree, diff: Diff, suspects: Sequence[Suspect], answers: Answers) -> None:
    wanted = []
    for suspect in suspects:
        if suspect.fails_alone or suspect.fails_together:
            wanted.append(suspect)
        else:
            answers.remark(suspect.key, "No file could be singled out: it does not fail like this in a worktree.")
    # Source first, since the first half is tried first.
    changes = sorted(diff.changes, key=lambda change: (not is_code(change.name), is_test(change.name)))
    for lone in (True, False):
        group = [suspect for suspect in wanted if suspect.fails_alone == lone]
        search = _Search(suite, base, changes, group, lone)
        for suspect in group:
            answers.remark(suspect.key, *search.explain(suspect))


def smallest(whole: Subset, causes: Callable[[Subset], bool]) -> Subset:
    """Delta debugging: a subset that still `causes` the failure, and from which no single file can be dropped."""
    pieces = 2
    while len(whole) > 1:
        parts = [whole[len(whole) * n // pieces : len(whole) * (n + 1) // pieces] for n in range(pieces)]
        rests = (tuple(item for item in whole if item not in part) for part in parts)
        if found := next(filter(causes, parts), None):
            whole, pieces = found, 2
        elif found := next(filter(causes, rests), None):
            whole, pieces = found, max(pieces - 1, 2)
        elif pieces < len(whole):
            pieces = min(2 * pieces, len(whole))
        else:
            break
    return whole


class _Search:
    """Each mix of files is run once, for all the tests: one bug often breaks many."""

    def __init__(
        self, suite: Suite, base: GitTree, changes: Sequence[FileChange], suspects: Sequence[Suspect], lone: bool
    ) -> None:
        self._suite, self._base, self._changes, self._suspects, self._lone = suite, base, changes, suspects, lone
        self._trials: dict[Subset, Trial] = {}

    def explain(self, suspect: Suspect) -> tuple[str, tuple[str, ...]]:
        if not self._changes or self._verdict(suspect, ()) == "same":
            return "No changed file could be singled out: a worktree of the base fails in the same way.", ()
        found = smallest(tuple(range(len(self._changes))), lambda subset: self._verdict(suspect, subset) == "same")
        paths = tuple(sorted(self._changes[index].name for index in found))
        if len(found) == 1:
            return "", paths
        fewer = [self._verdict(suspect, tuple(other for other in found if other != index)) for index in found]
        if all(verdict == "passes" for verdict in fewer):
            return "These files cannot be separated: it passes without any one of them.", paths
        return "These files cannot be separated: with fewer, it does not run or fails in another way.", paths

    def _verdict(self, suspect: Suspect, subset: Subset) -> Verdict:
        if (test := self._version(suspect, subset)) is None:
            return "other"
        if subset not in self._trials:
            self._trials[subset] = self._run(subset)
        seen = self._trials[subset][test]
        if seen.failed and suspect.failure.matches(seen.detail, brief=True):
            return "same"
        return "passes" if seen.passed else "other"

    def _run(self, subset: Subset) -> Trial:
        paths = {path for index in subset for path in (self._changes[index].old, self._changes[index].new) if path}
        tree = mixed(self._base, self._suite.lab.inquiry.head, paths) if paths else self._base
        tests = [test for suspect in self._suspects if (test := self._version(suspect, subset))]
        return self._suite.alone(tree, tests) if self._lone else self._suite.together(tree, tests)[0]

    def _version(self, suspect: Suspect, subset: Subset) -> Test | None:
        """The test as that mix has it. A new one may also come from a changed table in a file of its own."""
        own = [index for index, change in enumerate(self._changes) if change.new == suspect.test.path]
        if own:
            return suspect.test if own[0] in subset else suspect.partner
        return suspect.partner or suspect.test
