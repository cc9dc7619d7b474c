"""The files of a commit, and the diff between two."""

import subprocess
import threading
import weakref
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

from baseline_gate.formats.encoding import decode
from baseline_gate.formats.git_diff import read_diff
from baseline_gate.model.diff import Diff, FileChange
from baseline_gate.workspace.environments import is_manifest
from baseline_gate.workspace.git import GIT, SUBMODULE_MODE, Repo

_MAX_SOURCE = 4 << 20
_RENAME_LIMIT = 5000  # files; git's search for edited renames is quadratic
_FILES_PER_COMMAND = 200
_FEW_FILES = 20  # are read faster one by one than by another command
IDENTITY = {
    f"GIT_{role}_{key}": value
    for role in ("AUTHOR", "COMMITTER")
    for key, value in (("NAME", "baseline-gate"), ("EMAIL", "baseline-gate@localhost"))
}


class GitTree:
    """The files of a commit. They are read through one long-lived `git cat-file`, as there may be thousands."""

    def __init__(self, repo: Repo, commit: str) -> None:
        self.repo = repo
        self.commit = commit
        self._lines: dict[str, Sequence[str]] = {}
        self._texts: dict[str, str] = {}
        self._lock = threading.Lock()

    @cached_property
    def entries(self) -> dict[str, str]:
        """Path to "MODE TYPE ID"."""
        rows = self.repo.git("ls-tree", "-r", "-z", "--full-tree", self.commit).split("\0")[:-1]
        return {path: entry for entry, _, path in (row.partition("\t") for row in rows)}

    @property
    def paths(self) -> dict[str, str]:
        return self.entries

    @property
    def submodules(self) -> dict[str, str]:
        """Path to commit."""
        return {path: entry.split()[2] for path, entry in self.entries.items() if entry.startswith(SUBMODULE_MODE)}

    def exact_name(self, path: str) -> bytes:
        """A path as git stores it. `paths` spell the bytes that are not UTF-8 as a replacement character."""
        if "\ufffd" in path:
            for name in self.repo.raw("ls-tree", "-r", "-z", "--full-tree", "--name-only", self.commit).split(b"\0"):
                if name.decode(errors="replace") == path:
                    return name
        return path.encode()

    def read(self, path: str) -> bytes | None:
        object_id = self._blob(path)
        if object_id is None:
            return None
        self._download([object_id])
        with self._lock:
            reader = self._reader
            assert reader.stdin and reader.stdout
            reader.stdin.write(f"{object_id}\n".encode())
            reader.stdin.flush()
            header = reader.stdout.readline().split()
            return reader.stdout.read(int(header[2]) + 1)[:-1] if len(header) == 3 else None

    def lines(self, path: str) -> Sequence[str]:
        if path not in self._lines:
            text = self._texts[path] if path in self._texts else _text(self.read(path) or b"")
            self._lines[path] = text.split("\n") if text else ()
        return self._lines[path]

    def texts(self, paths: Collection[str]) -> dict[str, str]:
        if unread := [path for path in paths if path not in self._texts]:
            self._texts |= self._read_texts(unread)
        return {path: self._texts[path] for path in paths}

    def _read_texts(self, paths: Collection[str]) -> dict[str, str]:
        blobs = {path: object_id for path in paths if (object_id := self._blob(path))}
        self._download(blobs.values())
        if len(blobs) <= _FEW_FILES:
            return {path: _text(self.read(path) or b"") for path in paths}
        output = self.repo.raw("cat-file", "--batch", "--buffer", stdin="\n".join(blobs.values()).encode())
        texts, start = dict.fromkeys(paths, ""), 0
        for path in blobs:
            end = output.index(b"\n", start)
            header, start = output[start:end].split(), end + 1
            if len(header) == 3:  # else the object is missing
                texts[path] = _text(output[start : start + int(header[2])])
                start += int(header[2]) + 1
        return texts

    def _blob(self, path: str) -> str | None:
        """The id of a file's content. None for a submodule, or where there is no such file."""
        if path not in self.entries:
            return None
        _, kind, object_id = self.entries[path].split()
        return object_id if kind == "blob" else None

    def _download(self, object_ids: Iterable[str]) -> None:
        """Fetches those of these files that a partial clone lacks. `git cat-file` would ask for them one by one."""
        if self.repo.promisor is None:
            return
        with self._lock:
            wanted = self._missing.intersection(object_ids)
            if wanted:
                options = ["--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--stdin"]
                fetch = ["-c", "fetch.negotiationAlgorithm=noop", "fetch", "--filter=blob:none", *options]
                self.repo.git(*fetch, self.repo.promisor, stdin="\n".join(wanted).encode())
                self._missing.difference_update(wanted)

    @cached_property
    def _missing(self) -> set[str]:
        rows = self.repo.git("rev-list", "--objects", "--missing=print", "--quiet", f"{self.commit}^{{tree}}").split()
        return {row.removeprefix("?") for row in rows}

    @cached_property
    def _reader(self) -> "subprocess.Popen[bytes]":
        pipe = subprocess.PIPE
        options = self.repo.host.spawn_options()
        reader = subprocess.Popen([*GIT, "cat-file", "--batch"], cwd=self.repo.root, stdin=pipe, stdout=pipe, **options)
        weakref.finalize(self, reader.communicate)
        return reader


def _text(data: bytes) -> str:
    if len(data) > _MAX_SOURCE or b"\0" in data:
        return ""
    return decode(data)


def manifests(tree: GitTree) -> dict[str, str]:
    """The files and submodules that decide what gets installed."""
    return {path: entry for path, entry in tree.entries.items() if is_manifest(path)} | tree.submodules


def diff_between(old: GitTree, new: GitTree) -> Diff:
    changes = _changes(old, new)
    # An attribute such as `-diff` makes git call a text file binary, and show none of its lines.
    blank = [change for change in changes if not change.hunks and _is_edited_text(change, old, new)]
    shown: dict[tuple[str | None, str | None], FileChange] = {}
    for start in range(0, len(blank), _FILES_PER_COMMAND):
        batch = blank[start : start + _FILES_PER_COMMAND]
        paths = [f":(top,literal){path}" for change in batch for path in (change.old, change.new) if path]
        shown |= {(change.old, change.new): change for change in _changes(old, new, "--text", "--", *paths)}
    return Diff([shown.get((change.old, change.new), change) for change in changes], old, new)


def _changes(old: GitTree, new: GitTree, *more: str) -> list[FileChange]:
    options = ["-r", "-z", "--patch-with-raw", "-U0", "-M", f"-l{_RENAME_LIMIT}", "--patience", "--no-ext-diff"]
    words = ["diff-tree", *options, "--no-textconv", old.commit, new.commit, *more]
    return read_diff(new.repo.git(*words, env={"GIT_DIFF_OPTS": ""}))


def _is_edited_text(change: FileChange, old: GitTree, new: GitTree) -> bool:
    sides = [(tree, path) for tree, path in ((old, change.old), (new, change.new)) if path]
    if len(sides) == 2 and len({tree.entries.get(path) for tree, path in sides}) == 1:  # it only moved
        return False
    return all(tree.lines(path) or tree.read(path) == b"" for tree, path in sides)
