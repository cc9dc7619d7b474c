"""`compare`: judges one snapshot file against another."""

from pathlib import Path

from baseline_gate.commands.local import open_repo
from baseline_gate.gate.flow import judge_snapshots
from baseline_gate.gate.store import read_snapshot
from baseline_gate.model.errors import GateError
from baseline_gate.model.report import Report


def compare_files(base: Path, head: Path) -> Report:
    try:
        repo = open_repo()
    except GateError:
        repo = None  # two files can be judged anywhere
    return judge_snapshots(read_snapshot(base), read_snapshot(head), repo)
