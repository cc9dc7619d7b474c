import pytest

from baseline_gate.model.cases import Problem
from tests.formats.samples import SAMPLES, go, json_lines, outcomes, read


def junit(cases, suite='name="all"'):
    return read(f"<testsuites><testsuite {suite}>{cases}</testsuite></testsuites>")


def test_junit_counts_cases_and_starts_a_detail_with_the_message():
    parsed = read(SAMPLES["junit"])
    assert [outcome for _, outcome in outcomes(parsed)] == ["passed", "failed", "skipped"]
    assert parsed.cases.details == {1: "assert 9 == 10\ntests/test_cart.py:14: AssertionError", 2: "no rates"}


@pytest.mark.parametrize("end", ["/>", " />", ">\n  </testcase>"])
def test_junit_reads_runs_of_plain_passes_like_any_other_case(end):
    names = ["a", "b[x=1 name=]", "café", "", "c &amp; d", "e"]
    plain = [f'<testcase classname="s{n % 2}" name="{name}" time="0.1"{end}' for n, name in enumerate(names)]
    cases = "\n".join([*plain[:2], '<testcase classname="s" name="bad" time="0"><failure/></testcase>', *plain[2:]])
    quick = junit(cases, 'name="all" file="t.py"')
    assert quick == junit(cases.replace(" time=", " other="), 'name="all" file="t.py"')
    assert [outcome for _, outcome in outcomes(quick)] == ["passed"] * 2 + ["failed"] + ["passed"] * 4


def test_junit_leaves_a_case_that_a_failure_quotes_as_text():
    quoted = '<testcase classname="s" name="quoted" time="0"/>'
    parsed = junit(f'<!-- {quoted} --><testcase name="a"><failure><![CDATA[{quoted}]]></failure></testcase>')
    assert (outcomes(parsed), parsed.cases.details) == ([("all::a", "failed")], {0: quoted})


@pytest.mark.parametrize(
    ("rest", "outcome"),
    [
        ("><system-out>failure</system-out><properties/>", "passed"),
        ("><error/>", "failed"),
        ("><skipped/><failure/><failure/>", "failed"),
        ('><skipped type="todo"/><failure/>', "skipped"),
        ("><flakyFailure/><flakyError/>", "flaky"),
        ("><failure/><rerunFailure/>", "failed"),
        ('status="notrun">', "skipped"),
        ('status="run" result="skipped">', "skipped"),
        ('status="fail"><system-out/>', "failed"),
    ],
)
def test_junit_outcomes(rest, outcome):
    parsed = junit(f'<testcase classname="A" name="b" {rest}</testcase>')
    assert (outcomes(parsed), parsed.cases.problems) == ([("A::b", outcome)], [])


def test_junit_suites_lend_their_name_and_file_and_repeats_stay():
    parsed = junit('<testsuite name="inner"><testcase name="a"/><testcase name="a"/></testsuite>', 'file="a.js"')
    assert outcomes(parsed) == [("inner::a", "passed"), ("inner::a (#2)", "passed")]
    assert parsed.cases.files == ["a.js"] * 2


def test_junit_in_a_namespace():
    xml = '<testsuite xmlns="urn:junit"><testcase name="a"><failure/></testcase></testsuite>'
    assert outcomes(read(xml)) == [("a", "failed")]


def test_a_module_that_pytest_cannot_collect_is_no_case_but_a_skipped_one_is():
    parsed = junit(
        '<testcase classname="" name="tests.test_a"><error message="collection failure">Traceback:\n'
        "E   ModuleNotFoundError: No module named 'x'</error></testcase>"
        '<testcase classname="" name="tests.test_b"><skipped message="collection skipped"/></testcase>'
    )
    assert outcomes(parsed) == [("tests.test_b", "skipped")]
    message = "pytest could not collect tests.test_a: ModuleNotFoundError: No module named 'x'."
    assert parsed.cases.problems == [Problem("unloadable", message)]


