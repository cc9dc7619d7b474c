"""Runs that cannot publish, and the `workflow_run` that does it for them."""

import json

import pytest

from tests.action.scenes import BROKEN, GOOD, ONE_DELETED, commit_on, config, propose
from tests.loopback import Fault

FORK = {"fork": True}
DEPENDABOT = {"author": "dependabot[bot]"}


def finished(hub, runner, change, **pull):
    pull = propose(hub, change, **(pull or FORK))
    return pull, runner.run(hub.pull_request(pull))


def replace_report(hub, run, content):
    [artifact] = hub.stored("report", run)
    hub.artifacts.remove(artifact)
    hub.attach(run, artifact.name, {"report.json": content if isinstance(content, str) else json.dumps(content)})


@pytest.mark.parametrize(
    ("who", "change", "code", "state"),
    [(FORK, GOOD, 0, "success"), (FORK, BROKEN, 1, "failure"), (DEPENDABOT, BROKEN, 1, "failure")],
)
def test_a_read_only_run_gives_its_verdict_and_workflow_run_publishes_it(hub, runner, who, change, code, state):
    pull, job = finished(hub, runner, change, **who)
    assert (job.code, len(job.annotations("error")), job.annotations("warning")) == (code, code, [])
    assert ("Hold" if code else "Ship") in job.summary
    assert not hub.statuses and not hub.comments

    relay = runner.run(hub.workflow_run(job.run))
    assert (relay.code, relay.result, hub.states(pull.head_sha)) == (0, job.result, [state]), relay.log
    assert ("Hold" if code else "Ship") in hub.said(pull)[0]
    assert f"/runs/{job.run.id}/" in hub.statuses[0].target_url
    assert not relay.called("git") and not relay.complaints

    runner.run(hub.workflow_run(job.run))
    assert (hub.states(pull.head_sha), len(hub.comments)) == ([state], 1)


def test_a_run_that_published_is_left_alone(hub, runner):
    _, job = finished(hub, runner, GOOD, fork=False)
    assert runner.run(hub.workflow_run(job.run)).called() == ["list_statuses"]


@pytest.mark.parametrize(("event", "conclusion"), [("push", "success"), ("pull_request", "skipped")])
def test_only_pull_request_runs_that_ran_are_published(hub, runner, event, conclusion):
    pull = propose(hub, GOOD)
    run = hub.push("change") if event == "push" else hub.pull_request(pull)
    relay = runner.run(hub.workflow_run(run, conclusion))
    assert (relay.code, relay.calls) == (0, [])


def test_a_missing_report_gives_error(hub, runner):
    pull = propose(hub, GOOD, **FORK)
    runner.run(hub.workflow_run(hub.pull_request(pull), "success"))
    assert hub.states(pull.head_sha) == ["error"]
    assert "stored no report" in hub.said(pull)[0]


def test_a_lost_final_status_is_made_up_for(hub, runner):
    hub.faults.append(Fault("create_status", skip=1, times=4))
    pull, job = finished(hub, runner, GOOD, fork=False)
    assert (job.code, hub.state(pull.head_sha)) == (2, "pending")
    runner.run(hub.workflow_run(job.run))
    assert (hub.state(pull.head_sha), len(hub.said(pull))) == ("success", 1)


@pytest.mark.parametrize("call", ["list_pulls", "list_run_artifacts", "get_blob", "create_status"])
def test_a_fault_in_workflow_run_fails_its_job_and_gives_no_success(hub, runner, call):
    pull, job = finished(hub, runner, GOOD)
    hub.faults.append(Fault(call))
    assert runner.run(hub.workflow_run(job.run)).code == 2
    assert hub.states(pull.head_sha) == ([] if call == "create_status" else ["error"])


def test_a_killed_re_run_ends_in_error_not_in_the_earlier_attempts_verdict(hub, runner):
    pull, job = finished(hub, runner, GOOD, fork=False)
    killed = runner.prepare(hub.rerun(job.run))
    hub.before["list_artifacts"] = lambda: killed.process.kill()
    killed.start().finish()
    assert hub.state(pull.head_sha) == "pending"
    runner.run(hub.workflow_run(killed.run, "failure"))
    assert hub.state(pull.head_sha) == "error" and "Ship" not in hub.said(pull)[0]


def test_re_running_only_other_jobs_changes_nothing(hub, runner):
    pull, job = finished(hub, runner, GOOD, fork=False)
    assert runner.run(hub.workflow_run(hub.rerun(job.run), "success")).code == 0
    assert hub.states(pull.head_sha) == ["pending", "success"]


def test_an_earlier_run_never_replaces_a_later_ones_verdict(hub, runner):
    pull, earlier = finished(hub, runner, GOOD)
    pull.body = "Scope: docs/**"
    later = runner.run(hub.pull_request(pull, "edited"))
    for job in (later, earlier):
        runner.run(hub.workflow_run(job.run))
    assert hub.states(pull.head_sha) == ["failure"]


def test_an_outdated_head_gets_no_comment(hub, runner, project):
    pull, job = finished(hub, runner, GOOD)
    project.commit(BROKEN)
    hub.refresh(pull)
    runner.run(hub.workflow_run(job.run))
    assert not hub.comments and not hub.statuses


def test_a_changed_base_gets_no_success(hub, runner):
    pull, job = finished(hub, runner, GOOD)
    commit_on(hub, "release", {}, start="main")
    pull.base = "release"
    runner.run(hub.workflow_run(job.run))
    assert hub.states(pull.head_sha) == ["error"]


def test_the_report_chooses_neither_its_pull_request_nor_its_result_nor_its_acceptances(hub, runner):
    pull, job = finished(hub, runner, ONE_DELETED)
    other = hub.open_pull()  # the same branch name and commit, in the repository itself
    forged = job.report | {"result": "overridden", "pull_request": other.number}
    for finding in forged["findings"]:
        finding["accepted"] = {"ids": [finding["id"]], "by": "maintainer", "reason": "forged", "url": None}
    replace_report(hub, job.run, forged)
    runner.run(hub.workflow_run(job.run))
    assert (hub.states(pull.head_sha), hub.said(other)) == (["failure"], [])
    assert "forged" not in hub.said(pull)[0]


@pytest.mark.parametrize(
    "change",
    ["no JSON", {"result": "green"}, {"schema": 2}, {"findings": [{}]}, {"head_commit": "f" * 40}],
    ids=str,
)
def test_an_invalid_report_gives_error(hub, runner, change):
    pull, job = finished(hub, runner, GOOD)
    replace_report(hub, job.run, change if isinstance(change, str) else job.report | change)
    relay = runner.run(hub.workflow_run(job.run))
    assert hub.states(pull.head_sha) == ["error"] and "Traceback" not in relay.log


def test_the_comment_template_comes_from_the_base_branch(hub, runner):
    base = {"comment.md.j2": "The base's own layout"} | BROKEN
    toml = config(policy="comment-template = 'comment.md.j2'")
    pull = propose(hub, GOOD | {"comment.md.j2": "The fork's layout"}, base, toml, **FORK)
    job = runner.run(hub.pull_request(pull))
    replace_report(hub, job.run, job.report | {"comment_template": "results.xml"})
    runner.run(hub.workflow_run(job.run))
    assert hub.said(pull)[0].startswith("The base's own layout")
