"""The REST routes that the gate uses, with GitHub's permissions, limits and paging."""

import functools
import subprocess
from urllib.parse import urlencode

from tests.loopback import shapes
from tests.loopback.results import signed_url
from tests.loopback.state import FORK, REPOSITORY, Comment, Status
from tests.loopback.wire import Refusal, Reply, Route

ROUTES = []


def _authorize(hub, call, needs):
    if not call.headers.get("User-Agent"):
        raise Refusal(403, "Missing or invalid User Agent string")
    call.token = hub.tokens.get(call.headers.get("Authorization", "").partition(" ")[2])
    if call.token is None:
        raise Refusal(401, "Bad credentials")
    scope, _, level = needs.partition(": ")
    if needs and call.token.permissions.get(scope) not in (level, "write"):
        accepted = {"X-Accepted-GitHub-Permissions": f"{scope.replace('-', '_')}={level}"}
        raise Refusal(403, "Resource not accessible by integration", accepted)


def route(method, path, needs=""):
    def register(handler):
        @functools.wraps(handler)
        def guarded(hub, call, owner, repo, **parts):
            _authorize(hub, call, needs)
            _found(f"{owner}/{repo}" == REPOSITORY)
            return handler(hub, call, **parts)

        ROUTES.append(Route("rest", method, "/repos/{owner}/{repo}" + path, guarded))
        return handler

    return register


def _found(thing):
    if not thing:
        raise Refusal(404, "Not Found")
    return thing


def _by_id(things, number):
    return _found(next((thing for thing in things if thing.id == int(number)), None))


def _page(hub, call, things, shape, key=None):
    size, page = min(int(call.query.get("per_page", 30)), 100), int(call.query.get("page", 1))
    shown = [shape(hub, thing) for thing in things[(page - 1) * size : page * size]]
    following = f"{hub.api_url}{call.path}?{urlencode(call.query | {'page': page + 1})}"
    headers = {"Link": f'<{following}>; rel="next"'} if page * size < len(things) else {}
    return Reply(200, {"total_count": len(things), key: shown} if key else shown, headers)


def _git(hub, *args):
    done = subprocess.run(["git", *args], cwd=hub.project.root, capture_output=True)
    return None if done.returncode else done.stdout


def _body(call):
    body = call.json["body"]
    if not body.strip() or len(body.encode()) > 262_144:
        raise Refusal(422, "Body is blank or too long (maximum is 65536 characters)")
    return body


@route("POST", "/statuses/{sha}", "statuses: write")
def create_status(hub, call, sha):
    sent = call.json
    context, description = sent.get("context", "default"), sent.get("description")
    if sent["state"] not in ("error", "failure", "pending", "success") or _git(hub, "cat-file", "commit", sha) is None:
        raise Refusal(422, "Validation Failed")
    if description and (len(description) > 140 or max(description) > "\uffff"):
        raise Refusal(422, "description is too long, or doesn't accept 4-byte Unicode")
    if sum(old.sha == sha and old.context.lower() == context.lower() for old in hub.statuses) >= 1000:
        raise Refusal(422, "This SHA and context has reached the maximum number of statuses.")
    status = Status(
        hub.next_id(), sha, context, sent["state"], description, sent.get("target_url"), call.token.login, hub.now()
    )
    hub.statuses.append(status)
    return Reply(201, shapes.status(hub, status))


@route("GET", "/commits/{ref}/statuses", "statuses: read")
def list_statuses(hub, call, ref):
    return _page(hub, call, [status for status in reversed(hub.statuses) if status.sha == ref], shapes.status)


@route("GET", "/pulls/{pull_number}", "pull-requests: read")
def get_pull(hub, call, pull_number):
    return Reply(200, shapes.pull(hub, _found(hub.pulls.get(int(pull_number)))))


@route("GET", "/pulls", "pull-requests: read")
def list_pulls(hub, call):
    pulls = [
        pull
        for pull in reversed(hub.pulls.values())
        if call.query.get("state", "open") in (pull.state, "all")
        and call.query.get("head") in (None, f"{(FORK if pull.fork else REPOSITORY).split('/')[0]}:{pull.branch}")
    ]
    return _page(hub, call, pulls, shapes.pull)


