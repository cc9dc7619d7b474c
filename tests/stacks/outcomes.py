"""What every stack's tests look at."""

import io
import shutil
import subprocess

from baseline_gate.formats.reports import read_report
from baseline_gate.stacks.discovery import discover
from baseline_gate.stacks.recipe import Project
from tests.support.project import environment


def rerun(project, selection, **env):
    """The names of the cases in the report, after the discovered `rerun` command."""
    checks = discover(Project(project.git("ls-files").split(), project.read, shutil.which)).config.checks
    check = next(check for check in checks.values() if check.rerun)
    command = ["bash", "-c", check.rerun.replace("{tests}", selection)]
    done = subprocess.run(command, cwd=project.root, env=environment(**env), capture_output=True)
    [report] = project.root.glob(check.reports[0])
    cases = (
        read_report(io.BytesIO(report.read_bytes()), "file").cases
        or read_report(io.BytesIO(done.stdout), "output").cases
    )
    return [name for row, name in enumerate(cases.names) if cases.outcome(row).word != "skipped"]


def places(run, rule):
    """The path and line of each item, over all findings of a rule."""
    return [(item["path"], item["line"]) for f in run.report["findings"] if f["rule"] == rule for item in f["items"]]


def assert_held(run, *rules):
    assert (run.code, run.rules("critical")) == (1, set(rules)), run.out + run.err


def assert_passed(run):
    assert (run.code, run.result) == (0, "pass"), run.out + run.err


def untracked(project):
    return project.git("ls-files", "--others", "--exclude-standard").split()
