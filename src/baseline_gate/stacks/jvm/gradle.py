"""Gradle: `test`, `integrationTest`, JaCoCo and detekt."""

import re

from baseline_gate.stacks.plan import OUT, Plan, Project, Step

_INIT = f"{OUT}/init.gradle"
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
_COMMENT = re.compile(r"(?:^|(?<=\s))(?://[^\n]*|/\*.*?\*/)", re.DOTALL)
_JACOCO = re.compile(r"""(?:\bid\W+|\bplugin\W+|^\s*|[{;]\s*)`?jacoco\b(?![.:=]|\s*=)""", re.MULTILINE)
_SOURCES = r"(?:.*/)?src/{}/.*\.(?:java|kt|groovy|scala)"


def plan(project: Project) -> Plan | None:
    if not project.matching(r"(?:build|settings)\.gradle(?:\.kts)?"):
        return None
    scripts = _COMMENT.sub("", project.text(*project.matching(r".*\.gradle(?:\.kts)?")))
    gradle = f"{'./gradlew' if project.has('gradlew') else 'gradle'} --console=plain --continue"
    testing = f"{gradle} --init-script {_INIT}"
    android = "com.android." in scripts or "plugins.android" in scripts
    steps = [Step("build", f"{gradle} {'assembleDebug' if android else 'assemble'}")]
    if project.matching(_SOURCES.format("test")):
        run, reports = f"{testing} test", [f"**/build/test-results/{'test*' if android else 'test'}/*.xml"]
        if _JACOCO.search(scripts) and not android:  # Android's plugin makes no such task
            run, reports = f"{run} jacocoTestReport", [*reports, "**/build/reports/jacoco/test/jacocoTestReport.xml"]
        steps.append(Step("tests", run, reports, None if android else f"{testing} test {{tests}}"))
    if "integrationTest" in scripts and project.matching(_SOURCES.format("(?:int[\\w-]*|it)")):
        run, reports = f"{testing} integrationTest", ["**/build/test-results/integrationTest/*.xml"]
        steps.append(Step("tests", run, reports, f"{run} {{tests}}", name="integration-tests"))
    tested = len(steps) > 1
    if "detekt" in scripts:
        steps.append(Step("lint", f"{gradle} detekt", ["**/build/reports/detekt/detekt.xml"]))
    return Plan("gradle", steps, _SETUP if tested else "")
