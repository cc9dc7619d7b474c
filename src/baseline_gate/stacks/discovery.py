"""Chooses the commands for a project that has no configuration."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from baseline_gate.formats.config_file import validate_config
from baseline_gate.model.config import Config
from baseline_gate.stacks import STACKS
from baseline_gate.stacks.recipe import CheckSpec, Project, Recipe
from baseline_gate.stacks.toolchain import Toolchain


@dataclass(frozen=True)
class Discovered:
    """A configuration, and what `init` needs to write it and its workflow."""

    config: Config
    comments: Mapping[str, str]  # by the check's name
    toolchains: Sequence[Toolchain]


def discover(project: Project) -> Discovered | None:
    """Joins the recipes of all stacks that know the project. None if no stack has a check for it."""
    answers = [find(project) for stack in STACKS for find in stack.discovery]
    recipes = [recipe for recipe in answers if recipe and recipe.checks]
    if not recipes:
        return None
    # The recipe is always part of the name: else a second stack would rename, and so remove, these checks.
    checks = {f"{recipe.name}-{check.name or check.kind}": check for recipe in recipes for check in recipe.checks}
    table: dict[str, object] = {"checks": {name: _check_table(check) for name, check in checks.items()}}
    if setup := _setup(recipes):
        table["setup"] = setup
    return Discovered(
        config=validate_config(table, "The discovered configuration"),
        comments={name: check.comment for name, check in checks.items() if check.comment},
        toolchains=_toolchains(recipes),
    )


def _check_table(check: CheckSpec) -> dict[str, object]:
    keys = {"kind": check.kind, "run": check.run, "reports": check.reports, "rerun": check.rerun}
    return {key: value for key, value in keys.items() if value}


def _setup(recipes: Sequence[Recipe]) -> str:
    """All setups as one script. Several lines end with a line break, which stored baselines' fingerprints include."""
    script = "\n".join(recipe.setup.strip() for recipe in recipes if recipe.setup)
    return f"{script}\n" if "\n" in script else script


def _toolchains(recipes: Sequence[Recipe]) -> list[Toolchain]:
    """The recipes' toolchains in order, each once."""
    toolchains: list[Toolchain] = []
    for recipe in recipes:
        toolchains += [toolchain for toolchain in recipe.toolchains if toolchain not in toolchains]
    return toolchains
