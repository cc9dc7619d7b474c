"""Runs one side's tests on the other side's code.

Edited to pass: the base's versions of edited tests, on the new code. Proof: added and edited tests, on the base's code.
"""

import re
from collections.abc import Collection, Iterable, Mapping

from baseline_gate.investigate.edits import Edits
from baseline_gate.investigate.investigation import Answers, as_reason, paths_of
from baseline_gate.model.cases import Cases, Outcome
from baseline_gate.model.evidence import CrossRunFailure
from baseline_gate.model.words import count
from baseline_gate.source.assertions import assertions
from baseline_gate.source.checked import checks_of
from baseline_gate.source.comments import is_comment
from baseline_gate.source.paths import language_of
from baseline_gate.stacks.tools.runner import Test
from baseline_gate.workspace.mixed_commits import mixed_commit
from baseline_gate.workspace.trees import GitTree


def rewritten_candidates(edits: Edits) -> dict[int, int | None]:
    """Old row to new row, for the tests that the edits may keep from failing. A skipped module's have no new row."""
    pairs, reached = edits.suite.pairs, set(edits.reached("old"))
    rows = {pairs.partners[new]: new for new in pairs.paired_with(reached)}
    rows |= {old: new for old, new in pairs.merged if old in reached}
    # A case may have gone because it fails.
    rows |= {old: new for new, lost in pairs.reduced for old in lost if old in reached}
    candidates: dict[int, int | None] = {old: new for old, new in rows.items() if _may_hide_a_failure(edits, old, new)}
    if edits.split.code:
        candidates |= {old: None for old in pairs.silenced if old in reached and _passed(pairs.old, old)}
    return candidates


def find_rewritten(edits: Edits, rows: Mapping[int, int | None], answers: Answers) -> None:
    """Record the tests whose base versions fail on the new code."""
    suite, pairs = edits.suite, edits.suite.pairs
    tests = {suite.old(old): (old, new) for old, new in rows.items()}
    failed_before = {test for test, (old, _) in tests.items() if pairs.old.fails(old)}
    failures, unknown = _cross_run(edits, tests, edits.undone(), control=edits.base, excused=failed_before)
    for test, failure in failures.items():
        old, new = tests[test]
        if new is None or _is_switched_off(edits, old, new):
            answers.hidden_failures[suite.name, pairs.old.id(old)] = failure
        # A file that does not load fails its untouched tests too, which says nothing about them.
        elif failure.loaded or _was_edited(edits, old, new):
            answers.rewritten.setdefault((suite.name, pairs.new.id(new)), failure)
        else:
            unknown[test] = as_reason(failure.detail)
    for test, why in unknown.items():
        old, new = tests[test]
        if new is None or _is_switched_off(edits, old, new) or _expects_less(edits, old, new):
            answers.untried_edits.setdefault(suite.name, why)
    if unknown:
        what = count(len(unknown), "test in edited files was", "tests in edited files were")
        why = next(iter(unknown.values()))
        answers.unverified.append(f"In `{suite.name}`, {what} not judged by the base's version: {why}.")


def needs_verdict(edits: Edits, rows: Mapping[int, int | None]) -> bool:
    """Whether the base's versions have to run. They need not where the change only puts new tests beside them."""
    return not edits.only_adds_lines or any(new is None or _was_edited(edits, old, new) for old, new in rows.items())


def _may_hide_a_failure(edits: Edits, old: int, new: int) -> bool:
    """Whether the edits, and not the code, may be why a test does not fail now."""
    pairs = edits.suite.pairs
    if _passed(pairs.old, old):
        return bool(edits.split.code) and pairs.new.outcomes[new] in (Outcome.PASSED, Outcome.SKIPPED)
    # Mending the setup of a broken test is a repair. Changing what it expects is a decision.
    return pairs.old.fails(old) and _passed(pairs.new, new) and (edits.changes_data or _expects_less(edits, old, new))


def _passed(cases: Cases, row: int) -> bool:
    return cases.outcomes[row] == Outcome.PASSED


def _expects_less(edits: Edits, old: int, new: int) -> bool:
    """Whether an assertion of the base's version is gone, or one of its values."""
    path = _path(edits, new)
    before, after = list(map(edits.renames.followed, edits.source("old", old))), edits.source("new", new)
    if not checks_of(path, "\n".join(before)).values <= checks_of(path, "\n".join(after)).values:
        return True
    kept = _without_layout(path, after)
    return any(_without_layout(path, [line]) not in kept for line in assertions(path, before))


