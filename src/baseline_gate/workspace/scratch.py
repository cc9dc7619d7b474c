"""Folders of the gate's own."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path

from baseline_gate.model.errors import GateError
from baseline_gate.model.scratch import SCRATCH
from baseline_gate.stacks import STACKS
from baseline_gate.workspace.files import write_atomically
from baseline_gate.workspace.host import Host


def scratch(folder: Path, host: Host) -> Path:
    """A folder for reports inside the project, which git ignores."""
    path = folder / SCRATCH
    if path.is_symlink() or path.is_file():
        raise GateError(f"{path} must be a folder, because the gate keeps its reports there. Remove or rename it.")
    path.mkdir(exist_ok=True)
    host.own(path)
    ignore = path / ".gitignore"
    if not os.path.lexists(ignore):
        ignore.write_text("*\n")
        host.own(ignore)
    return path


def provide_scripts(folder: Path, host: Host, commands: Sequence[str]) -> None:
    """Copy into the scratch folder those of the stacks' scripts that a command names there."""
    for script in (script for stack in STACKS for script in stack.scripts):
        copy = f"{SCRATCH}/{script.rpartition('/')[2]}"
        if any(copy in command for command in commands):
            (folder / copy).unlink(missing_ok=True)  # it may be a link to anywhere
            write_atomically(folder / copy, files("baseline_gate.stacks").joinpath(script).read_bytes())
            host.own(folder / copy)


@contextmanager
def temporary(host: Host) -> Iterator[Path]:
    """A folder outside the project that commands may write to, removed afterwards."""
    with tempfile.TemporaryDirectory(prefix="baseline-gate-", ignore_cleanup_errors=True) as name:
        host.own(Path(name))
        yield Path(name).resolve()
