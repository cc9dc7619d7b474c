"""Asks the questions in order, most decisive first, and says which were left open."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import Enum
from functools import partial
from typing import NamedTuple

from baseline_gate.investigate.base_retries import retry_on_base, sample_base
from baseline_gate.investigate.cross_runs import (
    find_proofs,
    find_rewritten,
    needs_verdict,
    proof_candidates,
    rewritten_candidates,
)
from baseline_gate.investigate.culprits import find_culprits
from baseline_gate.investigate.edits import Edits
from baseline_gate.investigate.failing import FailingTest, newly_failing
from baseline_gate.investigate.investigation import Answers, Investigation, as_reason
from baseline_gate.investigate.renames import Renames
from baseline_gate.investigate.retries import retry_on_head
from baseline_gate.investigate.selectors import rerun_command
from baseline_gate.investigate.suite import Suite
from baseline_gate.investigate.timed_worktree import OutOfTime, TimedWorktree
from baseline_gate.model.diff import Diff
from baseline_gate.model.errors import GateError
from baseline_gate.model.evidence import Evidence
from baseline_gate.workspace.trees import GitTree

_SHORT_COMMAND = 400  # characters; a longer selection is made by file
_LONGEST_COMMAND = 2000  # beyond it, the whole check's command is easier to paste


class Topic(Enum):
    """What a question is about, with the words that the log and the report use for it."""

    FLAKY = "whether the failing tests are flaky"
    FAILS_ON_BASE = "whether the failing tests fail on the base now"
    STEADY_ON_BASE = "whether the unsteady tests are steady on the base"
    REWRITTEN = "whether the edited tests' base versions still pass"
    CULPRITS = "which files cause the failures"
    IDLE = "whether the added tests' assertions can fail"
    PROOF = "whether the added or edited tests fail without this change"


class Question(NamedTuple):
    suite: Suite
    topic: Topic
    answer: Callable[[Answers], None]
    is_needed: bool = False  # the change lacks evidence while it is open


def answer_questions(investigation: Investigation) -> Evidence:
    """Answer as many questions as the time budget allows."""
    answers = Answers()
    left_open: dict[tuple[str, str], list[str]] = defaultdict(list)
    with TimedWorktree(investigation) as worktree:
        suites = [
            Suite(investigation, worktree, pair.name, pair.tests) for pair in investigation.test_checks if pair.tests
        ]
        failing = {suite.name: newly_failing(suite) for suite in suites}
        for question in _questions(investigation, suites, failing, answers):
            obstacle = _try_to_answer(investigation, question, answers)
            if obstacle:
                left_open[question.suite.name, obstacle].append(question.topic.value)
                if question.is_needed and _is_configured(investigation, question):
                    answers.untried_edits[question.suite.name] = obstacle
                if question.topic is Topic.PROOF:
                    answers.proofs_complete = False
    gaps = [f"In `{name}`, it is not known {'; '.join(topics)}: {why}." for (name, why), topics in left_open.items()]
    commands = {suite.name: _reproduce_command(suite, failing[suite.name], answers) for suite in suites}
    return Evidence(
        retries=answers.retries,
        reproduce={name: command for name, command in commands.items() if command},
        rewritten=answers.rewritten,
        hidden_failures=answers.hidden_failures,
        untried_edits=answers.untried_edits,
        idle_tests=answers.idle_tests,
        proofs=answers.proofs,
        proofs_complete=answers.proofs_complete,
        settled=frozenset(name for name, tests in failing.items() if _is_settled(tests)),
        unverified=(*answers.unverified, *gaps),
    )


def _questions(
    investigation: Investigation,
    suites: Sequence[Suite],
    failing: Mapping[str, Sequence[FailingTest]],
    answers: Answers,
) -> Iterator[Question]:
    """Yield the questions one by one, since an answer may settle later ones."""
    pairs = {pair.name: pair for pair in investigation.test_checks}
    complete = [suite for suite in suites if pairs[suite.name].head.complete]
    yield from _about_chance(investigation, complete, failing)

    base, diff = investigation.base, investigation.diff
    if investigation.branch_run or base is None or diff is None:
        return
    known_on_base = {name for name, pair in pairs.items() if pair.base and pair.base.cases is not None}
    compared = [suite for suite in complete if suite.name in known_on_base]
    for suite in compared:
        blamed = _blamed(failing[suite.name])
        if any(failure.base_version for failure in blamed):
            yield Question(suite, Topic.FAILS_ON_BASE, partial(retry_on_base, suite, base, blamed))

    edited = _edits(investigation, compared, base, diff)
    for edits in edited:
        old_rows = rewritten_candidates(edits)
        if old_rows:
            answer = partial(find_rewritten, edits, old_rows)
            yield Question(edits.suite, Topic.REWRITTEN, answer, is_needed=needs_verdict(edits, old_rows))
    for suite in compared:
        blamed = _blamed(failing[suite.name])
        if blamed:
            yield Question(suite, Topic.CULPRITS, partial(find_culprits, suite, base, diff, blamed))
    for edits in edited:
        if edits.suite.pairs.added():
            yield from _about_added_tests(edits.suite, answers)
    for edits in edited:
        new_rows = proof_candidates(edits) if investigation.changes_code_and_tests else []
        if new_rows:
            yield Question(edits.suite, Topic.PROOF, partial(find_proofs, edits, new_rows))


def _about_chance(
    investigation: Investigation, suites: Sequence[Suite], failing: Mapping[str, Sequence[FailingTest]]
) -> Iterator[Question]:
    for suite in suites:
        if failing[suite.name]:
            yield Question(suite, Topic.FLAKY, partial(retry_on_head, suite, failing[suite.name]))
    for suite in suites:
        unsteady = [each for each in failing[suite.name] if each.unsteady and each.base_version and not each.flaky]
        if unsteady and investigation.base:
            yield Question(suite, Topic.STEADY_ON_BASE, partial(sample_base, suite, investigation.base, unsteady))


def _about_added_tests(suite: Suite, answers: Answers) -> Iterator[Question]:
    from baseline_gate.investigate.idle_assertions import doubtful_tests, find_idle  # its readers are slow to load

    doubtful = doubtful_tests(suite, answers)
    if doubtful:
        yield Question(suite, Topic.IDLE, partial(find_idle, suite, doubtful))


def _blamed(failing: Sequence[FailingTest]) -> list[FailingTest]:
    """The steady failures that, so far, only the change can explain."""
    return [failure for failure in failing if not failure.unsteady and not failure.fails_on_base]


def _is_settled(failing: Sequence[FailingTest]) -> bool:
    """Whether the base was asked about each failure that it might share."""
    return all(failure.tried_on_base for failure in _blamed(failing) if failure.base_version)


def _edits(investigation: Investigation, suites: Sequence[Suite], base: GitTree, diff: Diff) -> list[Edits]:
    if not investigation.edits_may_hide_failures:
        return []
    renames = Renames(diff, investigation.split.code)
    return [Edits(suite, base, investigation.split, renames) for suite in suites]


def _can_run(question: Question) -> bool:
    """Whether the check has a command for the question. The base's tests can run with the whole check too."""
    check = question.suite.check
    return bool(check.rerun or (check.run and question.topic is Topic.REWRITTEN))


