"""Fetching over HTTP, by git's own server program. A private repository wants exactly one valid token."""

import base64
import subprocess

from tests.loopback.state import REPOSITORY
from tests.loopback.wire import Refusal, Reply, Route
from tests.support.project import environment


def credential(token):
    return base64.b64encode(f"x-access-token:{token}".encode()).decode()


def _authorize(hub, call):
    given = call.headers.get_all("Authorization", [])
    if len(given) > 1:
        raise Refusal(400, 'Duplicate header: "Authorization"')
    readers = {credential(text) for text, token in hub.tokens.items() if "contents" in token.permissions}
    if hub.private and not (given and given[0].partition(" ")[2] in readers):
        raise Refusal(401, "Authentication failed", {"WWW-Authenticate": 'Basic realm="GitHub"'})


def lfs_batch(hub, call):
    _authorize(hub, call)
    objects = [it | {"actions": {"download": {"href": f"{hub.url}/lfs/{it['oid']}"}}} for it in call.json["objects"]]
    return Reply(200, {"objects": objects}, {"Content-Type": "application/vnd.git-lfs+json"})


def lfs_object(hub, call, oid):
    return Reply(200, hub.lfs[oid])


def fetch(hub, call, name, path):
    _authorize(hub, call)
    env = environment(
        GIT_PROJECT_ROOT=str(hub.libraries.get(name.removesuffix(".git"), hub.project).root),
        GIT_HTTP_EXPORT_ALL="1",
        GIT_PROTOCOL=call.headers.get("Git-Protocol", ""),
        PATH_INFO=f"/.git/{path}",
        QUERY_STRING="&".join(f"{key}={value}" for key, value in call.query.items()),
        REQUEST_METHOD=call.method,
        CONTENT_TYPE=call.headers.get("Content-Type", ""),
        HTTP_CONTENT_ENCODING=call.headers.get("Content-Encoding", ""),
    )
    answer = subprocess.run(["git", "http-backend"], input=call.body, env=env, capture_output=True).stdout
    head, _, body = answer.partition(b"\r\n\r\n")
    headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
    return Reply(int(headers.pop("Status", "200")[:3]), body, headers)


OWNER = REPOSITORY.partition("/")[0]
ROUTES = [
    Route("git", "POST", f"/{REPOSITORY}.git/info/lfs/objects/batch", lfs_batch),
    Route("git", "GET", "/lfs/{oid}", lfs_object),
    *(Route("git", method, f"/{OWNER}/{{name}}/{{path}}", fetch) for method in ("GET", "POST")),
]
