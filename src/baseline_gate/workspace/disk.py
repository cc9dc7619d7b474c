"""Tells a failure that a full disk caused from one that says something about the code."""

import errno
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from baseline_gate.model.errors import DiskFull

_FULL = 1 << 20  # free bytes
# A tool that ran out of room may have deleted its own files since. With more room than this, its words are a test's.
_NEARLY_FULL = 1 << 30


def require_room(folder: Path, output: str = "") -> None:
    """After a failure, raise `DiskFull` if `folder` or the temporary folder has no room. `output` is the failure's."""
    limit = _NEARLY_FULL if os.strerror(errno.ENOSPC).lower() in output.lower() else _FULL
    fullest = min(filter(Path.is_dir, (folder, Path(tempfile.gettempdir()))), key=_room, default=None)
    if fullest and _room(fullest) < limit:
        raise DiskFull(fullest)


@contextmanager
def naming_full_disk() -> Iterator[None]:
    """Name the temporary folder in the error of a nameless file there that could not be written."""
    try:
        yield
    except OSError as error:
        if error.errno == errno.ENOSPC and error.filename is None:
            raise DiskFull(tempfile.gettempdir()) from None
        raise


def _room(folder: Path) -> float:
    """The bytes that can still be written there."""
    disk = os.statvfs(folder)
    if not disk.f_blocks:  # a file system that does not tell
        return float("inf")
    if disk.f_files and not disk.f_ffree:
        return 0
    return (disk.f_bavail if os.geteuid() else disk.f_bfree) * disk.f_frsize
