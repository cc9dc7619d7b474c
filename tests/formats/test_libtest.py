"""What `cargo test` prints."""

import io

import pytest

from baseline_gate.formats.reports import read_report
from baseline_gate.model.errors import UnknownFormatError

UNIT = "     Running unittests src/lib.rs (target/debug/deps/shop-34dc8fde92737e57)\n"
INTEGRATION = "     Running tests/pay.rs (target/debug/deps/pay-5aaca91543522f24)\n"
FAILED = "error: test failed, to rerun pass `--lib`\n"


def harness(*results, failures=""):
    lines = "".join(f"test {result}\n" for result in results)
    summary = f"test result: {'FAILED' if failures else 'ok'}. 1 passed; 0 failed; 0 ignored; 0 measured"
    return f"\nrunning {len(results)} tests\n{lines}\n{failures}\n{summary}\n\n"


def read(text):
    return read_report(io.BytesIO(text.encode()), "output").cases


def outcomes(text):
    cases = read(text)
    return {cases.id(row): cases.outcome(row).word for row in range(len(cases))}


def test_a_test_is_named_by_its_crate_and_path():
    unit = harness("cart::tests::adds ... ok", "b - should panic ... ok", "slow ... ignored, takes an hour")
    text = f"   Compiling shop v0.1.0\n{UNIT}{unit}{INTEGRATION}{harness('b ... ok')}"
    assert outcomes(text) == {
        "shop::b": "passed",
        "shop::slow": "skipped",
        "shop::cart::tests::adds": "passed",
        "pay::b": "passed",
    }
    assert (list(read(text).details.values()), read(text).problems) == (["takes an hour"], [])


def test_stdout_alone_is_enough():
    assert outcomes(harness("tests::a ... ok")) == {"crate::tests::a": "passed"}


def test_what_a_failing_test_printed_is_its_detail_and_no_result():
    printed = f"{INTEGRATION}running 1 test\ntest x ... ok\nthread 'a' (71) panicked at src/lib.rs:2:5:\nleft: 4"
    failures = f"failures:\n\n---- a stdout ----\n{printed}\nstack backtrace:\n   0: unwind\n\nfailures:\n    a\n"
    cases = read(UNIT + harness("a ... FAILED", failures=failures) + FAILED)
    assert (cases.names, cases.failed, cases.problems) == (["a"], 1, [])
    assert cases.details[0].endswith("thread 'a' panicked at src/lib.rs:2:5:\nleft: 4")


def test_output_that_was_not_captured_hides_no_outcome():
    text = harness("a ... hello\nok", "b ... hello\nFAILED", "c ... ok", failures="failures:\n\nfailures:\n    b\n")
    assert list(outcomes(text.replace("test c", "no line endtest c")).values()) == ["passed", "failed", "passed"]


def test_doctests_keep_their_names_when_lines_move():
    def doctests(shift):
        results = [
            f"src/lib.rs - total (line {20 + shift}) - compile fail ... ok",
            f"src/lib.rs - total (line {9 + shift}) ... ignored",
            f"src/lib.rs - (line {1 + shift}) ... ok",
        ]
        return outcomes(f"{UNIT}{harness()}   Doc-tests shop\n{harness(*results[:1])}{harness(*results[1:])}")

    assert doctests(0) == doctests(95)
    assert doctests(0) == {
        "src/lib.rs::(doctest 1)": "passed",
        "src/lib.rs::total (doctest 1)": "skipped",
        "src/lib.rs::total (doctest 2)": "passed",
    }


@pytest.mark.parametrize("ending", ["", f"\nfatal runtime error: stack overflow\n{FAILED}"])
def test_a_harness_that_exits_or_dies_leaves_the_run_unfinished(ending):
    text = f"{UNIT}\nrunning 3 tests\ntest a ... ok\ntest b ... {ending}\n{INTEGRATION}{harness('c ... ok')}"
    assert outcomes(text) == {"shop::a": "passed", "pay::c": "passed"}
    [problem] = read(text).problems
    assert problem.kind == "unfinished"
    assert ("stack overflow" in problem.message) == bool(ending)


def test_a_failure_after_the_last_test_is_not_lost():
    assert [problem.kind for problem in read(UNIT + harness("a ... ok") + FAILED).problems] == ["outside-tests"]


@pytest.mark.parametrize(("ending", "outcome"), [("", "passed"), (FAILED, "failed")])
def test_a_target_with_its_own_harness_is_one_test(ending, outcome):
    assert outcomes(f"{INTEGRATION}checked 4 files\n{ending}") == {"pay::(own harness)": outcome}


def test_tests_that_do_not_compile_are_unloadable_but_no_linters_report():
    text = 'error[E0425]: cannot find function `tip`\nerror: could not compile `shop` (test "pay")\n'
    [problem] = read(text).problems
    assert (problem.kind, problem.message.endswith("cannot find function `tip`.")) == ("unloadable", True)
    linted = f"tests/pay.rs:2:5: error: unused import\n{text}"
    assert read_report(io.BytesIO(linted.encode()), "output", of_analyser=True).cases is None


def test_quiet_output_is_left_to_the_exit_code():
    with pytest.raises(UnknownFormatError, match="--quiet"):
        read("\nrunning 2 tests\n..\ntest result: ok. 2 passed; 0 failed; 0 ignored\n")