def _is_switched_off(edits: Edits, old: int, new: int) -> bool:
    """Whether a test is now skipped, or newly marked so that failing counts as passing."""
    if edits.suite.pairs.new.outcomes[new] == Outcome.SKIPPED:
        return True
    syntax = language_of(_path(edits, new)).assertion_syntax
    if syntax is None or not syntax.expects_failure:
        return False
    before, after = "\n".join(edits.source("old", old)), "\n".join(edits.source("new", new))
    return bool(re.search(syntax.expects_failure, after)) and not re.search(syntax.expects_failure, before)


def _path(edits: Edits, new: int) -> str:
    return edits.suite.new_locator.locate(edits.suite.pairs.new, new).path or ""


def proof_candidates(edits: Edits) -> list[int]:
    """The rows of the passing tests that have not been seen to pass on the base as they are now."""
    pairs = edits.suite.pairs
    return [row for row in sorted({*edits.reached("new"), *pairs.added()}) if pairs.new.outcomes[row] == Outcome.PASSED]


def find_proofs(edits: Edits, rows: Iterable[int], answers: Answers) -> None:
    """Record the added and edited tests that fail on the base's code."""
    suite = edits.suite
    tests = {suite.new(row): row for row in rows}
    new_tests_on_old_code = mixed_commit(edits.head, edits.base, paths_of(*edits.split.code))
    failures, unknown = _cross_run(edits, tests, new_tests_on_old_code, control=edits.head)
    # Where tests do not load, the credit goes to the added ones that use a new name, if any can be seen to.
    users = {test for test, failure in failures.items() if not failure.loaded and _adds_a_use(edits, tests[test])}
    for test, failure in failures.items():
        if failure.loaded or test in users or not users:
            answers.proofs[suite.name, test.id] = failure
    if unknown:
        answers.proofs_complete = False
        what = count(len(unknown), "added or edited test was", "added or edited tests were")
        why = next(iter(unknown.values()))
        answers.unverified.append(f"In `{suite.name}`, {what} not judged on the base's code: {why}.")


def _cross_run(
    edits: Edits, tests: Collection[Test], tree: GitTree, *, control: GitTree, excused: Collection[Test] = ()
) -> tuple[dict[Test, CrossRunFailure], dict[Test, str]]:
    """The tests that fail on `tree` and pass on `control`, and why nothing can be said of some others.

    A second failure rules out chance. The pass rules out the worktree, the date and missing neighbours.
    The `excused` tests are known to fail on `control`, and need no pass.
    """
    first = edits.run(tree, tests)
    failed = [test for test in tests if first[test].failed]
    second = edits.run(tree, failed) if failed else {}
    broken = [test for test in tests if first[test].unloadable or (test in second and second[test].failed)]
    doubted = [test for test in broken if test not in excused]
    on_control = edits.run(control, doubted) if doubted else {}
    confirmed = set(broken).difference(doubted).union(test for test in doubted if on_control[test].passed)
    failures, unknown = {}, {}
    for test in tests:
        if test in confirmed:
            failures[test] = CrossRunFailure(first[test].detail, loaded=first[test].failed)
        elif test in on_control:
            unknown[test] = "in a worktree it does not pass on its own code either"
        elif test in second:
            unknown[test] = "it failed only once"
        elif not first[test].passed:
            unknown[test] = as_reason(first[test].detail or "it was skipped")
    return failures, unknown


def _was_edited(edits: Edits, old: int, new: int) -> bool:
    """Whether the test's own lines changed, beyond its name, its layout and the code's renames."""
    before, after, pairs = edits.source("old", old), edits.source("new", new), edits.suite.pairs
    if pairs.old.names[old] != pairs.new.names[new] and min(len(before), len(after)) > 1:
        before, after = before[1:], after[1:]
    path = _path(edits, new)
    return _without_layout(path, map(edits.renames.followed, before)) != _without_layout(path, after)


def _without_layout(path: str, lines: Iterable[str]) -> str:
    """The lines as one text, without white space and comment lines."""
    return "".join("".join(line.split()) for line in lines if not is_comment(path, line))


def _adds_a_use(edits: Edits, row: int) -> bool:
    """Whether the test is new and uses a name that only the new code declares."""
    if edits.suite.pairs.before(row) is not None:
        return False
    words = re.findall(r"\w+", "\n".join(edits.source("new", row)))
    return not edits.renames.introduced.isdisjoint(words)
