import json
import os
import shutil

import pytest

from tests.stacks.outcomes import assert_held, assert_passed, places, rerun, untracked
from tests.support.tools import TOOLS, need

TYPESCRIPT = {
    "tsconfig.json": '{"compilerOptions": {"strict": true, "types": []}, "include": ["src"]}',
    "src/cart.ts": """
        export function total(prices: number[]): number {
          return prices.reduce((sum, price) => sum + price, 0);
        }

        export const currency: string = 978;
        """,
    "test/cart.test.ts": """
        import { describe, expect, it } from "vitest";
        import { total } from "../src/cart";

        describe("total", () => {
          it("adds two prices", () => {
            expect(total([4, 6])).toBe(10);
          });

          it("is a number", () => {
            expect(total([])).toBeTypeOf("number");
          });
        });
        """,
}
JAVASCRIPT = {
    "eslint.config.js": 'module.exports = [{ rules: { "no-var": "error", eqeqeq: "error" } }];\n',
    "src/cart.js": """
        var start = 0;

        exports.total = (prices) => {
          return prices.reduce((sum, price) => sum + price, start);
        };
        """,
    "test/cart.test.js": """
        const { total } = require("../src/cart");

        describe("total", () => {
          it("adds two prices", () => {
            expect(total([4, 6])).toBe(10);
          });

          it("is a number", () => {
            expect(typeof total([])).toBe("number");
          });
        });
        """,
}


def start(project, files, *packages):
    """Packages are declared as folders, so the discovered `npm install` links them and downloads nothing."""
    need("npm", *(f"node/node_modules/{name}" for name in packages))
    folders = {name: f"file:{TOOLS}/node/node_modules/{name}" for name in packages}
    manifest = json.dumps({"name": "shop", "devDependencies": folders})
    npmrc = "offline=true\nignore-scripts=true\n"
    project.start(files | {"package.json": manifest, ".npmrc": npmrc, ".gitignore": "node_modules/\n"})
    return project


@pytest.fixture
def typescript(project):
    return start(project, TYPESCRIPT, "vitest", "@vitest/coverage-v8", "typescript")


@pytest.fixture
def javascript(project):
    return start(project, JAVASCRIPT, "jest", "eslint")


def refactor(project, extension):
    source, test = f"src/basket.{extension}", f"test/basket.test.{extension}"
    project.git("mv", f"src/cart.{extension}", source)
    project.git("mv", f"test/cart.test.{extension}", test)
    project.write({source: "// Prices are in cents.\n\n" + project.read(source)})
    project.edit(test, "src/cart", "src/basket")
    project.edit(test, "adds two prices", "adds up two prices")
    project.commit()


def test_a_typescript_regression_is_caught(typescript):
    typescript.edit("src/cart.ts", "price, 0);", "price, true);")
    run = typescript.check()
    assert_held(run, "test-failing", "error-introduced")
    assert ("test/cart.test.ts", 5) in places(run, "test-failing")
    assert set(places(run, "error-introduced")) == {("src/cart.ts", 2)}
    assert (run.report["current"]["coverage_line"], untracked(typescript)) == (100, [])
    assert rerun(typescript, "test/cart.test.ts -t '^total is a number$'") == ["total > is a number"]


def test_vitest_gets_a_coverage_provider_from_outside_the_project(project):
    start(project, TYPESCRIPT, "vitest")
    # Stands in for the registry, with the provider that the tools' folder has.
    provider = TOOLS / "node/node_modules/@vitest/coverage-v8"
    need(provider)
    npm = f"""#!/bin/sh
        case "$*" in *@vitest/coverage-v8@{json.loads((provider / "package.json").read_text())["version"]})
          mkdir -p "$4/node_modules/@vitest" && exec ln -s {provider} "$4/node_modules/@vitest/";;
        esac
        exec {shutil.which("npm")} "$@"
        """
    programs = project.root / ".git/bin"
    programs.mkdir()
    (programs / "npm").write_text(npm)
    (programs / "npm").chmod(0o755)
    run = project.check(PATH=f"{programs}:{os.environ['PATH']}")
    assert (run.report["current"]["coverage_line"], untracked(project)) == (100, [])
    assert not (project.root / "node_modules/@vitest/coverage-v8").exists()


def test_a_typescript_refactor_passes(typescript):
    refactor(typescript, "ts")
    run = typescript.check()
    assert_passed(run)
    assert {"test-renamed", "error-outstanding"} <= run.rules()


def test_a_javascript_regression_is_caught(javascript):
    javascript.edit("src/cart.js", "sum + price,", "sum + (price == 4),")
    run = javascript.check()
    assert_held(run, "test-failing", "error-introduced")
    assert places(run, "test-failing") == [("test/cart.test.js", 4)]
    assert places(run, "error-introduced") == [("src/cart.js", 4)]
    assert (run.report["current"]["coverage_line"], untracked(javascript)) == (100, [])
    assert rerun(javascript, "test/cart.test.js -t '^total is a number$'") == ["total > is a number"]


def test_a_javascript_refactor_passes(javascript):
    refactor(javascript, "js")
    run = javascript.check()
    assert_passed(run)
    assert {"test-renamed", "error-outstanding"} <= run.rules()


@pytest.mark.parametrize(("stack", "extension"), [("typescript", "ts"), ("javascript", "js")])
def test_a_test_file_that_does_not_load_has_not_lost_its_tests(request, stack, extension):
    project = request.getfixturevalue(stack)
    project.edit(f"test/cart.test.{extension}", "src/cart", "src/missing")
    run = project.check()
    assert (run.result, "test-removed" in run.rules()) == ("fail", False)
    assert f"cart.test.{extension} could not run" in run.finding("check-errored")["message"]
