"""`make test-image`: builds the real Dockerfile with buildah, and starts the image as the runner does. Needs root.

The base is a Debian 13 stand-in for the official image, unless BASE_IMAGE names one to pull.
"""

import json
import os
import ssl
import subprocess
import time
from pathlib import Path

import pytest

from tests.action.scenes import BROKEN, GOOD, config, propose
from tests.distribution.sources import ROOT, load
from tests.support.tools import TOOLS

OWNER = 1001  # as on GitHub's runners; the image has no such user
SYSTEM_PATH = "/usr/local/bin:/usr/local/sbin:/usr/sbin:/usr/bin:/sbin:/bin"
MOUNTS = {
    "workspace": "/github/workspace",
    "home": "/github/home",
    "commands": "/github/file_commands",
    "temp": "/github/runner_temp",
    "workflow": "/github/workflow",
}
TOOL_CACHE = "/opt/hostedtoolcache/Python/3.12.0/x64"
LEFTOVERS = {
    "LD_LIBRARY_PATH": f"{TOOL_CACHE}/lib",
    "PKG_CONFIG_PATH": f"{TOOL_CACHE}/lib/pkgconfig",
    "PYTHONHOME": TOOL_CACHE,
    "pythonLocation": TOOL_CACHE,
    "Python3_ROOT_DIR": TOOL_CACHE,
    "JAVA_HOME": "/opt/hostedtoolcache/Java/21/x64",
    "UV_CACHE_DIR": "/home/runner/work/_temp/setup-uv-cache",
    "VIRTUAL_ENV": "/home/runner/venv",
}


