"""What the loopback GitHub remembers."""

import hashlib
import itertools
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

REPOSITORY, REPOSITORY_ID = "example/project", 1001
FORK, FORK_ID = "contributor/project", 2002
BOT = "github-actions[bot]"

WRITE = {"contents": "read", "actions": "read", "pull-requests": "write", "statuses": "write"}
READ = dict.fromkeys(WRITE, "read")


@dataclass
class Pull:
    number: int
    branch: str
    base: str
    fork: bool = False
    author: str = "contributor"
    body: str | None = None
    state: str = "open"
    head_sha: str = ""
    base_sha: str = ""  # as on GitHub, it stays behind when the base branch moves
    merge_sha: str = ""


@dataclass
class Run:
    id: int
    event: str
    payload: dict
    sha: str  # GITHUB_SHA
    ref: str
    head_sha: str
    head_branch: str
    fork: bool = False
    actor: str = "maintainer"
    attempt: int = 1
    conclusion: str | None = None


@dataclass
class Token:
    run: Run
    login: str
    permissions: dict


@dataclass
class Comment:
    id: int
    pull: int
    author: str
    body: str
    created_at: str
    app: str | None = None  # the app that wrote it in the author's name


@dataclass
class Status:
    id: int
    sha: str
    context: str
    state: str
    description: str | None
    target_url: str | None
    creator: str
    created_at: str


@dataclass
class Artifact:
    id: int
    run: Run
    name: str
    created_at: str
    job: str = ""
    data: bytes = b""
    digest: str | None = None  # None until it is finalized
    expired: bool = False
    blocks: dict = field(default_factory=dict)

    def seal(self):
        self.digest = f"sha256:{hashlib.sha256(self.data).hexdigest()}"


class State:
    def __init__(self, project):
        self.project = project
        self.url = self.blob_url = self.api_url = ""
        self.private = True
        self.roles = {"maintainer": "write", "owner": "admin", "contributor": "read"}
        self.pulls, self.runs, self.tokens, self.runtime_tokens = {}, {}, {}, {}
        self.comments, self.statuses, self.artifacts = [], [], []
        self.signatures = {}  # of signed URLs: signature -> (artifact, the HTTP method that it allows)
        self.libraries = {}  # the owner's other repositories, by name
        self.lfs = {}  # the content of Git LFS objects, by SHA-256
        self._ids = itertools.count(100)

    def next_id(self):
        return next(self._ids)

    def now(self):
        """A clock on which no two things happen in the same second."""
        return (datetime(2026, 1, 1, tzinfo=UTC) + timedelta(seconds=self.next_id())).strftime("%Y-%m-%dT%H:%M:%SZ")

    def finalized(self):
        return [artifact for artifact in self.artifacts if artifact.digest]
