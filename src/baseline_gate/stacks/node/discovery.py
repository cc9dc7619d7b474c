"""The checks of a Node package, from its own scripts."""

import re
from collections import Counter

from baseline_gate.stacks.node.analysers import analyser_check, check_name, configured_types
from baseline_gate.stacks.node.build_output import members_load_builds, tests_load_build
from baseline_gate.stacks.node.coverage import has_thresholds
from baseline_gate.stacks.node.hidden_mocha import hidden_mocha_check, hides_mocha
from baseline_gate.stacks.node.managers import fetch_command, install_script
from baseline_gate.stacks.node.package import Package, package_in
from baseline_gate.stacks.node.plan import Plan, plan_of, run_from_root
from baseline_gate.stacks.node.runner_commands import runner_check
from baseline_gate.stacks.node.steps import COMPILERS, Step, shell_command
from baseline_gate.stacks.projects.recipe import CheckSpec, Project, Recipe, not_run
from baseline_gate.stacks.projects.toolchain import Toolchain

_NODE = Toolchain(
    uses="actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0",
    version_input="node-version",
    version_files=(".nvmrc", ".node-version"),
    default_version="lts/*",
)
_RUNNER_SETTINGS = r"(?:vitest|vite|jest)\.(?:config|workspace|projects)\.\w+"
_BY_EXIT_CODE = "Judged by its exit code, unless it prints TAP. Add `reports` to follow each test."


def recipe(project: Project) -> Recipe | None:
    package = package_in(project)
    if package is None:
        return None
    plan = _plan(package)
    checks, fetches = _checks(package, plan)
    if package.workspace:  # which installs for it
        return Recipe("node", checks, unverified=_unverified(plan), programs=["node"])
    members = [_checks(member, _plan(member)) for member in package.members]
    if not checks and not any(member_checks for member_checks, _ in members):
        return Recipe("node", [], unverified=_unverified(plan))
    fetches += [fetch for _, member_fetches in members for fetch in member_fetches]
    setup = "\n".join(dict.fromkeys(filter(None, [_install(package), *fetches])))
    toolchains = [_NODE, *package.manager.toolchains] if _has_packages(package) else [_NODE]
    return Recipe(
        "node",
        checks,
        setup,
        toolchains,
        _unverified(plan),
        programs=["node"],
        sets_up_members=True,
        joined_folders=[member.project.folder for member in package.members] if _tests_as_one(package, plan) else [],
    )


def _tests_as_one(workspace: Package, plan: Plan) -> bool:
    """Whether the workspace has a test script or a runner for its packages, and no tests apart from theirs."""
    has_runner = not workspace.own_dependencies.keys().isdisjoint(("vitest", "jest"))
    is_root = not workspace.project.folder  # its tests have always been `node-tests`, which baselines and pins name
    return is_root and (bool(plan.handovers) or has_runner) and not _has_tests(plan)


def _plan(package: Package) -> Plan:
    """The package's plan, so that each test and each file of a workspace is checked once."""
    plan = plan_of(package)
    if package.workspace:
        _leave_to_workspace(package.workspace, plan)
    elif _guesses_runner(plan) and not _runs_projects(package) and _members_have_runners(package):
        plan.runners = []
    elif plan.handovers and not plan.runners and not any(_has_tests(plan_of(each)) for each in package.members):
        run_from_root(package, plan)
    plan.builds = plan.builds or _unscripted_builds(package, plan)
    return plan


def _unscripted_builds(package: Package, plan: Plan) -> list[Step]:
    """The build that the tests need, where the test script counts on an earlier one."""
    for_members = members_load_builds(package)
    if "build" in package.scripts and (for_members or (_has_tests(plan) and tests_load_build(package))):
        return [Step((*package.manager.run.split(), "build"), "build", is_whole=True)]
    if for_members and any("build" in member.scripts for member in package.members):
        return [Step(tuple(package.manager.build_members.split()), "")]
    return []


def _leave_to_workspace(workspace: Package, plan: Plan) -> None:
    """Drops from a member's plan what the workspace's own checks do for it."""
    shared = plan_of(workspace)
    has_runner = bool(shared.runners) and not _guesses_runner(shared)
    if (shared.runners and _runs_projects(workspace)) or (has_runner and _guesses_runner(plan)):
        plan.runners = [step for step in plan.runners if step.program != shared.runners[0].program]
    everywhere = {step.program for step in shared.analysers if "." in step.arguments and step.script}
    plan.analysers = [step for step in plan.analysers if step.program not in everywhere]


