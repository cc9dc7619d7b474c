"""Flaky or real, with real pytest."""

import subprocess

import pytest

from baseline_gate.gate.change import Options, working_tree_change
from baseline_gate.gate.configuration import ConfigChoice
from baseline_gate.gate.flow import assess, conclude
from baseline_gate.gate.store import LocalStore
from baseline_gate.render.progress import Progress
from baseline_gate.workspace.git import Repo
from baseline_gate.workspace.host import Host
from tests.investigate.shop import CONFIG, SHOP, TOTAL, budget, item, store_baseline
from tests.support.project import environment

FAILS_ONCE = """
    import os


    def test_service():
        if os.path.exists(os.environ["HICCUP"]):
            os.remove(os.environ["HICCUP"])
            raise ConnectionError
    """
NEEDS_SERVICE = """
    import os

    import tax


    def test_service():
        assert tax.RATE == 2
        assert os.environ["SERVICE"] == "up"
    """
NEEDS_RATE = "import tax\n\n\ndef test_rate():\n    assert tax.RATE == 2\n"
POLLUTER = "import tax\n\n\ndef test_first():\n    tax.RATE = 9\n"


@pytest.fixture
def hiccup(project, tmp_path):
    """The next run of one test will fail, and no other."""
    env = {"HICCUP": str(tmp_path / "hiccup")}
    project.start(SHOP | {"tests/test_service.py": FAILS_ONCE})
    store_baseline(project, **env)
    (tmp_path / "hiccup").touch()
    project.edit("tax.py", "2", "3")
    return env


def test_a_flaky_test_warns_with_its_tally(project, hiccup):
    run = project.check(**hiccup)
    assert (run.result, run.rules()) == ("warn", {"test-flaky"})
    assert item(run, "test-flaky")["note"].startswith("Passed 3 of 4 runs")
    assert "<failure" in project.read("out/junit.xml"), "the user's report is that of the first run"


def test_a_real_failure_beside_a_flaky_one_is_held_and_reproduced_alone(project, hiccup):
    project.edit("cart.py", "sum(prices)", "sum(prices[1:])")
    status = project.git("status", "--porcelain")
    run = project.check(**hiccup)
    assert (run.names("test-failing"), run.names("test-flaky")) == ([TOTAL], ["tests.test_service::test_service"])
    assert item(run, "test-failing")["note"] == "Failed all 4 runs."
    assert (project.git("status", "--porcelain"), len(project.git("worktree", "list").splitlines())) == (status, 1)
    command = run.finding("test-failing")["reproduce"]
    again = subprocess.run(command, shell=True, cwd=project.root, env=environment(), capture_output=True, text=True)
    assert "1 failed in" in again.stdout


def test_a_branch_run_asks_only_whether_failures_are_flaky(project, hiccup, capsys):
    project.edit("cart.py", "sum(prices)", "sum(prices[1:])")
    project.edit("tests/test_cart.py", "== 0", "<= 0")
    project.commit()
    repo = Repo.open(project.root, Host(environment(**hiccup), Progress()))
    change = working_tree_change(repo, project.git("rev-parse", "main"), ConfigChoice(), Options(branch_run=True))
    report = conclude(assess(change, LocalStore(repo)))
    assert [found.rule for found in report.findings] == ["test-failing", "test-weakened", "test-flaky"]
    assert capsys.readouterr().err.count("finding out") == 1


def test_a_failure_that_depends_on_order_is_real(project):
    project.start(SHOP | {"tests/test_rate.py": NEEDS_RATE})
    project.write({"tests/test_a.py": POLLUTER, "tax.py": "RATE = 2  # per cent\n"})
    run = project.check()
    found = item(run, "test-failing")
    assert "depends on test order" in found["note"]
    assert found["culprits"] == ["tests/test_a.py"]
    assert "test_rate" not in run.finding("test-failing")["reproduce"], "alone, it would pass"


def test_a_pass_alone_is_not_enough_when_the_budget_ends(project):
    project.start(SHOP | budget(4) | {"tests/test_rate.py": NEEDS_RATE})
    slow_in_a_worktree = "    import os, time\n    time.sleep(60 * ('BASELINE_GATE_WORKTREE' in os.environ))\n"
    project.write({"tests/test_a.py": POLLUTER + slow_in_a_worktree})
    run = project.check()
    assert (run.result, run.names("test-failing")) == ("fail", ["tests.test_rate::test_rate"])
    assert "whether the failing tests are flaky" in run.unverified
    assert "the time budget ran out" in run.unverified


