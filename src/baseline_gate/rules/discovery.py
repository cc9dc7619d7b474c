"""Keeps discovery's mistakes from being charged to a change, and from passing for evidence."""

import json

from baseline_gate.model.config import SETUP
from baseline_gate.model.discovery import Obstacle
from baseline_gate.model.snapshot import CheckResult
from baseline_gate.model.words import clipped, listed
from baseline_gate.pairing.comparison import CheckPair
from baseline_gate.rules.facts import Facts
from baseline_gate.source.paths import holds_tests, is_sample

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
    """Why the discovered checks say nothing about the project's tests, if so."""
    if facts.omissions is None:
        return None
    if facts.omissions.obstacles:
        return facts.omissions.obstacles[0]
    for pair in facts.pairs:
        if pair.head.kind in ("build", "tests") and never_worked(facts, pair):
            return _failing(facts, pair.head, "fails")
        if pair.base and _all_failed(pair.base) and _all_failed(pair.head):
            return _failing(facts, pair.head, "passes no test")
    files = [] if facts.quick or _may_have_tested(facts) else _test_files(facts)
    if files:
        return Obstacle(f"No discovered command runs the tests in {listed(files)}.", _TESTS_TABLE)
    return None


def _all_failed(result: CheckResult) -> bool:
    return bool(result.cases and result.cases.failed and not result.cases.passed)


def _may_have_tested(facts: Facts) -> bool:
    """Whether a test ran, or a check that does not list its tests may have run one."""
    heads = [pair.head for pair in facts.pairs if pair.head.kind == "tests"]
    return any(head.cases is None or not head.complete or head.cases.passed + head.cases.failed for head in heads)


def _test_files(facts: Facts) -> list[str]:
    paths = [path for path in facts.tree.paths if facts.is_inside(path)] if facts.tree else []
    return sorted(path for path in paths if holds_tests(path) and not is_sample(path.removeprefix(f"{facts.folder}/")))


def _failing(facts: Facts, result: CheckResult, how: str) -> Obstacle:
    details = result.cases.details.values() if result.cases else ()
    words = result.problem or result.output or next(iter(details), "")
    ending = "\n".join(clipped(line, 300) for line in words.strip().splitlines()[-10:])
    cause = f"The discovered `{result.name}` {how}, here and on the base.\n{ending}".rstrip()
    lines = ['setup = "the command that installs what the checks need"']
    if result.name != SETUP:
        check = facts.head_config.checks[result.name]
        lines += ["", f"[checks.{json.dumps(result.name)}]", f'kind = "{check.kind}"', f"run = {json.dumps(check.run)}"]
        if check.reports:
            lines.append(f"reports = {json.dumps(check.reports)}")
    return Obstacle(cause, "\n".join(lines))