def _members_have_runners(workspace: Package) -> bool:
    return any(plan_of(member).runners for member in workspace.members)


def _has_tests(plan: Plan) -> bool:
    return bool(plan.runners or plan.other_tests)


def _guesses_runner(plan: Plan) -> bool:
    return any(not step.script for step in plan.runners)


def _runs_projects(workspace: Package) -> bool:
    """Whether the workspace's runner is set to run the tests of its packages."""
    files = workspace.project.matching(_RUNNER_SETTINGS)
    settings = " ".join([*files, workspace.project.text(*files), str(workspace.manifest.get("jest"))])
    return bool(re.search(r"""\b(?:projects|workspace)["']?\s*[:.]""", settings))


def _checks(package: Package, plan: Plan) -> tuple[list[CheckSpec], list[str]]:
    """The checks, and the commands that fetch their coverage tools."""
    checks, fetches = [], []
    names: Counter[str] = Counter()

    def numbered(name: str) -> str:
        names[name] += 1
        return name if names[name] == 1 else f"{name}-{names[name]}"

    if plan.builds:
        checks.append(CheckSpec("build", _in_order(package, plan.builds)))
    for step in plan.runners:
        check, fetch = runner_check(package, step, numbered("tests"))
        checks.append(check)
        fetches.append(fetch)
    if not plan.runners and len(plan.other_tests) == 1 and hides_mocha(package, plan.other_tests[0]):
        checks.append(hidden_mocha_check(package, plan.other_tests[0]))
    elif plan.other_tests:
        run = f"export CI=true && {_in_order(package, plan.other_tests)}"
        checks.append(CheckSpec("tests", run, name="script" if plan.runners else "tests", comment=_BY_EXIT_CODE))
    if not any(step.program in COMPILERS for step in plan.analysers) and (types := _unscripted_types(package)):
        checks.append(types._replace(name=numbered("types")))
    checks += [analyser_check(package, step, numbered(check_name(step))) for step in plan.analysers]
    return checks, fetches


def _unscripted_types(package: Package) -> CheckSpec | None:
    workspace = package.workspace
    is_referenced = workspace and '"references"' in workspace.project.text("tsconfig.json")
    return None if is_referenced else configured_types(package)


def _in_order(package: Package, steps: list[Step]) -> str:
    commands = [shell_command(package, step) for step in steps]
    if any(step.context for step in steps) and len(steps) > 1:
        return " && ".join(f"({each})" for each in commands)
    parts = [part for each in commands for part in each.split(" && ", 1 if each.startswith("export ") else 0)]
    once = [part for at, part in enumerate(parts) if not (part.startswith("export ") and part in parts[:at])]
    return " && ".join(once)


def _has_packages(package: Package) -> bool:
    return bool(package.own_dependencies or package.workspace_globs)


def _install(package: Package) -> str:
    manager, lines = package.manager, []
    home = package.fetched_manager
    if home:
        has_it = "yarn --version 2>/dev/null | grep -qv '^1\\.'" if manager.start else f"command -v {manager.program}"
        lines.append(f'export PATH="$PWD/{home}/node_modules/.bin:$PATH"')
        lines.append(f"{has_it} >/dev/null || {fetch_command(manager.package, home)}")
    if _has_packages(package) or manager.start:
        globs = [glob for glob in package.workspace_globs if re.fullmatch(r"[\w@.*/-]+", glob)]
        lines.append(install_script(manager, package.project, [f"{glob}/package.json" for glob in globs]))
    return "\n".join(lines)


def _unverified(plan: Plan) -> list[str]:
    lines = [not_run(step.text, f"the `{step.script}` script") for step in plan.left_out]
    for step in plan.unsupplied:
        lines.append(not_run(step.text, f"the `{step.script}` script, since no dependency provides {step.program}"))
    if any(map(has_thresholds, plan.runners)):
        lines.append("The test script's coverage thresholds are not applied; the gate compares coverage with the base.")
    return lines