def _is_configured(investigation: Investigation, question: Question) -> bool:
    """Whether the user has asked for such questions to be answered."""
    return _can_run(question) and bool(investigation.seconds)


def _try_to_answer(investigation: Investigation, question: Question, answers: Answers) -> str | None:
    """Answer a question, or return what prevented that. The reports' own verdict stands whatever goes wrong here."""
    if not _can_run(question):
        return "the check has no `rerun` command"
    if not investigation.seconds:
        return "`investigate-seconds` is 0"
    try:
        with investigation.head.repo.host.log.running(f"{question.suite.name}: finding out {question.topic.value}"):
            question.answer(answers)
    except OutOfTime:
        return f"the time budget ran out (`investigate-seconds` is {investigation.seconds:g})"
    except (GateError, OSError) as error:
        return as_reason(str(error))
    return None


def _reproduce_command(suite: Suite, failing: Sequence[FailingTest], answers: Answers) -> str | None:
    """The command that runs just the real failures, or None where only the whole suite's command will do."""
    excused = {key for key, result in answers.retries.items() if result.verdict != "real"}
    real = [failure for failure in failing if failure.key not in excused]
    if any(failure.in_suite and not all(run.failed for run in failure.alone) for failure in real):
        return None
    tests = [failure.test for failure in real]
    folder = suite.investigation.head.repo.prefix
    exact = rerun_command(suite.check, tests, folder)
    if exact and len(exact) <= _SHORT_COMMAND:
        return exact
    shortest = min(filter(None, [exact, rerun_command(suite.check, tests, folder, wide=True)]), key=len, default=None)
    return shortest if shortest and len(shortest) <= _LONGEST_COMMAND else None
