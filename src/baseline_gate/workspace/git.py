"""The repository, through the git command."""

import os
import shutil
import subprocess
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Self

from baseline_gate.model.errors import GateError
from baseline_gate.workspace.disk import require_room
from baseline_gate.workspace.host import Host

# The project's hooks and monitors have no part in measuring it.
GIT: tuple[str, ...] = ("git", "-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false", "-c", "gc.auto=0")
# Recording the working tree changes no file, so git need not refuse line ends that it could not restore.
GIT += ("-c", "core.safecrlf=false")
SUBMODULE_MODE = "160000"
_LFS_COMMANDS = ("filter.lfs.process", "filter.lfs.smudge", "filter.lfs.clean")


class GitError(GateError):
    """A git command that failed."""


def config_variables(env: Mapping[str, str], settings: Sequence[tuple[str, str]]) -> dict[str, str]:
    """The variables that give git these settings, after those that `env` gives it already."""
    given = env.get("GIT_CONFIG_COUNT", "")
    first = int(given) if given.isdecimal() else 0
    variables = {"GIT_CONFIG_COUNT": str(first + len(settings))}
    for index, (name, value) in enumerate(settings, first):
        variables |= {f"GIT_CONFIG_KEY_{index}": name, f"GIT_CONFIG_VALUE_{index}": value}
    return variables


def nul_terminated(paths: Iterable[str]) -> bytes:
    """Paths as a command with `-z --stdin` reads them."""
    return b"".join(os.fsencode(path) + b"\0" for path in paths)


