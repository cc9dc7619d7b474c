"""Finds and writes files on disk."""

import glob
from pathlib import Path


def matching_files(folder: Path, pattern: str) -> list[Path]:
    """The files that a glob matches. A file whose very name is the pattern comes alone."""
    if (folder / pattern).is_file():
        return [folder / pattern]
    names = glob.glob(pattern, root_dir=folder, recursive=True)  # noqa: PTH207
    return [folder / name for name in sorted(names) if (folder / name).is_file()]
