"""What GitHub's runner does around a step: the checkout, the environment, and reading what the step wrote."""

import json
import re
import subprocess
import tempfile
import threading
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

from tests.loopback.git_http import credential
from tests.loopback.state import BOT, REPOSITORY, REPOSITORY_ID, Run
from tests.support.project import GATE, environment
from tests.support.warm import Warm

NO_CHECKOUT = ("workflow_run", "issue_comment")
FILES = ("OUTPUT", "STEP_SUMMARY", "ENV", "PATH", "STATE")


@dataclass
class Command:
    name: str
    properties: dict
    message: str


def commands_in(log):
    """The workflow commands that the runner would obey, in either syntax."""
    found, resume = [], None
    for line in re.split(r"\r\n|\r|\n", log):
        match = re.match(r"\s*::([^\s:]+) ?(.*?)::(.*)", line) or re.search(r"##\[([^\s\]]+) ?(.*?)\](.*)", line)
        if not match:
            continue
        name, properties, message = match.groups()
        if resume:
            resume = None if name == resume else resume
        elif name == "stop-commands":
            resume = message
        else:
            pairs = (pair.partition("=") for pair in properties.split(",") if pair)
            found.append(Command(name, {key: unquote(value) for key, _, value in pairs}, unquote(message)))
    assert resume is None, "the step left workflow commands switched off"
    return found


@dataclass
class Job:
    """One step. `env` holds only what the runner adds, so that it can also be handed to a container."""

    hub: object
    run: Run
    folder: Path
    env: dict
    warm: Warm | None = None
    code: int | None = None
    log: str = ""
    calls: list = field(default_factory=list)

    @property
    def workspace(self):
        return self.folder / "workspace"

    def start(self, command=None):
        """With a `command`, or without a warm parent, the step is a fresh process."""
        self._first_call = len(self.hub.calls)
        env = {key: value for key, value in environment(**self.env).items() if value is not None}
        if self.warm and not command:
            self.process = self.warm.start(["action"], self.workspace, env, self.folder / "log", self.folder / "log")
            return self
        with (self.folder / "log").open("wb") as log:
            command = command or [GATE, "action"]
            self.process = subprocess.Popen(command, cwd=self.workspace, env=env, stdout=log, stderr=log)
        return self

    def finish(self):
        watchdog = threading.Timer(900, self.process.kill)
        watchdog.start()
        try:
            self.code = self.process.wait()
        finally:
            watchdog.cancel()
        self.log = (self.folder / "log").read_bytes().decode()
        self.calls = self.hub.calls[self._first_call :]
        self.run.conclusion = "failure" if self.code else "success"
        return self

    def called(self, *services):
        return [call.name for call in self.calls if not services or (call.route and call.route.service in services)]

    def file(self, name):
        return (self.folder / "commands" / name).read_text()

    @property
    def summary(self):
        text = self.file("STEP_SUMMARY")
        assert len(text.encode()) <= 1 << 20, "the runner drops a summary above 1 MiB"
        return text

    @property
    def outputs(self):
        return dict(line.split("=", 1) for line in self.file("OUTPUT").splitlines())

    @property
    def result(self):
        return self.outputs.get("result")

    @property
    def report(self):
        return json.loads((self.workspace / self.outputs["report"]).read_bytes())

    def finding(self, rule):
        found = [finding for finding in self.report["findings"] if finding["rule"] == rule]
        assert len(found) == 1, f"wanted one {rule}, got {self.report['findings']}\n{self.log}"
        return found[0]

    @property
    def rules(self):
        return {finding["rule"] for finding in self.report["findings"]}

    @property
    def commands(self):
        return commands_in(self.log)

    def annotations(self, level):
        found = [command for command in self.commands if command.name == level]
        assert len(found) <= 10, "the runner shows ten annotations of a level"
        return found

    @property
    def complaints(self):
        return "\n".join(command.message for level in ("error", "warning") for command in self.annotations(level))


class Runner:
    def __init__(self, hub, folder, warm=None):
        self.hub, self.folder, self.warm = hub, Path(folder), warm
        self.folder.mkdir(parents=True, exist_ok=True)

    def run(self, run, inputs=None, **options):
        return self.prepare(run, inputs, **options).start().finish()

    def prepare(self, run, inputs=None, *, env=None, permissions=None, login=BOT, checkout=None, persist=False):
        """`checkout` is another commit than the event's, or False for none. An `env` value of None unsets it."""
        hub, folder = self.hub, Path(tempfile.mkdtemp(prefix=f"{run.event}-", dir=self.folder))
        folder.chmod(0o755)
        for name in ("workspace", "commands", "home", "temp"):
            (folder / name).mkdir()
        for name in FILES:
            (folder / "commands" / name).touch()
        (folder / "event.json").write_text(json.dumps(run.payload))
        token = hub.token(run, permissions, login)
        if checkout or (checkout is None and run.event not in NO_CHECKOUT):
            self._checkout(folder / "workspace", checkout or run.sha, token if persist else None)
        variables = {
            **{f"GITHUB_{name}": str(folder / "commands" / name) for name in FILES},
            **{f"INPUT_{name.upper()}": value for name, value in ({"github-token": token} | (inputs or {})).items()},
            "ACTIONS_RESULTS_URL": f"{hub.url}/",
            "ACTIONS_RUNTIME_TOKEN": hub.runtime_token(run),
            "CI": "true",
            "GITHUB_ACTIONS": "true",
            "GITHUB_ACTOR": run.actor,
            "GITHUB_API_URL": hub.api_url,
            "GITHUB_EVENT_NAME": run.event,
            "GITHUB_EVENT_PATH": str(folder / "event.json"),
            "GITHUB_REF": run.ref,
            "GITHUB_REPOSITORY": REPOSITORY,
            "GITHUB_REPOSITORY_ID": str(REPOSITORY_ID),
            "GITHUB_RUN_ATTEMPT": str(run.attempt),
            "GITHUB_RUN_ID": str(run.id),
            "GITHUB_SERVER_URL": "https://github.example.invalid" if hub.enterprise else hub.url,
            "GITHUB_SHA": run.sha,
            "GITHUB_WORKSPACE": str(folder / "workspace"),
            "HOME": str(folder / "home"),
            "RUNNER_TEMP": str(folder / "temp"),
            "BASELINE_GATE_RETRY_SECONDS": "0.002",
        }
        return Job(hub, run, folder, variables | (env or {}), self.warm)

    def _checkout(self, workspace, commit, token):
        steps = [
            ("init", "-q", "--template="),
            ("fetch", "-q", "--no-tags", "--depth=1", self.hub.project.root.as_uri(), commit),
            ("checkout", "-q", "--detach", commit),
            ("remote", "add", "origin", f"{self.hub.url}/{REPOSITORY}"),
        ]
        if token:
            steps.append(("config", f"http.{self.hub.url}/.extraheader", f"AUTHORIZATION: basic {credential(token)}"))
        for step in steps:
            subprocess.run(["git", *step], cwd=workspace, env=environment(), check=True, capture_output=True)
