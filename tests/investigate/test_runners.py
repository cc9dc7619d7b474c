"""All four questions with Go, vitest and jest, and the selectors of Maven and Gradle."""

import json
import re
import subprocess

import pytest

from baseline_gate.investigate import selectors
from baseline_gate.model.config import Check
from tests.investigate.shop import item, store_baseline
from tests.stacks.test_java import env, gradle, gradle_home, maven  # noqa: F401
from tests.support.project import environment
from tests.support.tools import TOOLS, need

GO = {
    "go.mod": "module example.invalid/shop\n\ngo 1.22\n",
    "cart/cart.go": "package cart\n\nfunc Total(a, b int) int { return a + b }\n",
    "cart/tax.go": "package cart\n\nfunc Rate() int { return 2 }\n",
    "cart/cart_test.go": """
        package cart

        import (
            "os"
            "testing"
        )

        func TestTotal(t *testing.T) {
            t.Run("of (two) prices", func(t *testing.T) {
                if got := Total(4, 6); got != 10 {
                    t.Errorf("got %d", got)
                }
            })
        }

        func TestRate(t *testing.T) {
            if got := Rate(); got != 2 {
                t.Errorf("the rate is %d", got)
            }
        }

        func TestService(t *testing.T) {
            if os.Remove(os.Getenv("HICCUP")) == nil {
                t.Error("hiccup")
            }
        }
        """,
}
GO_ADDED = """
    package cart

    import "testing"

    func TestFee(t *testing.T) {
        if Fee() != 1 {
            t.Fail()
        }
    }
    """
NODE = {
    ".gitignore": "node_modules/\n",
    "cart.js": "exports.total = (a, b) => a + b;\n",
    "tax.js": "exports.rate = () => 2;\n",
    "test/[id]/cart.test.js": """
        const fs = require("fs");
        const { total } = require("../../cart");
        const { rate } = require("../../tax");

        describe("total", () => {
          it("of (two) prices > $0", () => {
            expect(total(4, 6)).toBe(10);
          });
        });

        it("has a rate", () => {
          expect(rate()).toBe(2);
        });

        it("reaches the service", () => {
          expect(() => fs.unlinkSync(process.env.HICCUP)).toThrow();
        });
        """,
}
NODE_ADDED = 'it("has a fee", () => {\n  expect(require("../tax").fee()).toBe(1);\n});\n'


def test_go(project, tmp_path):
    need("go")
    options = {"GOTOOLCHAIN": "local", "GOPROXY": "off", "GOFLAGS": "-buildvcs=false", "HICCUP": f"{tmp_path}/hiccup"}
    project.start(GO)
    store_baseline(project, **options)
    (tmp_path / "hiccup").touch()
    project.edit("cart/cart.go", "a + b", "a - b")
    project.edit("cart/tax.go", "2 }", "3 }\n\nfunc Fee() int { return 1 }")
    project.edit("cart/cart_test.go", "!= 2", "!= 3")
    project.write({"cart/fee_test.go": GO_ADDED})
    run = project.check(**options)
    assert run.names("test-flaky") == ["example.invalid/shop/cart::TestService"]
    assert [found["culprits"] for found in run.finding("test-failing")["items"]] == [["cart/cart.go"]]
    assert run.finding("test-failing")["reproduce"].endswith("-run '^(TestTotal)$' example.invalid/shop/cart")
    assert item(run, "test-rewritten")["detail"].endswith("the rate is 3")
    assert "test-proves-change" not in run.rules()  # the base only lacks the name


@pytest.mark.parametrize("runner", ["vitest", "jest"])
def test_node(project, tmp_path, runner):
    """With no `setup`, so the worktree runs on the packages that the checkout lends it."""
    need("node", f"node/node_modules/{runner}")
    report = "--globals --reporter=junit" if runner == "vitest" else "--json"
    command = f"node_modules/.bin/{runner} {'run' * (runner == 'vitest')} {report} --outputFile=.baseline-gate/r"
    config = f"[checks.tests]\nrun = '{command}'\nrerun = '{command} {{tests}}'\nreports = '.baseline-gate/r'\n"
    project.start(NODE | {"package.json": json.dumps({"name": "shop"}), "baseline-gate.toml": config})
    (project.root / "node_modules/.bin").mkdir(parents=True)
    (project.root / "node_modules/.bin" / runner).symlink_to(TOOLS / "node/node_modules/.bin" / runner)
    store_baseline(project, HICCUP=f"{tmp_path}/hiccup")
    (tmp_path / "hiccup").touch()
    project.edit("cart.js", "a + b", "a - b")
    project.edit("tax.js", "2;", "3;\nexports.fee = () => 1;")
    project.edit("test/[id]/cart.test.js", "toBe(2)", "toBe(3)")
    project.write({"test/fee.test.js": NODE_ADDED})
    run = project.check(HICCUP=f"{tmp_path}/hiccup")
    assert item(run, "test-flaky")["name"].endswith("reaches the service")
    assert (item(run, "test-failing")["note"], item(run, "test-failing")["culprits"]) == (
        "Failed all 4 runs.",
        ["cart.js"],
    )
    assert item(run, "test-rewritten")["name"].endswith("has a rate")
    assert "test-proves-change" not in run.rules()  # the base only lacks the name


def test_java_selectors_run_just_the_chosen_test(project, env):  # noqa: F811
    tool = "mvn" if (project.root / "pom.xml").exists() else "gradle"
    chosen = selectors.Test("shop.CartTest", "addsTwoPrices")
    command = selectors.rerun_command(Check(run="true", rerun=f"{tool} -q test {{tests}}"), [chosen], "")
    subprocess.run(command, shell=True, cwd=project.root, env=environment(**env), check=True)
    (report,) = project.root.rglob("TEST-*.xml")
    assert re.findall(r'<testcase name="(\w+)"', report.read_text()) == [chosen.name]
