"""Sorts the commands of a package's scripts by what they are for."""

import re
from dataclasses import dataclass, field

from baseline_gate.stacks.node.analysers import check_name, configured_linters, emits, fixes
from baseline_gate.stacks.node.package import Package
from baseline_gate.stacks.node.scripts import runs_members, steps_of, uses_node_test
from baseline_gate.stacks.node.shell_words import has_option
from baseline_gate.stacks.node.steps import LEFT_OUT, LINTERS, RUNNERS, TYPE_CHECKERS, Step
from baseline_gate.stacks.node.supply import is_supplied

_TEST_SCRIPTS = ("test", "test:unit", "test-unit", "unit", "tests", "test:run", "test:ci")
_PLACEHOLDER = re.compile(r"no test specified|^\s*(?:echo\b[^&;|]*|exit \d|true|:)?\s*(?:&& exit \d)?\s*$")
_ANALYSIS = re.compile(r"lint|check|format|fmt|prettier|biome|\btypes?\b|typescript|\btsc\b|spell", re.IGNORECASE)
_TESTING = re.compile(r"(?:tests?|e2e)\b")
_IN_A_BROWSER = re.compile(r"browser|e2e|sauce")
# Another way to run what a further script runs, or one that is meant for a person.
_VARIANT = re.compile(r"fix|write|watch|staged|cov|debug|inspect|update|snap|only|\b(?:ci|dev|ui|all|travis)\b")
_ANALYSERS = LINTERS | TYPE_CHECKERS


@dataclass
class Plan:
    builds: list[Step] = field(default_factory=list)  # prepare what the tests need
    runners: list[Step] = field(default_factory=list)
    other_tests: list[Step] = field(default_factory=list)  # which only their output or exit code judges
    analysers: list[Step] = field(default_factory=list)
    left_out: list[Step] = field(default_factory=list)
    unsupplied: list[Step] = field(default_factory=list)  # analysers that nothing installs
    handovers: list[Step] = field(default_factory=list)  # by which the workspace's packages run their tests


def plan_of(package: Package) -> Plan:
    plan = Plan()
    for step in steps_of(package, "lint"):
        _add_analysis(package, plan, step)
    script = next((name for name in _TEST_SCRIPTS if not _PLACEHOLDER.search(package.scripts.get(name, ""))), None)
    if script:
        _add_tests(package, plan, script)
    if not plan.runners and not plan.handovers:
        _add_unscripted_runner(package, plan)
    for name in package.scripts:
        if _is_further_check(package, name):
            _add_further_script(package, plan, name)
    plan.unsupplied = [step for step in plan.analysers if not is_supplied(package, step)]
    plan.analysers = [step for step in plan.analysers if step not in plan.unsupplied]
    scripted = {step.program for step in plan.analysers}
    plan.analysers += [step for step in configured_linters(package) if step.program not in scripted]
    return plan


def run_from_root(workspace: Package, plan: Plan) -> None:
    """Has the root run the tests that it hands over, for packages whose tests no script of their own starts."""
    plan.other_tests += plan.handovers
    _add_unscripted_runner(workspace, plan)


def _add_tests(package: Package, plan: Plan, script: str) -> None:
    steps = steps_of(package, script)
    first = _first_test(steps, script)
    for number, step in enumerate(steps):
        if step.program == "echo" and not any(">" in word for word in step.words):
            continue
        if runs_members(step) and package.workspace_globs and not _builds(step):
            _add_for_members(plan, step)
        elif _cannot_run(step):
            plan.left_out.append(step)
        elif step.program in RUNNERS:
            plan.runners.append(step)
        elif number < first and emits(package, step):
            plan.builds.append(step)
        elif _analyses(step):
            _add_analysis(package, plan, step)
        elif number < first:
            plan.builds.append(step)
        elif step.program in ("rm", "rimraf", "del"):
            plan.left_out.append(step)  # the checks after it may need what it removes
        else:
            plan.other_tests.append(step)


