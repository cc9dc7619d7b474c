"""Runs one side's tests on the other side's code."""

from collections.abc import Callable, Collection

from baseline_gate.investigate.answers import reason
from baseline_gate.investigate.suite import Trial
from baseline_gate.model.evidence import Crossing
from baseline_gate.stacks.runner import Test
from baseline_gate.workspace.trees import GitTree

Runner = Callable[[GitTree, Collection[Test]], Trial]


def cross(
    run: Runner, tests: Collection[Test], away: GitTree, home: GitTree
) -> tuple[dict[Test, Crossing], dict[Test, str]]:
    """The tests that fail `away` and pass at `home`, and why nothing can be said of some others.

    A second failure rules out chance. The pass rules out the worktree, the date and missing neighbours.
    """
    first = run(away, tests)
    failed = [test for test in tests if first[test].failed]
    again = run(away, failed) if failed else {}
    broken = [test for test in tests if first[test].unloadable or (test in again and again[test].failed)]
    control = run(home, broken) if broken else {}
    found = {test: Crossing(first[test].detail, first[test].failed) for test in broken if control[test].passed}
    unknown = {}
    for test in tests:
        if test in control and test not in found:
            unknown[test] = "in a worktree it does not pass on its own code either"
        elif test not in found and not first[test].passed:
            unknown[test] = "it failed only once" if test in again else reason(first[test].detail or "it was skipped")
    return found, unknown
