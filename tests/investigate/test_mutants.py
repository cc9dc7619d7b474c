"""Mutants, tried by real runners."""

import re
import time

from tests.investigate.shop import CONFIG, PYTEST, SHOP, item
from tests.support.tools import need

ON = "\n[policy]\nmutation-seconds = 120\n"
FEES = """
    def fee(amount):
        if amount >= 100:
            return 0
        return amount // 10


    def tax(amount):
        return amount * 20


    def unused(amount):
        return amount + 1
    """
FEE_TESTS = """
    import os

    from fees import fee, tax


    def test_fee():
        assert (fee(50), fee(200)) == (5, 0)


    def test_tax():
        tax(5)


    def test_other():
        with open(os.environ["RUNS"], "a") as runs:
            runs.write("test ")
    """


def survivors(run):
    return [(each["path"], each["line"], each["after"]) for each in run.finding("mutant-survived")["items"]]


def totals(run):
    return {fate: number for fate, number in run.report["mutants"].items() if number}


def test_pytest(project, tmp_path):
    runs = tmp_path / "runs"
    project.start(SHOP | {"baseline-gate.toml": f"setup = 'echo setup >> $RUNS'\n{CONFIG}{ON}investigate-seconds = 0"})
    project.write({"fees.py": FEES, "tests/test_fees.py": FEE_TESTS})
    before = project.read("fees.py")
    run = project.check(RUNS=str(runs))
    assert totals(run) == {"caught": 2, "survived": 2, "untried": 1}
    assert survivors(run) == [("fees.py", 8, "return amount / 20"), ("fees.py", 2, "if amount > 100:")]
    assert (run.result, run.names("change-unchecked")) == ("warn", ["tax"])
    assert run.names("test-proves-change") == ["tests.test_fees::test_fee"]
    assert "no test was seen to run the altered code: `unused` at `fees.py:12`" in run.unverified
    assert "mutant 5 of 5" in run.err
    # The base, the head and the mutants are each set up once. Only the head's run, the control and the
    # confirmation of the unchecked function run the test that reaches no mutant.
    assert (runs.read_text().count("setup"), runs.read_text().count("test")) == (3, 3)
    assert project.read("fees.py") == before


def test_a_test_that_fails_without_the_mutant_catches_nothing(project):
    tests = """
        import cart

        STATE = []

        def test_broken():
            assert cart.total([1]) == 2

        def test_prepares():
            STATE.append(1)

        def test_needs_its_neighbour():
            cart.total([1])
            assert STATE
        """
    project.start(SHOP | {"tests/test_cart.py": tests})
    project.edit("cart.py", "sum(prices)", "sum(prices) + 0")
    assert totals(project.check("--mutate")) == {"survived": 1}


def test_a_test_that_reads_a_cache_clears_a_function(project):
    cart = "import functools\n\n@functools.cache\ndef rate():\n    return 4\n"
    tests = "from cart import rate\n\ndef test_warm():\n    rate()\n\ndef test_rate():\n    assert rate() == 4\n"
    project.start(SHOP | {"cart.py": cart, "tests/test_cart.py": tests})
    project.edit("cart.py", "4", "3 + 1")
    assert totals(project.check("--mutate")) == {"caught": 1}


def test_tests_that_run_a_copy_leave_no_survivor(project):
    project.start(SHOP | {"baseline-gate.toml": CONFIG.replace(PYTEST, f"cp -n src/cart.py out/; {PYTEST}") + ON})
    project.write({"src/cart.py": "def total(prices):\n    return sum(prices) + 0\n", "cart.py": None})
    project.write({"conftest.py": "import sys\n\nsys.path.append('out')\n", "out/empty": ""})
    run = project.check()
    assert (totals(run), "mutant-survived" in run.rules()) == ({"untried": 1}, False)


