"""Node: vitest, jest or the `test` script, tsc and ESLint."""

import json
import re
from typing import Any

from baseline_gate.stacks.plan import OUT, Plan, Project, Step, command

_ESLINT_CONFIG = r"eslint\.config\.\w+|\.eslintrc(?:\.\w+)?"
_NO_THRESHOLDS = " ".join(f"--coverage.thresholds.{of}=0" for of in ("lines", "branches", "functions", "statements"))


def plan(project: Project) -> Plan | None:
    try:
        manifest = json.loads(project.text("package.json"))
    except (ValueError, RecursionError):
        return None
    packages = {*_table(manifest, "dependencies"), *_table(manifest, "devDependencies")}
    script = str(_table(manifest, "scripts").get("test", ""))
    install, start = _manager(project)
    steps = []
    if "vitest" in packages and not ("jest" in packages and re.search(r"\bjest\b", script)):
        steps.append(_vitest(project, packages, _as_scripted(script, start, "vitest")))
    elif "jest" in packages:
        steps.append(_jest(_as_scripted(script, start, "jest")))
    elif script and "no test specified" not in script:
        comment = "Judged by its exit code, unless it prints TAP. Add `reports` to follow each test."
        steps.append(Step("tests", f"CI=true {'yarn' if start == 'yarn' else 'npm --silent'} test", comment=comment))
    if "typescript" in packages and project.has("tsconfig.json"):
        # Without --build, a tsconfig.json that only refers to others checks nothing.
        build = "--build" if '"references"' in project.text("tsconfig.json") else ""
        steps.append(Step("types", command(start, "tsc", build, "--noEmit --pretty false")))
    if "eslint" in packages and (project.matching(_ESLINT_CONFIG) or _table(manifest, "eslintConfig")):
        steps.append(Step("lint", f"{start} eslint --format json ."))
    return Plan("node", steps, install if packages or "workspaces" in manifest else "") if steps else None


def _table(manifest: object, key: str) -> dict[str, Any]:
    value = manifest.get(key) if isinstance(manifest, dict) else None
    return value if isinstance(value, dict) else {}


def _manager(project: Project) -> tuple[str, str]:
    """The command that installs the packages, and the one that starts a package's program."""
    if project.has("yarn.lock") and project.has(".yarnrc.yml"):
        return "yarn install --immutable", "yarn"
    installs = {
        "pnpm-lock.yaml": "pnpm install --frozen-lockfile",
        "yarn.lock": "yarn install --frozen-lockfile",
        "bun.lock": "bun install --frozen-lockfile",
        "bun.lockb": "bun install --frozen-lockfile",
        "package-lock.json": "npm ci --no-audit --no-fund",
        "npm-shrinkwrap.json": "npm ci --no-audit --no-fund",
    }
    unlocked = "npm install --no-package-lock --no-audit --no-fund"
    install = next((text for lock, text in installs.items() if project.has(lock)), unlocked)
    return f"[ -d node_modules ] || {install}", "npx --no --"


def _as_scripted(script: str, start: str, runner: str) -> str:
    """The runner, with the variables and the configuration file that the `test` script gives it."""
    call = next((part for part in re.split(r"&&|\|\||;", script) if re.search(rf"\b{runner}\b", part)), "")
    before, _, after = call.partition(runner)
    variables = re.findall(r"""(?<!\S)[A-Z_][A-Z0-9_]*=(?:"[^"]*"|'[^']*'|\S*)""", before)
    if "--experimental-vm-modules" in before and "NODE_OPTIONS" not in before:
        variables.append("NODE_OPTIONS=--experimental-vm-modules")
    options = re.findall(r"(?<!\S)(?:(?:--config|-c|--root|--env|--environment)[= ]\S+|--runInBand|--globals)", after)
    return command(*variables, start, runner, "run" if runner == "vitest" else "", *options)


def _vitest(project: Project, packages: set[str], vitest: str) -> Step:
    report = f"{OUT}/vitest.xml"
    run = f"{vitest} --bail=0 --passWithNoTests --reporter=default --reporter=junit --outputFile.junit={report}"
    rerun = f"{run} --coverage.enabled=false {{tests}}"
    providers = [name for name in ("v8", "istanbul") if f"@vitest/coverage-{name}" in packages]
    if not providers:
        return Step("tests", run, [report], rerun)
    coverage = command(
        f"--coverage.enabled --coverage.provider={providers[0]} --coverage.reportOnFailure",
        f"--coverage.reporter=cobertura --coverage.reportsDirectory={OUT}/vitest",
        _NO_THRESHOLDS if "thresholds" in project.text(*project.matching(r"vite(?:st)?\.config\.\w+")) else "",
    )
    return Step("tests", f"{run} {coverage}", [report, f"{OUT}/vitest/cobertura-coverage.xml"], rerun)


def _jest(jest: str) -> Step:
    report = f"{OUT}/jest.json"
    run = f"{jest} --ci --bail=0 --passWithNoTests --json --outputFile={report}"
    # A relative folder would be taken from jest's rootDir, which may lie elsewhere.
    coverage = (
        f'--coverage --coverageReporters=cobertura --coverageDirectory="$PWD/{OUT}/jest" --coverageThreshold={{}}'
    )
    reports = [report, f"{OUT}/jest/cobertura-coverage.xml"]
    return Step("tests", f"{run} {coverage}", reports, f"{run} --coverage=false {{tests}}")
