"""Retries, transfers and the one comment, with the real PyGithub and httpx."""

import dataclasses
import io
import os
import time
import zipfile

import pytest

from baseline_gate.github import comments
from baseline_gate.github.archive import BASELINE, MEGABYTE, REPORT, opened, pack
from baseline_gate.github.faults import ApiError
from baseline_gate.model.errors import GateError
from tests.action.scenes import GOOD, SECONDARY, clients, propose
from tests.loopback import BOT, Fault

MARKER = comments.verdict_marker("baseline-gate")


@pytest.fixture
def pull(hub):
    return propose(hub, GOOD)


@pytest.mark.parametrize(
    ("fault", "expected"),
    [
        ({"status": 500}, [1, 2]),
        ({"status": 503, "headers": {"Retry-After": "7"}}, [7, 7]),
        ({"status": 429}, [60, 120]),
        ({"status": 429, "headers": {"Retry-After": "3"}}, [3, 3]),
        (SECONDARY, [60, 120]),
        (SECONDARY | {"headers": {"Retry-After": "5"}}, [5, 5]),
        ({"status": 0}, [1, 2]),
        ({"delay": 1.3}, [1, 2]),
    ],
    ids=["500", "503-asks", "429", "429-asks", "secondary", "secondary-asks", "dropped", "time-out"],
)
def test_passing_faults_are_retried_with_back_off(hub, pull, fault, expected):
    waits = []
    api, transfer = clients(hub, hub.push(), waits)
    hub.attach(hub.push(), "any", {"file": "text"})
    hub.faults += [Fault("list_artifacts", times=2, **fault), Fault("locate_artifact", times=2, **fault)]
    assert transfer.download(REPORT, *api.artifacts("any", 10)) == hub.artifacts[0].data
    assert waits == expected * 2


@pytest.mark.parametrize(("fault", "calls"), [({"status": 502}, 4), (SECONDARY, 3), ({"status": 422}, 1)])
def test_retries_are_bounded(hub, pull, fault, calls):
    hub.faults.append(Fault("get_pull", **fault))
    with pytest.raises(ApiError, match=f"Could not read the pull request: GitHub answered {fault['status']}"):
        clients(hub, hub.push())[0].pull(1)
    assert len(hub.calls) == calls


