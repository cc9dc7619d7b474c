"""The example workflows and their configurations do what their comments say."""

import pytest

from baseline_gate.formats.config_file import parse_config
from tests.action.scenes import BASE, GOOD, propose, results
from tests.distribution.act import act, isolated, said
from tests.distribution.sources import EXAMPLES, ROOT, load
from tests.support.reports import junit

SHARDS = load(EXAMPLES / "shards" / "baseline-gate.yml")["jobs"]["tests"]["strategy"]["matrix"]["shard"]


@isolated
def test_the_second_workflow_starts_only_where_it_has_work(hub, runner, tmp_path):
    action = tmp_path / "action"
    action.mkdir()
    (action / "action.yml").write_text("runs: {using: composite, steps: [{shell: bash, run: echo started}]}")
    pull, fork = propose(hub, GOOD), hub.open_pull(fork=True)
    command = "/baseline-gate accept 3fa9c1d2 removed on purpose"

    def starts(run):
        job = act(runner.prepare(run), (EXAMPLES / "baseline-gate-publish.yml").read_text(), action).finish()
        assert job.code == 0, said(job)
        return "\nstarted\n" in said(job)

    assert starts(hub.workflow_run(hub.pull_request(fork), "success"))
    assert starts(hub.workflow_run(hub.pull_request(pull), "cancelled"))
    assert not starts(hub.workflow_run(hub.pull_request(pull), "success"))
    assert not starts(hub.workflow_run(hub.push(), "failure"))
    assert starts(hub.issue_comment(hub.say(pull, "maintainer", f"Agreed.\n{command}")))
    plain = hub.say(pull, "maintainer", "Looks good.")
    assert starts(hub.issue_comment(plain, "edited", changes={"body": {"from": command}}))
    assert not starts(hub.issue_comment(plain))
    assert not starts(hub.issue_comment(hub.say(pull, "maintainer", command), issue={"number": 9}))


@pytest.mark.parametrize("folder", [EXAMPLES / "monorepo", ROOT / ".github" / "workflows"])
def test_the_other_second_workflows_start_alike(folder):
    usual, other = (load(place / "baseline-gate-publish.yml") for place in (EXAMPLES, folder))
    assert (other["on"], other["jobs"]["publish"]["if"]) == (usual["on"], usual["jobs"]["publish"]["if"])
    assert other["on"]["workflow_run"]["workflows"] == [load(folder / "baseline-gate.yml")["name"]]


def test_a_missing_shard_is_named_and_its_tests_are_not_called_removed(hub, runner):
    pull = propose(hub, {"notes.txt": "a change"}, toml=(EXAMPLES / "shards" / "baseline-gate.toml").read_text())

    def judge(run, shards):
        job = runner.prepare(run)
        (job.workspace / "out").mkdir()
        for shard in shards:
            (job.workspace / "out" / f"{shard}.xml").write_bytes(results(f"test_{shard}")["results.xml"])
        return job.start().finish()

    assert judge(hub.push(), SHARDS).code == 0
    assert judge(hub.pull_request(pull), SHARDS).result == "pass"
    job = judge(hub.pull_request(pull), SHARDS[:-1])
    assert job.code != 0 and job.rules == {"check-errored"}
    assert f"out/{SHARDS[-1]}.xml" in hub.said(pull)[0]


def test_a_matrix_is_judged_leg_by_leg(hub, runner):
    versions = load(EXAMPLES / "matrix" / "baseline-gate.yml")["jobs"]["tests"]["strategy"]["matrix"]["python"]
    pull = propose(hub, {"notes.txt": "a change"}, toml=(EXAMPLES / "matrix" / "baseline-gate.toml").read_text())

    def judge(run, cases):
        job = runner.prepare(run)
        (job.workspace / "out").mkdir()
        for version, case in zip(versions, cases, strict=False):
            (job.workspace / "out" / f"python-{version}.xml").write_text(junit(case))
        return job.start().finish()

    assert judge(hub.push(), ["a::one"] * 3).code == 0
    job = judge(hub.pull_request(pull), ["a::one", "a::one fail"])
    assert job.rules == {"test-failing", "test-removed"}
    assert f"On out/python-{versions[1]}.xml." in hub.said(pull)[0]
    assert f"gone: out/python-{versions[2]}.xml" in hub.said(pull)[0]


@pytest.mark.parametrize(
    ("changed", "running"), [("api/app.py", ["api"]), ("common/schema.json", ["api"]), ("web/app.js", ["web"])]
)
def test_a_monorepo_runs_only_the_projects_that_changed(project, changed, running):
    files = {}
    for name in ("api", "web"):
        path = EXAMPLES / "monorepo" / name / "baseline-gate.toml"
        paths = list(parse_config(path.read_bytes(), path.name).checks["tests"].paths)
        toml = f"[checks.tests]\nrun = 'touch ran; cat results.xml >out.xml'\nreports = 'out.xml'\npaths = {paths}"
        files |= {f"{name}/baseline-gate.toml": toml, f"{name}/results.xml": BASE["results.xml"]}
    project.start(files)
    project.commit({changed: "{}"})

    assert [project.check(cwd=name).code for name in ("api", "web")] == [0, 0]
    assert [path.parent.name for path in project.root.glob("*/ran")] == running
