"""Runs the tests on mutants of the changed lines, to learn whether they would notice if those lines were wrong."""

from collections.abc import Mapping, Sequence

from baseline_gate.investigate.investigation import Investigation, as_reason
from baseline_gate.investigate.mutants.altered_worktree import AlteredWorktree
from baseline_gate.investigate.mutants.plan import plan_mutants
from baseline_gate.investigate.mutants.trials import Trials
from baseline_gate.investigate.timed_worktree import OutOfTime, TimedWorktree
from baseline_gate.model.errors import GateError
from baseline_gate.model.mutants import Mutant, MutantResult, unchecked_functions
from baseline_gate.workspace.host import Log

_WORST_FIRST = ("untried", "survived", "unreached")


def try_mutants(investigation: Investigation) -> list[MutantResult]:
    """Try as many mutants as `investigation.seconds` allows. The checks' own verdict stands whatever goes wrong."""
    plan = plan_mutants(investigation)
    log = investigation.head.repo.host.log
    results: dict[Mutant, MutantResult] = {}
    why = f"the time budget ran out (`mutation-seconds` is {investigation.seconds:g})"
    with TimedWorktree(investigation) as timed:
        worktree = AlteredWorktree(investigation, timed)
        trials = {
            pair.name: Trials(investigation, worktree, pair, [each for each in plan if pair.name in plan[each]])
            for pair in investigation.pairs
        }
        try:
            _try_all({mutant: [trials[name] for name in plan[mutant]] for mutant in plan}, results, log)
        except OutOfTime:
            pass
        except (GateError, OSError) as error:
            why = as_reason(str(error))
    return [results.get(mutant) or MutantResult(mutant, "untried", why=why) for mutant in plan]


def _try_all(plan: Mapping[Mutant, Sequence[Trials]], results: dict[Mutant, MutantResult], log: Log) -> None:
    """Fill `results` in. Once a function is shown to be checked, its other mutants wait, since they cannot warn."""

    def try_next(mutant: Mutant) -> None:
        with log.running(f"mutant {len(results) + 1} of {len(plan)}: {mutant.path}:{mutant.line}"):
            results[mutant] = _try_one(mutant, plan[mutant])

    checked = set()
    for mutant in plan:
        if mutant.function not in checked:
            try_next(mutant)
            if results[mutant].fate == "caught":
                checked.add(mutant.function)
    for trials in dict.fromkeys(each for checks in plan.values() for each in checks):
        _confirm_unchecked(trials, results)
    for mutant in plan:
        if mutant not in results:
            try_next(mutant)


def _try_one(mutant: Mutant, checks: Sequence[Trials]) -> MutantResult:
    """A mutant survives only if no check catches it."""
    results = []
    for trials in checks:
        result = trials.run(mutant)
        if result.fate in ("caught", "unbuilt"):
            return result
        results.append(result)
    untried = MutantResult(mutant, "untried", why="no check of tests has a command that ran to its end")
    return min(results, key=lambda result: _WORST_FIRST.index(result.fate), default=untried)


def _confirm_unchecked(trials: Trials, results: dict[Mutant, MutantResult]) -> None:
    """Before a function is called unchecked, let all tests see its survivors.

    A selection can miss a test, such as one that gets the function's result from a cache. One run clears them all.
    """
    survivors = [mutant for each in unchecked_functions(list(results.values())).values() for mutant in each]
    doubtful = [mutant for mutant in survivors if mutant in trials.tried_on_a_selection]
    if not doubtful or trials.run_whole(doubtful).fate == "survived":
        return
    for mutant in doubtful:
        del results[mutant]  # they stay untried if the budget ends here
    for mutant in doubtful:
        results[mutant] = trials.run_whole([mutant])
