"""Seeded properties of snapshots and of the judgement."""

import io
import os
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from baseline_gate.formats.snapshot_file import dump_snapshot, load_snapshot
from baseline_gate.formats.wire.migrations import current_version
from baseline_gate.gate.flow import judge_snapshots
from baseline_gate.model.cases import Cases, Outcome
from baseline_gate.model.config import Config
from baseline_gate.model.coverage import FileCoverage, bitmap
from baseline_gate.model.diagnostics import Diagnostic
from baseline_gate.model.errors import ReportError
from baseline_gate.model.history import LENGTH, Entry, extended
from baseline_gate.model.snapshot import CheckResult, Snapshot
from baseline_gate.render.progress import Progress
from baseline_gate.workspace.git import Repo
from baseline_gate.workspace.host import Host

CONFIG = Config.model_validate(
    {"checks": {"tests": {"run": "t"}, "lint": {"run": "l"}}, "policy": {"patch-coverage": 90}}
)
OLD_DEBT = {"test-still-failing", "error-outstanding", "test-renamed"}
SAMPLES = Path(__file__).parents[1] / "snapshots"


def invented(rng):
    """Files as lists of (text, what the tools say about the line). Names repeat from file to file."""

    def line(file, number):
        test = rng.choice([f"test_{number}", f"test_{number}[é <&>]", None])
        lint = rng.choice([None, None, ("error", "E1"), ("warning", "W1")])
        text = f"def {(test or 'helper').partition('[')[0]}(): return {file}_{rng.random()}"
        return text, (test, rng.choice([Outcome.PASSED, Outcome.FAILED, Outcome.SKIPPED]), lint, rng.random() < 0.7)

    return {
        f"pkg/mod{file}.py": [line(file, n) for n in range(rng.randint(5, 25))] for file in range(rng.randint(1, 5))
    }


def measured(files, commit="0" * 40):
    cases, diagnostics, coverage = Cases(), [], {}
    for path, lines in files.items():
        known = [(number, facts) for number, (_, facts) in enumerate(lines, 1) if facts]
        for number, (test, outcome, lint, _) in known:
            if test:
                cases.add(path[:-3].replace("/", "."), test, outcome, "why" * (outcome == Outcome.FAILED))
            if lint:
                diagnostics.append(Diagnostic(path, number, *lint, f"see line {number}"))
        every, ran = bitmap([n for n, _ in known]), bitmap([n for n, facts in known if facts[3]])
        coverage[path] = FileCoverage(every, ran, (every, every), (ran, 0))
    checks = {
        "tests": CheckResult("tests", "tests", "fail", "t", 1, 0.5, cases=cases, coverage=coverage),
        "lint": CheckResult("lint", "lint", "fail", "l", 1, diagnostics=diagnostics),
    }
    return Snapshot(commit, "2026-01-01T00:00:00Z", CONFIG, checks, history=(Entry(commit=commit, timestamp="t"),))


@pytest.mark.parametrize("seed", range(20))
def test_a_snapshot_survives_a_round_trip_and_equals_itself(seed):
    snapshot = measured(invented(Random(seed)))
    loaded = load_snapshot(io.BytesIO(dump_snapshot(snapshot)), "s")
    assert loaded == snapshot
    assert {found.rule for found in judge_snapshots(snapshot, loaded, None).findings} <= OLD_DEBT


@pytest.mark.parametrize("seed", range(15))
def test_moves_and_shifts_are_no_regression(project, seed):
    def committed(files):
        project.git("rm", "-rq", "--ignore-unmatch", ".")
        texts = {path: "".join(f"{text}\n" for text, _ in lines) for path, lines in files.items()}
        return measured(files, project.commit(texts))

    rng = Random(seed)
    files = invented(rng)
    base, moved = committed(files), {}
    for path, lines in files.items():
        cut = rng.randrange(len(lines))
        lines = lines[cut:] + lines[:cut] if rng.random() < 0.5 else list(lines)
        for _ in range(rng.randint(0, 4)):
            lines.insert(rng.randrange(len(lines)), ("# note", None))
        moved[rng.choice([path, path.replace("pkg/", "lib/deep/"), path.replace("mod", "unit")])] = lines
    repo = Repo.open(project.root, Host(dict(os.environ), Progress()))
    assert {found.rule for found in judge_snapshots(base, committed(moved), repo).findings} <= OLD_DEBT


def test_a_mangled_snapshot_gives_a_clear_error_or_a_verdict():
    rng = Random(0)
    snapshot = measured(invented(rng))
    refused = 0
    for _ in range(400):
        data = bytearray(dump_snapshot(snapshot))
        start = rng.randrange(len(data))
        data[start : start + rng.choice([1, 1, 5, 10**6])] = rng.choice([b"", b"9", b"-", b'"', b"null", b"\xff"])
        try:
            judge_snapshots(load_snapshot(io.BytesIO(data), "s.json"), snapshot, None)
        except ReportError as error:
            refused += "s.json" in str(error)
    assert refused > 200


@pytest.mark.parametrize("version", range(1, current_version() + 1))
def test_a_sample_of_every_snapshot_version_opens_whole(version):
    with (SAMPLES / f"v{version}.json").open("rb") as stream:
        snapshot = load_snapshot(stream, "sample")
    tests, types = snapshot.checks["tests"], snapshot.checks["types"]
    assert (tests.cases.passed, tests.cases.failed) == (4, 1)
    assert tests.coverage["shop/cart.py"].covered.bit_count() == 16
    assert [(d.path, d.line, d.code) for d in types.diagnostics] == [("shop/cart.py", 20, "return-value")]
    assert [entry.tests_total for entry in snapshot.history] == [4, 5]
    assert [(probe.id, probe.passed) for probe in snapshot.checks["golden"].probes] == [("upper", True)]


def test_history_keeps_the_last_commits_once_each():
    history = ()
    for number in [*range(LENGTH + 50), LENGTH + 49]:
        history = extended(history, replace(Entry(timestamp="t"), commit=str(number)))
    assert [entry.commit for entry in history] == [str(number) for number in range(50, LENGTH + 50)]
