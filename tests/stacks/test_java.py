"""Maven and Gradle, offline, with the libraries and plugins that Debian packages."""

import subprocess
from pathlib import Path

import pytest

from tests.stacks.outcomes import assert_held, assert_passed, places, rerun_tests, untracked
from tests.support.project import environment
from tests.support.tools import need

REPOSITORY = Path("/usr/share/maven-repo")
SOURCES = {
    ".gitignore": "target/\nbuild/\n.gradle/\n",
    "src/main/java/shop/Cart.java": """
        package shop;

        public class Cart {
            public static int total(int first, int second) {
                return first + second;
            }
        }
        """,
    "src/test/java/shop/CartTest.java": """
        package shop;

        import static org.junit.Assert.assertEquals;

        import org.junit.Test;

        public class CartTest {
            @Test
            public void addsTwoPrices() {
                assertEquals(10, Cart.total(4, 6));
            }

            @Test
            public void isFreeWhenEmpty() {
                assertEquals(0, Cart.total(0, 0));
            }
        }
        """,
}
POM = """
    <project>
      <modelVersion>4.0.0</modelVersion>
      <groupId>shop</groupId><artifactId>shop</artifactId><version>1</version>
      <properties>
        <maven.compiler.source>11</maven.compiler.source><maven.compiler.target>11</maven.compiler.target>
      </properties>
      <dependencies>
        <dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.x</version></dependency>
      </dependencies>
      <build><plugins>{plugins}</plugins></build>
    </project>
    """
BUILD = f"""
    plugins {{ id "java"; id "jacoco" }}
    java.sourceCompatibility = java.targetCompatibility = 11
    jacoco.toolVersion = "debian"
    test.jacoco.includes = ["shop.*"]
    repositories {{ maven {{ url = "{REPOSITORY.as_uri()}" }} }}
    dependencies {{ testImplementation "junit:junit:4.x" }}
    """
JUPITER_TEST = """
    package shop;

    import org.junit.jupiter.api.*;
    import org.junit.jupiter.params.ParameterizedTest;
    import org.junit.jupiter.params.provider.ValueSource;

    class PriceTest {
        @Test void adds(TestInfo info) {}
        @Test void addsTax() {}

        @Nested class Empty {
            @Test void isFree() { Assertions.assertEquals(1, Cart.total(0, 0)); }
        }

        @Nested class Full {
            @ParameterizedTest @ValueSource(ints = {1, 2}) void costs(int price) {}
        }
    }
    """
JUPITER = "<groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter</artifactId><version>debian</version>"
MODULE = """
    <project>
      <modelVersion>4.0.0</modelVersion>
      <parent><groupId>shop</groupId><artifactId>shop</artifactId><version>1</version></parent>
      <artifactId>{name}</artifactId>
      <dependencies>{dependencies}</dependencies>
    </project>
    """
CORE = "<groupId>shop</groupId><artifactId>core</artifactId><version>1</version>"
APP_BUILD = f"""
    plugins {{ id "java" }}
    repositories {{ maven {{ url = "{REPOSITORY.as_uri()}" }} }}
    dependencies {{
        implementation project(":core")
        testImplementation "org.junit.jupiter:junit-jupiter:debian"
        testRuntimeOnly "org.junit.platform:junit-platform-launcher:debian"
    }}
    test.useJUnitPlatform()
    """


def installed_plugin(name):
    versions = [path.name for path in (REPOSITORY / "org/apache/maven/plugins" / name).iterdir()]
    newest = max(versions, key=lambda version: [int(part) for part in version.split(".") if part.isdigit()])
    return f"<plugin><artifactId>{name}</artifactId><version>{newest}</version></plugin>"


@pytest.fixture
def maven(project):
    need("mvn", REPOSITORY / "org/apache/maven/plugins/maven-surefire-plugin")
    plugins = "".join(installed_plugin(f"maven-{name}-plugin") for name in ("resources", "compiler", "surefire"))
    options = {".mvn/maven.config": f"--offline\n-Dmaven.repo.local={REPOSITORY}\n"}
    project.start(SOURCES | options | {"pom.xml": POM.format(plugins=plugins)})
    return {"MAVEN_OPTS": "-XX:TieredStopAtLevel=1"}


@pytest.fixture(scope="module")
def gradle_home(tmp_path_factory):
    need("gradle", REPOSITORY / "junit/junit/4.x")
    home = tmp_path_factory.mktemp("gradle")
    (home / "gradle.properties").write_text("org.gradle.jvmargs=-XX:TieredStopAtLevel=1\n")
    env = {"GRADLE_USER_HOME": str(home)}
    yield env
    subprocess.run(["gradle", "--stop"], env=environment(**env), capture_output=True, check=True)


@pytest.fixture
def gradle(project, gradle_home):
    project.start(SOURCES | {"build.gradle": BUILD, "settings.gradle": 'rootProject.name = "shop"\n'})
    return gradle_home


@pytest.fixture(params=["maven", "gradle"])
def env(request):
    return request.getfixturevalue(request.param)


def test_a_regression_is_caught(project, env):
    project.edit("src/main/java/shop/Cart.java", "first + second", "first * second")
    run = project.check(**env)
    assert_held(run, "test-failing")
    assert places(run, "test-failing") == [("src/test/java/shop/CartTest.java", 9)]
    assert "expected:<10> but was:<24>" in run.finding("test-failing")["items"][0]["detail"]
    assert untracked(project) == []
    if "GRADLE_USER_HOME" in env:  # Debian has no JaCoCo plugin for Maven
        assert (run.report["current"]["coverage_line"], run.report["patch_coverage"]) == (50, 100)


def test_a_refactor_passes(project, env):
    test = "src/test/java/shop/BasketTest.java"
    project.git("mv", "src/test/java/shop/CartTest.java", test)
    project.edit(test, "public class CartTest", "/** Prices are in cents. */\npublic class BasketTest")
    project.edit(test, "addsTwoPrices", "addsUpTwoPrices")
    project.commit()
    run = project.check(**env)
    assert_passed(run)
    assert len(run.names("test-renamed")) == 2


def test_rerun_selects_junit_5_tests_in_one_of_several_modules(project, env):
    project.git("rm", "-rq", "src/test")
    project.write({"app/src/test/java/shop/PriceTest.java": JUPITER_TEST, "core/README.md": ""})
    project.git("mv", "src", "core/src")
    if "GRADLE_USER_HOME" in env:
        modules = {"core/build.gradle": 'plugins { id "java" }', "app/build.gradle": APP_BUILD}
        project.commit(modules | {"settings.gradle": 'include "core", "app"', "build.gradle": ""})
        adds, costs = "adds(TestInfo)", ["[1] 1", "[2] 2"]
    else:
        modules = "<packaging>pom</packaging><modules><module>core</module><module>app</module></modules>"
        project.edit("pom.xml", "<properties>", f"{modules}<properties>")
        app = MODULE.format(
            name="app", dependencies=f"<dependency>{JUPITER}</dependency><dependency>{CORE}</dependency>"
        )
        project.commit({"core/pom.xml": MODULE.format(name="core", dependencies=""), "app/pom.xml": app})
        adds, costs = "adds{TestInfo}", ["costs{int}[1]", "costs{int}[2]"]
    free = ("shop.PriceTest$Empty", "isFree()" if "GRADLE_USER_HOME" in env else "isFree")
    passing = [("shop.PriceTest", adds), *(("shop.PriceTest$Full", name) for name in costs)]
    assert rerun_tests(project, [free, *passing], **env) == {free: "failed"} | dict.fromkeys(passing, "passed")