@route("GET", "/issues/{issue_number}/comments", "pull-requests: read")
def list_comments(hub, call, issue_number):
    pull = _found(hub.pulls.get(int(issue_number)))
    return _page(hub, call, [comment for comment in hub.comments if comment.pull == pull.number], shapes.comment)


@route("POST", "/issues/{issue_number}/comments", "pull-requests: write")
def create_comment(hub, call, issue_number):
    pull = _found(hub.pulls.get(int(issue_number)))
    hub.comments.append(Comment(hub.next_id(), pull.number, call.token.login, _body(call), hub.now()))
    return Reply(201, shapes.comment(hub, hub.comments[-1]))


@route("PATCH", "/issues/comments/{comment_id}", "pull-requests: write")
def edit_comment(hub, call, comment_id):
    comment = _by_id(hub.comments, comment_id)
    comment.body = _body(call)
    return Reply(200, shapes.comment(hub, comment))


@route("DELETE", "/issues/comments/{comment_id}", "pull-requests: write")
def delete_comment(hub, call, comment_id):
    hub.comments.remove(_by_id(hub.comments, comment_id))
    return Reply(204)


@route("GET", "/collaborators/{username}/permission")
def get_permission(hub, call, username):
    role = _found(hub.roles.get(username))
    return Reply(200, {"permission": role, "role_name": role, "user": shapes.user(hub, username) | {"role_name": role}})


@route("GET", "/contents/{path}", "contents: read")
def get_content(hub, call, path):
    data = _git(hub, "cat-file", "blob", f"{call.query.get('ref', 'main')}:{path}")
    _found(data is not None)
    return Reply(200, shapes.content(hub, path, data))


def _artifacts(hub, call):
    named = (artifact for artifact in hub.finalized() if call.query.get("name") in (None, artifact.name))
    return sorted(named, key=lambda artifact: -artifact.id)


@route("GET", "/actions/artifacts", "actions: read")
def list_artifacts(hub, call):
    return _page(hub, call, _artifacts(hub, call), shapes.artifact, "artifacts")


@route("GET", "/actions/runs/{run_id}/artifacts", "actions: read")
def list_run_artifacts(hub, call, run_id):
    run = _found(hub.runs.get(int(run_id)))
    return _page(hub, call, [it for it in _artifacts(hub, call) if it.run.id == run.id], shapes.artifact, "artifacts")


@route("GET", "/actions/runs", "actions: read")
def list_runs(hub, call):
    filters = [name for name in ("event", "head_sha") if name in call.query]
    runs = [
        run for run in reversed(hub.runs.values()) if all(getattr(run, name) == call.query[name] for name in filters)
    ]
    return _page(hub, call, runs, shapes.run, "workflow_runs")


@route("GET", "/actions/runs/{run_id}", "actions: read")
def get_run(hub, call, run_id):
    return Reply(200, shapes.run(hub, _found(hub.runs.get(int(run_id)))))


@route("GET", "/actions/artifacts/{artifact_id}/{archive_format}", "actions: read")
def locate_artifact(hub, call, artifact_id, archive_format):
    artifact = _by_id(hub.finalized(), artifact_id)
    _found(archive_format == "zip")
    if artifact.expired:
        raise Refusal(410, "Artifact has expired")
    return Reply(302, headers={"Location": signed_url(hub, artifact, "GET")})


def viewer(hub, call):
    _authorize(hub, call, "")
    if "viewer" not in call.json["query"]:
        return Reply(200, {"errors": [{"message": "The loopback GitHub answers only for the viewer."}]})
    return Reply(200, {"data": {"viewer": {"login": call.token.login}}})


ROUTES.append(Route("graphql", "POST", "/graphql", viewer))
# PyGithub lists statuses by the older path, which GitHub documents as an alias.
ALIASES = {"/repos/{owner}/{repo}/statuses/{ref}": "/repos/{owner}/{repo}/commits/{ref}/statuses"}
route("GET", "/statuses/{ref}", "statuses: read")(list_statuses)
