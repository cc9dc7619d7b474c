"""GitHub's REST API through PyGithub. Every method retries, returns plain values and raises only `ApiError`."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import islice
from typing import Any, TypeVar, cast

import github
from github.Artifact import Artifact as RestArtifact
from github.GithubObject import NotSet
from github.IssueComment import IssueComment
from github.PaginatedList import PaginatedList
from github.PullRequest import PullRequest
from github.Requester import Requester
from github.WorkflowRun import WorkflowRun

from baseline_gate import __version__
from baseline_gate.github.faults import ApiError, RetryPolicy
from baseline_gate.github.values import Artifact, Comment, CommitStatus, Provenance, Pull, Run, RunAttempt, StatusState
from baseline_gate.model.words import clipped

T = TypeVar("T")

USER_AGENT = f"baseline-gate/{__version__}"
DESCRIPTION_LIMIT = 140
MOST_STATUSES = 1000  # of all contexts
MOST_RUNS = 200


@contextmanager
def _translated(operation: str, permission: str) -> Iterator[None]:
    """Turns PyGithub's errors into `ApiError`."""
    try:
        yield
    except github.GithubException as error:
        detail = error.data.get("message", "") if isinstance(error.data, dict) else ""
        raise ApiError(operation, error.status, str(detail), error.headers, permission) from None
    except OSError as error:  # requests' errors
        raise ApiError(operation, None, type(error).__name__) from None
    except (ValueError, LookupError, TypeError, AttributeError, github.BadAttributeException):
        raise ApiError(operation, None, "it was not GitHub's JSON") from None


def _insist_on_json(requester: Requester) -> None:
    """Makes a success that is not JSON raise. PyGithub takes a proxy's page for an empty list, or for a write done."""
    request = requester.requestJson

    def checked(*args: Any, **options: Any) -> tuple[int, dict[str, Any], str]:
        status, headers, body = request(*args, **options)
        if status < 400 and status != 204 and not isinstance(json.loads(body), dict | list):
            raise ValueError(body)
        return status, headers, body

    requester.requestJson = checked  # type: ignore[method-assign]