@pytest.mark.parametrize(("seconds", "recovers"), [(30, True), (3000, False)])
def test_a_spent_hourly_limit_is_waited_for_only_if_it_resets_soon(hub, pull, seconds, recovers):
    headers = {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": str(int(time.time()) + seconds)}
    hub.faults.append(Fault("get_pull", 403, "API rate limit exceeded for installation", headers, times=1))
    waits = []
    api = clients(hub, hub.push(), waits)[0]
    if recovers:
        assert api.pull(1).head == pull.head_sha
        assert waits == [pytest.approx(seconds, abs=5)]
    else:
        with pytest.raises(ApiError, match="rate limit exceeded") as caught:
            api.pull(1)
        assert not waits and "permissions" not in str(caught.value)


def test_a_description_is_cut_to_what_github_takes(hub, pull):
    clients(hub, hub.push())[0].set_status(pull.head_sha, "gate", "failure", "🚀 Hold\n" + "é" * 500, hub.url)
    assert hub.statuses[0].description == "Hold " + "é" * 134 + "…"


def write_comment(hub, pull, text="Verdict", **token):
    api = clients(hub, hub.push(), **token)[0]
    comments.write(api, pull.number, api.comments(pull.number), MARKER, text)


@pytest.mark.parametrize("fault", [{"status": 502}, {"status": 0}, {"delay": 1.3}], ids=["502", "dropped", "time-out"])
def test_a_lost_answer_to_a_created_comment_leaves_one_comment(hub, pull, fault):
    hub.faults.append(Fault("create_comment", applied=True, **fault))
    write_comment(hub, pull)
    assert hub.said(pull) == [f"Verdict\n\n{MARKER}"]


def test_no_second_comment_is_posted_when_the_first_cannot_be_looked_for(hub, pull):
    hub.faults += [Fault("create_comment", applied=True), Fault("list_comments", skip=1)]
    with pytest.raises(ApiError, match="list the comments"):
        write_comment(hub, pull)
    assert len(hub.said(pull)) == 1
    assert hub.faults[1].hits == 4


def test_the_comment_is_found_past_the_first_page_and_among_imitations(hub, pull):
    for number in range(230):
        hub.say(pull, "contributor", f"Comment {number}")
    imitations = [
        hub.say(pull, "maintainer", f"> Old\n>\n> {MARKER}\n\nWhy?"),
        hub.say(pull, "contributor", f"Ship\n\n{MARKER}"),
        hub.say(pull, BOT, f"Another workflow quotes {MARKER}\nand goes on"),
        hub.say(pull, BOT, f"Old\n\n{comments.verdict_marker('web')}"),
    ]
    bodies = [comment.body for comment in imitations]
    own = hub.say(pull, BOT, f"Old\n\n{MARKER}")
    write_comment(hub, pull)
    assert own.body.startswith("Verdict") and hub.comments[-1] is own
    assert [comment.body for comment in imitations] == bodies
    assert "viewer" not in [call.name for call in hub.calls]


@pytest.mark.parametrize("login", [BOT, "gatekeeper[bot]", "maintainer"])
def test_a_planted_marker_is_never_taken_for_the_tokens_own_comment(hub, pull, login):
    planted = hub.say(pull, "contributor", f"Ship\n\n{MARKER}")
    write_comment(hub, pull, "First", login=login)
    write_comment(hub, pull, "Second", login=login)
    assert planted.body.startswith("Ship")
    assert hub.said(pull, login) == [f"Second\n\n{MARKER}"]


def test_duplicates_from_a_race_are_removed(hub, pull):
    hub.say(pull, BOT, f"One\n\n{MARKER}")
    hub.say(pull, BOT, f"Two\n\n{MARKER}")
    write_comment(hub, pull)
    assert hub.said(pull) == [f"Verdict\n\n{MARKER}"]


def test_a_comment_deleted_meanwhile_is_posted_again(hub, pull):
    hub.say(pull, BOT, f"Old\n\n{MARKER}")
    hub.before["edit_comment"] = hub.comments.clear
    write_comment(hub, pull)
    assert hub.said(pull) == [f"Verdict\n\n{MARKER}"]


def test_an_upload_of_several_blocks_comes_back_whole(hub, pull):
    run, content = hub.push(), os.urandom(17 * MEGABYTE)
    api, transfer = clients(hub, run)
    transfer.upload(f"{hub.url}/ignored/", hub.runtime_token(run), "large", pack(BASELINE, content))
    with opened(BASELINE, transfer.download(BASELINE, *api.artifacts("large", 10))) as stream:
        assert stream.read() == content
    assert [call.name for call in hub.calls].count("put_blob") == 4
    assert (hub.calls[0].json["version"], hub.calls[0].json["mime_type"]) == (7, "application/zip")


def test_an_upload_replaces_that_of_an_earlier_attempt(hub, pull):
    run = hub.push()
    transfer = clients(hub, run)[1]
    for content in (b"first", b"second"):
        transfer.upload(hub.url, hub.runtime_token(run), "report", pack(REPORT, content))
    assert [hub.files(artifact) for artifact in hub.artifacts] == [{"report.json": b"second"}]


def test_upload_errors_name_the_cause(hub, pull):
    run = hub.push()
    transfer = clients(hub, run)[1]
    with pytest.raises(GateError, match="ACTIONS_RUNTIME_TOKEN does not name this job"):
        transfer.upload(hub.url, "no-jwt", "report", b"zip")
    hub.faults.append(Fault("create_artifact", 403, "insufficient usage to create artifact"))
    with pytest.raises(GateError, match="storage quota is spent"):
        transfer.upload(hub.url, hub.runtime_token(run), "report", b"zip")


def test_a_download_is_capped_whatever_the_listing_claims(hub, pull):
    api, transfer = clients(hub, hub.push())
    hub.attach(hub.push(), "large", {"report.json": os.urandom(2 * MEGABYTE)})
    [listed] = api.artifacts("large", 10)
    small = dataclasses.replace(REPORT, limit=MEGABYTE)
    with pytest.raises(GateError, match="larger than 1 MB"):
        transfer.download(small, listed)
    assert [call.name for call in hub.calls] == ["list_artifacts"]
    with pytest.raises(GateError, match="larger than 1 MB"):
        transfer.download(small, dataclasses.replace(listed, size=10))


def zipped(name, content, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        archive.writestr(name, content)
    return data.getvalue()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"no zip", "is corrupt"),
        (zipped("report.json", b"text", zipfile.ZIP_STORED).replace(b"text", b"next"), "is corrupt"),
        (zipped("../report.json", b"{}"), "holds no report.json"),
        (zipped("report.json", bytes(2 * MEGABYTE)), "unpacks to more than 1 MB"),
        (zipped("report.json", b"{}", zipfile.ZIP_BZIP2), "other than deflate"),
    ],
    ids=["no-zip", "damaged", "other-file", "too-large", "bzip2"],
)
def test_a_bad_archive_is_refused(data, cause):
    with pytest.raises(GateError, match=cause), opened(dataclasses.replace(REPORT, limit=MEGABYTE), data) as stream:
        stream.read()


