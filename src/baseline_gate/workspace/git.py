"""The repository, through the git command."""

import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from baseline_gate.model.errors import GateError
from baseline_gate.workspace.host import Host

# The project's hooks and monitors have no part in measuring it.
GIT = ("git", "-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false", "-c", "gc.auto=0")


class GitError(GateError):
    pass


def config_variables(env: Mapping[str, str], settings: Sequence[tuple[str, str]]) -> dict[str, str]:
    """The variables that give git these settings, after those that `env` gives it already."""
    given = env.get("GIT_CONFIG_COUNT", "")
    first = int(given) if given.isdecimal() else 0
    variables = {"GIT_CONFIG_COUNT": str(first + len(settings))}
    for index, (name, value) in enumerate(settings, first):
        variables |= {f"GIT_CONFIG_KEY_{index}": name, f"GIT_CONFIG_VALUE_{index}": value}
    return variables


@dataclass(frozen=True)
class Repo:
    root: Path
    folder: Path  # where the configuration lies and the commands run
    host: Host

    @classmethod
    def open(cls, directory: Path, host: Host) -> Self:
        directory = directory.resolve()
        if not directory.is_dir():
            raise GateError(f"The working directory {directory} does not exist. Name a folder of the repository.")
        try:
            root = cls(directory, directory, host).git("rev-parse", "--show-toplevel")
        except GitError as error:
            raise GateError(f"{directory} is not in a git checkout ({error}). Check out or `git init` first.") from None
        return cls(Path(root), directory, host)

    @property
    def prefix(self) -> str:
        """`folder` from the root; empty at the root."""
        return "/".join(self.folder.relative_to(self.root).parts)

    def raw(self, *args: str, env: Mapping[str, str] | None = None, stdin: bytes = b"") -> bytes:
        try:
            done = subprocess.run(
                [*GIT, *args], cwd=self.root, input=stdin, capture_output=True, **self.host.spawn_options(env)
            )
        except OSError as error:
            raise GateError(f"Cannot run git: {error}. Install it and put it on PATH.") from None
        if done.returncode:
            words = done.stderr.decode(errors="replace").strip() or f"exit code {done.returncode}"
            raise GitError(f"git {args[0]} failed: {words}")
        return bytes(done.stdout)

    def git(self, *args: str, env: Mapping[str, str] | None = None, stdin: bytes = b"") -> str:
        return self.raw(*args, env=env, stdin=stdin).decode(errors="replace").removesuffix("\n")

    def ask(self, *args: str) -> str | None:
        """For questions that git answers with "no" by failing."""
        try:
            return self.git(*args)
        except GitError:
            return None

    def resolve(self, ref: str) -> str | None:
        return self.ask("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")

    def parents(self, commit: str) -> list[str]:
        """From the commit object itself, since a shallow clone hides parents from `rev-parse`."""
        header = self.git("cat-file", "commit", commit).partition("\n\n")[0]
        return [line.split()[1] for line in header.splitlines() if line.startswith("parent ")]

    def merge_base(self, commit: str, *others: str) -> str | None:
        return self.ask("merge-base", commit, *others)

    def ancestors(self, commit: str, limit: int) -> list[str]:
        """First parents, nearest first, without the commit itself."""
        return (self.ask("rev-list", "--first-parent", "--skip=1", f"--max-count={limit}", commit) or "").split()

    def subject(self, commit: str) -> str:
        return self.ask("log", "-1", "--no-show-signature", "--format=%s", commit, "--") or ""

    def git_path(self, *question: str) -> Path:
        return self.root / self.git("rev-parse", *question)

    def default_branches(self) -> list[str]:
        """The default branch, on the remote and here. On the branch itself, unpushed commits are the change."""
        remote_head = self.ask("symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD")
        named = remote_head.removeprefix("origin/") if remote_head else self.ask("config", "init.defaultBranch")
        current = self.ask("symbolic-ref", "--quiet", "--short", "HEAD")
        for name in filter(None, [named, "main", "master", "trunk"]):
            found = [ref for ref in (f"refs/remotes/origin/{name}", f"refs/heads/{name}") if self.resolve(ref)]
            if found:
                return found[:1] if current == name else found
        return []
