"""Runs on one commit that end in any order, are cancelled, or are run again."""

import signal
import time

import pytest

from tests.action.scenes import GOOD, ONE_DELETED, commit_on, config, propose
from tests.loopback import Fault


def on_two_test_merges(hub, **pull):
    """A pull request, a run in which it passes, and a later one in which main has a check that it fails."""
    pull = propose(hub, {"notes.txt": "one"}, **pull)
    older = hub.pull_request(pull)
    hub.project.git("update-ref", "refs/keep/older", older.sha)
    commit_on(hub, "main", {"baseline-gate.toml": config() + "[checks.build]\nrun = 'test ! -e notes.txt'\n"})
    return pull, older, hub.pull_request(pull, "edited")


def cancel(hub, runner, run, meanwhile=lambda: None):
    """Cancels a run once it has set its pending status."""
    job = runner.prepare(run)

    def happening():
        meanwhile()
        job.process.send_signal(signal.SIGINT)

    hub.before["list_artifacts"] = happening
    job.start().finish()
    run.conclusion = "cancelled"
    assert (job.code, job.result) == (2, "error") and "Traceback" not in job.log, job.log
    return job


@pytest.mark.parametrize("inputs", [{}, {"apt-packages": "--bad"}], ids=["verdict", "error"])
def test_a_run_on_an_older_test_merge_leaves_the_newer_verdict(hub, runner, inputs):
    pull, older, newer = on_two_test_merges(hub)
    runner.run(newer)
    verdict = hub.statuses[-1]
    assert "A later run has the status" in runner.run(older, inputs).log
    assert (hub.state(pull.head_sha), hub.statuses[-1].target_url) == ("failure", verdict.target_url)
    states = hub.states(pull.head_sha)
    assert "A later run has the status" in runner.run(hub.rerun(older), inputs).log
    assert hub.states(pull.head_sha) == states and set(states) == {"pending", "failure"}
    assert "Hold" in hub.said(pull)[0]


@pytest.mark.parametrize("moment", ["get_pull", "create_comment"])
def test_a_newer_verdict_that_arrives_meanwhile_stays_on_top(hub, runner, moment):
    pull, older, newer = on_two_test_merges(hub)
    runner.run(newer)
    verdict = hub.statuses.pop()
    hub.comments.clear()
    hub.before[moment] = lambda: hub.statuses.append(verdict)
    assert runner.run(older).result == "pass"
    assert (hub.state(pull.head_sha), hub.statuses[-1].target_url) == ("failure", verdict.target_url)


def test_a_run_that_began_late_does_not_put_back_a_success_whose_acceptance_was_withdrawn_meanwhile(hub, runner):
    pull = propose(hub, ONE_DELETED)
    older = hub.pull_request(pull)
    hub.project.git("update-ref", "refs/keep/older", older.sha)
    commit_on(hub, "main", {"notes.txt": "one"})
    finding = runner.run(hub.pull_request(pull, "edited")).finding("test-removed")["id"]
    acceptance = hub.say(pull, "owner", f"/baseline-gate accept {finding} on purpose")
    runner.run(hub.issue_comment(acceptance))
    hub.before["get_pull"] = lambda: hub.comments.remove(acceptance)
    assert "A later run has the status" in runner.run(older).log
    assert hub.states(pull.head_sha)[-3:] == ["success", "pending", "failure"]


def test_a_forks_verdict_on_an_older_test_merge_is_not_published_over_a_newer_one(hub, runner):
    pull, older, newer = on_two_test_merges(hub, fork=True)
    for run in (newer, older):
        runner.run(run)
        assert runner.run(hub.workflow_run(run)).code == 0
    assert hub.states(pull.head_sha) == ["failure"]


def test_on_the_same_base_the_run_that_measured_last_counts(hub, runner):
    pull = propose(hub, GOOD, body="Scope: docs/**")
    older = hub.pull_request(pull)
    runner.run(hub.pull_request(pull, "edited"))
    pull.body = None
    time.sleep(1)  # a report's time has whole seconds
    runner.run(hub.rerun(older))
    assert hub.states(pull.head_sha) == ["pending", "failure", "success"]


@pytest.mark.parametrize("conclusion", ["cancelled", "failure"])
def test_a_later_run_that_died_does_not_keep_a_forks_verdict_out(hub, runner, conclusion):
    pull = propose(hub, GOOD, fork=True)
    job = runner.run(hub.pull_request(pull))
    runner.run(hub.workflow_run(hub.pull_request(pull, "edited"), conclusion))
    runner.run(hub.workflow_run(job.run))
    assert hub.states(pull.head_sha) == ["error", "success"] and "Ship" in hub.said(pull)[0]


@pytest.mark.parametrize("fork", [False, True])
@pytest.mark.parametrize(("change", "state"), [(GOOD, "success"), (ONE_DELETED, "failure")], ids=["ship", "hold"])
def test_a_cancelled_run_replaces_no_verdict(hub, runner, change, state, fork):
    pull = propose(hub, change, fork=fork)
    first = runner.run(hub.pull_request(pull)).run
    runner.run(hub.workflow_run(first))
    said, verdict = hub.said(pull), hub.statuses[-1]
    for start in (lambda: hub.pull_request(pull, "edited"), lambda: hub.rerun(first)):
        run = cancel(hub, runner, start()).run
        assert hub.state(pull.head_sha) == state
        assert runner.run(hub.workflow_run(run)).code == 0
        assert (hub.state(pull.head_sha), hub.statuses[-1].description) == (state, verdict.description)
    assert hub.said(pull) == said and "error" not in hub.states(pull.head_sha)


