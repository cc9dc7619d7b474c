"""Cargo: build, test and clippy."""

from baseline_gate.stacks.recipe import CheckSpec, Project, Recipe
from baseline_gate.stacks.toolchain import Toolchain

# GitHub's runners have rustup, which takes the version from the project's folder.
_TOOLCHAIN = Toolchain(run="rustup component add clippy", in_project_folder=True)
# Cargo cannot be kept from writing a lock file.
_LEAVE_NO_LOCK = "[ -e Cargo.lock ] || trap 'rm -f Cargo.lock' EXIT; "


def recipe(project: Project) -> Recipe | None:
    if not project.has("Cargo.toml"):
        return None
    comment = "Judged by its exit code. cargo-nextest can write a report that follows each test."
    checks = [
        CheckSpec("build", _cargo(project, "build")),
        CheckSpec("tests", _cargo(project, "test") + " --no-fail-fast", comment=comment),
    ]
    if _uses_clippy(project):
        # Without --keep-going, a denied lint would hide what the other crates hold.
        options = " --all-targets --keep-going --message-format=json"
        checks.append(CheckSpec("lint", _cargo(project, "clippy") + options))
    return Recipe("cargo", checks, toolchains=[_TOOLCHAIN])


def _cargo(project: Project, subcommand: str) -> str:
    """A command over the whole workspace that leaves the lock file as it is."""
    if project.has("Cargo.lock"):
        return f"cargo {subcommand} --workspace --locked"
    return f"{_LEAVE_NO_LOCK}cargo {subcommand} --workspace"


def _uses_clippy(project: Project) -> bool:
    if "clippy" in project.text("Cargo.toml", "rust-toolchain.toml") or project.has("clippy.toml", ".clippy.toml"):
        return True
    return bool(project.which("cargo-clippy"))
