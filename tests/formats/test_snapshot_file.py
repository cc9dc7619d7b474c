"""Stored snapshots: earlier versions, later settings and damage."""

import io
import json
from pathlib import Path

import pytest

from baseline_gate.formats.snapshot_file import dump_snapshot, load_snapshot, public_history
from baseline_gate.formats.wire import migrations
from baseline_gate.gate.comparing import recorded_baseline
from baseline_gate.model.errors import ReportError

SAMPLES = Path(__file__).parents[1] / "snapshots"
CURRENT = migrations.current_version()


def sample(version=CURRENT):
    return json.loads((SAMPLES / f"v{version}.json").read_bytes())


def load(document):
    return load_snapshot(io.BytesIO(json.dumps(document).encode()), "s.json")


def test_the_current_sample_is_written_back_as_it_was():
    assert json.loads(dump_snapshot(load(sample()))) == sample()


def test_history_is_shown_as_it_is_stored():
    assert json.loads(json.dumps(public_history(load(sample()).history))) == sample()["history"]


@pytest.mark.parametrize("version", range(1, CURRENT + 1))
def test_every_version_is_stored_again_as_the_current_one(version):
    snapshot = load(sample(version))
    again = json.loads(dump_snapshot(snapshot))
    assert again["snapshot"] == CURRENT
    assert load(again) == snapshot


@pytest.fixture
def two_later_versions(monkeypatch):
    """Each step adds its version to the subject of the latest commit."""

    def step(document):
        document["history"][-1]["subject"] += f" from {document['snapshot']}"
        return document

    monkeypatch.setattr(migrations, "STEPS", (*migrations.STEPS, step, step))


@pytest.mark.parametrize(
    ("later", "subject"),
    [(0, f"Change from {CURRENT} from {CURRENT + 1}"), (1, f"Change from {CURRENT + 1}"), (2, "Change")],
)
def test_steps_run_in_order_from_the_file_s_own_version(two_later_versions, later, subject):
    snapshot = load(sample() | {"snapshot": CURRENT + later})
    assert snapshot.history[-1].subject == subject
    assert json.loads(dump_snapshot(snapshot))["snapshot"] == CURRENT + 2


def test_damage_that_trips_a_step_is_named(two_later_versions):
    with pytest.raises(ReportError, match=r"s\.json is a damaged snapshot"):
        load(sample() | {"history": None})


@pytest.mark.parametrize(("version", "words"), [(CURRENT + 1, "Upgrade"), (0, "no snapshot"), ("1", "no snapshot")])
def test_other_versions_are_refused(version, words):
    with pytest.raises(ReportError, match=words):
        load(sample() | {"snapshot": version})


def test_settings_of_another_version_are_left_out_and_named():
    document = sample()
    config = document["config"]
    config["later"] = 1
    config["checks"]["tests"]["shards"] = 4
    config["policy"] = {"strict": True, "budget": {"a": 1}, "severity": {"later-rule": "off", "test-removed": "note"}}
    snapshot = load(document)
    assert set(snapshot.unknown_settings) == {
        "later",
        "checks.tests.shards",
        "policy.budget",
    }
    assert "policy.budget" in recorded_baseline(snapshot).notes[0]
    assert (snapshot.config.policy.strict, snapshot.config.policy.severity["test-removed"]) == (True, "note")
    assert (snapshot.config.checks, snapshot.checks) == (load(sample()).config.checks, load(sample()).checks)


def test_a_check_that_is_nothing_without_an_unknown_key_asks_for_an_upgrade():
    document = sample()
    document["config"]["checks"]["build"] = {"kind": "build", "script": "build.sh"}
    with pytest.raises(ReportError, match=r"does not know \(checks\.build\.script\)\. Upgrade"):
        load(document)


def test_a_known_key_with_a_wrong_value_is_damage():
    document = sample()
    document["config"]["policy"] = {"strict": "very"}
    with pytest.raises(ReportError, match=r"damaged snapshot \(config\.policy\.strict"):
        load(document)


def test_columns_of_unequal_length_are_damage():
    document = sample()
    document["checks"][1]["cases"]["names"].pop()
    with pytest.raises(ReportError, match="columns differ in length"):
        load(document)
