"""Node's package managers, told apart by their lock files."""

from dataclasses import dataclass

from baseline_gate.stacks.recipe import Project
from baseline_gate.stacks.toolchain import Toolchain


@dataclass(frozen=True)
class PackageManager:
    install: str
    toolchains: tuple[Toolchain, ...] = ()  # beyond Node itself
    start: str = "npx --no --"  # goes before a package's program
    run_script: str = "npm --silent"  # goes before a script's name


_COREPACK = Toolchain(run="npm install --global --force corepack && corepack enable")
_GLOBAL_BUN = Toolchain(run="npm install --global bun")
_UNLESS_INSTALLED = "[ -d node_modules ] ||"

_NPM = PackageManager(f"{_UNLESS_INSTALLED} npm ci --no-audit --no-fund")
_NPM_UNLOCKED = PackageManager(f"{_UNLESS_INSTALLED} npm install --no-package-lock --no-audit --no-fund")
_BUN = PackageManager(f"{_UNLESS_INSTALLED} bun install --frozen-lockfile", (_GLOBAL_BUN,))
_MODERN_YARN = PackageManager("yarn install --immutable", (_COREPACK,), start="yarn", run_script="yarn")
_BY_LOCK_FILE = {
    "pnpm-lock.yaml": PackageManager(f"{_UNLESS_INSTALLED} pnpm install --frozen-lockfile", (_COREPACK,)),
    "yarn.lock": PackageManager(f"{_UNLESS_INSTALLED} yarn install --frozen-lockfile"),
    "bun.lock": _BUN,
    "bun.lockb": _BUN,
    "package-lock.json": _NPM,
    "npm-shrinkwrap.json": _NPM,
}


def package_manager(project: Project) -> PackageManager:
    if project.has("yarn.lock") and project.has(".yarnrc.yml"):
        return _MODERN_YARN
    return next((manager for lock, manager in _BY_LOCK_FILE.items() if project.has(lock)), _NPM_UNLOCKED)
