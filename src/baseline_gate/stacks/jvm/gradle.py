"""Gradle: `test`, `integrationTest`, JaCoCo and detekt."""

import re

from baseline_gate.model.scratch import SCRATCH
from baseline_gate.stacks.jvm.jdk import JDK
from baseline_gate.stacks.jvm.language import GROOVY_LEXER
from baseline_gate.stacks.recipe import CheckSpec, Project, Recipe

_INIT = f"{SCRATCH}/init.gradle"
_SETUP = f"""
# Lets reports be written after a failing test. The input keeps such a run from counting as a success later.
cat > {_INIT} <<'GRADLE'
allprojects {{
    afterEvaluate {{
        tasks.withType(Test).configureEach {{
            ignoreFailures = true
            failFast = false
            filter.failOnNoMatchingTests = false
            reports.junitXml.required = true
            inputs.property("baseline-gate", true)
            outputs.upToDateWhen {{ false }}
        }}
        tasks.withType(JacocoReport).configureEach {{ reports.xml.required = true }}
    }}
}}
GRADLE
"""
_JACOCO = re.compile(r"""(?:\bid\W+|\bplugin\W+|^\s*|[{;]\s*)`?jacoco\b(?![.:=]|\s*=)""", re.MULTILINE)
_SOURCES = r"(?:.*/)?src/{}/.*\.(?:java|kt|groovy|scala)"


def recipe(project: Project) -> Recipe | None:
    if not project.matching(r"(?:build|settings)\.gradle(?:\.kts)?"):
        return None
    scripts = GROOVY_LEXER.without_comments(project.text(*project.matching(r".*\.gradle(?:\.kts)?")))
    gradle = f"{'./gradlew' if project.has('gradlew') else 'gradle'} --console=plain --continue"
    build = CheckSpec("build", f"{gradle} {'assembleDebug' if _is_android(scripts) else 'assemble'}")
    tests = []
    if project.matching(_SOURCES.format("test")):
        tests.append(_unit_tests(gradle, scripts))
    if "integrationTest" in scripts and project.matching(_SOURCES.format(r"(?:int[\w-]*|it)")):
        tests.append(_integration_tests(gradle))
    checks = [build, *tests]
    if "detekt" in scripts:
        checks.append(CheckSpec("lint", f"{gradle} detekt", ["**/build/reports/detekt/detekt.xml"]))
    return Recipe("gradle", checks, _SETUP if tests else "", [JDK])


def _is_android(scripts: str) -> bool:
    return "com.android." in scripts or "plugins.android" in scripts


def _unit_tests(gradle: str, scripts: str) -> CheckSpec:
    run = f"{gradle} --init-script {_INIT} test"
    if _is_android(scripts):  # its `test` takes no filter, and its plugin makes no coverage task
        return CheckSpec("tests", run, ["**/build/test-results/test*/*.xml"])
    results = "**/build/test-results/test/*.xml"
    rerun = f"{run} {{tests}}"
    if not _JACOCO.search(scripts):
        return CheckSpec("tests", run, [results], rerun)
    coverage = "**/build/reports/jacoco/test/jacocoTestReport.xml"
    return CheckSpec("tests", f"{run} jacocoTestReport", [results, coverage], rerun)


def _integration_tests(gradle: str) -> CheckSpec:
    run = f"{gradle} --init-script {_INIT} integrationTest"
    results = "**/build/test-results/integrationTest/*.xml"
    return CheckSpec("tests", run, [results], f"{run} {{tests}}", name="integration-tests")
