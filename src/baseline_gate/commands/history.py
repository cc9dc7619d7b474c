"""`history`: the totals of the branch's commits."""

from pathlib import Path

from baseline_gate.commands.local import open_repo
from baseline_gate.gate.store import LocalStore, read_snapshot
from baseline_gate.model.errors import GateError
from baseline_gate.model.history import Entry
from baseline_gate.model.snapshot import Snapshot
from baseline_gate.render.history import render_history
from baseline_gate.workspace.files import write_atomically


def history(file: Path | None, config: str | None, page: Path | None) -> tuple[Entry, ...]:
    entries = (read_snapshot(file) if file else _latest(config)).history
    if page:
        write_atomically(page, render_history(entries).encode())
    return entries


def _latest(config: str | None) -> Snapshot:
    repo = open_repo()
    store, commit = LocalStore(repo, config), repo.resolve("HEAD")
    snapshot = (store.exact(commit) or store.nearest(commit)) if commit else None
    if snapshot is None:
        raise GateError(
            "No snapshot of this commit or an ancestor is stored. Run `baseline-gate snapshot`, "
            "or name a snapshot file, such as one from a baseline artifact."
        )
    return snapshot
