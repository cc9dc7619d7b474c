"""Seeded properties: permuting, moving or duplicating tests is nothing, and never hides a deletion or a failure."""

from dataclasses import dataclass, replace
from random import Random

import pytest

from baseline_gate.model.cases import Cases, Outcome
from baseline_gate.model.namesakes import Context
from tests.support.runs import reported
from tests.support.scenario import Commit, judged

FILES = [f"{folder}/index.test.js" for folder in ("button", "menu", "tabs", "form")]
GROUPS = ["open", "closed"]
TITLES = ["renders", "rejects null", "works"]
# How each reporter makes a case's suite, name, file and group from a test's file, group and title.
REPORTERS = {
    "files": lambda file, group, title: ("index.test.js", f"{group} > {title}", file, ""),
    "paths as suites": lambda file, group, title: (file, f"{group} > {title}", "", ""),
    "groups only": lambda file, group, title: ("test", title, "", group),
    "titles only": lambda file, group, title: (f"{group} {title}", f"{group} {title}", "", ""),
}


@dataclass(frozen=True)
class Spec:
    number: int  # what it checks
    file: str
    group: str
    title: str
    fails: bool


def invented(rng):
    """Tests with so few titles that most have namesakes."""
    numbers = range(100, 100 + rng.randint(4, 14))
    return [Spec(n, rng.choice(FILES), rng.choice(GROUPS), rng.choice(TITLES), rng.random() < 0.3) for n in numbers]


def tidied(rng, specs):
    moved = [
        replace(spec, file=rng.choice(FILES), group=rng.choice(GROUPS)) if rng.random() < 0.3 else spec
        for spec in specs
    ]
    copies = [replace(spec, file=rng.choice(FILES)) for spec in moved if not spec.fails and rng.random() < 0.3]
    return rng.sample(moved + copies, len(moved + copies))


def commit(specs, reporter, legs):
    files, cases = dict.fromkeys(FILES, ""), Cases()
    ordered = sorted(specs, key=lambda spec: (spec.file, spec.group))
    for file in FILES:
        for group in GROUPS:
            tests = [spec for spec in ordered if (spec.file, spec.group) == (file, group)]
            bodies = (
                f"  it('{s.title}', () => {{\n    expect(part{s.number}({s.number})).toBe(1)\n  }})\n" for s in tests
            )
            files[file] += f"describe('{group}', () => {{\n{''.join(bodies)}}})\n"
    for leg in range(legs):
        for spec in ordered:
            suite, name, file, group = REPORTERS[reporter](spec.file, spec.group, spec.title)
            outcome = Outcome.FAILED if spec.fails else Outcome.PASSED
            detail = f"not 1\n  at part{spec.number}" * spec.fails
            cases.add(suite, name, outcome, detail, file, Context(group=group, report=f"out/{leg}.xml"))
    return Commit(files, tests=reported(cases))


def verdict(before, after, reporter, seed):
    legs = 1 + seed % 2
    return judged(commit(before, reporter, legs), commit(after, reporter, legs))


pytestmark = [pytest.mark.parametrize("reporter", REPORTERS)]
SEEDS = range(40)


def test_tidying_is_no_regression(reporter):
    for seed in SEEDS:
        rng = Random(seed)
        specs = invented(rng)
        assert verdict(specs, tidied(rng, specs), reporter, seed).rules("critical") == set(), seed


def test_tidying_hides_no_deletion(reporter):
    for seed in SEEDS:
        rng = Random(seed)
        specs = invented(rng)
        run = verdict(specs, tidied(rng, specs[1:]), reporter, seed)
        assert run.rules("critical") == {"test-removed"}, seed
        assert len(run.names("test-removed")) == 1, seed


def test_tidying_hides_no_failure_even_where_another_is_mended(reporter):
    for seed in SEEDS:
        rng = Random(seed)
        breaks, mended, *rest = invented(rng)
        before = [replace(breaks, fails=False), replace(mended, fails=True), *rest]
        after = [replace(breaks, fails=True), replace(mended, fails=False), *rest]
        run = verdict(before, tidied(rng, after), reporter, seed)
        assert run.rules("critical") == {"test-failing"}, seed
        [item] = run.finding("test-failing")["items"]
        assert f"part{breaks.number}" in item["detail"], seed
