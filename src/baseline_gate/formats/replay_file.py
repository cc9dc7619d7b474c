"""Writes a replay as JSON. docs/local.md describes the fields."""

import json

from baseline_gate.formats.report_file import dump_report
from baseline_gate.model.replay import Replay


def dump_replay(replay: Replay) -> str:
    document = {
        "reports": [json.loads(dump_report(each.report)) for each in replay.commits],
        "rules": {count.rule: {"fired": count.fired, "held": count.held} for count in replay.rules},
        "severity": replay.lenient_severity,
        "notes": replay.notes,
    }
    return json.dumps(document, indent=2) + "\n"
