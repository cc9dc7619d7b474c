"""A folder for a blind rebuild, and a shell there that cannot see the original."""

import os
import shlex
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from baseline_gate.model.errors import GateError
from baseline_gate.workspace.git import Repo
from baseline_gate.workspace.host import Host
from baseline_gate.workspace.shell import Shell


def originals(host: Host, spec: Path, start: Path) -> list[Path]:
    """The folders to hide: the spec, and the repositories around it and around `start`, with their history."""
    found = {spec}
    for folder in (spec, start):
        try:
            repo = Repo.open(folder, host)
        except GateError:
            if spec.is_relative_to(folder) and not Path.home().is_relative_to(folder):
                found.add(folder)  # a project without git
            continue
        trees = repo.git("worktree", "list", "--porcelain").splitlines()
        found |= {repo.root, repo.git_path("--git-common-dir").resolve()}
        found |= {Path(line.removeprefix("worktree ")) for line in trees if line.startswith("worktree ")}
    return sorted(path for path in found if path.is_dir() and not found.intersection(path.parents))


def copy_spec(spec: Path, folder: Path) -> None:
    for path in spec.rglob("*"):
        if path.is_symlink() and not path.resolve().is_relative_to(spec):
            raise GateError(f"{path} links out of the spec, which must stand alone. Copy the file in, or remove it.")
    shutil.copytree(spec, folder, ignore=shutil.ignore_patterns(".git"), dirs_exist_ok=True)


def _linked_programs(search_path: str, hidden: Sequence[Path]) -> dict[Path, Path]:
    """Programs in hidden folders that only link elsewhere. A virtual environment's `python` stays, without packages."""

    def is_hidden(path: Path) -> bool:
        return any(path.is_relative_to(folder) for folder in hidden)

    folders = {Path(name).resolve() for name in search_path.split(os.pathsep) if name.startswith("/")}
    links = (path for folder in filter(is_hidden, folders) for path in folder.glob("*") if path.is_symlink())
    return {link: link.resolve() for link in links if not is_hidden(link.resolve())}


class BlindShell(Shell):
    """Runs each command under bubblewrap, with `hidden` replaced by empty folders, where that works."""

    def __init__(self, folder: Path, host: Host, hidden: Sequence[Path]) -> None:
        env = {key: value for key, value in host.env.items() if key != "OLDPWD"}
        super().__init__(folder, replace(host, env=env))
        self._hidden = hidden
        self._programs = _linked_programs(env.get("PATH", ""), hidden)
        self._visible = [folder]
        self.fault: str | None = None  # why bubblewrap cannot be used
        with self.run("true", 30) as trial:
            if trial.exit_code == 127:
                self.fault = "is not installed"
            elif trial.exit_code != 0:
                self.fault = f"failed: {trial.tail(200)}"

    @contextmanager
    def showing(self, path: Path) -> Iterator[None]:
        """Keep a folder of the gate's own in view, even if it lies in a hidden one."""
        self._visible.append(path)
        try:
            yield
        finally:
            self._visible.remove(path)

    def _arguments(self, command: str) -> list[str]:
        plain = super()._arguments(command)
        return plain if self.fault else super()._arguments(shlex.join([*self._bubblewrap(), *plain]))

    def _bubblewrap(self) -> list[str]:
        # Other processes' roots under /proc, and root's power to unmount, would both lead back to the original.
        words = ["bwrap", "--dev-bind", "/", "/", "--unshare-pid", "--proc", "/proc", "--cap-drop", "ALL"]
        words += [word for path in self._hidden for word in ("--tmpfs", str(path))]
        words += [word for link, target in self._programs.items() for word in ("--symlink", str(target), str(link))]
        words += [word for path in self._visible for word in ("--bind", str(path), str(path))]
        return [*words, "--die-with-parent", "--chdir", str(self.folder)]
