"""Quick runs with the real runners."""

from tests.support.tools import TOOLS, need

PYTEST = "PYTHONPATH=src python -m pytest -q -p no:cacheprovider --junitxml=out/junit.xml"
SHOP = {
    "baseline-gate.toml": f"""
        [checks.tests]
        run = "{PYTEST} tests"
        reports = ["out/junit.xml", "out/coverage.xml"]
        rerun = "{PYTEST} {{tests}}"
        """,
    "pytest.ini": "[pytest]\naddopts =\n  --cov-report=xml:out/coverage.xml\n  --cov=shop\n",
    "src/shop/__init__.py": "from shop.cart import *\nfrom shop.tax import *\n",
    ".gitignore": "out/\n__pycache__/\n.coverage\n.collected\n",
    "src/shop/cart.py": "def add():\n    return 1\n\n\ndef clear():\n    return 0\n",
    "src/shop/tax.py": "RATE = 2\n\n\ndef tax():\n    return RATE\n",
    "tests/test_cart.py": """
        import shop

        ITEMS = []

        def test_add():
            ITEMS.append(shop.add())
            assert ITEMS == [1]

        def test_clear_after_add():
            assert ITEMS.pop() > shop.clear()

        def pytest_generate_tests(metafunc):
            with open(".collected", "a") as file:
                print(metafunc.function.__name__, file=file)
        """,
    "tests/test_tax.py": "import shop\n\ndef test_tax():\n    assert shop.tax() == 2\n",
}


def ran(run):
    """How many tests ran, and the line on those left out."""
    left_out = [line for line in run.report["unverified"] if "left out" in line]
    return run.report["current"]["tests_total"], *left_out


def left_out(tests):
    return f"`tests` left out {tests} that the edits cannot reach."


def test_pytest(project):
    project.start(SHOP)
    assert project.gate("snapshot").code == 0

    project.edit("src/shop/tax.py", "return RATE", "return -RATE")
    run = project.check("--quick")
    assert run.names("test-failing") == ["tests.test_tax::test_tax"]
    assert ran(run) == (1, left_out("2 tests"))
    assert run.report["checks"][0]["baseline"]["tests_total"] == 1
    assert run.report["current"]["coverage_line"] is None

    # The last failure runs first, though no edit reaches it any more.
    project.edit("src/shop/tax.py", "return -RATE", "return RATE")
    project.edit("src/shop/cart.py", "return 1", "return 2 - 1")
    project.write({".collected": ""})
    run = project.check("--quick")
    assert (run.result, ran(run)) == ("pass", (2, left_out("1 test")))
    assert run.report["checks"][0]["command"].endswith(" tests/test_tax.py tests/test_cart.py::test_add")
    assert project.read(".collected") == "test_add\n"

    # Module-level code runs everything, once.
    project.edit("src/shop/tax.py", "RATE = 2", "RATE = 1 + 1")
    run = project.check("--quick")
    assert (ran(run), run.report["current"]["coverage_line"]) == ((3,), None)
    assert "all tests run, because src/shop/tax.py changed outside its functions" in run.err

    # A test that fails for want of the one before it is no fault of the change.
    project.edit("src/shop/cart.py", "return 0", "return -1")
    run = project.check("--quick")
    assert (run.result, ran(run)) == ("pass", (2, left_out("1 test")))


def test_a_rerun_that_drops_a_test_gives_way_to_the_checks_own_command(project):
    config = SHOP["baseline-gate.toml"].replace("{tests}", "-k 'not tax' {tests}")
    project.start(SHOP | {"baseline-gate.toml": config})
    project.edit("src/shop/tax.py", "return RATE", "return -RATE")
    assert project.check("--quick").names("test-failing") == ["tests.test_tax::test_tax"]
    again = project.check("--quick")
    assert again.names("test-failing") == ["tests.test_tax::test_tax"]
    assert "its own command runs, because its `rerun` does not run the same tests" in again.err


def test_a_pinned_test_that_a_whole_run_saw_skipped_stays_in_sight(project):
    script, command = "python .baseline-gate/run_tests.py --junit=.baseline-gate/junit.xml", "-- -m unittest"
    files = {
        "baseline-gate.toml": f"""
            [checks.tests]
            run = "{script} {command}"
            reports = [".baseline-gate/junit.xml"]
            rerun = "{script} {{tests}} {command}"

            [policy]
            pinned = ["*::test_tax"]
            """,
        "shop.py": "".join(f"def {name}():\n    return 1\n" for name in ("add", "clear", "tax")),
        "test_shop.py": "import shop, unittest\nclass Shop(unittest.TestCase):\n"
        + "".join(f"    def test_{name}(self):\n        assert shop.{name}()\n" for name in ("add", "clear", "tax")),
    }
    project.start(files)
    project.edit("test_shop.py", "    def test_tax", "    @unittest.skip('later')\n    def test_tax")
    assert project.check("--quick").rules() == {"tripwire-broken"}
    project.edit("shop.py", "add():\n    return 1", "add():\n    return 2")
    run = project.check("--quick")
    assert (run.rules(), ran(run)) == ({"tripwire-broken"}, (2, left_out("1 test")))


def test_jest(project):
    need("node", "node/node_modules/jest")
    jest = f"{TOOLS}/node/node_modules/.bin/jest -i --json --outputFile=.baseline-gate/jest.json"
    files = {
        "baseline-gate.toml": f"""
            [checks.tests]
            run = "{jest}"
            reports = [".baseline-gate/jest.json"]
            rerun = "{jest} {{tests}}"
            """,
        "package.json": '{"jest": {"transform": {}}}',
    }
    for name in ("cart", "tax"):
        files[f"{name}.js"] = "exports.value = () => 1;\n"
        files[f"{name}.test.js"] = f"test('{name}', () => expect(require('./{name}').value()).toBe(1));\n"
    project.start(files)
    project.edit("tax.js", "1", "2")
    run = project.check("--quick")
    assert (run.rules(), ran(run)) == ({"test-failing"}, (1, left_out("1 test")))


def test_go(project):
    need("go")
    files = {
        "baseline-gate.toml": """
            [checks.tests]
            run = "go test -vet=off -json ./..."
            rerun = "go test -vet=off -json -count=1 {tests}"
            """,
        "go.mod": "module shop\n\ngo 1.20\n",
    }
    for name in ("cart", "tax"):
        files[f"{name}/{name}.go"] = f"package {name}\n\nfunc Value() int {{ return 1 }}\n"
        test = "func TestValue(t *testing.T) { if Value() != 1 { t.Fail() } }"
        files[f"{name}/{name}_test.go"] = f'package {name}\n\nimport "testing"\n\n{test}\n'
    project.start(files)
    assert project.gate("snapshot").code == 0
    project.edit("tax/tax.go", "return 1", "return 2")
    run = project.check("--quick")
    assert (run.names("test-failing"), ran(run)) == (["shop/tax::TestValue"], (1, left_out("1 test")))
