"""Namesakes as real runners report them: one is deleted, and another breaks beside an old failure of its name."""

import subprocess
from pathlib import Path

import pytest

from tests.stacks.outcomes import assert_held, places
from tests.support.project import environment
from tests.support.tools import TOOLS, need

NO_EXTRA_RUNS = "[policy]\ninvestigate-seconds = 0\n"
MODULES = TOOLS / "node/node_modules"
REPOSITORY = Path("/usr/share/maven-repo")
RUNNERS = {
    "jest": (f"node {MODULES}/jest/bin/jest.js -i --json --outputFile=report", "// Uses globals."),
    "vitest": (
        f"node {MODULES}/vitest/vitest.mjs run --globals --reporter=junit --outputFile=report",
        "// Uses globals.",
    ),
    "node:test": (
        "node --test --test-reporter=tap --test-reporter-destination=report",
        "const { it } = require('node:test')",
    ),
}


def counts(run):
    return [run.report[side][f"tests_{word}"] for side in ("baseline", "current") for word in ("total", "failed")]


@pytest.mark.parametrize("runner", RUNNERS)
def test_javascript(project, runner):
    need("node", "node/node_modules/jest", "node/node_modules/vitest")
    command, header = RUNNERS[runner]

    def spec(*values):
        tests = (f"it('renders', () => {{\n  if (!{value}) throw new Error('blank {value}')\n}})\n" for value in values)
        return f"{header}\n{''.join(tests)}"

    config = f'[checks.tests]\nrun = "{command}"\nreports = ["report"]\n{NO_EXTRA_RUNS}'
    files = {"baseline-gate.toml": config, "package.json": "{}", ".gitignore": "report\nnode_modules/\n"}
    project.start(files | {"button/index.test.js": spec(0, 1), "menu/index.test.js": spec(2)})
    project.write({"button/index.test.js": spec(0, "null"), "menu/index.test.js": None})
    run = project.check()
    assert_held(run, "test-failing", "test-removed")
    assert places(run, "test-removed") == [("menu/index.test.js", 2)]
    assert places(run, "test-still-failing") == [("button/index.test.js", 2)]
    assert places(run, "test-failing") == [("button/index.test.js", 5)]
    assert counts(run) == [3, 1, 2, 2]


def test_go(project):
    need("go")

    def source(package, *wrongs):
        run = '\tt.Run("works", func(t *testing.T) {{\n\t\tif {0} {{\n\t\t\tt.Fatal("{0}")\n\t\t}}\n\t}})\n'
        runs = "".join(map(run.format, wrongs))
        return f'package {package}\n\nimport "testing"\n\nfunc TestPrice(t *testing.T) {{\n{runs}}}\n'

    config = f'[checks.tests]\nrun = "go test -vet=off -json ./..."\n{NO_EXTRA_RUNS}'
    files = {"baseline-gate.toml": config, "go.mod": "module example.invalid/shop\n\ngo 1.22\n"}
    cart, till = "cart/price_test.go", "till/price_test.go"
    project.start(files | {cart: source("cart", "1 < 2", "3 > 4"), till: source("till", "5 > 6", "7 > 8")})
    project.write({cart: source("cart", "1 < 2", "3 < 4"), till: source("till", "7 > 8")})
    run = project.check(GOTOOLCHAIN="local", GOPROXY="off", GOFLAGS="-buildvcs=false")
    assert_held(run, "test-failing", "test-removed")
    assert places(run, "test-removed") == [(till, 6)]
    assert places(run, "test-still-failing") == [(cart, 6)]
    assert places(run, "test-failing") == [(cart, 11)]


BUILD = f"""
plugins {{ id "java" }}
repositories {{ maven {{ url = "{REPOSITORY.as_uri()}" }} }}
dependencies {{
    testImplementation "org.junit.jupiter:junit-jupiter-api:debian", "org.junit.jupiter:junit-jupiter-params:debian"
    testImplementation "org.apiguardian:apiguardian-api:debian"
    testRuntimeOnly "org.junit.jupiter:junit-jupiter-engine:debian", "org.junit.platform:junit-platform-launcher:debian"
}}
test {{ useJUnitPlatform(); ignoreFailures = true }}
"""
CART_TEST = """
import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CartTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void a(int n) {
        assertEquals(n, Cart.price(n));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void b(int n) {
        assertEquals(n, Math.abs(n));
    }
}
"""


@pytest.fixture
def gradle(tmp_path):
    need("gradle", REPOSITORY / "org/junit/jupiter/junit-jupiter-params/debian")
    home = tmp_path / "gradle"
    home.mkdir()
    (home / "gradle.properties").write_text("org.gradle.jvmargs=-XX:TieredStopAtLevel=1\n")
    env = {"GRADLE_USER_HOME": str(home)}
    yield env
    subprocess.run(["gradle", "--stop"], env=environment(**env), capture_output=True, check=True)


def test_gradle_with_junit_5(project, gradle):
    """Gradle names both methods' cases `[1] 1` and `[2] 2`, and exits 0."""
    cart = "src/main/java/Cart.java"
    config = '[checks.tests]\nrun = "gradle --offline test"\nreports = ["build/test-results/test/*.xml"]\n'
    files = {"baseline-gate.toml": config + NO_EXTRA_RUNS, ".gitignore": "build/\n.gradle/\n", "build.gradle": BUILD}
    code = {cart: "class Cart { static int price(int n) { return n; } }", "src/test/java/CartTest.java": CART_TEST}
    project.start(files | code | {"settings.gradle": 'rootProject.name = "shop"\n'})
    project.edit(cart, "return n", "return -n")
    run = project.check(**gradle)
    assert_held(run, "test-failing")
    assert (len(run.names("test-failing")), run.rules()) == (2, {"test-failing"})
    assert counts(run) == [4, 0, 4, 2]
