"""A stack of one module and one row is discovered and used."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.project import Run, environment
from tests.support.tools import need

# Other modules read the table when they are imported, so the row is added in a new process.
GATE_WITH_PERL = f"""
import runpy
from baseline_gate.stacks import STACKS
STACKS.append(runpy.run_path({str(Path(__file__).with_name("perl.py"))!r})["STACK"])
runpy.run_module("baseline_gate", run_name="__main__")
"""
FILES = {
    "lib/Shop.pm": "package Shop;\nsub total { $_[0] + $_[1] }\n1;\n",
    "t/tax.t": "use Test::More;\nok(1, 'is free');\ndone_testing;\n",
    "t/total.t": "use Test::More;\nuse Shop;\nis(Shop::total(1, 2), 3, 'adds');\ndone_testing;\n",
}


def gate(project, *args):
    command = [sys.executable, "-c", GATE_WITH_PERL, *args]
    done = subprocess.run(command, cwd=project.root, env=environment(), capture_output=True, text=True)
    return Run(done.returncode, done.stdout, done.stderr)


@pytest.fixture
def shop(project):
    need("prove")
    project.start(FILES)
    return project


def test_without_the_row_nothing_is_discovered(shop):
    assert "no known test or lint tool" in shop.gate("plan").err


def test_init_writes_its_check_and_its_workflow_step(shop):
    assert gate(shop, "init").code == 0

    assert "[checks.perl-tests]" in shop.read("baseline-gate.toml")
    assert "- run: sudo apt-get install --yes perl\n" in shop.read(".github/workflows/baseline-gate.yml")


def test_its_tests_are_followed_one_by_one_and_its_suppressions_are_seen(shop):
    shop.edit("lib/Shop.pm", "+ $_[1] }", "- $_[1] } ## no critic")

    run = gate(shop, "check", "--format", "json")

    assert (run.code, run.names("test-failing")) == (1, ["adds"])
    assert "suppression-added" in run.rules()


def test_its_runners_sign_of_an_early_stop_is_known(shop):
    shop.edit("lib/Shop.pm", "$_[0] + $_[1]", "die")

    run = gate(shop, "check", "--format", "json")

    assert run.code != 0 and "a test file ended early" in run.out
