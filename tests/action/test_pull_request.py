"""A pull request's run, from the checkout to the status."""

import json
import subprocess

import pytest

from tests.action.scenes import BASE, BROKEN, COPY, GOOD, ONE_DELETED, commit_on, config, propose
from tests.loopback import WRITE, Runner
from tests.loopback.state import REPOSITORY
from tests.support.project import PYTEST, Project, environment


def test_real_pytest_from_a_push_to_a_failing_and_then_a_mended_pull_request(hub, project, tmp_path):
    runner = Runner(hub, tmp_path / "runner")  # the installed command, in a fresh process each time
    code = {"cart.py": "def total():\n    return 10\n"}
    tests = {"test_cart.py": "from cart import total\n\n\ndef test_total():\n    assert total() == 10\n"}
    project.start({"baseline-gate.toml": PYTEST} | code | tests)
    assert runner.run(hub.push()).code == 0
    project.commit({"cart.py": "def total():\n    return 9\n"})
    pull = hub.open_pull()

    job = runner.run(hub.pull_request(pull, "opened"))
    assert (job.code, hub.states(pull.head_sha)) == (1, ["pending", "failure"]), job.log
    assert job.report["baseline"]["origin"] == "artifact"
    assert "assert 9 == 10" in hub.said(pull)[0] and "assert 9 == 10" in job.summary
    [annotation] = job.annotations("error")
    assert (annotation.properties["file"], annotation.properties["title"]) == ("test_cart.py", "test-failing")

    project.commit(code)
    assert runner.run(hub.pull_request(pull)).code == 0
    assert hub.states(pull.head_sha) == ["pending", "success"]
    [comment] = hub.said(pull)
    assert "Ship" in comment and "assert 9" not in comment


def test_a_normal_run_makes_nine_calls_and_publishes_everywhere(hub, runner):
    pull = propose(hub, GOOD)
    runner.run(hub.push())
    run = hub.pull_request(pull)
    # Were there any wait, the run would outlast the test's patience.
    job = runner.run(run, env={"BASELINE_GATE_RETRY_SECONDS": "60"})
    assert job.called("rest", "graphql", "results") == [
        *("create_status", "list_artifacts", "get_run", "locate_artifact", "get_pull", "list_comments"),
        *("create_artifact", "finalize_artifact", "list_statuses", "create_comment", "create_status"),
    ]
    assert job.outputs == {
        "result": "pass",
        "critical": "0",
        "warnings": "0",
        "improvements": "1",
        "report": ".baseline-gate/baseline-gate.report.json",
    }
    assert (job.report["pull_request"], job.report["run_attempt"], job.report["head_commit"]) == (1, 1, pull.head_sha)
    assert json.loads(hub.files(*hub.stored("report", run))["report.json"]) == job.report
    status = hub.history(pull.head_sha)[-1]
    assert status.target_url == f"{hub.url}/{REPOSITORY}/actions/runs/{run.id}/attempts/1"
    assert status.description.startswith("Ship")
    assert not hub.states(pull.merge_sha) and not hub.stored("baseline", run) and not job.complaints


def test_the_pull_request_that_installs_the_gate_gets_a_real_verdict(hub, runner, project):
    base = project.start(BASE)
    project.commit({"baseline-gate.toml": config()} | ONE_DELETED)
    job = runner.run(hub.pull_request(hub.open_pull()))
    assert (job.report["baseline"]["origin"], job.report["baseline"]["commit"]) == ("measured", base)
    assert [item["name"] for item in job.finding("test-removed")["items"]] == ["suite::test_total"]


def test_commands_can_come_from_inputs(hub, runner, project):
    project.start(BASE)
    project.commit(BROKEN)
    inputs = {"build-command": "true", "test-command": COPY, "reports": "out/junit.xml\n", "config": "", "name": ""}
    job = runner.run(hub.pull_request(hub.open_pull()), inputs | {"fail-step": "false"})
    assert [check["name"] for check in job.report["checks"]] == ["build", "tests"]
    assert (job.code, job.result, hub.state(hub.pulls[1].head_sha)) == (0, "fail", "failure")


@pytest.mark.parametrize("persist", [False, True])
def test_the_base_is_fetched_without_storing_the_token(hub, runner, persist):
    job = runner.prepare(hub.pull_request(propose(hub, GOOD)), persist=persist)
    before = (job.workspace / ".git/config").read_text()
    assert job.start().finish().result == "pass", job.log
    assert "fetch" in job.called("git")
    assert (job.workspace / ".git/config").read_text() == before
    files = [path for path in job.folder.rglob("*") if path.is_file() and not (persist and path.name == "config")]
    assert not [path for path in files for secret in hub.secrets() if secret.encode() in path.read_bytes()]


def test_a_head_checkout_is_judged_against_the_merge_base(hub, runner, project):
    pull = propose(hub, {"notes.txt": "one"})
    start = hub.tip("main")
    for _ in range(55):
        project.git("commit", "-q", "--allow-empty", "-m", "More")
    commit_on(hub, "main", GOOD)
    job = runner.run(hub.pull_request(pull), checkout=hub.tip("change"))
    assert (job.result, job.report["baseline"]["commit"]) == ("pass", start), job.log