@pytest.mark.parametrize(
    ("cases", "problem"),
    [
        (
            '<testcase classname="a.test.ts" name="a.test.ts"><failure message="No module"/></testcase>',
            "The tests of a.test.ts could not run: No module.",
        ),
        (
            '<testcase classname="Test suite failed to run" name="a.test.js">'
            "<error>● Test suite failed to run\n\n  No module</error></testcase>",
            "The tests of a.test.js could not run: No module.",
        ),
        (
            '<testcase classname="shop.CartTest" name="initializationError"><failure message="No DB"/></testcase>',
            "The tests of shop.CartTest could not run: No DB.",
        ),
        ('<error message="No DB"/>', "The suite pytest failed outside any test: No DB."),
        ('<testcase time="0"/>', "The run was interrupted before a test ended."),
    ],
)
def test_junit_signs_that_tests_never_ran(cases, problem):
    assert [found.message for found in junit(cases, 'name="pytest"').cases.problems] == [problem]


@pytest.mark.parametrize("name", ["trx", "nunit3", "xunit"])
def test_dotnet_formats_agree(name):
    parsed = read(SAMPLES[name])
    assert outcomes(parsed) == [("Shop.CartTests::Café", "failed")]
    assert (parsed.cases.details, parsed.cases.problems) == ({0: "9 is not 10\nat Cart.cs:line 3"}, [])


def test_trx_counts_inner_results_in_place_of_their_parent():
    parsed = read("""
        <TestRun><Results>
          <UnitTestResult testName="Rows" outcome="Failed"><InnerResults>
            <UnitTestResult testName="Rows (1)" outcome="Passed"/>
            <UnitTestResult testName="Rows (2)" outcome="Timeout"/>
          </InnerResults></UnitTestResult>
          <UnitTestResult testName="Later" outcome="NotExecuted"/>
        </Results></TestRun>""")
    assert outcomes(parsed) == [("Rows (1)", "passed"), ("Rows (2)", "failed"), ("Later", "skipped")]


@pytest.mark.parametrize(
    ("xml", "words"),
    [
        ('<TestRun><ResultSummary outcome="Aborted"/></TestRun>', "did not finish: Aborted"),
        (
            '<TestRun><ResultSummary outcome="Failed"><RunInfos><RunInfo><Text>The active test run was aborted.</Text>'
            "</RunInfo></RunInfos></ResultSummary></TestRun>",
            "run was aborted",
        ),
        (
            '<test-run><test-suite type="Assembly" name="A.dll" runstate="NotRunnable">'
            "<reason><message>Not found</message></reason></test-suite></test-run>",
            "A.dll did not run to their end: Not found",
        ),
        (
            '<assemblies><assembly><errors><error type="fatal"><failure><message>Boom</message></failure></error>'
            "</errors></assembly></assemblies>",
            "(fatal): Boom",
        ),
    ],
)
def test_dotnet_signs_that_tests_never_ran(xml, words):
    [problem] = read(xml).cases.problems
    assert words in problem.message


def test_ctrf():
    tests = [
        {"name": "a", "status": "passed", "suite": ["Shop", "Cart"], "retries": 0, "filePath": "a.js"},
        {"name": "b", "status": "passed", "retryAttempts": [{"status": "failed", "message": "slow"}]},
        {"name": "c", "status": "failed", "retries": 2},
        {"name": "d", "status": "pending"},
    ]
    parsed = read({"results": {"tests": tests}})
    assert outcomes(parsed) == [("Shop > Cart::a", "passed"), ("b", "flaky"), ("c", "failed"), ("d", "skipped")]
    assert (parsed.cases.details, parsed.cases.files[0]) == ({1: "slow"}, "a.js")


def test_jest():
    tests = [
        {"ancestorTitles": ["cart"], "title": "adds", "status": "passed", "invocations": 2},
        {"ancestorTitles": [], "title": "later", "status": "todo"},
    ]
    broken = {"name": "/ci/b.test.js", "status": "failed", "message": "  ● Test suite failed to run\n\n  No module\n"}
    parsed = read({"numTotalTests": 2, "testResults": [{"name": "/ci/a.test.js", "assertionResults": tests}, broken]})
    assert outcomes(parsed) == [("a.test.js::cart > adds", "flaky"), ("a.test.js::later", "skipped")]
    assert parsed.cases.problems == [Problem("unloadable", "The tests of b.test.js could not run: No module.")]