def test_a_retry_that_runs_something_else_is_no_pass(project):
    project.start(SHOP | {"baseline-gate.toml": CONFIG.replace("{tests}", "-k empty # {tests}")})
    project.edit("cart.py", "sum(prices)", "sum(prices[1:])")
    run = project.check()
    assert "does not list it" in item(run, "test-failing")["note"]


def test_a_killed_retry_is_named(project):
    project.start(SHOP)
    project.edit("baseline-gate.toml", 'rerun = "', 'rerun = "kill -KILL $$; ')
    project.edit("cart.py", "sum(prices)", "sum(prices[1:])")
    assert "SIGKILL, which usually means that it ran out of memory" in item(project.check(), "test-failing")["note"]


@pytest.fixture
def service(project):
    project.start(SHOP | {"tests/test_service.py": NEEDS_SERVICE})
    store_baseline(project, SERVICE="up")


def test_a_test_that_fails_on_the_base_now_is_not_the_changes_fault(project, service):
    project.edit("cart.py", "sum(prices)", "sum(prices, 0)")
    run = project.check(SERVICE="down")
    assert (run.result, run.rules()) == ("warn", {"test-still-failing", "base-drifted"})
    assert "The base fails in the same way now" in item(run, "test-still-failing")["note"]


def test_another_failure_on_the_base_is_no_excuse(project, service):
    project.edit("tax.py", "2", "3")
    assert item(project.check(SERVICE="down"), "test-failing")["culprits"] == ["tax.py"]


def test_a_new_test_has_no_excuse(project):
    project.start(SHOP)
    project.write({"tests/test_service.py": NEEDS_SERVICE})
    assert item(project.check(SERVICE="down"), "test-failing")["culprits"] == ["tests/test_service.py"]


def test_a_changed_command_is_not_tried_on_the_base(project, service):
    project.write({"baseline-gate.toml": CONFIG.replace("python", "SERVICE=down python")})
    assert project.check(SERVICE="up").rules("critical") == {"test-failing"}


def test_a_base_that_shares_changed_dependencies_is_no_excuse(project, service):
    project.write({"requirements.txt": "service==2\n"})
    assert "this change's dependencies" in item(project.check(SERVICE="down"), "test-failing")["note"]


def test_a_file_that_worktrees_lack_is_no_excuse(project):
    files = {
        ".gitignore": "out/\nlicence.key\n",
        "tax.py": "import os\n\nLICENSED = os.path.exists('licence.key')\n",
        "tests/test_tax.py": "import tax\n\n\ndef test_licensed():\n    assert tax.LICENSED\n",
    }
    project.start(SHOP | files | {"licence.key": "1"})
    store_baseline(project)
    project.edit("tax.py", "= os", "= not os")
    assert item(project.check(), "test-failing")["culprits"] == ["tax.py"]


def test_failing_alone_on_the_base_is_no_excuse(project):
    files = {
        "tax.py": "RATES = []\n\n\ndef register():\n    RATES.append(2)\n",
        "tests/test_tax.py": """
            import tax


            def test_register():
                tax.register()


            def test_registered():
                assert tax.RATES == [2]
            """,
    }
    project.start(SHOP | files)
    project.edit("tax.py", "RATES.append(2)", "pass")
    assert project.check().names("test-failing") == ["tests.test_tax::test_registered"]


@pytest.mark.parametrize(
    ("files", "why", "ending"),
    [
        (budget(0), "`investigate-seconds` is 0", " tests/test_cart.py::test_total"),
        ({"baseline-gate.toml": CONFIG.partition("rerun")[0]}, "no `rerun` command", "junit.xml"),
    ],
)
def test_what_is_not_asked_is_said(project, files, why, ending):
    project.start(SHOP | files)
    project.edit("cart.py", "sum(prices)", "sum(prices[1:])")
    run = project.check()
    assert why in run.unverified
    assert run.finding("test-failing")["reproduce"].endswith(ending)
    assert "finding out" not in run.err
