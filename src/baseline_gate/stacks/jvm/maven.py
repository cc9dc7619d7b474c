"""Maven: Surefire and JaCoCo."""

import re

from baseline_gate.stacks.plan import Plan, Project, Step, command

_INACTIVE = re.compile(r"<!--.*?-->|<(profiles|pluginManagement|reporting)>.*?</\1>", re.DOTALL)
_RESULTS = "**/target/surefire-reports/TEST-*.xml"
_COVERAGE = "**/target/site/jacoco/jacoco.xml"


def plan(project: Project) -> Plan | None:
    if not project.has("pom.xml"):
        return None
    maven = f"{'./mvnw' if project.has('mvnw') else 'mvn'} --batch-mode"
    steps = [Step("build", f"{maven} --quiet test-compile")]
    poms = project.text(*project.matching(r"(?:.*/)?pom\.xml"))
    if project.matching(r"(?:.*/)?src/test/.*\.(?:java|kt|groovy|scala)") or "<testSourceDirectory>" in poms:
        covered = "prepare-agent" in _INACTIVE.sub("", project.text("pom.xml"))
        test = f"{maven} -Dmaven.test.failure.ignore test"
        # Most modules have none of the selected tests. The first option is for Surefire 2.
        lenient = "-DfailIfNoTests=false -Dsurefire.failIfNoSpecifiedTests=false"
        steps.append(
            Step(
                "tests",
                command(test, "jacoco:report" if covered else ""),
                [_RESULTS, _COVERAGE] if covered else [_RESULTS],
                command(test, lenient, "-Djacoco.skip" if covered else "", "{tests}"),
            )
        )
    return Plan("maven", steps)
