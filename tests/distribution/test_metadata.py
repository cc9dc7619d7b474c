"""The two actions, the settings and the manual name the same inputs and outputs."""

import re

from baseline_gate.action.settings import Inputs
from baseline_gate.github.archive import BASELINE, HISTORY, REPORT
from tests.action.scenes import GOOD, propose
from tests.distribution.sources import ROOT, load

DOCKER, HOST = load(ROOT / "action.yml"), load(ROOT / "host" / "action.yml")


def documented(heading):
    """The names in the first column of the first table under a heading."""
    table = re.search(rf"^## {heading}\n.*?^(\|.*?)\n\n", (ROOT / "docs" / "action.md").read_text(), re.M | re.S)[1]
    return {name for row in table.splitlines() for name in re.findall(r"`([\w-]+)`", row.split("|")[1])}


def test_inputs():
    assert HOST["inputs"] == DOCKER["inputs"]
    assert set(DOCKER["inputs"]) == {field.replace("_", "-") for field in Inputs.model_fields} == documented("Inputs")


def test_the_declared_defaults_are_those_of_the_published_image(monkeypatch):
    """A `docker://` step has no action.yml, and so gets the settings' own defaults."""
    bare = Inputs()
    for name, spec in DOCKER["inputs"].items():
        if name != "github-token":
            monkeypatch.setenv(f"INPUT_{name.upper()}", spec.get("default", ""))
    assert Inputs() == bare


def test_the_host_action_passes_every_input_on():
    [gate] = [step for step in HOST["runs"]["steps"] if step.get("id") == "gate"]
    passed = {name: value for name, value in gate["env"].items() if name.startswith("INPUT_")}
    assert passed == {f"INPUT_{name.upper().replace('-', '_')}": f"${{{{ inputs.{name} }}}}" for name in HOST["inputs"]}


def test_the_host_action_uploads_every_artifact():
    names = {step["with"]["name"] for step in HOST["runs"]["steps"] if "upload-artifact" in step.get("uses", "")}
    assert names == {f"${{{{ steps.gate.outputs.{kind.label}-artifact }}}}" for kind in (BASELINE, HISTORY, REPORT)}


def test_outputs(hub, runner):
    job = runner.run(hub.pull_request(propose(hub, GOOD)))

    assert set(DOCKER["outputs"]) == set(job.outputs) == documented("Outputs")
    assert HOST["outputs"] == {
        name: spec | {"value": f"${{{{ steps.gate.outputs.{name} }}}}"} for name, spec in DOCKER["outputs"].items()
    }
