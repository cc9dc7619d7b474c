"""Runners such as tape print one TAP point for each assertion, under a comment with the test's title."""

from dataclasses import replace

import pytest

from baseline_gate.model.cases import NO_CONTEXT
from baseline_gate.pairing.cases import pair_cases
from tests.formats.samples import read
from tests.support.results import ran
from tests.support.scenario import Commit, judged

TESTS = {"joins two parts": ("join", 2), "splits a path": ("split", 3), "resolves dots": ("resolve", 2)}


def source(tests, function):
    lines = []
    for title, (tested, assertions) in tests.items():
        lines.append(f"{function}('{title}', function (t) {{")
        lines += [f"  t.equal({tested}({number}), '{tested}-{number}')" for number in range(assertions)]
        lines += ["  t.end()", "})", ""]
    return {"test/path.js": "\n".join(lines)}


def run(tests, failing=None):
    lines, number = ["TAP version 13"], 0
    for title, (_, assertions) in tests.items():
        lines.append(f"# {title}")
        for _ in range(assertions):
            number += 1
            lines.append(f"{'not ' if title == failing else ''}ok {number} should be equal")
    result = replace(ran(), cases=read("\n".join([*lines, f"1..{number}", f"# tests {number}", ""])).cases)
    return replace(result, status="fail", exit_code=1) if failing else result


def changed_to(tests, failing=None, function="test"):
    base = Commit(source(TESTS, function), tests=run(TESTS))
    return judged(base, base.changed(source(tests, function), tests=run(tests, failing)))


@pytest.mark.parametrize("function", ["test", "tape"])
def test_a_failure_and_a_removal_each_name_their_test(function):
    kept = {title: test for title, test in TESTS.items() if title != "splits a path"}
    result = changed_to(kept, "resolves dots", function)
    assert result.rules("critical") == {"test-failing", "test-removed"}
    assert result.names("test-failing")[0] == "should be equal (resolves dots)"
    removed = result.finding("test-removed")["items"][0]
    assert (removed["name"], removed["path"], removed["line"]) == ("should be equal (splits a path)", "test/path.js", 7)


def test_a_new_title_removes_nothing():
    renamed = {title.replace("splits", "takes apart"): test for title, test in TESTS.items()}
    assert changed_to(renamed).rules("critical") == set()


def test_one_assertion_fewer_is_no_removed_test():
    result = changed_to(TESTS | {"splits a path": ("split", 2)})
    assert (result.rules("critical"), "test-cases-reduced" in result.rules("warning")) == (set(), True)


def test_a_baseline_without_titles_still_pairs():
    stored = run(TESTS)
    stored.cases.contexts = [NO_CONTEXT] * len(stored.cases)
    base = Commit(source(TESTS, "test"), tests=stored)
    assert judged(base, base.changed({"README.md": "New."}, tests=run(TESTS))).rules("critical", "warning") == set()


def test_an_assertion_that_starts_to_fail_keeps_its_place_among_its_namesakes():
    old, new = ran("a::equal", "a::equal", "a::equal"), ran("a::equal", "a::equal", "a::equal fail")
    assert list(pair_cases(old.cases, new.cases, None).partners) == [0, 1, 2]


def test_a_comment_heads_no_point_that_has_a_dash():
    assert read("TAP version 13\n# printed by a test\nok 1 - adds\n1..1\n").cases.contexts == [NO_CONTEXT]