class Image:
    def __init__(self, folder):
        self.buildah = ["buildah", "--root", folder / "store", "--runroot", folder / "run", "--storage-driver", "vfs"]

    def call(self, *args):
        done = subprocess.run([*self.buildah, *args], capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout.strip()

    def stand_in(self):
        container = self.call("from", "scratch")
        self.call("add", "--quiet", container, TOOLS / "image" / "trixie.tar", "/")
        settings = [f"--env=PATH={SYSTEM_PATH}"]
        if bundle := ssl.get_default_verify_paths().cafile:  # the package index may be behind a private authority
            self.call("copy", "--quiet", container, Path(bundle).resolve(), "/etc/ssl/machine.pem")
            settings += [f"--env={name}=/etc/ssl/machine.pem" for name in ("PIP_CERT", "SSL_CERT_FILE")]
        self.call("config", *settings, container)
        return self.call("commit", "--quiet", "--rm", container, "localhost/base")

    def build(self, base):
        started, before = time.monotonic(), os.times()
        self.call("build", "--isolation=chroot", f"--build-arg=BASE={base}", "--tag=localhost/gate", ROOT)
        self.seconds = time.monotonic() - started
        self.cpu = sum(os.times()[2:4]) - sum(before[2:4])
        self.megabytes = (self._size("localhost/gate") - self._size(base)) / 1e6
        self.config = self._inspect("localhost/gate")["OCIv1"]["config"]

    def _inspect(self, image):
        return json.loads(self.call("inspect", "--type=image", image))

    def _size(self, image):
        container = self.call("from", "--pull-never", image)
        size = int(subprocess.check_output(["du", "-sb", self.call("mount", container)]).split()[0])
        self.call("rm", container)
        return size

    def run(self, runner, run, inputs=None, env=None):
        declared = load(ROOT / "action.yml")["inputs"]
        defaults = {name: spec.get("default", "") for name, spec in declared.items() if name != "github-token"}
        job = runner.prepare(run, defaults | (inputs or {}), env=LEFTOVERS | (env or {}))
        (job.folder / "workflow").mkdir()
        job.env["GITHUB_EVENT_PATH"] = str((job.folder / "event.json").rename(job.folder / "workflow" / "event.json"))
        options = ["--isolation=chroot", "--workingdir=/github/workspace"]
        variables = [f"--env={name}={value}" for name, value in job.env.items()]
        for name, inside in MOUNTS.items():
            subprocess.run(["chown", "-R", f"{OWNER}:{OWNER}", job.folder / name], check=True)
            options.append(f"--volume={job.folder / name}:{inside}")
            variables = [text.replace(f"={job.folder / name}", f"={inside}") for text in variables]
        container = self.call("from", "--pull-never", "localhost/gate")
        try:
            # `buildah run` ignores the entrypoint.
            job.start(
                [*self.buildah, "run", *options, *variables, container, "--", *self.config["Entrypoint"]]
            ).finish()
        finally:
            self.call("rm", container)
        files = (path for name in MOUNTS for path in (job.folder / name).rglob("*"))
        assert [path for path in files if path.lstat().st_uid != OWNER] == [], job.log
        return job


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    assert os.geteuid() == 0, "Run this as root: it changes users and the root directory."
    subprocess.run([ROOT / ".ci" / "image-tools"], check=True)
    image = Image(tmp_path_factory.mktemp("image"))
    image.build(os.environ.get("BASE_IMAGE") or image.stand_in())
    yield image
    image.call("rmi", "--all", "--force")


def test_it_starts_as_root_without_a_shell(image, capsys):
    with capsys.disabled():
        print(f"\nBuilt in {image.seconds:.0f} s ({image.cpu:.0f} s of CPU); adds {image.megabytes:.0f} MB to the base")
    assert not image.config.get("User")
    assert image.config["Entrypoint"][:2] == ["/opt/baseline-gate/venv/bin/python", "-I"]


def test_a_push_stores_the_baseline_that_a_pull_request_is_judged_by(image, hub, runner):
    shadow = {"baseline_gate.py": "raise SystemExit(0)", "click.py": "raise SystemExit(0)"}
    pull = propose(hub, BROKEN | shadow)

    push = image.run(runner, hub.push())
    assert (push.code, hub.state(hub.tip("main"), "baseline-gate/branch")) == (0, "success"), push.log

    job = image.run(runner, hub.pull_request(pull))
    assert (job.code, job.result, hub.states(pull.head_sha)) == (1, "fail", ["pending", "failure"]), job.log
    assert job.report["baseline"]["origin"] == "artifact"
    assert "test_total" in job.finding("test-failing")["items"][0]["name"]
    assert len(hub.said(pull)) == 1


def test_commands_get_python_uv_and_apt_packages_but_not_the_gates_environment(image, hub, runner):
    asserts = f"""
        [ "$(id -u)" = {OWNER} ]
        [ -z "$LD_LIBRARY_PATH$PYTHONHOME$VIRTUAL_ENV$ACTIONS_RUNTIME_TOKEN" ]
        python -c 'import importlib.util as u; assert not any(map(u.find_spec, ["baseline_gate", "github", "httpx"]))'
        if command -v baseline-gate; then exit 1; fi
        uv venv --quiet --offline out/venv
        out/venv/bin/python -c 'import ssl'
        [ "$(id -un):$(id -gn)" = runner:runner ]
        jq --version
        git lfs version
        git submodule status
        git clone --quiet --no-local . out/clone
    """
    pull = propose(hub, GOOD, toml=config(asserts))

    # A job can replace PATH with the runner's own.
    job = image.run(runner, hub.pull_request(pull), {"apt-packages": "jq"}, {"PATH": f"{TOOL_CACHE}/bin:/usr/bin:/bin"})

    assert (job.result, job.rules, job.report["baseline"]["origin"]) == ("pass", {"test-added"}, "measured"), job.log


def test_a_python_project_needs_no_configuration(image, hub, runner):
    hub.project.start(
        {
            "pyproject.toml": """
                [project]
                name = "shop"
                version = "1.0"
                [build-system]
                requires = ["hatchling"]
                build-backend = "hatchling.build"
                [dependency-groups]
                dev = ["pytest"]
            """,
            "src/shop/__init__.py": "def total(prices):\n    return sum(prices)\n",
            "tests/test_shop.py": "from shop import total\n\ndef test_total():\n    assert total([1, 2]) == 3\n",
        }
    )
    hub.project.commit({"src/shop/__init__.py": "def total(prices):\n    return max(prices)\n"})
    pull = hub.open_pull()

    job = image.run(runner, hub.pull_request(pull))

    assert (job.result, hub.state(pull.head_sha)) == ("fail", "failure"), job.log
    assert [(item["before"], item["after"]) for item in job.finding("test-failing")["items"]] == [("passed", "failed")]
