"""Snapshots on disk: files that the user names, and the store under the git directory."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from baseline_gate.formats.snapshot_file import dump_snapshot, load_snapshot
from baseline_gate.model.errors import ReportError
from baseline_gate.model.snapshot import Origin, Snapshot
from baseline_gate.workspace.files import write_atomically
from baseline_gate.workspace.git import Repo

_KEPT = 50  # older ones can be measured again, and their totals live on in the history
_DEPTH = 1000


def read_snapshot(path: Path) -> Snapshot:
    try:
        with path.open("rb") as stream:
            return load_snapshot(stream, str(path))
    except OSError as error:
        raise ReportError(f"Cannot read {path}: {error.strerror}.") from None


@dataclass(frozen=True)
class LocalStore:
    """The latest snapshots of one gate, which all worktrees of a repository share."""

    repo: Repo
    config: str | None = None
    origin: Origin = "cache"

    @cached_property
    def folder(self) -> Path:
        # Each gate of a monorepo has its own baselines.
        gate = hashlib.sha256(f"{self.repo.prefix}\0{self.config or ''}".encode()).hexdigest()[:8]
        return self.repo.git_path("--git-common-dir") / "baseline-gate" / gate

    def path(self, commit: str) -> Path:
        return self.folder / f"{commit}.json"

    def exact(self, commit: str) -> Snapshot | None:
        return read_snapshot(self.path(commit)) if self.path(commit).exists() else None

    def nearest(self, commit: str) -> Snapshot | None:
        stored = {path.stem for path in self.folder.glob("*.json")}
        if not stored:
            return None
        return next((self.exact(each) for each in self.repo.ancestors(commit, _DEPTH) if each in stored), None)

    def keep(self, snapshot: Snapshot) -> None:
        write_atomically(self.path(snapshot.commit), dump_snapshot(snapshot))
        with suppress(FileNotFoundError):  # another gate is doing the same
            for path in sorted(self.folder.glob("*.json"), key=lambda path: path.stat().st_mtime)[:-_KEPT]:
                path.unlink()