def test_the_publisher_puts_back_the_verdict_that_a_run_covered_before_it_was_cancelled_and_killed(hub, runner):
    pull = propose(hub, GOOD)
    runner.run(hub.pull_request(pull))
    killed = runner.prepare(hub.pull_request(pull, "edited"))
    hub.before["list_artifacts"] = lambda: killed.process.kill()
    runner.run(hub.workflow_run(killed.start().finish().run, "cancelled"))
    assert hub.states(pull.head_sha) == ["pending", "success", "pending", "success"]


def test_a_cancel_does_not_bring_back_a_success_whose_acceptance_was_withdrawn_meanwhile(hub, runner):
    pull = propose(hub, ONE_DELETED)
    finding = runner.run(hub.pull_request(pull)).finding("test-removed")["id"]
    acceptance = hub.say(pull, "owner", f"/baseline-gate accept {finding} on purpose")
    runner.run(hub.issue_comment(acceptance))
    cancel(hub, runner, hub.pull_request(pull, "edited"), lambda: hub.comments.remove(acceptance))
    assert hub.states(pull.head_sha)[-3:] == ["success", "pending", "failure"]


@pytest.mark.parametrize("fork", [False, True])
def test_a_cancel_does_not_keep_a_success_on_another_base_branch(hub, runner, fork):
    pull = propose(hub, GOOD, fork=fork)
    runner.run(hub.workflow_run(runner.run(hub.pull_request(pull)).run))
    hub.project.git("branch", "release", "main")
    runner.run(hub.workflow_run(cancel(hub, runner, hub.retarget(pull, "release")).run))
    assert hub.state(pull.head_sha) == "error" and "Ship" not in hub.said(pull)[0]


@pytest.mark.parametrize("fork", [False, True])
def test_a_run_that_an_edit_cancels_leaves_everything_to_the_next(hub, runner, fork):
    pull = propose(hub, GOOD, fork=fork)
    first, second = hub.pull_request(pull), hub.pull_request(pull, "edited")
    jobs = [cancel(hub, runner, first), runner.run(hub.workflow_run(first))]
    assert not [job for job in jobs if "Run it again" in job.log + job.summary or job.complaints]
    assert not hub.comments and "error" not in hub.states(pull.head_sha)

    runner.run(hub.workflow_run(cancel(hub, runner, second).run))
    assert hub.state(pull.head_sha) == "error" and "Run it again" in hub.said(pull)[0]


def test_a_run_that_a_cancelled_later_one_left_the_status_to_ends_it_also_with_an_error(hub, runner):
    pull = propose(hub, GOOD)
    older = hub.pull_request(pull)
    cancel(hub, runner, hub.pull_request(pull, "edited"))
    runner.run(older, {"apt-packages": "--bad"})
    assert hub.states(pull.head_sha) == ["pending", "error"]


def test_a_cancelled_re_run_on_a_branch_replaces_no_verdict(hub, runner):
    propose(hub, GOOD)
    run = runner.run(hub.push("change")).run
    cancel(hub, runner, hub.rerun(run))
    assert hub.states(run.sha, "baseline-gate/branch") == ["pending", "success", "pending", "success"]


@pytest.mark.parametrize("call", ["list_statuses", "list_pulls", "list_run_artifacts", "get_blob", "create_status"])
def test_a_publisher_that_is_run_again_after_an_outage_publishes(hub, runner, call):
    pull = propose(hub, GOOD, fork=True)
    publisher = hub.workflow_run(runner.run(hub.pull_request(pull)).run)
    hub.faults.append(Fault(call, 503))
    assert runner.run(publisher).code == 2 and hub.state(pull.head_sha) != "success"
    hub.faults.clear()
    assert runner.run(hub.rerun(publisher)).code == 0
    assert hub.state(pull.head_sha) == "success" and ["Ship" in said for said in hub.said(pull)] == [True]


@pytest.mark.parametrize("call", ["list_comments", "create_comment"])
def test_a_publisher_that_is_run_again_writes_the_comment_that_it_lost(hub, runner, call):
    pull = propose(hub, GOOD, fork=True)
    publisher = hub.workflow_run(runner.run(hub.pull_request(pull)).run)
    for fault in (call, "list_pulls", "get_blob", "none"):
        hub.faults = [Fault(fault, 503)]
        runner.run(publisher)
        assert (hub.states(pull.head_sha), len(hub.comments)) == (["success"], int(fault == "none"))


def test_the_publisher_keeps_the_cause_that_a_run_gave_for_its_error(hub, runner):
    pull = propose(hub, GOOD)
    run = runner.run(hub.pull_request(pull), {"apt-packages": "--bad"}).run
    hub.artifacts.clear()
    assert runner.run(hub.workflow_run(run)).code == 0
    assert hub.states(pull.head_sha) == ["error"] and "Debian package" in hub.said(pull)[0]
