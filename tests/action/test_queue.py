"""The merge queue, which may merge a whole group on its last entry's status."""

import pytest

from tests.action.scenes import commit_on, results
from tests.loopback import Fault

JOIN = "mkdir -p out; cp cart.xml out/cart.xml; cp stock.xml out/stock.xml"
RUNNING = f"[checks.tests]\nrun = '{JOIN}'\nreports = ['out/*.xml']\n[policy]\n"


def suite(part, *passing, **more):
    return {f"{part}.xml": results(*(f"test_{part}_{name}" for name in passing), **more)["results.xml"]}


BASE = suite("cart", "add", "total") | suite("stock", "count", "order")
NOTES, README = {"notes.txt": "one"}, {"README.md": "two"}
BREAKS = suite("cart", "add", failing=["test_cart_total"])
DELETIONS = suite("cart", "add"), suite("stock", "count")


def queue(hub, *changes, toml=RUNNING):
    """The runs of one queue entry for each change, first to merge first."""
    hub.project.commit({"baseline-gate.toml": toml, ".gitignore": "out/\n"} | BASE)
    runs = [None]
    for number, change in enumerate(changes):
        commit_on(hub, f"change-{number}", change, start="main")
        runs.append(hub.merge_group(hub.open_pull(f"change-{number}"), runs[-1]))
    return runs[1:]


def accept(hub, runner, number):
    pull = hub.pulls[number]
    finding = runner.run(hub.pull_request(pull)).finding("test-removed")["id"]
    hub.say(pull, "owner", f"/baseline-gate accept {finding} on purpose")


@pytest.mark.parametrize("ahead_has_run", [True, False])
def test_an_entry_behind_one_that_breaks_a_test_is_not_green(hub, runner, ahead_has_run):
    first, _, last = queue(hub, BREAKS, NOTES, README)
    if ahead_has_run:
        assert (runner.run(first).code, hub.states(first.sha)) == (1, ["pending", "failure"])
    job = runner.run(last)
    assert (hub.state(last.sha), job.rules) == ("failure", {"test-failing"}), job.log
    assert "pull request 1, pull request 2" in job.summary
    assert not hub.comments and not hub.stored("baseline")


def test_an_entry_that_mends_a_red_one_ahead_is_not_green(hub, runner):
    first, second = queue(hub, NOTES, README, toml=RUNNING + "[checks.build]\nrun = 'ls *.md || ! ls *.txt'\n")
    runner.run(first)
    assert "pull request 1" in runner.run(second).complaints
    assert [hub.state(run.sha) for run in (first, second)] == ["failure", "error"]


@pytest.mark.parametrize("policy", ["measure", "first-run", "fail"])
def test_a_second_entry_is_judged_by_the_branchs_stored_baseline(hub, runner, policy):
    _, second = queue(hub, NOTES, README, toml=f"{RUNNING}missing-baseline = '{policy}'\n")
    runner.run(hub.push())
    job = runner.run(second)
    baseline = job.report["baseline"]
    assert (job.result, baseline["origin"], baseline["commit"]) == ("pass", "artifact", hub.tip("main")), job.log


def test_a_base_that_has_just_merged_is_measured_under_any_policy(hub, runner):
    first, second = queue(hub, NOTES, README, toml=f"{RUNNING}missing-baseline = 'fail'\n")
    assert "baseline-missing" in runner.run(first).rules
    hub.project.git("update-ref", "refs/heads/main", first.sha)
    hub.project.git("update-ref", "-d", first.ref)
    job = runner.run(second)
    assert (job.result, job.report["baseline"]["commit"]) == ("pass", first.sha), job.log


@pytest.mark.parametrize("unknown", ["run", "branch"])
def test_an_acceptance_of_an_entry_ahead_holds(hub, runner, unknown):
    first, second = queue(hub, DELETIONS[0], README)
    accept(hub, runner, 1)
    if unknown == "run":
        hub.faults.append(Fault("list_runs"))
    else:
        hub.project.git("update-ref", "-d", first.ref)
    assert (runner.run(second).result, hub.state(second.sha)) == ("overridden", "success")


@pytest.mark.parametrize(
    ("numbers", "ahead_has_run", "state"),
    [((1, 2), False, "success"), ((1, 2), True, "success"), ((1,), True, "failure"), ((2,), False, "failure")],
)
def test_two_deletions_need_an_acceptance_each(hub, runner, numbers, ahead_has_run, state):
    first, second = queue(hub, *DELETIONS, toml=f"{RUNNING}missing-baseline = 'fail'\n")
    runner.run(hub.push())
    for number in numbers:
        accept(hub, runner, number)
    if ahead_has_run:
        runner.run(first)
    job = runner.run(second)
    assert hub.state(second.sha) == state, job.log
    assert len(job.finding("test-removed")["items"]) == (1 if 1 in numbers else 2)


def test_reports_that_the_gate_does_not_make_are_compared_with_the_branchs(hub, runner):
    def with_reports(run):
        job = runner.prepare(run)
        (job.workspace / "out").mkdir()
        for name in BASE:
            (job.workspace / "out" / name).write_bytes((job.workspace / name).read_bytes())
        return job.start().finish()

    _, harmless, deleting = queue(hub, NOTES, README, DELETIONS[0], toml="[checks.tests]\nreports = ['out/*.xml']\n")
    with_reports(hub.push())
    assert with_reports(harmless).result == "pass"
    assert (with_reports(deleting).rules, hub.state(deleting.sha)) == ({"test-removed"}, "failure")
