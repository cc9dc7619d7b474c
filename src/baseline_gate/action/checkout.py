"""The workspace's checkout: whether it is the event's commit, what its base is, and fetching that base."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from urllib.parse import urlsplit

from baseline_gate.action.job import Job
from baseline_gate.github.events import PullRequestEvent
from baseline_gate.github.faults import ApiError
from baseline_gate.github.redaction import git_credential
from baseline_gate.model.errors import GateError
from baseline_gate.model.history import LENGTH
from baseline_gate.workspace.git import SUBMODULE_MODE, GitError, Repo

_WHOLE_HISTORY = 2**31 - 1
# Git's words, and the HTTP status that they amount to. Anything else may pass, and is tried again.
_SIGNS = {
    "not our ref": 404,
    "couldn't find remote ref": 404,
    "unadvertised object": 404,
    "error: 429": 429,
    "RPC failed": None,  # access was granted a moment before
    "error: 403": 403,
    "could not read Username": 403,
    "Authentication failed": 403,
    "not found": 403,  # a private repository hides itself
}


@dataclass(frozen=True)
class Checkout:
    """A repository in the workspace, with the job whose token can fetch into it."""

    job: Job
    repo: Repo

    @cached_property
    def head(self) -> str:
        return self.repo.resolve("HEAD") or ""

    def expect(self, commit: str) -> None:
        """Refuses a checkout of any other commit."""
        if self.head != commit:
            raise self._mismatch(commit)

    def pull_request_base(self, event: PullRequestEvent) -> str:
        """Finds and fetches the base. It is never the event's `base.sha`, which can be older than the test merge's."""
        pull = event.pull_request
        if self.head == pull.head.sha:
            return self.merge_base(self.head, pull.base.ref)
        parents = self.repo.parents(self.head) if self.head else []
        if parents[1:] != [pull.head.sha]:
            raise self._mismatch(pull.head.sha)
        base = self.fetched(parents[0])
        if "base" in event.changes and base != pull.base.sha and self.merge_base(base, pull.base.ref) != base:
            raise GateError(f"GitHub's test merge is not yet based on {pull.base.ref}. Push to the pull request again.")
        return base

    def push_base(self, before: str | None) -> str | None:
        """Finds and fetches the base of a push. A new branch has no `before`, and a forced push's may be gone."""
        if before and before.strip("0") and before != self.head:
            try:
                return self.fetched(before)
            except ApiError as error:
                if error.status != 404:
                    raise
                self.job.console.say(f"The previous commit {before[:7]} is gone, so the first parent is the base.")
        parents = self.repo.parents(self.head)
        return self.fetched(parents[0]) if parents else None

    def fetched(self, commit: str) -> str:
        """Fetches a commit unless it is here, and returns it."""
        if not self.repo.resolve(commit):
            self._fetch([commit], 1)
        if (self.repo.root / ".gitmodules").exists():
            self._fetch_submodules(commit)
        return commit

    def ancestors(self, commit: str) -> Sequence[str]:
        if self._is_shallow():
            self._fetch([commit], LENGTH + 1)
        return self.repo.ancestors(commit, LENGTH)

    def remote_branches(self, *patterns: str) -> dict[str, str]:
        """The commit of each branch on GitHub whose name matches."""
        refs = [f"refs/heads/{pattern}" for pattern in patterns]
        rows = self._online("list the branches", "ls-remote", "--heads", self._remote(), *refs).splitlines()
        return {ref.removeprefix("refs/heads/"): commit for commit, ref in (row.split("\t") for row in rows)}

    def merge_base(self, commit: str, branch: str) -> str:
        """Finds and fetches the last commit that `commit` shares with a branch on GitHub."""
        self._fetch([f"refs/heads/{branch}"], 50)
        tip = self.repo.git("rev-parse", "FETCH_HEAD")
        for depth in (50, 1000, _WHOLE_HISTORY):
            if self._is_shallow():
                self._fetch([commit, tip], depth)
            if found := self.repo.merge_base(commit, tip):
                return self.fetched(found)
        raise GateError(f"This change shares no history with {branch}. Rebase it, or choose another base branch.")

    def _fetch_submodules(self, commit: str) -> None:
        """Fetches the base's commit of each submodule that the change moves, and of those within it."""
        rows = self.repo.rows("diff-tree", "-r", "-z", commit, self.head)
        for change, path in zip(rows[::2], rows[1::2], strict=True):
            old_mode, _, old_commit, *_ = change.removeprefix(":").split()
            module = self.repo.submodule(path) if old_mode == SUBMODULE_MODE else None
            if module:
                checkout = Checkout(self.job, module)
                with suppress(GateError):  # measuring the base then says what is missing
                    checkout._fetch_as_submodule(old_commit)
                    checkout._fetch_submodules(old_commit)

    def _fetch_as_submodule(self, commit: str) -> None:
        if self.repo.resolve(commit):
            return
        try:
            self._fetch([commit], 1, "origin")
        except ApiError:
            # The token may not reach another private repository, for which the checkout left a key or a token.
            without_token = replace(self.repo, host=replace(self.repo.host, git_credentials=()))
            Checkout(self.job, without_token)._fetch([commit], 1, "origin")

    def _is_shallow(self) -> bool:
        return self.repo.git("rev-parse", "--is-shallow-repository") == "true"

    def _remote(self) -> str:
        url = self.repo.ask("config", "remote.origin.url") or ""
        return self.job.runner.repository_url if not url or url.startswith(("ssh://", "git@")) else "origin"

    def _fetch(self, wanted: Sequence[str], depth: int, remote: str | None = None) -> None:
        # A depth would cut off the history of a complete clone, which the project's commands may need.
        limit = [f"--depth={depth}"] if self._is_shallow() else []
        options = ["--quiet", "--no-tags", "--no-recurse-submodules", "--no-auto-gc", *limit]
        self._online(f"fetch {wanted[0]}", "fetch", *options, remote or self._remote(), *wanted)

    def _online(self, operation: str, *command: str) -> str:
        """Runs a git command that talks to GitHub, with the token and with retries."""
        env = {"GIT_TERMINAL_PROMPT": "0", "LC_ALL": "C", **self.repo.credentials}

        def attempt() -> str:
            try:
                return self.repo.git(*command, env=env)
            except GitError as error:
                status = next((status for sign, status in _SIGNS.items() if sign in str(error)), None)
                raise ApiError(operation, status, str(error), permission="contents: read") from None

        return self.job.retries.run(attempt)

    def _mismatch(self, commit: str) -> GateError:
        return GateError(
            f"The workspace holds {self.head[:7] or 'no commit'}, but this run is about {commit[:7]}. "
            "Run actions/checkout without `ref:` before the gate, and commit nothing in between."
        )


