"""The JSON report and its wire model."""

import io
import json
from dataclasses import dataclass
from pathlib import Path

import pytest

from baseline_gate.formats.report_file import dump_report, load_report, public_report
from baseline_gate.formats.wire import from_wire, to_wire
from baseline_gate.formats.wire import report as wire
from baseline_gate.render.markdown import Context, render_markdown

GOLDEN = Path(__file__).parents[1] / "frozen" / "golden"
REPORTS = sorted(path.stem for path in GOLDEN.glob("*.md"))


def load(document):
    return load_report(io.BytesIO(json.dumps(document).encode()), "report")


def golden(name):
    return json.loads((GOLDEN / f"{name}.json").read_bytes())


@pytest.mark.parametrize("name", REPORTS)
def test_a_stored_report_is_written_back_as_it_was(name):
    assert json.loads(dump_report(load(golden(name)))) == golden(name)


def test_an_acceptance_is_kept():
    document = golden("culprit_found")
    document["findings"][0]["accepted"] = {"ids": ["3fa9c1d2"], "by": "octocat", "reason": "Intended", "url": None}
    assert json.loads(dump_report(load(document))) == document


def test_a_field_of_a_later_version_is_passed_over():
    assert load(golden("culprit_found") | {"later": 1}) == load(golden("culprit_found"))


def test_an_internal_field_may_be_renamed_or_added_without_showing():
    @dataclass
    class Split:
        probe_class: str
        passed: int
        total: int
        private: int = 0

    split = Split("fail", 1, 2)
    public = to_wire(split, wire.ProbeSplit, group=split.probe_class)
    assert vars(public) == {"group": "fail", "passed": 1, "total": 2}
    assert from_wire(public, Split, without=("group",), probe_class=public.group) == split


def test_a_template_gets_every_field_of_the_json_report_and_the_helpers():
    document = golden("culprit_found")
    report = load(document)
    assert list(vars(public_report(report))) == list(document)
    template = (
        "{{ report.schema }} {{ report.of('critical')[0].rule }} {{ report.blocking[0].items[0].name }} "
        "{{ findings.critical[0].finding.id }}"
    )
    first = document["findings"][0]
    wanted = f"1 {first['rule']} {first['items'][0]['name']} {first['id']}\n"
    assert render_markdown(report, Context(template=template)) == wanted
