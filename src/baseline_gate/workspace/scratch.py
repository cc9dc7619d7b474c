"""Folders of the gate's own."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from baseline_gate.model.errors import GateError
from baseline_gate.model.scratch import SCRATCH
from baseline_gate.workspace.host import Host


def scratch(folder: Path, host: Host) -> Path:
    """A folder for reports inside the project, which git ignores."""
    path = folder / SCRATCH
    if path.is_symlink() or path.is_file():
        raise GateError(f"{path} must be a folder, because the gate keeps its reports there. Remove or rename it.")
    path.mkdir(exist_ok=True)
    host.own(path)
    if not os.path.lexists(ignore := path / ".gitignore"):
        ignore.write_text("*\n")
        host.own(ignore)
    return path


@contextmanager
def temporary(host: Host) -> Iterator[Path]:
    """A folder outside the project that commands may write to, removed afterwards."""
    with tempfile.TemporaryDirectory(prefix="baseline-gate-", ignore_cleanup_errors=True) as name:
        host.own(Path(name))
        yield Path(name).resolve()
