"""A real git repository, and the real command run inside it."""

import json
import os
import subprocess
import sys
import tempfile
import textwrap
from dataclasses import dataclass
from pathlib import Path

from tests.support import warm

BIN = Path(sys.executable).parent
GATE = str(BIN / "baseline-gate")

PYTEST = """
[checks.tests]
run = "python -m pytest -q -p no:cacheprovider --junitxml=out/junit.xml"
reports = ["out/junit.xml"]
"""


def environment(**extra):
    """The caller's environment, without what would tie a test to the CI run or the git settings around it."""
    outside = ("GITHUB_", "ACTIONS_", "INPUT_", "RUNNER_", "PYTEST_", "COV_CORE_", "COVERAGE_", "GIT_")
    env = {key: value for key, value in os.environ.items() if not key.startswith(outside)}
    for role in ("AUTHOR", "COMMITTER"):
        env |= {f"GIT_{role}_NAME": "Test", f"GIT_{role}_EMAIL": "test@example.invalid"}
    env |= {"PATH": f"{BIN}{os.pathsep}{env['PATH']}", "GIT_CONFIG_GLOBAL": os.devnull, "COLUMNS": "160"}
    # Loading these plugins is a third of the cost of a small project's pytest run.
    env["PYTEST_ADDOPTS"] = "-p no:anyio -p no:xdist -p no:xdist.looponfail"
    return env | extra


@dataclass
class Run:
    code: int
    out: str
    err: str

    @property
    def report(self):
        return json.loads(self.out)

    @property
    def result(self):
        return self.report["result"]

    def rules(self, *severities):
        return {f["rule"] for f in self.report["findings"] if not severities or f["severity"] in severities}

    def finding(self, rule):
        found = [f for f in self.report["findings"] if f["rule"] == rule]
        assert len(found) == 1, f"wanted one {rule}, got {self.report['findings']}\n{self.err}"
        return found[0]

    def names(self, rule):
        return [item["name"] for item in self.finding(rule)["items"]]

    @property
    def unverified(self):
        return "\n".join(self.report["unverified"])


class Project:
    def __init__(self, root):
        self.root = Path(root)
        self.root.mkdir(parents=True, exist_ok=True)
        self.git("init", "-q", "-b", "main")

    def git(self, *args):
        done = subprocess.run(["git", *args], cwd=self.root, env=environment(), capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def write(self, files):
        """Text is dedented, bytes are written as they are, and None deletes."""
        for name, content in files.items():
            path = self.root / name
            if content is None:
                path.unlink()
                continue
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).lstrip("\n").encode())

    def read(self, name):
        return (self.root / name).read_text()

    def edit(self, name, old, new):
        text = self.read(name)
        assert old in text
        (self.root / name).write_text(text.replace(old, new))

    def commit(self, files=None, message="Change"):
        self.write(files or {})
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")

    def start(self, files):
        """Commit the base on main, and switch to a branch for the change."""
        base = self.commit({".gitignore": "out/\n__pycache__/\n.coverage\n"} | files, "Base")
        self.git("checkout", "-q", "-b", "change")
        return base

    def gate(self, *args, cwd=".", **env):
        # What Python reads only at its start needs a process of its own.
        start = _fresh if any(name.startswith(("PYTHON", "LC_", "LANG")) for name in env) else _forked
        run = start(list(map(str, args)), self.root / cwd, environment(**env))
        assert "baseline_gate/cli.py" not in run.err, f"the gate crashed:\n{run.err}"
        return run

    def check(self, *args, **env):
        return self.gate("check", "--format", "json", *args, **env)


def _fresh(args, cwd, env):
    done = subprocess.run([GATE, *args], cwd=cwd, env=env, capture_output=True, text=True)
    return Run(done.returncode, done.stdout, done.stderr)


def _forked(args, cwd, env):
    with tempfile.NamedTemporaryFile("r") as out, tempfile.NamedTemporaryFile("r") as err:
        code = warm.shared().start(args, cwd, env, out.name, err.name).wait()
        return Run(code, out.read(), err.read())
