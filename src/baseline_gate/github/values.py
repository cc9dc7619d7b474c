"""GitHub's resources as plain values, with only the fields that the gate reads."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple
from urllib.parse import quote

StatusState = Literal["pending", "success", "failure", "error"]


def slug(name: str) -> str:
    """A gate's name in a form that suits an artifact's name and an HTML comment. Contexts ignore case, so this does."""
    return quote(name.lower(), safe="").replace("--", "-%2D")


class RunAttempt(NamedTuple):
    """One attempt of a workflow run. Later ones compare greater."""

    run: int
    number: int

    def url(self, repository_url: str) -> str:
        return f"{repository_url}/actions/runs/{self.run}/attempts/{self.number}"


@dataclass(frozen=True, slots=True)
class CommitStatus:
    state: StatusState
    description: str
    target_url: str

    @property
    def is_verdict(self) -> bool:
        return self.state in ("success", "failure")

    @property
    def run(self) -> int:
        """The id of the run that it links to, or 0."""
        return self.attempt.run if self.attempt else 0

    @property
    def attempt(self) -> RunAttempt | None:
        """The run whose verdict this is."""
        found = re.search(r"/actions/runs/(\d+)/attempts/(\d+)$", self.target_url)
        return RunAttempt(int(found[1]), int(found[2])) if found else None


@dataclass(frozen=True, slots=True)
class Run:
    """A workflow run."""

    attempt: RunAttempt  # its latest
    workflow: int
    event: str
    branch: str
    commit: str
    completed: bool


@dataclass(frozen=True, slots=True)
class Pull:
    number: int
    open: bool
    body: str
    head: str
    head_repository: int | None  # None once a fork is deleted
    base_branch: str


@dataclass(frozen=True, slots=True)
class Comment:
    id: int
    author: str
    by_person: bool
    body: str
    url: str


@dataclass(frozen=True, slots=True)
class Provenance:
    """Where an artifact came from. GitHub records this; the uploader cannot choose it."""

    run: int
    repository: int
    head_repository: int
    branch: str
    commit: str


@dataclass(frozen=True, slots=True)
class Artifact:
    id: int
    name: str
    size: int
    digest: str | None
    expired: bool
    created: datetime
    provenance: Provenance | None
