"""`rebuild`: has a system built from its spec alone, and grades the result with the spec's two keys."""

from collections.abc import Sequence
from pathlib import Path

from baseline_gate.model.errors import GateError
from baseline_gate.model.report import Report
from baseline_gate.probes.rebuild import blind_rebuild
from baseline_gate.workspace.host import Host


def rebuild(host: Host, spec: Path, builder: str, *, only: Sequence[str], timeout: float) -> Report:
    if not builder.strip():
        raise GateError("--builder is empty. Give the shell command that builds the system from the spec.")
    return blind_rebuild(host, spec, builder, only=only, timeout=timeout)