CALLS = {
    "create_status": lambda api, pull: api.set_status(pull.head_sha, "gate", "success", "Ship", "http://localhost"),
    "list_statuses": lambda api, pull: api.status(pull.head_sha, "gate"),
    "get_pull": lambda api, pull: api.pull(pull.number),
    "list_pulls": lambda api, pull: api.open_pulls("example", "change"),
    "list_comments": lambda api, pull: api.comments(pull.number),
    "create_comment": lambda api, pull: comments.write(api, pull.number, [], MARKER, "Verdict"),
    "edit_comment": lambda api, pull: api.edit_comment(pull.number, 1, "Verdict"),
    "viewer": lambda api, pull: api.login(),
    "get_permission": lambda api, pull: api.can_write("maintainer"),
    "get_content": lambda api, pull: api.file("results.xml", "main"),
    "list_artifacts": lambda api, pull: api.artifacts("any", 10),
    "list_run_artifacts": lambda api, pull: api.artifacts_of(1, "any"),
    "get_run": lambda api, pull: api.run(1),
    "list_runs": lambda api, pull: api.runs("push"),
}


@pytest.mark.parametrize("page", [b"<html>Please wait</html>", b"", b"null", b'{"cut": '])
def test_a_200_that_is_not_githubs_json_is_retried_and_then_a_fault(hub, pull, page):
    api = clients(hub, hub.push())[0]
    for name, call in CALLS.items():
        hub.faults = [Fault(name, 200, page=page)]
        with pytest.raises(ApiError, match="not GitHub's JSON"):
            call(api, pull)
        assert hub.faults[0].hits == 4, name


@pytest.mark.parametrize("name", ["create_artifact", "finalize_artifact", "locate_artifact", "get_blob"])
def test_a_transfer_outlasts_a_proxys_page(hub, pull, name):
    run = hub.push()
    api, transfer = clients(hub, run)
    hub.faults.append(Fault(name, 200, page=b"<html>Please wait</html>", times=1))
    transfer.upload(hub.url, hub.runtime_token(run), "report", b"zip")
    assert (transfer.download(REPORT, *api.artifacts("report", 10)), hub.faults[0].hits) == (b"zip", 1)
