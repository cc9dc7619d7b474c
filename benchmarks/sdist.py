"""Turns a source release on PyPI into a project to judge."""

import hashlib
import subprocess
import sys
import tarfile
from pathlib import Path

from tests.support.project import Project


def from_pypi(release: str, sha256: str, folder: Path) -> Project:
    """Unpack `NAME==VERSION` below `folder`, as a repository with no commit yet."""
    name = release.partition("==")[0]
    download = ["download", "--quiet", "--no-deps", "--no-binary", name, "--dest", str(folder), release]
    subprocess.run([sys.executable, "-m", "pip", "--disable-pip-version-check", *download], check=True)
    (archive,) = folder.glob("*.tar.gz")
    if hashlib.sha256(archive.read_bytes()).hexdigest() != sha256:
        raise SystemExit(f"{archive.name} is not the release that the benchmark was written for.")
    with tarfile.open(archive) as tar:
        tar.extractall(folder, filter="data")
    return Project(folder / archive.name.removesuffix(".tar.gz"))
