"""Folders and files of the gate's own."""

import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from baseline_gate.model.errors import GateError
from baseline_gate.model.scratch import SCRATCH as SCRATCH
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
    with tempfile.TemporaryDirectory(prefix="baseline-gate-", ignore_cleanup_errors=True) as name:
        host.own(Path(name))
        yield Path(name).resolve()


def write_atomically(path: Path, data: bytes) -> None:
    """A reader sees the old content or the new, never a part."""
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}")
    try:
        if path.exists() and not path.is_file():  # such as /dev/stdout, which must not be replaced
            path.write_bytes(data)
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(data)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise GateError(f"Cannot write {path}: {error.strerror}. Choose a file in a writable folder.") from None
