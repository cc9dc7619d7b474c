"""The arguments that select tests for Cargo, nextest, Surefire and `dotnet test`."""

import shlex

import pytest

from baseline_gate.investigate import selectors
from baseline_gate.model.config import Check

UNIT = ("shop::cart::tests", "adds")
DOCTEST = ("src/cart.rs", "Cart::total (doctest 2)")


@pytest.mark.parametrize(
    ("rerun", "tests", "wide", "arguments"),
    [
        ("cargo test", [UNIT, ("pay", "b")], False, "--tests -- --exact cart::tests::adds b"),
        ("cargo test", [UNIT], True, "--tests -- cart::tests::"),
        ("cargo test", [DOCTEST, ("src/lib.rs", "(doctest 1)")], False, "--doc -- Cart::total src/lib.rs"),
        ("cargo test", [UNIT, DOCTEST], False, "-- cart::tests::adds Cart::total"),
        ("cargo test", [UNIT, ("ui", "(own harness)")], False, "--"),
        ("cargo nextest run", [("shop::pay", "a::b")], False, "-E 'binary_id(=shop::pay) & test(=a::b)'"),
        ("cargo llvm-cov nextest", [("shop", "a")], True, "-E 'binary_id(=shop)'"),
        ("mvn test", [("a.B", "each{int}[1]"), ("a.B", "info{TestInfo}")], False, "'-Dtest=a.B#each,a.B#info'"),
        (
            "dotnet test",
            [("A.B", "C"), ("A.B", "D(n: 1)")],
            False,
            "--filter 'FullyQualifiedName=A.B.C|FullyQualifiedName~A.B.D'",
        ),
        ("dotnet test", [("A.B(1,2)", "is free")], False, r"--filter 'FullyQualifiedName~A.B\(1%2C2\).'"),
    ],
)
def test_each_runner_gets_its_own_selectors(rerun, tests, wide, arguments):
    check = Check(run="true", rerun=f"{rerun} {{tests}}")
    command = selectors.rerun_command(check, [selectors.Test(*test) for test in tests], "", wide=wide)
    assert shlex.split(command.removeprefix(rerun)) == shlex.split(arguments)
