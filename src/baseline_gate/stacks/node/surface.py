"""A Node package's public names: what its entry points export."""

import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from baseline_gate.model.diff import Tree
from baseline_gate.stacks.documents import read_json, table
from baseline_gate.stacks.modules import folders
from baseline_gate.stacks.surface import Surface
from baseline_gate.stacks.task_runners import joined

_ENDINGS = (".ts", ".tsx", ".mts", ".js", ".mjs", ".cjs", ".jsx", ".d.ts")
_BUILT = re.compile(r"^(?:dist|lib|build|out)/(?:(?:esm?|cjs|types)/)?")


def _is_open(path: str, source: str, tree: Tree) -> bool:
    """A published package that names no entry point is open as a whole."""
    home = _home(path, tree)
    entries = _entries(path, tree)
    return path in entries or (home is not None and not entries and not _manifest(home, tree).get("private"))


def _entries(path: str, tree: Tree) -> list[str]:
    home = _home(path, tree)
    return [] if home is None else _entries_of(home, tree)


def _home(path: str, tree: Tree) -> str | None:
    return next((folder for folder in folders(path) if joined(folder, "package.json") in tree.paths), None)


@lru_cache(maxsize=256)
def _entries_of(home: str, tree: Tree) -> list[str]:
    """The source files behind the manifest's entry points, which may name their built forms."""
    manifest = _manifest(home, tree)
    named = [each for key in ("exports", "main", "module", "types", "source") for each in _paths(manifest.get(key))]
    stems = [re.sub(r"(?:\.d)?\.[cm]?[jt]sx?$", "", posixpath.normpath(each)) for each in named]
    for options in (
        [*stems, *(_BUILT.sub(start, stem) for stem in stems for start in ("src/", ""))],
        ["", "src", "lib"],
    ):
        files = [
            joined(home, *name) + end for stem in options for name in ([stem], [stem, "index"]) for end in _ENDINGS
        ]
        if found := [file for file in dict.fromkeys(files) if file in tree.paths]:
            return found
    return []


@lru_cache(maxsize=256)
def _manifest(home: str, tree: Tree) -> dict[str, Any]:
    try:
        return table(read_json("\n".join(tree.lines(joined(home, "package.json")))))
    except (ValueError, RecursionError):
        return {}  # its own tool will complain


def _paths(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    for inner in value if isinstance(value, list) else table(value).values():
        yield from _paths(inner)


SURFACE = Surface(is_open=_is_open, entries=_entries)
