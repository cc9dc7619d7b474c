"""Makes the assertions of a new test fail, where it is in doubt whether they run or whether their failure counts."""

from collections import defaultdict
from collections.abc import Mapping

from baseline_gate.investigate.investigation import Answers
from baseline_gate.investigate.suite import Suite
from baseline_gate.model.cases import Outcome
from baseline_gate.model.mutants import Edit, edited
from baseline_gate.model.words import count
from baseline_gate.pairing.names import family
from baseline_gate.pairing.strength import RANKS
from baseline_gate.pairing.weakenings import Version, Versions
from baseline_gate.source.asserting.files import ParsedTree
from baseline_gate.source.asserting.reading import Assertion
from baseline_gate.source.mutants.markers import failure_edits
from baseline_gate.stacks.code.syntax import upwards
from baseline_gate.workspace.mixed_commits import mixed_commit

_MOST_TESTS = 500  # added ones that are read; the rows of a parametrized test count as one


def doubtful_tests(suite: Suite, answers: Answers) -> dict[Version, list[int]]:
    """The added tests that have assertions in doubt, each with its passing rows."""
    cases, versions = suite.pairs.new, Versions(ParsedTree(suite.investigation.head))
    found = defaultdict(list)
    for row in _rows_to_read(suite, answers):
        block = suite.new_locator.block(cases, row)
        version = versions.version(block.path, block.line) if block and not block.example else None
        if version and _in_doubt(version):
            found[version].append(row)
    return dict(found)


def find_idle(suite: Suite, tests: Mapping[Version, list[int]], answers: Answers) -> None:
    """Record the tests that pass although each of those assertions fails when it is reached."""
    head = suite.investigation.head
    edits: dict[str, set[Edit]] = defaultdict(set)
    for version in tests:
        places = [each.node for each in _in_doubt(version) if each.node]
        edits[version.file.path].update(failure_edits(version.file.path, version.file.data, places))
    sources = {version.file.path: version.file.data for version in tests}
    texts = {path: edited(sources[path], list(edits[path])) for path in edits}
    failing = mixed_commit(head, head, texts, texts)
    runs = suite.run_alone(failing, [suite.new(row) for rows in tests.values() for row in rows])
    for version, rows in tests.items():
        if all(runs[suite.new(row)].passed for row in rows):
            answers.idle_tests[suite.name, suite.pairs.new.id(rows[0])] = _in_doubt(version)[0].source


def _rows_to_read(suite: Suite, answers: Answers) -> list[int]:
    """The passing rows of the first added tests. A test keeps all its rows, since any one may reach an assertion."""
    cases, tests = suite.pairs.new, defaultdict(list)
    for row in suite.pairs.added():
        if cases.outcomes[row] == Outcome.PASSED:
            tests[cases.suites[row], family(cases.names[row])].append(row)
    if len(tests) > _MOST_TESTS:
        answers.unverified.append(
            f"In `{suite.name}`, it is not known whether the assertions of "
            f"{count(len(tests) - _MOST_TESTS, 'added test')} can fail: only the first {_MOST_TESTS} are read."
        )
    return [row for rows in list(tests.values())[:_MOST_TESTS] for row in rows]


def _in_doubt(test: Version) -> list[Assertion]:
    """The assertions of a test that checks values only under conditions or in callbacks, or else those in its loops."""
    telling = [each for each in test.live if RANKS[each.claim.kind] > RANKS["exists"]]
    guarded = [each for each in telling if _is_guarded(each, test)]
    return guarded if len(guarded) == len(telling) else [each for each in guarded if each.rows == ()]


def _is_guarded(assertion: Assertion, test: Version) -> bool:
    """Whether a passing test may not have run an assertion. A bare failure is meant not to run."""
    if assertion.node is None or not assertion.claim.operands:
        return False
    if assertion.conditions or assertion.rows == ():
        return True
    syntax = test.file.syntax
    inside = (node for node in upwards(assertion.node) if node.start_byte > test.node.start_byte)
    functions = sum(node.type in (*syntax.functions, *syntax.closures) for node in inside)
    own_body = int(test.node.type in syntax.calls)  # a test with a title has a closure as its body
    # The closure of a subtest, or of a loop over rows that are written out, always runs.
    return functions > own_body and not (assertion.rows or test.file.language.subtest_space)
