"""`/baseline-gate accept`."""

import json
import re

import pytest

from tests.action.scenes import GOOD, ONE_DELETED, TWO_DELETED, commit_on, config, propose, results
from tests.loopback import BOT, Fault


@pytest.fixture
def held(hub, runner):
    """A pull request that deletes a test, and the id of that finding."""
    pull = propose(hub, ONE_DELETED)
    return pull, runner.run(hub.pull_request(pull)).finding("test-removed")["id"]


def say(hub, runner, pull, text, author="maintainer", inputs=None, **more):
    job = runner.run(hub.issue_comment(hub.say(pull, author, text, **more)), inputs)
    assert "Traceback" not in job.log, job.log
    return job


def accept(hub, runner, pull, finding, **more):
    return say(hub, runner, pull, f"/baseline-gate accept {finding} the total moved to billing", **more)


def reply(hub, pull):
    return hub.said(pull)[-1].replace("\\", "")


def test_the_pasted_line_turns_the_status_green_without_running_anything(hub, runner, held):
    pull, finding = held
    [line] = re.findall(rf"/baseline-gate accept {finding}[^`\n]*", hub.said(pull)[0])
    say(hub, runner, pull, line)
    assert hub.state(pull.head_sha) == "failure" and "needs a reason" in reply(hub, pull)

    job = accept(hub, runner, pull, finding)
    assert (job.code, job.result, hub.state(pull.head_sha)) == (0, "overridden", "success")
    assert "Accepted by maintainer" in hub.statuses[-1].description
    assert "maintainer" in hub.said(pull)[0] and "the total moved to billing" in hub.said(pull)[0]
    stored = json.loads(hub.files(*hub.stored("report", job.run))["report.json"])
    assert stored == job.report and not job.called("git")
    accepted = job.finding("test-removed")["accepted"]
    assert (accepted["by"], accepted["reason"]) == ("maintainer", "the total moved to billing")


def test_it_survives_pushes_and_holds_in_the_queue_but_a_second_deletion_blocks_again(hub, runner, project, held):
    pull, finding = held
    accept(hub, runner, pull, finding)
    project.commit({"notes.txt": "one"})
    job = runner.run(hub.pull_request(pull))
    assert (job.code, job.result, hub.state(pull.head_sha)) == (0, "overridden", "success")
    queued = hub.merge_group(pull)
    assert (runner.run(queued).result, hub.state(queued.sha)) == ("overridden", "success")

    project.commit(TWO_DELETED)
    assert (runner.run(hub.pull_request(pull)).code, hub.state(pull.head_sha)) == (1, "failure")


def test_an_accepted_coverage_drop_holds_up_to_its_size(hub, runner, project):
    def covering(lines):
        hits = "".join(f"DA:{line},{int(line <= lines)}\n" for line in range(1, 101))
        return {"covered.info": f"SF:cart.py\n{hits}end_of_record\n"}

    toml = config("mkdir -p out; cp covered.info out/").replace("['out/junit.xml']", "['out/*.xml', 'out/*.info']")
    pull = propose(hub, covering(80), GOOD | covering(90) | {"cart.py": "pass\n" * 100}, toml)
    accept(hub, runner, pull, runner.run(hub.pull_request(pull)).finding("coverage-dropped")["id"])
    for lines, result in ((85, "overridden"), (79, "fail")):
        project.commit(covering(lines))
        assert runner.run(hub.pull_request(pull)).result == result


def test_every_blocking_finding_must_be_accepted(hub, runner):
    pull = propose(hub, results("test_add", failing=["test_remove"]))
    job = runner.run(hub.pull_request(pull))
    accept(hub, runner, pull, job.finding("test-removed")["id"])
    assert hub.state(pull.head_sha) == "failure"
    accept(hub, runner, pull, f"00000000 {job.finding('test-failing')['id']}", author="owner")
    assert hub.state(pull.head_sha) == "success" and "00000000" in reply(hub, pull)


def test_a_refused_attempt_is_told_why_and_never_counts(hub, runner, held):
    pull, finding = held
    hub.roles["helper[bot]"] = "write"
    command = f"/baseline-gate accept {finding} because"
    attempts = [
        (command, {"author": "contributor"}, "write permission"),
        (command, {"author": "stranger"}, "write permission"),
        (command, {"author": "helper[bot]"}, "not a bot"),
        (command, {"app": "assistant"}, "not a bot or an app"),
        (f"/baseline-gate accept {finding}", {}, "needs a reason"),
        (f"/baseline-gate approve {finding} because", {}, "The command is"),
        ("/baseline-gate accept 00000000 because", {}, "00000000"),
    ]
    for text, who, why in attempts:
        assert say(hub, runner, pull, text, **who).code == 0
        assert why in reply(hub, pull)
    assert len(hub.said(pull)) == 1 + len(attempts)
    runner.run(hub.pull_request(pull))
    assert "success" not in hub.states(pull.head_sha)


def test_what_cannot_be_accepted_is_refused(hub, runner):
    pull = propose(hub, ONE_DELETED, toml=config(policy="pinned = ['*test_total']"))
    job = runner.run(hub.pull_request(pull))
    accept(hub, runner, pull, " ".join(finding["id"] for finding in job.report["findings"]))
    assert hub.state(pull.head_sha) == "failure"
    assert job.finding("tripwire-broken")["id"] in reply(hub, pull)


def test_an_error_is_never_turned_green(hub, runner, held):
    pull, finding = held
    runner.run(hub.pull_request(pull), {"apt-packages": "--bad"})
    accept(hub, runner, pull, finding)
    assert hub.state(pull.head_sha) == "error" and "gave no verdict" in reply(hub, pull)


