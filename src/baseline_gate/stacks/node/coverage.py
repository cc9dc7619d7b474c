"""Measures coverage with the project's own tool, or with one that the setup fetches for the gate."""

from dataclasses import dataclass

from baseline_gate.stacks.node.build_output import tests_load_build
from baseline_gate.stacks.node.managers import fetch_command
from baseline_gate.stacks.node.package import Package
from baseline_gate.stacks.node.shell_words import has_option, without
from baseline_gate.stacks.node.steps import COVERAGE_TOOLS, Step, program_name
from baseline_gate.stacks.recipe import command

_C8 = "c8@10.1.3"
_MEASURES = ("lines", "branches", "functions", "statements")
_THRESHOLD_FLAGS = ("--100", "--check-coverage")
_REPLACED = ("--reporter", "--reports-dir", "--report-dir", "-o", *(f"--{measure}" for measure in _MEASURES))
_NO_THRESHOLDS = {"c8": "--check-coverage=false --100=false", "nyc": "--check-coverage=false"}


@dataclass(frozen=True)
class Coverage:
    """A test command with what measures its coverage."""

    step: Step
    report: str = ""
    arguments: str = ""  # for the runner
    preamble: str = ""  # sets the variables that `arguments` use
    wrapper: str = ""  # goes before the command
    setup: str = ""


def with_jest(step: Step, folder: str) -> Coverage:
    # A relative folder would be taken from jest's rootDir, which may lie elsewhere.
    options = f'--coverage --coverageReporters=cobertura --coverageDirectory="$PWD/{folder}" --coverageThreshold={{}}'
    return Coverage(step, f"{folder}/cobertura-coverage.xml", options)


def with_vitest(package: Package, step: Step, folder: str) -> Coverage:
    settings = package.project.text(*package.project.matching(r"vite(?:st)?\.config\.\w+"))
    sets_thresholds = "thresholds" in settings
    options = command(
        "--coverage.enabled --coverage.reportOnFailure --coverage.reporter=cobertura",
        f'--coverage.reportsDirectory="$PWD"/{folder}/coverage',
        *(f"--coverage.thresholds.{measure}=0" for measure in _MEASURES if sets_thresholds),
    )
    providers = [name for name in ("v8", "istanbul") if f"@vitest/coverage-{name}" in package.dependencies]
    if providers:
        provider = providers[-1] if providers[-1] in settings else providers[0]
        report = f"{folder}/coverage/cobertura-coverage.xml"
        return Coverage(step, report, f"{options} --coverage.provider={provider}")
    # The provider imports vitest, which it finds only in the node_modules beside the gate's folder.
    top = package.top
    if top.project.folder or "vitest" not in top.own_dependencies or package.manager.start:
        return Coverage(step)
    if package.major_version("vitest") == 0 or step.context:
        return Coverage(step)
    home = f"{top.project.scratch}/coverage-v8"
    module = f"{home}/node_modules/@vitest/coverage-v8/dist/index.js"
    installed = f"{home}/node_modules/@vitest/coverage-v8"
    version = """$(node -p 'require("vitest/package.json").version')"""
    is_current = f"""grep -qs '"version": "'"$version"'"' {installed}/package.json"""
    fetch = fetch_command("@vitest/coverage-v8@$version", home)
    setup = f"version={version} || true\n" + _optional(is_current, f"(rm -rf {home} && {fetch})")
    module = f'"$PWD"/{package.from_top(installed)}/dist/index.js'
    arguments = f"${{provider:+{options} --coverage.provider=custom --coverage.customProviderModule={module}}}"
    return Coverage(
        step, _any_report(folder), arguments, f"provider=$(ls {module} 2>/dev/null || true) &&", setup=setup
    )


def with_wrapper(package: Package, step: Step, folder: str) -> Coverage:
    """Coverage for a runner that measures none itself."""
    report = f"{folder}/cobertura-coverage.xml"
    if _tool_position(step) is not None:
        return Coverage(_with_options(step, "cobertura", folder), report)
    if tests_load_build(package) and not _has_source_maps(package):
        return Coverage(step)  # it would be that of files which git does not have
    if package.manager.start or step.context or "istanbul" in map(program_name, step.words):
        return Coverage(step)
    options = _options("c8", "cobertura", folder)
    if "c8" in package.own_dependencies and not package.workspace:
        return Coverage(step, report, wrapper=f"node_modules/.bin/c8 {options}")
    home = f"{package.top.project.scratch}/c8"
    program = f"{home}/node_modules/.bin/c8"
    wrapper = f"$(command -v {package.from_top(program)} && echo {options})"
    return Coverage(
        step, _any_report(folder), wrapper=wrapper, setup=_optional(f"[ -e {program} ]", fetch_command(_C8, home))
    )


def without_coverage(step: Step, folder: str) -> Step:
    """The step for a rerun. Its wrapper stays, since nyc's settings may load a compiler."""
    return step if _tool_position(step) is None else _with_options(step, "none", folder)


def has_thresholds(step: Step) -> bool:
    return has_option(step.words[: step.position], *_THRESHOLD_FLAGS)


def _tool_position(step: Step) -> int | None:
    names = map(program_name, step.words[: step.position])
    return next((at for at, name in enumerate(names) if name in COVERAGE_TOOLS), None)


def _with_options(step: Step, reporter: str, folder: str) -> Step:
    """The step with the gate's options in place of those that choose its coverage tool's reports and thresholds."""
    at = _tool_position(step) or 0
    tool = program_name(step.words[at])
    own = without(step.words[at + 1 : step.position], _THRESHOLD_FLAGS, (*_REPLACED, "-r"))
    added = _options(tool, reporter, folder).split()
    return step.with_words((*step.words[: at + 1], *added, *own, *step.words[step.position :]))


def _options(tool: str, reporter: str, folder: str) -> str:
    """Leaves thresholds to the gate's policy. Raw data goes where no formatter looks."""
    parent, _, name = folder.rpartition("/")
    raw_data = f"{parent}/node_modules/.cache/{name}"
    return f"--reporter={reporter} --report-dir={folder} {_NO_THRESHOLDS[tool]} --temp-directory={raw_data}"


def _has_source_maps(package: Package) -> bool:
    settings = package.project.text(*package.project.matching(r"tsconfig[^/]*\.json")).replace(" ", "")
    return '"sourceMap":true' in settings or '"inlineSourceMap":true' in settings


def _optional(is_there: str, fetch: str) -> str:
    return f"{is_there} || {fetch} || echo 'Coverage is not measured, since its tool could not be installed.'"


def _any_report(folder: str) -> str:
    """A glob that the test report matches too, so that the check completes without a tool that could not be had."""
    return f"{folder}/**/*.*"
