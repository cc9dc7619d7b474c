"""Trees and diffs in memory, with the hunks and renames that git would find."""

import textwrap
from collections import Counter
from difflib import SequenceMatcher

from baseline_gate.formats.encoding import decode
from baseline_gate.model.diff import Diff, FileChange, Hunk

RENAME_SIMILARITY = 0.5  # git's default


class MemoryTree:
    def __init__(self, files=None):
        """Text is dedented, bytes are kept as they are, and None leaves a file out, as in `Project.write`."""
        self.paths = {
            path: content if isinstance(content, bytes) else textwrap.dedent(content).lstrip("\n").encode()
            for path, content in sorted((files or {}).items())
            if content is not None
        }

    def text(self, path):
        data = self.paths.get(path, b"")
        return "" if b"\0" in data else decode(data)

    def lines(self, path):
        text = self.text(path)
        return text.split("\n") if text else ()

    def texts(self, paths):
        return {path: self.text(path) for path in paths}


def diff_of(old, new):
    renames = _renames(old, new)
    ends = [(renames.get(path, path if path in old.paths else None), path) for path in new.paths]
    ends += [(path, None) for path in old.paths if path not in new.paths and path not in renames.values()]
    changes = [
        FileChange(before, after, _hunks(old.paths.get(before, b""), new.paths.get(after, b"")))
        for before, after in ends
        if before != after or old.paths[before] != new.paths[after]
    ]
    return Diff(sorted(changes, key=lambda change: change.name), old, new)


def _renames(old, new):
    """New path to old path, the most similar pairs first."""
    candidates = [
        (_similarity(old.paths[before], new.paths[after]), before, after)
        for before in sorted(old.paths.keys() - new.paths.keys())
        for after in sorted(new.paths.keys() - old.paths.keys())
    ]
    renames = {}
    for similarity, before, after in sorted(candidates, key=lambda candidate: -candidate[0]):
        if similarity >= RENAME_SIMILARITY and after not in renames and before not in renames.values():
            renames[after] = before
    return renames


def _similarity(before, after):
    """The share of the larger file's bytes that lie in lines of both."""
    if before == after:
        return 1
    shared = Counter(before.splitlines(keepends=True)) & Counter(after.splitlines(keepends=True))
    return sum(map(len, shared.elements())) / max(len(before), len(after))


def _hunks(before, after):
    if b"\0" in before + after:
        return []
    old, new = before.splitlines(keepends=True), after.splitlines(keepends=True)
    return [
        Hunk(old_start + 1, new_start + 1, _decoded(old[old_start:old_end]), _decoded(new[new_start:new_end]))
        for tag, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes()
        if tag != "equal"
    ]


def _decoded(lines):
    return [line.removesuffix(b"\n").decode(errors="surrogateescape") for line in lines]
