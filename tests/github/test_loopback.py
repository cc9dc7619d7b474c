"""The loopback GitHub is only worth testing against while it answers, and refuses, as GitHub does."""

import json

import httpx
import pytest
from openapi_schema_validator import OAS30Validator

from baseline_gate.github.archive import REPORT
from tests.action.scenes import GOOD, clients, propose
from tests.loopback import READ, rest
from tests.loopback.runner import commands_in
from tests.loopback.state import REPOSITORY
from tests.support.tools import TOOLS, need

DESCRIPTION = "openapi/api.github.com.json"


def call_every_route(hub):
    pull = propose(hub, GOOD, fork=True, body="Text")
    run = hub.push()
    api, transfer = clients(hub, run)
    api.set_status(pull.head_sha, "gate", "success", "Ship", hub.url)
    api.status(pull.head_sha, "gate")
    api.pull(pull.number)
    api.open_pulls("contributor", "change")
    api.try_to_comment(pull.number, "One")
    hub.say(pull, "maintainer", "Two", app="assistant")
    first, second = api.comments(pull.number)
    api.edit_comment(pull.number, first.id, "Three")
    api.delete_comment(pull.number, second.id)
    api.can_write("maintainer")
    api.can_write("stranger")
    api.file("results.xml", "main")
    api.run(run.id)
    api.runs("push", run.sha)
    hub.attach(run, "any", {"file": "text"})
    api.artifacts_of(run.id, "any")
    transfer.download(REPORT, *api.artifacts(None, 10))


def test_requests_and_replies_match_githubs_openapi_description(hub):
    need(DESCRIPTION)
    spec = json.loads((TOOLS / DESCRIPTION).read_bytes())
    call_every_route(hub)

    def errors(part, value):
        if "$ref" in part:
            part = spec["components"]["responses"][part["$ref"].rpartition("/")[2]]
        if value is None:
            return ["a body is missing"] if "content" in part else []
        schema = part["content"]["application/json"]["schema"]
        found = OAS30Validator(schema | {"components": spec["components"]}).iter_errors(value)
        return [f"{error.json_path}: {error.message[:200]}" for error in found]

    calls = [call for call in hub.calls if call.route.service == "rest"]
    for call in calls:
        operation = spec["paths"][rest.ALIASES.get(call.route.template, call.route.template)][call.method.lower()]
        assert not errors(operation["responses"][str(call.reply.status)], call.reply.body), call.name
        assert not call.body or not errors(operation["requestBody"], call.json), call.name
    assert {call.name for call in calls} == {route.handler.__name__ for route in rest.ROUTES} - {"viewer"}
    assert errors(spec["paths"]["/repos/{owner}/{repo}/pulls/{pull_number}"]["get"]["responses"]["200"], {"id": 1})


@pytest.mark.parametrize(
    ("path", "body", "permissions", "status"),
    [
        ("statuses/HEAD", {"state": "success", "description": "x" * 140}, None, 201),
        ("statuses/HEAD", {"state": "success", "description": "x" * 141}, None, 422),
        ("statuses/HEAD", {"state": "success", "description": "🚀"}, None, 422),
        ("statuses/HEAD", {"state": "neutral"}, None, 422),
        ("statuses/HEAD", {"state": "success"}, READ, 403),
        ("issues/1/comments", {"body": "x" * 262_145}, None, 422),
        ("issues/1/comments", {"body": "x"}, READ, 403),
    ],
)
def test_limits_and_permissions_are_enforced(hub, path, body, permissions, status):
    propose(hub, GOOD)
    headers = {"Authorization": f"token {hub.token(hub.push(), permissions)}"}
    assert httpx.post(f"{hub.api_url}/repos/{REPOSITORY}/{path}", json=body, headers=headers).status_code == status


def test_the_runner_obeys_both_command_syntaxes_unless_stopped():
    log = (
        "  ::error file=a%2Cb::one%0Atwo\ntext ##[warning]old\n::stop-commands::x\n::error::hidden\n::x::\n::notice::on"
    )
    found = [(command.name, command.properties, command.message) for command in commands_in(log)]
    assert found == [("error", {"file": "a,b"}, "one\ntwo"), ("warning", {}, "old"), ("notice", {}, "on")]