@dataclass(frozen=True)
class Repo:
    """A git checkout, and the host on which git runs for it."""

    root: Path
    folder: Path  # where the configuration lies and the commands run
    host: Host
    _git_paths: dict[tuple[str, ...], Path] = field(default_factory=dict, init=False, compare=False, repr=False)

    @classmethod
    def open(cls, directory: Path, host: Host) -> Self:
        directory = directory.resolve()
        if not directory.is_dir():
            raise GateError(f"The working directory {directory} does not exist. Name a folder of the repository.")
        try:
            root = cls(directory, directory, host).git_path("--show-toplevel")
        except GitError as error:
            raise GateError(f"{directory} is not in a git checkout ({error}). Check out or `git init` first.") from None
        repo = cls(root, directory, host)
        if repo.lfs_settings and not repo.can_filter_lfs:
            # As in a container, of a checkout that the runner made. Git would fail on each file that LFS tracks.
            off = [*((name, "") for name in _LFS_COMMANDS), ("filter.lfs.required", "false")]
            return replace(repo, host=replace(host, env={**host.env, **config_variables(host.env, off)}))
        return repo

    @property
    def prefix(self) -> str:
        """`folder` from the root; empty at the root."""
        return "/".join(self.folder.relative_to(self.root).parts)

    @property
    def credentials(self) -> dict[str, str]:
        """The variables that let one git command download. They are on no command line and in no file."""
        if not self.host.git_credentials:
            return {}
        return {"GIT_TERMINAL_PROMPT": "0", **config_variables(self.host.env, self.host.git_credentials)}

    @cached_property
    def promisor(self) -> str | None:
        """The remote that holds a partial clone's missing files, if git needs the host's credentials for it."""
        if not self.host.git_credentials:
            return None
        remotes = [name for name, value in self._settings(r"^remote\..*\.promisor$").items() if value == "true"]
        return remotes[0].removeprefix("remote.").removesuffix(".promisor") if remotes else None

    @cached_property
    def lfs_settings(self) -> dict[str, str]:
        return self._settings(r"^filter\.lfs\.")

    @property
    def can_filter_lfs(self) -> bool:
        """Whether git is set up for LFS, and the program that it would run is installed."""
        commands = [self.lfs_settings.get(name, "").split() for name in _LFS_COMMANDS]
        programs = [words[0].strip("\"'") for words in commands if words]
        return bool(programs) and shutil.which(programs[0], path=self.host.env.get("PATH")) is not None

    def _settings(self, pattern: str) -> dict[str, str]:
        try:
            listing = self._run(["config", "-z", "--get-regexp", pattern], {}, b"")
        except GitError:  # there are none
            return {}
        pairs = (entry.partition("\n") for entry in listing.decode(errors="replace").split("\0")[:-1])
        return {name: value for name, _, value in pairs}

    def raw(self, *args: str, env: Mapping[str, str] | None = None, stdin: bytes = b"") -> bytes:
        """Run git and return its output. A failure raises `GitError`."""
        # In a partial clone, almost any command may have to fetch what it reads.
        credentials = self.credentials if self.promisor else {}
        return self._run(args, credentials | dict(env or {}), stdin)

    def _run(self, args: Sequence[str], env: Mapping[str, str], stdin: bytes) -> bytes:
        try:
            done = subprocess.run(
                [*GIT, *args], cwd=self.root, input=stdin, capture_output=True, **self.host.spawn_options(env)
            )
        except OSError as error:
            raise GateError(f"Cannot run git: {error}. Install it and put it on PATH.") from None
        if done.returncode:
            words = done.stderr.decode(errors="replace").strip() or f"exit code {done.returncode}"
            require_room(self.root, words)
            raise GitError(f"git {args[0]} failed: {words}")
        return bytes(done.stdout)

    def git(self, *args: str, env: Mapping[str, str] | None = None, stdin: bytes = b"") -> str:
        """Run git and return its output as text, without the last line end."""
        return self.raw(*args, env=env, stdin=stdin).decode(errors="replace").removesuffix("\n")

    def rows(self, *args: str, env: Mapping[str, str] | None = None) -> list[str]:
        """Run a git command that has `-z`, and return its rows, with paths as the file system spells them."""
        return [os.fsdecode(row) for row in self.raw(*args, env=env).split(b"\0")[:-1]]

    def ask(self, *args: str, env: Mapping[str, str] | None = None) -> str | None:
        """Run git, or return None if it fails, which is how it answers some questions with "no"."""
        try:
            return self.git(*args, env=env)
        except GitError:
            return None

    def resolve(self, ref: str) -> str | None:
        """The commit that `ref` names, if it is here. A partial clone would fetch it, with all of its history."""
        question = ("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
        return self.ask(*question, env={"GIT_NO_LAZY_FETCH": "1"})

    def parents(self, commit: str) -> list[str]:
        """A commit's parents, read from its object, since a shallow clone hides them from `rev-parse`."""
        header = self.git("cat-file", "commit", commit).partition("\n\n")[0]
        return [line.split()[1] for line in header.splitlines() if line.startswith("parent ")]

    def merge_base(self, commit: str, *others: str) -> str | None:
        return self.ask("merge-base", commit, *others)

    def ancestors(self, commit: str, limit: int) -> list[str]:
        """First parents, nearest first, without the commit itself."""
        return (self.ask("rev-list", "--first-parent", "--skip=1", f"--max-count={limit}", commit) or "").split()

    def subject(self, commit: str) -> str:
        return self.ask("log", "-1", "--no-show-signature", "--format=%s", commit, "--") or ""

    def submodule(self, path: str) -> "Repo | None":
        """The submodule at `path`, if it is checked out."""
        folder = self.root / path
        return Repo(folder, folder, self.host) if (folder / ".git").exists() else None

    def assume_unchanged(self, paths: Sequence[str], env: Mapping[str, str]) -> None:
        """Mark files as unchanged in the index that `env` names."""
        if paths:
            self.git("update-index", "--assume-unchanged", "-z", "--stdin", env=env, stdin=nul_terminated(paths))

    def git_path(self, *question: str) -> Path:
        """A place that `git rev-parse` names. None moves during a run, so git is asked for each only once."""
        if question not in self._git_paths:
            self._git_paths[question] = self.root / os.fsdecode(self.raw("rev-parse", *question).removesuffix(b"\n"))
        return self._git_paths[question]

    def current_branch(self) -> str | None:
        """The branch that is checked out. None for a detached HEAD."""
        ref = self.ask("symbolic-ref", "--quiet", "HEAD")  # --short gives "heads/NAME" where a tag has that name too
        return ref.removeprefix("refs/heads/") if ref else None

    def default_branches(self) -> list[str]:
        """The default branch, on the remote and here. On the branch itself, unpushed commits are the change."""
        remote_head = self.ask("symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD")
        named = remote_head.removeprefix("origin/") if remote_head else self.ask("config", "init.defaultBranch")
        for name in filter(None, [named, "main", "master", "trunk"]):
            found = [ref for ref in (f"refs/remotes/origin/{name}", f"refs/heads/{name}") if self.resolve(ref)]
            if found:
                return found[:1] if name == self.current_branch() else found
        return []
