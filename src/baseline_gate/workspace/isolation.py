"""Keeps a worktree from running the code of the user's checkout, while sharing its installed dependencies."""

import os
import re
import shutil
from collections.abc import Iterator, Mapping
from contextlib import suppress
from importlib.resources import as_file, files
from pathlib import Path

from baseline_gate.model.config import Config
from baseline_gate.workspace.git import Repo
from baseline_gate.workspace.host import Host
from baseline_gate.workspace.trees import GitTree

_SEARCH_PATHS = ("PYTHONPATH", "MYPYPATH", "NODE_PATH", "CLASSPATH", "GITHUB_WORKSPACE")
# Shared with the user's checkout, these would be overwritten with the worktree's code.
_BUILD_TARGETS = ("UV_PROJECT_ENVIRONMENT", "CARGO_TARGET_DIR")
_HOOK, _CHECKOUT, _WORKTREE = "BASELINE_GATE_HOOK", "BASELINE_GATE_CHECKOUT", "BASELINE_GATE_WORKTREE"
# The files in site-packages by which an installed project names its source folder.
_POINTERS = ("*.pth", "*.egg-link", "_*editable*.py", "*.dist-info/direct_url.json")


def redirected(host: Host, checkout: Path, worktree: Path, private: Path) -> dict[str, str]:
    """The environment for a worktree, in which every Python imports the project from there."""
    env = {key: value for key, value in host.env.items() if key not in _BUILD_TARGETS}
    inside = re.compile(rf"(?<![^{os.pathsep}]){re.escape(str(checkout))}(?![^/{os.pathsep}])")
    for key in env.keys() & _SEARCH_PATHS:
        env[key] = inside.sub(lambda _: str(worktree), env[key])
    hook = private / ".python"
    hook.mkdir()
    with as_file(files(__package__) / "redirect_imports.py") as source:
        shutil.copyfile(source, hook / "sitecustomize.py")
    for path in (hook, hook / "sitecustomize.py"):
        host.own(path)
    env["PYTHONPATH"] = os.pathsep.join(filter(None, [env.get("PYTHONPATH"), str(hook)]))
    return env | {_HOOK: str(hook), _CHECKOUT: str(checkout), _WORKTREE: str(worktree)}


def keep_redirect(command: str, env: Mapping[str, str]) -> str:
    """In a worktree, a command that sets PYTHONPATH itself must not drop the redirection."""
    return re.sub(r"(?<![^\s;&(])PYTHONPATH=", f'PYTHONPATH="${_HOOK}":', command) if _HOOK in env else command


def escaped(command: str, env: Mapping[str, str], started: float) -> str | None:
    """Why a command that began in a worktree at `started`, by the wall clock, may have run the checkout's code."""
    if _HOOK not in env or not re.search(r"\b(?:pytest|python[\d.]*)\b", command):
        return None
    log = Path(env[_HOOK], "sites")
    if (log.exists() and log.stat().st_mtime >= started) or not any(_pointers(env, env[_CHECKOUT])):
        return None
    return (
        "the project is installed from the working tree, and Python ignored the PYTHONPATH that selects this "
        "commit's code; drop `-I` or `-E`, keep PYTHONPATH, or add a `setup` command that installs the project"
    )


def repoint(env: Mapping[str, str]) -> bool:
    """Point what a worktree installed into a shared environment at the checkout. Says whether there was any."""
    worktree, checkout = Path(env[_WORKTREE]), Path(env[_CHECKOUT])
    pointers = list(_pointers(env, str(worktree)))
    for path in pointers:
        data = path.read_bytes().replace(worktree.as_uri().encode(), checkout.as_uri().encode())
        with suppress(OSError):
            path.write_bytes(data.replace(bytes(worktree), bytes(checkout)))
            for stale in path.parent.glob(f"__pycache__/{path.stem}.*.pyc"):
                stale.unlink()
    return bool(pointers)


def _pointers(env: Mapping[str, str], folder: str) -> Iterator[Path]:
    """The files that name `folder`, in the Python environments that the worktree shares with the user."""
    log = Path(env[_HOOK], "sites")
    sites = set(map(Path, filter(None, log.read_text().splitlines()))) if log.exists() else set()
    # An installer such as uv starts no Python that would tell.
    prefixes = [Path(program).parents[1] for program in [shutil.which("python", path=env.get("PATH"))] if program]
    prefixes += [Path(env.get("VIRTUAL_ENV") or env[_CHECKOUT]), Path(env[_CHECKOUT], ".venv")]
    sites.update(site for prefix in prefixes for site in prefix.glob("lib/python*/site-packages"))
    named = re.compile(
        b"(?:%s|%s)(?![\\w.-])" % (re.escape(os.fsencode(folder)), re.escape(Path(folder).as_uri().encode()))
    )
    for site in {site.resolve() for site in sites}:
        if not site.is_relative_to(env[_WORKTREE]):
            files = (path for pattern in _POINTERS for path in site.glob(pattern) if os.access(path, os.R_OK))
            yield from (path for path in files if path.is_file() and named.search(path.read_bytes()))


def borrow_dependencies(checkout: Repo, worktree: Repo, tree: GitTree, config: Config) -> None:
    """With no `setup` to install them, a worktree links to the packages that the user's checkout has."""
    for path in tree.paths:
        name = path.rpartition("/")[2]
        if name == "package.json":
            folder = Path(path).with_name("node_modules")
            if (checkout.root / folder).is_dir() and not os.path.lexists(worktree.root / folder):
                _link_packages(checkout, worktree, folder)
        elif name == "__init__.py":  # an install may have generated its version beside it
            version = Path(path).with_name("_version.py")
            lacking = (checkout.root / version).is_file() and not os.path.lexists(worktree.root / version)
            if lacking and checkout.ask("check-ignore", str(version)):
                shutil.copyfile(checkout.root / version, worktree.root / version)
    commands = " ".join(filter(None, (check.run for check in config.checks.values())))
    if re.search(r"\b(?:uv|poetry|pdm|pip3?)\b", commands):  # these would re-point the user's environment
        return
    for name in (".venv", "venv"):
        if (checkout.folder / name / "pyvenv.cfg").exists() and not os.path.lexists(worktree.folder / name):
            (worktree.folder / name).symlink_to(checkout.folder / name)


def _link_packages(checkout: Repo, worktree: Repo, folder: Path) -> None:
    """One link per package, because a workspace's own packages are links back into the project."""
    (worktree.root / folder).mkdir()
    worktree.host.own(worktree.root / folder)
    for entry in (checkout.root / folder).iterdir():
        target = entry.resolve()
        if entry.name in (".cache", ".vite", ".vite-temp"):
            continue
        if (entry.name.startswith("@") or entry.name == ".bin") and entry.is_dir():
            _link_packages(checkout, worktree, folder / entry.name)
            continue
        if target.is_relative_to(checkout.root) and "node_modules" not in target.relative_to(checkout.root).parts:
            target = worktree.root / target.relative_to(checkout.root)
        (worktree.root / folder / entry.name).symlink_to(target)
