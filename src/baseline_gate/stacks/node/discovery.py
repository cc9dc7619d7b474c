"""Node: vitest, jest or the `test` script, tsc and ESLint."""

import json
import re
from typing import Any

from baseline_gate.model.scratch import SCRATCH
from baseline_gate.stacks.node.managers import PackageManager, package_manager
from baseline_gate.stacks.recipe import CheckSpec, Project, Recipe, command
from baseline_gate.stacks.toolchain import Toolchain

_ESLINT_CONFIG = r"eslint\.config\.\w+|\.eslintrc(?:\.\w+)?"
_NO_THRESHOLDS = " ".join(f"--coverage.thresholds.{of}=0" for of in ("lines", "branches", "functions", "statements"))
_NODE = Toolchain(
    uses="actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0",
    version_input="node-version",
    version_files=(".nvmrc", ".node-version"),
    default_version="lts/*",
)


def recipe(project: Project) -> Recipe | None:
    try:
        manifest = json.loads(project.text("package.json"))
    except (ValueError, RecursionError):
        return None
    packages = {*_table(manifest, "dependencies"), *_table(manifest, "devDependencies")}
    manager = package_manager(project)
    checks = []
    if tests := _tests(project, packages, str(_table(manifest, "scripts").get("test", "")), manager):
        checks.append(tests)
    if "typescript" in packages and project.has("tsconfig.json"):
        # Without --build, a tsconfig.json that only refers to others checks nothing.
        build = "--build" if '"references"' in project.text("tsconfig.json") else ""
        checks.append(CheckSpec("types", command(manager.start, "tsc", build, "--noEmit --pretty false")))
    if "eslint" in packages and (project.matching(_ESLINT_CONFIG) or _table(manifest, "eslintConfig")):
        checks.append(CheckSpec("lint", f"{manager.start} eslint --format json ."))
    if not checks:
        return None
    if not packages and "workspaces" not in manifest:  # nothing to install
        return Recipe("node", checks, toolchains=[_NODE])
    return Recipe("node", checks, manager.install, [_NODE, *manager.toolchains])


def _table(manifest: object, key: str) -> dict[str, Any]:
    """An object of package.json, or an empty one."""
    value = manifest.get(key) if isinstance(manifest, dict) else None
    return value if isinstance(value, dict) else {}


def _tests(project: Project, packages: set[str], script: str, manager: PackageManager) -> CheckSpec | None:
    """A known runner if the project has one, else its `test` script."""
    prefers_jest = "jest" in packages and re.search(r"\bjest\b", script)
    if "vitest" in packages and not prefers_jest:
        return _vitest(project, packages, _as_scripted(script, manager.start, "vitest"))
    if "jest" in packages:
        return _jest(_as_scripted(script, manager.start, "jest"))
    if not script or "no test specified" in script:
        return None
    comment = "Judged by its exit code, unless it prints TAP. Add `reports` to follow each test."
    return CheckSpec("tests", f"CI=true {manager.run_script} test", comment=comment)


def _as_scripted(script: str, start: str, runner: str) -> str:
    """The runner, with the variables and the configuration file that the `test` script gives it."""
    call = next((part for part in re.split(r"&&|\|\||;", script) if re.search(rf"\b{runner}\b", part)), "")
    before, _, after = call.partition(runner)
    variables = re.findall(r"""(?<!\S)[A-Z_][A-Z0-9_]*=(?:"[^"]*"|'[^']*'|\S*)""", before)
    if "--experimental-vm-modules" in before and "NODE_OPTIONS" not in before:
        variables.append("NODE_OPTIONS=--experimental-vm-modules")
    options = re.findall(r"(?<!\S)(?:(?:--config|-c|--root|--env|--environment)[= ]\S+|--runInBand|--globals)", after)
    return command(*variables, start, runner, "run" if runner == "vitest" else "", *options)


def _vitest(project: Project, packages: set[str], vitest: str) -> CheckSpec:
    report = f"{SCRATCH}/vitest.xml"
    run = f"{vitest} --bail=0 --passWithNoTests --reporter=default --reporter=junit --outputFile.junit={report}"
    rerun = f"{run} --coverage.enabled=false {{tests}}"
    providers = [name for name in ("v8", "istanbul") if f"@vitest/coverage-{name}" in packages]
    if not providers:
        return CheckSpec("tests", run, [report], rerun)
    coverage = command(
        f"--coverage.enabled --coverage.provider={providers[0]} --coverage.reportOnFailure",
        f"--coverage.reporter=cobertura --coverage.reportsDirectory={SCRATCH}/vitest",
        _NO_THRESHOLDS if "thresholds" in project.text(*project.matching(r"vite(?:st)?\.config\.\w+")) else "",
    )
    return CheckSpec("tests", f"{run} {coverage}", [report, f"{SCRATCH}/vitest/cobertura-coverage.xml"], rerun)


def _jest(jest: str) -> CheckSpec:
    report = f"{SCRATCH}/jest.json"
    run = f"{jest} --ci --bail=0 --passWithNoTests --json --outputFile={report}"
    # A relative folder would be taken from jest's rootDir, which may lie elsewhere.
    coverage = (
        f'--coverage --coverageReporters=cobertura --coverageDirectory="$PWD/{SCRATCH}/jest" --coverageThreshold={{}}'
    )
    reports = [report, f"{SCRATCH}/jest/cobertura-coverage.xml"]
    return CheckSpec("tests", f"{run} {coverage}", reports, f"{run} --coverage=false {{tests}}")
