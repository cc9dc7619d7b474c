"""Maven: Surefire and JaCoCo."""

import re

from baseline_gate.stacks.jvm.jdk import JDK
from baseline_gate.stacks.recipe import CheckSpec, Project, Recipe

_INACTIVE = re.compile(r"<!--.*?-->|<(profiles|pluginManagement|reporting)>.*?</\1>", re.DOTALL)
_RESULTS = "**/target/surefire-reports/TEST-*.xml"
_COVERAGE = "**/target/site/jacoco/jacoco.xml"


def recipe(project: Project) -> Recipe | None:
    if not project.has("pom.xml"):
        return None
    maven = f"{'./mvnw' if project.has('mvnw') else 'mvn'} --batch-mode"
    checks = [CheckSpec("build", f"{maven} --quiet test-compile")]
    poms = project.text(*project.matching(r"(?:.*/)?pom\.xml"))
    if project.matching(r"(?:.*/)?src/test/.*\.(?:java|kt|groovy|scala)") or "<testSourceDirectory>" in poms:
        checks.append(_tests(project, maven))
    return Recipe("maven", checks, toolchains=[JDK])


def _tests(project: Project, maven: str) -> CheckSpec:
    test = f"{maven} -Dmaven.test.failure.ignore test"
    # Most modules have none of the selected tests. The first option is for Surefire 2.
    rerun = f"{test} -DfailIfNoTests=false -Dsurefire.failIfNoSpecifiedTests=false"
    if "prepare-agent" not in _INACTIVE.sub("", project.text("pom.xml")):
        return CheckSpec("tests", test, [_RESULTS], f"{rerun} {{tests}}")
    return CheckSpec("tests", f"{test} jacoco:report", [_RESULTS, _COVERAGE], f"{rerun} -Djacoco.skip {{tests}}")