class Api:
    """The calls that the gate makes about one repository."""

    def __init__(self, url: str, repository: str, token: str, retries: RetryPolicy) -> None:
        # By default PyGithub sleeps between calls, and repeats a POST that may have worked.
        self._github = github.Github(
            auth=github.Auth.Token(token) if token else None,
            base_url=url.rstrip("/"),
            user_agent=USER_AGENT,
            timeout=retries.timeout,
            per_page=100,
            retry=None,
            seconds_between_requests=None,
            seconds_between_writes=None,
            lazy=True,
        )
        _insist_on_json(self._github.requester)
        self._repo = self._github.get_repo(repository)
        self.retries = retries

    def _call(self, operation: str, permission: str, call: Callable[[], T]) -> T:
        return self.retries.run(_translated(operation, permission)(call))

    def _find(self, operation: str, permission: str, call: Callable[[], T]) -> T | None:
        """The call's result, or None for a 404."""
        try:
            return self._call(operation, permission, call)
        except ApiError as error:
            if error.status == 404:
                return None
            raise

    def set_status(self, commit: str, context: str, state: StatusState, description: str, url: str) -> None:
        # GitHub refuses a description with a character beyond U+FFFF.
        plain = "".join(sign if sign <= "\uffff" and sign.isprintable() else " " for sign in description)
        text = clipped(" ".join(plain.split()), DESCRIPTION_LIMIT)
        self._call(
            "set the commit status",
            "statuses: write",
            lambda: self._repo.get_commit(commit).create_status(state, url, text, context),
        )

    def statuses(self, commit: str, context: str) -> list[CommitStatus]:
        """The statuses of one context, newest first. The newest is the one that counts."""

        def listing() -> list[CommitStatus]:
            statuses = islice(self._repo.get_commit(commit).get_statuses(), MOST_STATUSES)
            return [
                CommitStatus(cast(StatusState, status.state), status.description or "", status.target_url or "")
                for status in statuses
                if status.context.lower() == context.lower()
            ]

        return self._call("read the commit status", "statuses: write", listing)

    def status(self, commit: str, context: str) -> CommitStatus | None:
        return next(iter(self.statuses(commit, context)), None)

    def pull(self, number: int) -> Pull:
        return self._call("read the pull request", "pull-requests: write", lambda: _pull(self._repo.get_pull(number)))

    def open_pulls(self, owner: str, branch: str) -> list[Pull]:
        return self._call(
            "find the pull request",
            "pull-requests: write",
            lambda: [_pull(pull) for pull in self._repo.get_pulls(state="open", head=f"{owner}:{branch}")],
        )

    def comments(self, number: int) -> list[Comment]:
        return self._call(
            "list the comments",
            "pull-requests: write",
            lambda: [_comment(comment) for comment in self._repo.get_issue(number).get_comments()],
        )

    def try_to_comment(self, number: int, body: str) -> None:
        """Posts a comment, with one try only: a failed one may have worked, so the caller must look first."""
        with _translated("post the comment", "pull-requests: write"):
            self._repo.get_issue(number).create_comment(body)

    def edit_comment(self, number: int, comment: int, body: str) -> None:
        self._call(
            "update the comment",
            "pull-requests: write",
            lambda: self._repo.get_issue(number).get_comment(comment).edit(body),
        )

    def delete_comment(self, number: int, comment: int) -> None:
        self._call(
            "delete a duplicate comment",
            "pull-requests: write",
            lambda: self._repo.get_issue(number).get_comment(comment).delete(),
        )

    def login(self) -> str:
        """The login of the token's owner. It takes GraphQL, since REST does not tell an app."""

        def viewer() -> str:
            _, answer = self._github.requester.graphql_query("query { viewer { login } }", {})
            return str(answer["data"]["viewer"]["login"])

        return self._call("ask whose token this is", "", viewer)

    def can_write(self, login: str) -> bool:
        operation = f"read the permission of {login}"
        level = self._find(operation, "", lambda: self._repo.get_collaborator_permission(login))
        return level in ("admin", "write")

    def file(self, path: str, ref: str) -> bytes | None:
        """The content of a file, or None unless it is a file of at most 1 MB."""
        found = self._find(f"read {path}", "contents: read", lambda: self._repo.get_contents(path, ref))
        if found is None or isinstance(found, list) or found.type != "file" or found.encoding != "base64":
            return None
        return found.decoded_content

    def artifacts(self, name: str | None, most: int) -> list[Artifact]:
        """The repository's latest artifacts, of one name or of any."""

        def listing() -> list[Artifact]:
            pages = self._repo.get_artifacts(name) if name else self._repo.get_artifacts()
            return [_artifact(artifact) for artifact in islice(pages, most)]

        return self._call("list the artifacts", "actions: read", listing)

    def artifacts_of(self, run: int, name: str) -> list[Artifact]:
        """A run's artifacts of one name."""
        # PyGithub's own method for this has no filter, and reads the run first.
        url = f"{self._repo.url}/actions/runs/{run}/artifacts"

        def listing() -> list[Artifact]:
            pages = PaginatedList(RestArtifact, self._github.requester, url, {"name": name}, list_item="artifacts")
            return [_artifact(artifact) for artifact in pages]

        return self._call("list the run's artifacts", "actions: read", listing)

    def run(self, run: int) -> Run:
        return self._call("read a workflow run", "actions: read", lambda: _run(self._repo.get_workflow_run(run)))

    def runs(self, event: str, commit: str | None = None) -> list[Run]:
        """The latest runs on an event, of one commit or of any."""

        def listing() -> list[Run]:
            pages = self._repo.get_workflow_runs(event=event, head_sha=commit or NotSet)
            return [_run(run) for run in islice(pages, MOST_RUNS)]

        return self._call("list the workflow runs", "actions: read", listing)


def _run(run: WorkflowRun) -> Run:
    attempt = RunAttempt(run.id, run.run_attempt)
    return Run(attempt, run.workflow_id, run.event, run.head_branch or "", run.head_sha, run.status == "completed")


def _pull(pull: PullRequest) -> Pull:
    fork = pull.head.repo
    return Pull(
        pull.number, pull.state == "open", pull.body or "", pull.head.sha, fork.id if fork else None, pull.base.ref
    )


def _comment(comment: IssueComment) -> Comment:
    user = comment.user  # None for a deleted account
    by_person = bool(user) and user.type == "User" and comment.performed_via_github_app is None
    return Comment(comment.id, user.login if user else "", by_person, comment.body or "", comment.html_url)


def _artifact(artifact: RestArtifact) -> Artifact:
    run = artifact.workflow_run
    provenance = None
    if run:
        provenance = Provenance(run.id, run.repository_id, run.head_repository_id, run.head_branch, run.head_sha)
    return Artifact(
        artifact.id,
        artifact.name,
        artifact.size_in_bytes,
        artifact.digest,
        artifact.expired,
        artifact.created_at or datetime.min.replace(tzinfo=UTC),
        provenance,
    )