def test_a_complete_clone_stays_complete(hub, runner, project):
    pull = propose(hub, GOOD)
    job = runner.prepare(hub.pull_request(pull), checkout=pull.head_sha)
    git = {"cwd": job.workspace, "env": environment(), "check": True}
    subprocess.run(["git", "fetch", "-q", "--unshallow", project.root.as_uri(), "change"], **git)
    for _ in range(52):
        commit_on(hub, "main", {})
    assert job.start().finish().result == "pass"
    assert not (job.workspace / ".git/shallow").exists()


def test_a_moved_submodule_is_fetched_for_the_base(hub, runner, project, tmp_path):
    library = Project(tmp_path / "library")
    library.git("config", "uploadpack.allowAnySHA1InWant", "true")
    library.commit(BASE)
    local = ("-c", "protocol.file.allow=always")
    project.git(*local, "submodule", "add", library.root.as_uri(), "library")
    project.start({"baseline-gate.toml": config("cp library/results.xml .")})
    library.commit(ONE_DELETED)
    project.git(*local, "submodule", "update", "--remote")
    project.commit()
    job = runner.prepare(hub.pull_request(hub.open_pull()))
    update = ["git", *local, "submodule", "-q", "update", "--init", "--depth=1"]
    subprocess.run(update, cwd=job.workspace, env=environment(), check=True)
    assert "test-removed" in job.start().finish().rules, job.log


@pytest.mark.parametrize(("checkout", "cause"), [("main", "The workspace holds"), (False, "not in a git checkout")])
def test_another_commit_than_the_events_gets_no_verdict(hub, runner, checkout, cause):
    pull = propose(hub, BROKEN)
    job = runner.run(hub.pull_request(pull), checkout=checkout and hub.tip(checkout))
    assert (job.code, hub.state(pull.head_sha)) == (2, "error")
    assert cause in job.complaints


def test_a_run_for_an_outdated_head_leaves_the_newer_comment(hub, runner, project):
    pull = propose(hub, GOOD)
    old = hub.pull_request(pull)
    project.commit(BROKEN)
    runner.run(hub.pull_request(pull))
    [newer] = hub.said(pull)
    assert runner.run(old).result == "pass"
    assert runner.run(hub.rerun(old), {"fail-step": "maybe"}).result == "error"
    assert hub.said(pull) == [newer]
    assert (hub.states(old.head_sha), hub.state(pull.head_sha)) == (["pending", "success", "error"], "failure")


def test_scope_comes_from_the_current_description(hub, runner):
    pull = propose(hub, GOOD | {"notes.txt": "stray"}, body="Scope: **")
    run = hub.pull_request(pull)
    pull.body = "<!--\nScope: notes.txt\n-->\nScope: results.xml"
    assert [item["name"] for item in runner.run(run).finding("out-of-scope")["items"]] == ["notes.txt"]


def test_a_requirement_in_the_description_needs_a_probe(hub, runner):
    pull = propose(hub, GOOD, body="Requires: CART-7")
    job = runner.run(hub.pull_request(pull))
    assert (job.result, [item["name"] for item in job.finding("requirement-uncovered")["items"]]) == (
        "warn",
        ["CART-7"],
    )
    assert "certifies regressions only" in job.summary


def test_pull_request_target_is_refused_and_runs_nothing(hub, runner, tmp_path):
    pull = propose(hub, GOOD, toml=config(f"touch {tmp_path}/ran"))
    job = runner.run(hub.pull_request(pull, event="pull_request_target"), checkout=pull.merge_sha)
    assert (job.code, hub.states(pull.head_sha)) == (2, ["error"])
    assert "with a token that can write" in job.complaints
    assert not (tmp_path / "ran").exists()


def test_a_closed_pull_request_is_not_judged(hub, runner):
    job = runner.run(hub.pull_request(propose(hub, GOOD, state="closed"), "edited"))
    assert (job.code, job.calls) == (0, [])


def test_an_app_token_keeps_one_comment(hub, runner):
    pull = propose(hub, GOOD)
    for _ in range(2):
        runner.run(hub.pull_request(pull), login="gatekeeper[bot]", permissions=WRITE)
    assert len(hub.said(pull, "gatekeeper[bot]")) == len(hub.comments) == 1


def test_host_mode_stages_its_artifacts_and_uploads_nothing(hub, runner, tmp_path):
    pull = propose(hub, GOOD)
    push = runner.prepare(hub.push(), env={"BASELINE_GATE_STAGE": str(tmp_path / "stage"), "INPUT_FAIL_STEP": "true"})
    push.env["INPUT_GITHUB_TOKEN"] = push.env.pop("INPUT_GITHUB-TOKEN")
    assert push.start().finish().code == 0
    assert not push.called("results", "blob")
    for kind in ("baseline", "report", "history"):
        files = {path.name: path.read_bytes() for path in (tmp_path / "stage" / kind).iterdir()}
        hub.attach(push.run, push.outputs[f"{kind}-artifact"], files)
    assert runner.run(hub.pull_request(pull)).report["baseline"]["origin"] == "artifact"


def test_a_run_step_is_told_that_it_cannot_upload(hub, runner):
    propose(hub, GOOD)
    job = runner.run(hub.push(), env={"ACTIONS_RUNTIME_TOKEN": None, "ACTIONS_RESULTS_URL": None})
    assert job.code == 0 and "a `run:` step cannot upload" in job.complaints