def test_the_budget_ends_the_trials_and_the_rest_is_listed(project):
    config = CONFIG.replace('rerun = "', 'rerun = "sleep 60; ') + "[policy]\nmutation-seconds = 1\n"
    project.start(SHOP | {"baseline-gate.toml": config})
    project.edit("cart.py", "sum(prices)", "sum(prices) + 0")
    started = time.monotonic()
    run = project.check()
    assert time.monotonic() - started < 60
    assert (run.result, totals(run)) == ("pass", {"untried": 1})
    assert re.search(r"1 mutant has no result, since .*`mutation-seconds`.*: `total` at `cart.py:2`", run.unverified)


def test_node_with_a_build_and_a_hang_in_replay(project):
    need("node")
    config = """
        [checks.build]
        run = "mkdir -p out && cp fees.js out/"
        [checks.tests]
        run = "node --test --test-reporter=tap fees.test.js"
        """
    fees = """
        exports.digits = (number) => {
          let digits = 0;
          while (number) {
            number = Math.trunc(number / 10);
            digits += 1;
          }
          return digits;
        };
        exports.tax = (amount) => amount * 20;
        """
    start = 'const { test } = require("node:test");\nconst fees = require("./out/fees");\ntest("loads", () => {});\n'
    tests = 'test("fees", () => {\n  fees.tax(5);\n  require("assert").equal(fees.digits(250), 3);\n});\n'
    project.start({"baseline-gate.toml": config, "fees.js": "", "fees.test.js": start})
    project.commit({"fees.js": fees, "fees.test.js": start + tests})
    run = project.gate("replay", "--last=1", "--mutate", "--format=json")
    (report,) = run.report["reports"]
    assert report["mutants"] == {"caught": 3, "survived": 1, "unbuilt": 0, "untried": 0}
    unchecked = [found["items"] for found in report["findings"] if found["rule"] == "change-unchecked"]
    assert [each["name"] for (each,) in unchecked] == ["exports.tax"]


def test_go_by_discovery(project):
    need("go")
    fees = """
        package fees

        func Fee(amount int) int {
            if amount >= 100 {
                return 0
            }
            return 5
        }

        func Join(a, b string) string { return a + b }
        """
    tests = """
        package fees

        import "testing"

        func TestFee(t *testing.T) {
            if Fee(50) != 5 || Join("a", "b") != "ab" {
                t.Fail()
            }
        }
        """
    project.start({"go.mod": "module example.invalid/fees\n\ngo 1.22\n", "fees.go": "package fees\n"})
    project.write({"fees.go": fees, "fees_test.go": tests})
    run = project.check("--mutate", GOTOOLCHAIN="local", GOPROXY="off", GOFLAGS="-buildvcs=false")
    assert totals(run) == {"caught": 1, "survived": 1, "unbuilt": 1}
    assert survivors(run) == [("fees.go", 4, "if amount > 100 {")]
    assert "change-unchecked" not in run.rules()
    assert item(run, "test-proves-change")["note"] == "It catches a mutant of `fees.go:7`."


def test_cargo_without_coverage(project):
    need("cargo")
    fees = """
        pub fn is_free(amount: u32) -> bool {
            amount >= 100
        }

        pub fn tax(amount: u32) -> u32 {
            amount * 20
        }

        #[test]
        fn fees() {
            assert!(is_free(200));
            assert_eq!(tax(5), 100);
        }
        """
    manifest = '[package]\nname = "fees"\nversion = "0.1.0"\nedition = "2021"\n[lib]\ndoctest = false\n'
    config = f'[checks.tests]\nrun = "cargo test --offline 2>&1"\n{ON}'
    files = {".gitignore": "target/\nCargo.lock\n", "Cargo.toml": manifest, "src/lib.rs": "#[test]\nfn old() {}\n"}
    project.start(files | {"baseline-gate.toml": config})
    project.write({"src/lib.rs": "#[test]\nfn old() {}\n" + fees})
    run = project.check()
    assert totals(run) == {"caught": 1, "survived": 1}
    assert [after for _, _, after in survivors(run)] == ["amount > 100"]
