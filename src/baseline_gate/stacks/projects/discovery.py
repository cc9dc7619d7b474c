"""Chooses the commands for a project that has no configuration."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from baseline_gate.formats.config_file import validate_config
from baseline_gate.model.config import Check, Config
from baseline_gate.model.discovery import Omissions
from baseline_gate.stacks import STACKS
from baseline_gate.stacks.projects.recipe import CheckSpec, Project, Recipe
from baseline_gate.stacks.projects.subprojects import as_one_check, from_root, recipes_of, with_usual_runner
from baseline_gate.stacks.projects.toolchain import Toolchain
from baseline_gate.stacks.tools.recognition import RUNNERS, runner_of


class Discovered(NamedTuple):
    """A configuration, and what `init` needs to write it and its workflow."""

    config: Config
    comments: Mapping[str, str]  # by the check's name
    toolchains: Sequence[Toolchain]
    omissions: Omissions


def discover(root: Project) -> Discovered | None:
    """Joins all stacks' recipes for the project and its sub-projects. None if they have no check and no obstacle."""
    found = [pair for stack in STACKS for pair in recipes_of(stack, root)]
    can_run = any(recipe.checks and not _missing_program(project, recipe) for project, recipe in found)
    recipes, unverified = [], []
    checks: dict[str, CheckSpec] = {}
    for project, own in found:
        missing = _missing_program(project, own)
        if missing and can_run:
            unverified.append(f"The project in {project.folder} is not checked, since `{missing}` is not on the PATH.")
            continue
        recipe = from_root(project, own)
        recipes.append(recipe)
        unverified += recipe.unverified
        checks |= {_name(project, recipe, check): check for check in recipe.checks}
    for project, own in found:
        _join_tests(checks, project, own)
    obstacles = tuple(recipe.obstacle for recipe in recipes if recipe.obstacle)
    if not (checks or obstacles):
        return None
    used = [recipe for recipe in recipes if recipe.checks or recipe.sets_up_members]
    table: dict[str, object] = {"checks": {name: _check_table(check) for name, check in checks.items()}}
    if setup := _setup(used):
        table["setup"] = setup
    tests = [check for check in checks.values() if check.kind == "tests"]
    if tests and all(check.adds_coverage for check in tests):
        table["policy"] = {"severity": {"coverage-dropped": "warning"}}  # nobody chose to be held to this figure
    return Discovered(
        config=validate_config(table, "The discovered configuration"),
        comments={name: check.comment for name, check in checks.items() if check.comment},
        toolchains=_toolchains(used),
        omissions=Omissions(tuple(dict.fromkeys(unverified)), obstacles),
    )


def _join_tests(checks: dict[str, CheckSpec], project: Project, recipe: Recipe) -> None:
    """Replaces the test checks of the recipe's `joined_folders` by one of the project's own."""
    names = {folder: f"{recipe.name}-tests:{folder}" for folder in recipe.joined_folders}
    parts = with_usual_runner({folder: checks[name] for folder, name in names.items() if name in checks})
    for folder in parts:
        del checks[names[folder]]
    if parts:
        check = as_one_check(parts)
        checks[_name(project, recipe, check)] = check


def _missing_program(project: Project, recipe: Recipe) -> str | None:
    """A program that a sub-project's checks need and this machine lacks."""
    needed = recipe.programs if project.folder and recipe.checks else ()
    return next((program for program in needed if not project.which(program)), None)


def _name(project: Project, recipe: Recipe, check: CheckSpec) -> str:
    # The recipe is always part of the name: else a second stack would rename, and so remove, these checks.
    name = f"{recipe.name}-{check.name or check.kind}"
    return f"{name}:{project.folder}" if project.folder else name


def _check_table(check: CheckSpec) -> dict[str, object]:
    keys = {"kind": check.kind, "run": check.run, "reports": check.reports, "rerun": check.rerun}
    if check.kind == "tests":
        recognised = runner_of(Check(run=check.run, rerun=check.rerun))
        keys["runner"] = check.runner or (recognised.name if recognised in RUNNERS else None)
    return {key: value for key, value in keys.items() if value}


def _setup(recipes: Sequence[Recipe]) -> str:
    """All setups as one script. Several lines end with a line break, which stored baselines' fingerprints include."""
    script = "\n".join(recipe.setup.strip() for recipe in recipes if recipe.setup)
    return f"{script}\n" if "\n" in script else script


def _toolchains(recipes: Sequence[Recipe]) -> list[Toolchain]:
    """The recipes' toolchains in order. Of those with the same action or command, the first counts."""
    toolchains: dict[str, Toolchain] = {}
    for recipe in recipes:
        for toolchain in recipe.toolchains:
            toolchains.setdefault(toolchain.uses or toolchain.run, toolchain)
    return list(toolchains.values())
