import shlex

import pytest

from baseline_gate.investigate import selectors
from baseline_gate.model.config import Check
from baseline_gate.pairing.failures import Failure

JAVA = [("shop.CartTest", "adds()"), ("shop.CartTest$Empty", "is free"), ("shop.TaxTest", "rate[0]")]


@pytest.mark.parametrize(
    ("rerun", "tests", "arguments"),
    [
        (
            "pytest",
            [("t.test_a.TestB.TestC", "test_d[x.y::z]", "t/test_a.py")],
            ["t/test_a.py::TestB::TestC::test_d[x.y::z]"],
        ),
        ("cd app && tox --", [("t.test_a", "test_d", "app/t/test_a.py")], ["t/test_a.py::test_d"]),
        ("pytest", [("app.t.test_a", "test_d", "t/test_a.py")], ["t/test_a.py::test_d"]),
        ("npx jest", [("a.js", "b > c?", "(x)/a.js")], [r"\(x\)/a.js", "-t", r"^ ?(?:b (?:> )?c\?)$"]),
        ("npx vitest", [("a.js", "b", "(x)/a.js"), ("a.js", "c", "(x)/a.js")], ["(x)/a.js", "-t", "^ ?(?:b|c)$"]),
        (
            "go test",
            [("m/a", "TestA/x"), ("m/a", "TestA"), ("m/b", "TestB")],
            ["-run", "^(TestA|TestB)$", "m/a", "m/b"],
        ),
        ("./mvnw test", JAVA, ["-Dtest=shop.CartTest#adds,shop.CartTest$Empty,shop.TaxTest#rate*"]),
        ("./gradlew test", JAVA[:2], ["--tests", "shop.CartTest.adds", "--tests", "shop.CartTest$Empty"]),
        ("./run --out pytest.xml", [("a b", "$(c)'")], ["a b::$(c)'"]),
    ],
)
def test_each_runner_gets_its_own_selectors(rerun, tests, arguments):
    check = Check(run="true", rerun=f"{rerun} {{tests}}")
    command = selectors.rerun_command(check, [selectors.Test(*test) for test in tests], "")
    assert shlex.split(command.removeprefix(rerun)) == arguments


def test_an_empty_selection_never_runs_everything():
    check = Check(run="pytest", rerun="pytest {tests}")
    assert selectors.rerun_command(check, [selectors.Test("nowhere", "test_a")], "") is None


@pytest.mark.parametrize(
    ("first", "repeats", "other", "same"),
    [
        ("assert 9 == 10", [], "assert 8 == 10", False),
        ("a_test.go:12: got 9", [], "a_test.go:40: got 9", True),
        ("Error\nReceived: 9\n  at f (a.js:1:1)", [], "Error\nReceived: 9\n  at g (a.js:7:1)", True),
        ("Error\nReceived: 9", [], "Error\nReceived: 8", False),
        ("expired at 10:15:01.5", [], "expired at 10:15:09.2", True),
        ("no /tmp/pytest-of-a/pytest-1/x", [], "no /tmp/pytest-of-a/pytest-2/x", True),
        ("port 1 refused", ["port 2 refused", "port 3 refused"], "port 4 refused", True),
        ("{'a', 'b'}", ["{'a', 'b'}", "{'b', 'a'}"], "{'b', 'a'}", True),
        ("port 1 refused", ["port 1 refused"], "port 4 refused", False),
        ("assert False\n>   assert a()\nE   assert False", [], "assert False\n>   assert b()\nE   assert False", False),
    ],
)
def test_failures_are_the_same_up_to_noise(first, repeats, other, same):
    assert Failure(first, repeats).matches(other) == same
