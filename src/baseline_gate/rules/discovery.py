"""Keeps discovery's mistakes from being charged to a change, and from passing for evidence."""

import json
import posixpath
import re
from collections.abc import Iterator

from baseline_gate.model.config import SETUP, sub_project
from baseline_gate.model.discovery import Obstacle
from baseline_gate.model.snapshot import CheckResult
from baseline_gate.model.words import clipped, listed
from baseline_gate.pairing.comparison import CheckPair
from baseline_gate.rules.facts import Facts
from baseline_gate.source.paths import holds_tests, is_sample

_CALL_OR_BLOCK = re.compile(r"[({]|\bdo$|^\s*assert")
_TESTS_TABLE = '[checks.tests]\nrun = "the command that runs the tests"\nreports = ["the report that it writes"]'


def never_worked(facts: Facts, pair: CheckPair) -> bool:
    """Whether discovery chose this command, and it fails in the same way on the base."""
    if facts.omissions is None or facts.branch_run or facts.base_config is None:
        return False
    if pair.name != SETUP and pair.name not in facts.base_config.checks:
        return False  # the base was not set up for it
    if pair.head.status == "error":
        return facts.baseline.broken.get(pair.name) == "error"
    return pair.head.failed_outright and pair.base is not None and pair.base.failed_outright


def obstacle(facts: Facts) -> Obstacle | None:
    """Why there can be no verdict, if so."""
    return next((each for each in _obstacles(facts) if _prevents_verdict(facts, each)), None)


def _obstacles(facts: Facts) -> Iterator[Obstacle]:
    """Why the discovered checks say nothing about the tests of the project, or of a sub-project."""
    if facts.omissions is None:
        return
    yield from facts.omissions.obstacles
    for pair in facts.pairs:
        if pair.head.kind in ("build", "tests") and never_worked(facts, pair):
            yield _failing(facts, pair.head, "fails")
        if pair.base and _all_failed(pair.base) and _all_failed(pair.head):
            yield _failing(facts, pair.head, "passes no test")
    files = [] if facts.quick or _may_have_tested(facts) else _test_files(facts)
    if files:
        yield Obstacle(f"No discovered command runs the tests in {listed(files)}.", _TESTS_TABLE)


def _prevents_verdict(facts: Facts, obstacle: Obstacle) -> bool:
    """A sub-project's obstacle does so only if the change touches it, or if no other tests passed."""
    if not obstacle.folder or facts.diff is None:
        return True
    prefix = posixpath.join(facts.folder, obstacle.folder, "")
    is_touched = any(path.startswith(prefix) for path in facts.diff.paths)
    heads = [pair.head for pair in facts.pairs if pair.head.kind == "tests" and pair.head.complete]
    return is_touched or not any(head.status == "pass" or (head.cases and head.cases.passed) for head in heads)


def _all_failed(result: CheckResult) -> bool:
    return bool(result.cases and result.cases.failed and not result.cases.passed)


def _may_have_tested(facts: Facts) -> bool:
    """Whether a test ran, or a check that does not list its tests may have run one."""
    heads = [pair.head for pair in facts.pairs if pair.head.kind == "tests"]
    return any(head.cases is None or not head.complete or head.cases.passed + head.cases.failed for head in heads)


def _test_files(facts: Facts) -> list[str]:
    """The project's test files, other than stubs, which have no call and no block."""
    tree = facts.tree
    if tree is None:
        return []
    paths = [path for path in tree.paths if facts.is_inside(path) and holds_tests(path)]
    own = [path for path in paths if not is_sample(path.removeprefix(f"{facts.folder}/"))]
    return sorted(path for path in own if any(map(_CALL_OR_BLOCK.search, tree.lines(path))))


def _failing(facts: Facts, result: CheckResult, how: str) -> Obstacle:
    details = result.cases.details.values() if result.cases else ()
    last_words = (result.output or next(iter(details), "")).strip().splitlines()[-10:]
    ending = "\n".join(clipped(line, 300) for line in [result.problem, *last_words] if line)
    cause = f"The discovered `{result.name}` {how}, here and on the base.\n{ending}".rstrip()
    lines = ['setup = "the command that installs what the checks need"']
    if result.name != SETUP:
        check = facts.head_config.checks[result.name]
        lines += ["", f"[checks.{json.dumps(result.name)}]", f'kind = "{check.kind}"', f"run = {json.dumps(check.run)}"]
        if check.reports:
            lines.append(f"reports = {json.dumps(check.reports)}")
    return Obstacle(cause, "\n".join(lines), sub_project(result.name, result.command))
