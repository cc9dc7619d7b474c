"""Pushes, dispatches and schedules."""

import json

import pytest

from tests.action.scenes import BASE, BROKEN, GOOD, ONE_DELETED, config, propose
from tests.loopback.events import ZERO

BRANCH = "baseline-gate/branch"


@pytest.fixture
def first(project):
    return project.commit({"baseline-gate.toml": config(), ".gitignore": "out/\n"} | BASE)


def test_a_push_shows_its_regressions_but_fails_only_where_the_branch_is_broken(hub, runner, project, first):
    assert runner.run(hub.push()).code == 0
    deleted = project.commit(ONE_DELETED)
    job = runner.run(hub.push())
    assert (job.code, hub.states(deleted, BRANCH)) == (0, ["pending", "success"])
    assert (job.report["baseline"]["commit"], job.report["baseline"]["origin"]) == (first, "artifact")
    assert "test_total" in job.summary.replace("\\", "") and not job.annotations("error")

    broken = project.commit(BROKEN)
    job = runner.run(hub.push())
    assert (job.code, hub.state(broken, BRANCH)) == (1, "failure")
    snapshot = json.loads(hub.files(*hub.stored("baseline", job.run))["snapshot.json"])
    assert [entry["commit"] for entry in snapshot["history"]] == [first, deleted, broken]
    assert b"<html" in hub.files(*hub.stored("history", job.run))["history.html"]
    assert {status.context for status in hub.statuses} == {BRANCH} and not hub.comments


def test_a_push_cannot_turn_a_failed_pull_request_green(hub, runner):
    pull = propose(hub, ONE_DELETED)
    runner.run(hub.pull_request(pull))
    runner.run(hub.push("change"))
    assert (hub.state(pull.head_sha), hub.state(pull.head_sha, BRANCH)) == ("failure", "success")


@pytest.mark.parametrize(("before", "base"), [("main~2", "main~2"), (ZERO, "main~1"), ("e" * 40, "main~1")])
def test_the_base_of_a_push_is_before_or_else_the_first_parent(hub, runner, project, first, before, base):
    project.commit(GOOD)
    project.commit()
    job = runner.run(hub.push(before=hub.tip(before) if "~" in before else before))
    assert (job.code, job.report["baseline"]["commit"]) == (0, hub.tip(base)), job.log


@pytest.mark.parametrize("event", ["workflow_dispatch", "schedule"])
def test_dispatched_and_scheduled_runs_store_a_trusted_baseline(hub, runner, event):
    pull = propose(hub, GOOD)
    assert runner.run(hub.on_branch(event)).code == 0
    assert hub.state(hub.tip("main"), BRANCH) == "success"
    assert runner.run(hub.pull_request(pull)).report["baseline"]["origin"] == "artifact"


def test_a_tag_stores_no_baseline(hub, runner, project, first):
    project.git("tag", "-a", "-m", "Release", "v1")
    assert runner.run(hub.push("v1", kind="tags")).code == 0
    assert hub.state(first, BRANCH) == "success" and not hub.stored("baseline")


def test_deleting_a_branch_does_nothing(hub, runner, first):
    run = hub.push()
    run.payload |= {"deleted": True, "after": ZERO}
    assert (runner.run(run).code, hub.calls) == (0, [])


def test_a_crashed_measurement_is_not_stored(hub, runner, project, first):
    crashed = project.commit({"baseline-gate.toml": config("exit 3")})
    job = runner.run(hub.push())
    assert hub.state(crashed, BRANCH) != "success" and not hub.stored("baseline")
    assert "No baseline is stored" in job.complaints


def test_a_push_with_another_checkout_stores_nothing(hub, runner, project, first):
    broken = project.commit(BROKEN)
    runner.run(hub.push(), checkout=first)
    assert hub.state(broken, BRANCH) == "error" and not hub.stored("baseline")
