"""The parts of each event's payload that the gate reads."""

from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from baseline_gate.model.errors import GateError

Commit = Annotated[str, Field(pattern=r"^[0-9a-f]{40,64}$")]


class _Payload(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)  # a run reads one kind of event


class Repository(_Payload):
    id: int
    full_name: str = ""


class Event(_Payload):
    action: str = ""
    repository: Repository | None = None


class BranchTip(_Payload):
    ref: str
    sha: Commit
    repo: Repository | None = None


class PullRequest(_Payload):
    number: int
    state: str = "open"
    head: BranchTip
    base: BranchTip

    @property
    def from_fork(self) -> bool:
        return self.base.repo is not None and (self.head.repo is None or self.head.repo.id != self.base.repo.id)


class PullRequestEvent(Event):
    pull_request: PullRequest
    changes: dict[str, Any] = {}


class BranchEvent(Event):
    """A push, or a dispatch or a schedule, which have none of these fields."""

    before: Commit | None = None
    deleted: bool = False


class MergeGroup(_Payload):
    head_sha: Commit
    head_ref: str
    base_sha: Commit
    base_ref: str


class MergeGroupEvent(Event):
    merge_group: MergeGroup


class WorkflowRun(_Payload):
    id: int
    run_attempt: int = 1
    event: str
    conclusion: str | None = None
    head_sha: Commit
    head_branch: str | None = None
    head_repository: Repository | None = None


class WorkflowRunEvent(Event):
    workflow_run: WorkflowRun


class Issue(_Payload):
    number: int
    pull_request: dict[str, Any] | None = None


class User(_Payload):
    login: str


class IssueComment(_Payload):
    id: int
    body: str = ""
    user: User | None = None


class IssueCommentEvent(Event):
    issue: Issue
    comment: IssueComment
    changes: dict[str, dict[str, Any]] = {}

    @property
    def earlier_body(self) -> str:
        """The comment's text before it was edited or deleted."""
        if self.action == "deleted":
            return self.comment.body
        return str(self.changes.get("body", {}).get("from", ""))


E = TypeVar("E", bound=Event)


def read_event(shape: type[E], path: Path) -> E:
    try:
        return shape.model_validate_json(path.read_bytes())
    except OSError as error:
        raise GateError(f"Could not read the event from GITHUB_EVENT_PATH: {error.strerror}.") from None
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"])) or "the file"
        raise GateError(f"GITHUB_EVENT_PATH does not hold this kind of event ({where}: {first['msg']}).") from None
