"""Which runs a mutant gets, with a scripted worktree in the place of runs that would take minutes."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from baseline_gate.investigate.investigation import Investigation
from baseline_gate.investigate.mutants.trials import Trials
from baseline_gate.model.config import Config
from baseline_gate.model.reach import Reach
from tests.rules.test_mutants import mutant
from tests.support.results import ran
from tests.support.scenario import Commit, facts_of

MUTANT = mutant("f", 2)
NEAR, OTHERS = "test_a::test_f", [f"test_b::test_{number}" for number in range(9)]
FILES = {"a.py": "", "test_a.py": "def test_f(): ...\n", "test_b.py": ""}
CONFIG = Config.model_validate({"checks": {"tests": {"run": "pytest", "rerun": "pytest {tests}"}}})


class Worktree:
    """A suite of 20 seconds in which one test reaches the mutant, and takes as long as it is told to."""

    def __init__(self, usual_seconds, mutated_seconds):
        self.seconds = {False: usual_seconds, True: mutated_seconds}
        self.commands = []

    def trace(self, name, check, mutants):
        self.commands.append(check.run)
        tests = [NEAR, *OTHERS] if "test_b.py" in check.run else [NEAR]
        return replace(ran(*tests), seconds=20), Reach({"a.py": {NEAR: 1 << MUTANT.line}})

    def run(self, name, check, mutants, *, build):
        seconds = self.seconds[bool(mutants)]
        if seconds > check.timeout:
            return replace(ran(), exit_code=None, seconds=check.timeout)
        return replace(ran(NEAR), seconds=seconds)


def tried(worktree, budget):
    commit = Commit(FILES, tests=replace(ran(NEAR, *OTHERS), seconds=20))
    facts = facts_of(commit, commit.changed())
    commit.tree.repo = SimpleNamespace(prefix="")
    sides = {"head": commit.tree, "base": commit.tree, "config": CONFIG, "base_config": CONFIG}
    investigation = Investigation(**sides, diff=facts.diff, pairs=facts.pairs, seconds=budget, branch_run=False)
    return Trials(investigation, worktree, facts.pairs[0], [MUTANT]).run(MUTANT)


@pytest.mark.parametrize(("usual", "mutated", "fate"), [(1, 1, "survived"), (1, 30, "caught"), (15, 15, "survived")])
def test_a_slow_test_is_not_taken_for_a_hang(usual, mutated, fate):
    assert tried(Worktree(usual, mutated), budget=60).fate == fate


def test_a_suite_that_outlasts_the_budget_runs_in_part_and_leaves_no_survivor():
    worktree = Worktree(1, 1)
    assert tried(worktree, budget=20).fate == "untried"
    assert worktree.commands == ["pytest test_a.py"]
