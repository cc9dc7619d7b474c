"""Finds and writes files on disk."""

import glob
import secrets
from pathlib import Path

from baseline_gate.model.errors import GateError


def matching_files(folder: Path, pattern: str) -> list[Path]:
    """The files that a glob matches. A file whose very name is the pattern comes alone."""
    if (folder / pattern).is_file():
        return [folder / pattern]
    names = glob.glob(pattern, root_dir=folder, recursive=True)  # noqa: PTH207
    return [folder / name for name in sorted(names) if (folder / name).is_file()]


def write_atomically(path: Path, data: bytes) -> None:
    """Write a file so that a reader sees the old content or the new, never a part."""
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
