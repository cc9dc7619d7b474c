"""Finds and writes files on disk."""

import errno
import glob
import os
import secrets
import shutil
import sys
from contextlib import suppress
from pathlib import Path
from typing import TextIO

from baseline_gate.model.errors import DiskFull, GateError


def matching_files(folder: Path, pattern: str) -> list[Path]:
    """The files that a glob matches. A file whose very name is the pattern comes alone."""
    if (folder / pattern).is_file():
        return [folder / pattern]
    names = glob.glob(pattern, root_dir=folder, recursive=True)  # noqa: PTH207
    return [folder / name for name in sorted(names) if (folder / name).is_file()]


def write_atomically(path: Path, data: bytes) -> None:
    """Write a file so that a reader sees the old content or the new, never a part. A link is written through."""
    try:
        if stream := _own_stream(path):
            stream.flush()
            stream.buffer.write(data)
            stream.flush()
        elif path.exists() and not (path.is_file() and path.stat().st_nlink == 1):  # a device, a pipe or a hard link
            path.write_bytes(data)
        else:
            _replace(Path(os.path.realpath(path)), data)
    except OSError as error:
        if error.errno == errno.ENOSPC:
            raise DiskFull(path.absolute().parent) from None
        raise GateError(f"Cannot write {path}: {error.strerror}. Choose a file in a writable folder.") from None


def _own_stream(path: Path) -> TextIO | None:
    """The gate's own output that `path` leads to, as /dev/stdout does. Opening it anew would empty a log file."""
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, ValueError):
            if os.path.samestat(path.stat(), os.fstat(stream.fileno())):
                return stream
    return None


def _replace(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}")
    try:
        draft.write_bytes(data)
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