def open_checkout(job: Job) -> Checkout:
    workspace = job.runner.workspace.resolve()
    folder = (workspace / job.inputs.working_directory).resolve()
    if not folder.is_relative_to(workspace):
        raise GateError(f"The input `working-directory` leads out of the workspace, to {folder}. Name a folder in it.")
    return Checkout(job, Repo.open(folder, replace(job.host, git_credentials=_git_credentials(job))))


def _git_credentials(job: Job) -> tuple[tuple[str, str], ...]:
    """The git settings that send the token to this GitHub server, and read its SSH addresses as HTTPS ones."""
    server = job.runner.server_url.rstrip("/")
    hostname = urlsplit(server).hostname
    ssh = (f"git@{hostname}:", f"ssh://git@{hostname}/", f"org-{job.runner.repository_owner_id}@{hostname}:")
    header = f"http.{server}/.extraheader"
    return (
        (header, ""),  # forgets a header that the checkout persisted: GitHub refuses two
        (header, f"AUTHORIZATION: basic {git_credential(job.token)}"),
        *((f"url.{server}/.insteadOf", address) for address in ssh),
        ("credential.helper", ""),
        ("http.lowSpeedLimit", "1"),
        ("http.lowSpeedTime", str(job.retries.timeout * 8)),
    )