def test_a_build_that_fails_on_the_base_too_has_no_verdict_until_it_is_accepted(hub, runner):
    pull = propose(hub, GOOD, toml="[checks.build]\nrun = 'echo libssl is gone; false'\n" + config())
    finding = runner.run(hub.pull_request(pull)).finding("check-failed")["id"]
    assert hub.state(pull.head_sha) == "error" and f"/baseline-gate accept {finding}" in hub.said(pull)[0]
    accept(hub, runner, pull, finding)
    assert hub.state(pull.head_sha) == "success" and "No verdict" not in hub.said(pull)[0]
    assert runner.run(hub.merge_group(pull)).result == "overridden"


def test_an_acceptance_that_comes_before_the_verdict_is_applied_by_the_run(hub, runner, project, held):
    pull, finding = held
    project.commit({"notes.txt": "one"})
    run = hub.pull_request(pull)
    accept(hub, runner, pull, finding)
    assert hub.state(pull.head_sha) is None and "no verdict on the latest commit yet" in reply(hub, pull)
    assert runner.run(run).result == "overridden"


def test_deleting_or_editing_the_comment_withdraws_it(hub, runner, held):
    pull, finding = held
    accept(hub, runner, pull, finding)
    comment = hub.comments[-1]
    command, comment.body = comment.body, "Never mind."
    runner.run(hub.issue_comment(comment, "edited", changes={"body": {"from": command}}))
    comment.body = command
    runner.run(hub.issue_comment(comment, "edited", changes={"body": {"from": "Never mind."}}))
    hub.comments.remove(comment)
    runner.run(hub.issue_comment(comment, "deleted"))
    assert hub.states(pull.head_sha)[-4:] == ["success", "failure", "success", "failure"]


def withdraw(hub, runner, comment):
    hub.comments.remove(comment)
    return runner.run(hub.issue_comment(comment, "deleted"))


@pytest.mark.parametrize("obstacle", ["expired", "deleted", "get_blob", "list_comments", "get_permission"])
def test_a_withdrawal_ends_the_success_also_where_the_report_cannot_be_judged_again(hub, runner, held, obstacle):
    pull, finding = held
    accept(hub, runner, pull, finding)
    if obstacle == "expired":
        for artifact in hub.artifacts:
            artifact.expired = True
    elif obstacle == "deleted":
        hub.artifacts.clear()
    else:
        hub.faults.append(Fault(obstacle))
    job = withdraw(hub, runner, hub.comments[-1])
    assert hub.state(pull.head_sha) in ("error", "failure"), job.log
    assert obstacle == "list_comments" or "Accepted" not in hub.said(pull)[0]
    if hub.faults:
        hub.faults.clear()
        runner.run(hub.rerun(job.run))
        assert hub.state(pull.head_sha) == "failure"


def test_without_the_report_a_success_outlasts_the_deletion_of_what_it_does_not_rest_on(hub, runner, held):
    pull, finding = held
    accept(hub, runner, pull, finding)
    hub.artifacts.clear()
    for author, ids in (("contributor", "0badc0de"), ("owner", finding)):
        withdraw(hub, runner, hub.say(pull, author, f"/baseline-gate accept {ids} because"))
    assert hub.state(pull.head_sha) == "success"


def test_an_ordinary_comment_costs_no_call(hub, runner):
    job = say(hub, runner, propose(hub, GOOD), "> /baseline-gate accept 00000000 quoted\n\nShould we?")
    assert (job.code, job.calls) == (0, [])


def test_a_fork_is_accepted_too(hub, runner):
    pull = propose(hub, ONE_DELETED, fork=True)
    job = runner.run(hub.pull_request(pull))
    runner.run(hub.workflow_run(job.run))
    accept(hub, runner, pull, job.finding("test-removed")["id"])
    assert hub.states(pull.head_sha) == ["failure", "success"]


@pytest.mark.parametrize("doubt", ["event", "fork", "expired", "attempt", "base"])
def test_only_the_report_behind_the_status_is_judged_again(hub, runner, held, doubt):
    pull, finding = held
    [report] = hub.stored("report")
    if doubt == "event":
        report.run.event = "push"
    elif doubt == "fork":
        report.run.fork = True
    elif doubt == "expired":
        report.expired = True
    elif doubt == "attempt":
        hub.statuses[-1].target_url = hub.statuses[-1].target_url.replace("attempts/1", "attempts/2")
    else:
        commit_on(hub, "release", {}, start="main")
        pull.base = "release"
    accept(hub, runner, pull, finding)
    assert hub.states(pull.head_sha) == ["pending", "failure"] and "did not apply" in reply(hub, pull)


def test_a_push_during_the_override_keeps_its_comment(hub, runner, project, held):
    pull, finding = held
    verdict = hub.said(pull)[0]
    project.commit(TWO_DELETED)
    hub.before["get_blob"] = lambda: hub.refresh(pull)
    accept(hub, runner, pull, finding)
    assert hub.said(pull)[0] == verdict and "success" not in {status.state for status in hub.statuses}


def test_a_permission_that_cannot_be_read_accepts_nothing(hub, runner, held):
    pull, finding = held
    hub.faults.append(Fault("get_permission"))
    assert accept(hub, runner, pull, finding).code == 2
    job = runner.run(hub.pull_request(pull))
    assert "success" not in hub.states(pull.head_sha)
    assert "Acceptances were not read" in " ".join(job.report["unverified"])


def test_another_gates_id_is_left_to_that_gate(hub, runner, held):
    pull, _ = held
    hub.say(pull, BOT, "/baseline-gate accept 0badc0de\n\n<!-- baseline-gate verdict web -->")
    accept(hub, runner, pull, "0badc0de")
    assert len(hub.said(pull)) == 2 and hub.state(pull.head_sha) == "failure"
