import subprocess

import pytest

from tests.distribution.sources import EXAMPLES, load
from tests.support.project import PYTEST
from tests.support.tools import need

GATE, PUBLISH = ".github/workflows/baseline-gate.yml", ".github/workflows/baseline-gate-publish.yml"
PYTHON = {"tests/test_sum.py": "def test_sum():\n    assert 1 + 1 == 2\n"}
NODE = {"package.json": '{"devDependencies": {"vitest": "4"}}'}
GO = {"go.mod": "module example.invalid/shop\n", "shop.go": "package shop\n"}
MAVEN = {"pom.xml": "<project/>"}
CARGO = {"Cargo.toml": '[package]\nname = "shop"\n'}


def steps(project, path=GATE):
    [job] = load(project.root / path)["jobs"].values()
    return job["steps"]


def test_it_writes_the_examples_and_a_configuration_that_works(project):
    project.commit(PYTHON)

    run = project.gate("init")

    assert run.code == 0 and "Replace the placeholder your-org/baseline-gate@main" in run.out
    assert project.read(GATE) == (EXAMPLES / "baseline-gate.yml").read_text()
    assert project.read(PUBLISH) == (EXAMPLES / "baseline-gate-publish.yml").read_text()
    project.start({})
    project.edit("tests/test_sum.py", "== 2", "== 3")
    assert project.check().rules("critical") == {"test-failing"}


@pytest.mark.parametrize("arguments", [(), ("--preset", "agents")])
def test_it_offers_the_preset_or_writes_it(project, arguments):
    project.commit(PYTHON)

    run = project.gate("init", *arguments)

    assert ('preset = "agents"' in project.read("baseline-gate.toml")) == bool(arguments)
    assert ('preset = "agents"' in run.out) != bool(arguments)
    assert "\nmutation-seconds = 60\n" in project.read("baseline-gate.toml")


def test_it_overwrites_nothing(project):
    project.write(PYTHON | {"baseline-gate.toml": PYTEST, GATE: "name: mine\n"})

    run = project.gate("init", "--action", "acme/gate@v1")

    assert run.out.splitlines()[:3] == [
        "Kept baseline-gate.toml, which already exists",
        f"Kept {GATE}, which already exists",
        f"Wrote {PUBLISH}",
    ]
    assert (project.read("baseline-gate.toml"), project.read(GATE)) == (PYTEST.lstrip(), "name: mine\n")
    assert steps(project, PUBLISH) == [{"uses": "acme/gate@v1"}] and "placeholder" not in run.out


@pytest.mark.parametrize(
    ("branch", "pattern"), [("trunk", "trunk"), ("1.10", "1.10"), ("c++", r"c\+\+"), ("a,b", "a,b")]
)
def test_pushes_to_the_default_branch_store_baselines(project, branch, pattern):
    project.commit(PYTHON)
    project.git("update-ref", f"refs/remotes/origin/{branch}", "HEAD")
    project.git("symbolic-ref", "refs/remotes/origin/HEAD", f"refs/remotes/origin/{branch}")

    project.gate("init")

    assert load(project.root / GATE)["on"]["push"] == {"branches": [pattern]}


def test_a_folder_gets_a_gate_of_its_own(project):
    project.write({f"apps/My #1/{name}": text for name, text in GO.items()})

    project.gate("init", cwd="apps/My #1")

    name = "baseline-gate-apps-my-1"
    gate, publish = f".github/workflows/{name}.yml", f".github/workflows/{name}-publish.yml"
    assert "go test" in project.read("apps/My #1/baseline-gate.toml")
    assert steps(project, gate)[1]["with"] == {"go-version-file": "apps/My #1/go.mod"}
    assert steps(project, gate)[-1]["with"] == {"name": name, "working-directory": "apps/My #1"}
    assert steps(project, publish) == steps(project, gate)[-1:]
    assert load(project.root / publish)["on"]["workflow_run"]["workflows"] == [load(project.root / gate)["name"]]


@pytest.mark.parametrize(
    ("files", "wanted"),
    [
        (NODE | {"pnpm-lock.yaml": "", ".nvmrc": "24"}, ["setup-node", ".nvmrc", "corepack"]),
        (NODE | PYTHON | {"bun.lock": "", "uv.lock": ""}, ["setup-python", "setup-uv", "setup-node", "global bun"]),
        (GO, ["setup-go"]),
        (MAVEN, ["setup-java"]),
        (CARGO, ["clippy"]),
    ],
)
def test_other_stacks_get_the_host_action_and_their_toolchain(project, files, wanted):
    project.write(files)

    project.gate("init", "--action", "acme/gate@v1")

    assert steps(project)[-1] == {"uses": "acme/gate/host@v1"}
    assert [word for word in wanted if word not in str(steps(project)[1:-1])] == []
    need("actionlint")
    linted = subprocess.run(["actionlint"], cwd=project.root, capture_output=True, text=True)
    assert linted.returncode == 0, linted.stdout


def test_python_can_ask_for_the_host_action(project):
    project.write(PYTHON)

    project.gate("init", "--action", "acme/gate/host@v1")

    assert [step["uses"].partition("@")[0] for step in steps(project)[1:]] == ["actions/setup-python", "acme/gate/host"]


def test_with_nothing_to_discover_it_gives_the_lines_to_add(project):
    project.write({"notes.txt": "nothing to run"})

    run = project.gate("init")

    assert run.code == 2 and "[checks.tests]" in run.err
    assert project.git("status", "--porcelain") == "?? notes.txt"

    project.write({"baseline-gate.toml": PYTEST})
    run = project.gate("init")
    assert run.code == 0 and "set up the toolchains" in run.out
    assert steps(project)[-1] == {"uses": "your-org/baseline-gate/host@main"}


@pytest.mark.parametrize("uses", ["", "acme/gate", "https://example.invalid/acme/gate@v1", "acme/gate@v1\non: push"])
def test_a_malformed_action_writes_nothing(project, uses):
    project.commit(PYTHON)

    run = project.gate("init", "--action", uses)

    assert run.code == 2 and "OWNER/REPO@REF" in run.err
    assert project.git("status", "--porcelain") == ""