def test_go_keeps_the_output_of_parallel_tests_apart():
    parsed = read(
        json_lines(
            go("run", "TestA"),
            go("run", "TestA/empty"),
            go("run", "TestB"),
            go("output", "TestA/empty", "    a_test.go:9: wrong\n"),
            go("output", "TestB", "    b_test.go:4: later\n"),
            go("output", "TestA/empty", "    --- FAIL: TestA/empty (0.00s)\n"),
            go("fail", "TestA/empty"),
            go("fail", "TestA"),
            go("skip", "TestB"),
            go("run", "BenchmarkC"),
            go("output", output="FAIL\n"),
            go("fail"),
            go("skip", package="shop/untested"),
        )
    )
    assert outcomes(parsed) == [
        ("shop/cart::TestA/empty", "failed"),
        ("shop/cart::TestA", "failed"),
        ("shop/cart::TestB", "skipped"),
    ]
    assert (parsed.cases.details, parsed.cases.problems) == ({0: "a_test.go:9: wrong", 2: "b_test.go:4: later"}, [])


@pytest.mark.parametrize(
    ("output", "problem"),
    [
        (
            json_lines(
                {"ImportPath": "shop/tax", "Action": "build-output", "Output": "# shop/tax\n"},
                {"ImportPath": "shop/tax", "Action": "build-output", "Output": "tax.go:3:1: undefined: x\n"},
                {"ImportPath": "shop/tax", "Action": "build-fail"},
                go("fail", FailedBuild="shop/tax"),
            ),
            "shop/cart did not build: tax.go:3:1: undefined: x.",
        ),
        ("FAIL\tshop/tax [build failed]\n" + json_lines(go("pass")), "shop/tax did not build."),
        (
            json_lines(go("run", "TestA"), go("output", "TestA", "panic: nil map\n"), go("fail", "TestA"), go("fail")),
            "The tests of shop/cart crashed, so later ones never ran: panic: nil map.",
        ),
        (json_lines(go("run", "TestA"), go("fail")), "In shop/cart, TestA started and never ended."),
        (json_lines(go("output", output="no DB\n"), go("fail")), "shop/cart failed outside any test: no DB."),
    ],
)
def test_go_signs_that_tests_never_ran(output, problem):
    [found] = read(output).cases.problems
    assert (found.message, found.kind == "unloadable") == (problem, "did not build" in problem)


def test_tap_directives_subtests_and_yaml():
    parsed = read(r"""
        TAP version 14
        # Subtest: cart
            ok 1 - adds # time=3ms
            not ok 2 - item \#2
              ---
              at: cart.js:9
              error: |-
                9 is not 10
              output: |
                ok 7 - only quoted
              ...
            1..2
        not ok 1 - cart
        not ok 2 - tax # TODO no rates
        ok 3 - done early # todo
        ok 4 # Skipped: offline
        ok 5 - buffered {
            1..1
            ok 1 inner
        }
        1..5
        """)
    assert outcomes(parsed) == [
        ("cart::adds", "passed"),
        ("cart::item #2", "failed"),
        ("cart", "failed"),
        ("tax", "skipped"),
        ("done early", "passed"),
        ("test 4", "skipped"),
        ("buffered::inner", "passed"),
        ("buffered", "passed"),
    ]
    assert parsed.cases.details[1].startswith("9 is not 10\nat: cart.js:9")
    assert parsed.cases.problems == []


@pytest.mark.parametrize(
    ("text", "problems"),
    [
        ("1..3\nok 1\n", ["The run planned 3 tests and ran 1."]),
        ("1..3\nok 1\nBail out! No database\n", ["The run bailed out: No database."]),
        ("ok 1 a\nok 2 b\n", ["The output ends without its plan, so the run may have stopped early."]),
        ("1..1\n    1..2\n    ok 1\nok 1 - cart\n", ["The subtest cart planned 2 tests and ran 1."]),
        ("1..0 # SKIP no database\n", []),
        ("1..1\nok 1\n1..1\nok 1\n", []),
    ],
)
def test_tap_plans(text, problems):
    assert read(text).cases.problems == [Problem("unfinished", message) for message in problems]