def _add_for_members(plan: Plan, step: Step) -> None:
    """Each member's own plan holds its tests and analysers, and no other script of its."""
    if "test" in step.text:
        plan.handovers.append(step)
    elif not _ANALYSIS.search(step.text):
        plan.left_out.append(step)


def _first_test(steps: list[Step], script: str) -> int:
    """Where the tests begin: at a known runner, else at the likeliest step that is not known to do something else."""
    runners = [number for number, step in enumerate(steps) if step.program in RUNNERS]
    others = [
        number
        for number, step in enumerate(steps)
        if not (step.script == f"pre{script}" or _builds(step) or _analyses(step) or _cannot_run(step))
    ]
    named = [number for number in others if re.search(r"test|spec", steps[number].text)]
    return [*runners, *named, *others[-1:], len(steps)][0]


def _builds(step: Step) -> bool:
    return bool(re.search(r"(?<![\w/])(?:build|compile|clean)\b", step.text))


def _analyses(step: Step) -> bool:
    return step.program in _ANALYSERS or bool(_ANALYSIS.search(step.script))


def _cannot_run(step: Step) -> bool:
    in_browser = _IN_A_BROWSER.search(step.script) or has_option(step.arguments, "--browser")
    needs_more = step.program not in RUNNERS and not LEFT_OUT.isdisjoint(step.pipeline)
    return needs_more or bool(in_browser and not _builds(step))


def _add_analysis(package: Package, plan: Plan, step: Step) -> None:
    if step.program == "echo" or (runs_members(step) and package.workspace_globs):
        return
    steps = plan.analysers if step.program in _ANALYSERS else plan.left_out
    if not _is_among(step, steps):
        steps.append(step)


def _add_unscripted_runner(package: Package, plan: Plan) -> None:
    """Starts the runner that the package depends on, where no script is known to start one."""
    declared: list[str] = [name for name in ("vitest", "jest") if name in package.own_dependencies]
    if any(name.startswith("@vitest/coverage-") for name in package.own_dependencies) and not package.members:
        declared.append("vitest")  # as that package's peer, it is installed too
    if not plan.other_tests and package.test_sources:
        # Without a script's options, these are likelier to be wrong than an opaque script is.
        declared += [name for name in ("mocha", "ava") if name in package.own_dependencies]
    if declared:
        plan.runners.append(Step((declared[0],), ""))
        plan.left_out += plan.other_tests
        plan.other_tests = []
    elif not plan.other_tests and not package.project.folder and not package.members and uses_node_test(package):
        plan.runners.append(Step(("node", "--test"), ""))


def _is_further_check(package: Package, name: str) -> bool:
    is_hook = any(name == f"{when}{other}" for when in ("pre", "post") for other in package.scripts)
    if is_hook or name.startswith("build") or _VARIANT.search(name) or _PLACEHOLDER.search(package.scripts[name]):
        return False
    return bool(_ANALYSIS.search(name) or _TESTING.match(name))


def _add_further_script(package: Package, plan: Plan, name: str) -> None:
    """Takes the tools that no check runs yet from a script such as `typecheck`, and notes tests that none runs."""
    lacks_build = False
    for step in steps_of(package, name):
        lacks_build = lacks_build or (_builds(step) and not plan.builds)
        planned = [*plan.builds, *plan.runners, *plan.other_tests, *plan.analysers, *plan.left_out]
        is_planned = _is_among(step, planned) or any(name == each.script for each in planned if each.is_whole)
        if is_planned or fixes(step) or _builds(step) or runs_members(step) or step.program == "echo":
            continue
        is_new_tool = check_name(step) not in map(check_name, plan.analysers)
        if step.program in _ANALYSERS and is_new_tool and not (emits(package, step) or lacks_build):
            plan.analysers.append(step)
        else:
            plan.left_out.append(step)


def _is_among(step: Step, steps: list[Step]) -> bool:
    return any((step.words, step.context) == (other.words, other.context) for other in steps)
