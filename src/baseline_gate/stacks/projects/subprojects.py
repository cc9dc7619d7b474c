"""Finds the projects below a repository's own, and restates their recipes from its folder."""

import posixpath
import re
import shlex
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from baseline_gate.stacks import STACKS
from baseline_gate.stacks.paths import joined
from baseline_gate.stacks.projects.recipe import CheckSpec, Project, Recipe
from baseline_gate.stacks.projects.toolchain import Toolchain
from baseline_gate.stacks.stack import Stack

_SAMPLES = (
    r"\.[^/]+|[^/]*\{\{[^/]*",  # hidden folders, and those of project templates
    r"_*(?:examples?|samples?|demos?|fixtures?|templates?|bench(?:es|marks?)?)_*",
    r"docs?|website|playgrounds?|fuzz|test[-_]?data",
    *(re.escape(folder) for stack in STACKS for folder in stack.vendor_folders),
)
# A path in a folder that shows, documents or feeds the project, or that holds someone else's.
SAMPLE_PATH = re.compile(rf"(?:^|/)(?:{'|'.join(_SAMPLES)})/")
# A project deep inside a folder of tests is their input.
_TEST_INPUT = re.compile(r"(?:^|/)_*(?:tests?|testing|specs?)_*/[^/]+/")


def recipes_of(stack: Stack, root: Project) -> Iterator[tuple[Project, Recipe]]:
    """A stack's recipes for the root, then for each project below it that no earlier recipe covers."""
    covered: list[str] = []
    for folder in ["", *project_folders(root, stack.project_files)]:
        if any(f"{folder}/".startswith(prefix) for prefix in covered):
            continue
        project = root.below(folder)
        for recipe in filter(None, (find(project) for find in stack.discovery)):
            covered += [posixpath.join(joined(folder, each), "") for each in recipe.covers]
            yield project, recipe


def from_root(project: Project, recipe: Recipe) -> Recipe:
    """A sub-project's recipe, with commands and paths that start at the root."""
    folder = project.folder
    if not folder:
        return recipe
    # As a build of its own, a setup that fails stops only this sub-project's checks.
    setup = [CheckSpec("build", recipe.setup.strip(), name="setup")] if recipe.setup and recipe.checks else []
    causes = [recipe.obstacle.cause] if recipe.obstacle else []  # a change elsewhere still gets its verdict
    obstacle = recipe.obstacle
    if obstacle:
        obstacle = obstacle._replace(cause=f"In {folder}: {obstacle.cause}", folder=folder)
    return recipe._replace(
        checks=[_check_from_root(check, folder) for check in [*setup, *recipe.checks]],
        setup=shlex.join(["mkdir", "-p", posixpath.normpath(f"{folder}/{project.scratch}")]),
        toolchains=[_toolchain_from_root(toolchain, folder) for toolchain in recipe.toolchains],
        unverified=[f"In {folder}: {line}" for line in [*causes, *recipe.unverified]],
        obstacle=obstacle,
    )


def with_usual_runner(checks: Mapping[str, CheckSpec]) -> dict[str, CheckSpec]:
    """Of test checks by their folders, those with the most usual runner, since a check has one way to select tests."""
    runners = Counter(check.runner for check in checks.values())
    usual = max(runners, key=lambda runner: (bool(runner), runners[runner]), default="")
    return {folder: check for folder, check in checks.items() if check.runner == usual}


def as_one_check(checks: Mapping[str, CheckSpec]) -> CheckSpec:
    """One check that runs these test checks of sub-projects, each whatever became of the one before."""
    # Selected files are named from the root, and a runner wants them from its own folder.
    reruns = [
        check.rerun.replace("{tests}", f'"${{@#{shlex.quote(folder)}/}}"')
        for folder, check in checks.items()
        if check.rerun
    ]
    return next(iter(checks.values()))._replace(
        run=_all_of([check.run for check in checks.values()]),
        reports=[report for check in checks.values() for report in check.reports],
        rerun=f"set -- {{tests}}\n{_all_of(reruns)}" if reruns else None,
        adds_coverage=all(check.adds_coverage for check in checks.values()),
    )


def _all_of(commands: Sequence[str]) -> str:
    return "\n".join(["status=0", *(f"({command}) || status=$?" for command in commands), "(exit $status)\n"])


def project_folders(root: Project, project_files: Sequence[str]) -> list[str]:
    """The folders that hold a file named by one of the patterns, each before those inside it."""
    if not project_files:
        return []
    files = root.matching(rf".+/(?:{'|'.join(project_files)})")
    return sorted(
        {posixpath.dirname(path) for path in files if not (SAMPLE_PATH.search(path) or _TEST_INPUT.search(path))}
    )


def _check_from_root(check: CheckSpec, folder: str) -> CheckSpec:
    return check._replace(
        run=_in_folder(check.run, folder),
        rerun=_in_folder(check.rerun, folder) if check.rerun else None,
        reports=[posixpath.normpath(posixpath.join(folder, report)) for report in check.reports],
    )


def _toolchain_from_root(toolchain: Toolchain, folder: str) -> Toolchain:
    own_files = [posixpath.join(folder, name) for name in toolchain.version_files]
    run = _in_folder(toolchain.run, folder) if toolchain.in_project_folder else toolchain.run
    return replace(toolchain, version_files=(*own_files, *toolchain.version_files), run=run)


def _in_folder(command: str, folder: str) -> str:
    # After `cd x && a; b`, b would run even if there is no x. A failed `cd x;` ends the shell.
    separator = "; " if re.search(r"[;\n]|\|\|", command) else " && "
    return f"cd {shlex.quote(folder)}{separator}{command}"
