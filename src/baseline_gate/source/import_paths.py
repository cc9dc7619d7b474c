"""Turns an import path into a path of the repository, by the manifests that give their folders a name."""

import posixpath
import re
from collections.abc import Callable, Collection, Sequence
from functools import cached_property

from baseline_gate.source.paths import is_third_party
from baseline_gate.stacks import STACKS


class ImportPaths:
    def __init__(self, tracked: Collection[str], lines: Callable[[str], Sequence[str]]) -> None:
        self._tracked = tracked
        self._lines = lines

    def local(self, import_path: str) -> str | None:
        """The file or folder that an import path means, if it starts with the name of one folder."""
        name = import_path
        while name and name not in self._folders:
            name = name.rpartition("/")[0]
        if not name or len(self._folders[name]) > 1:
            return None
        return f"{self._folders[name][0]}{import_path.removeprefix(name)}".removeprefix("/")

    @cached_property
    def _folders(self) -> dict[str, list[str]]:
        folders: dict[str, list[str]] = {}
        for root in filter(None, (language.import_root for stack in STACKS for language in stack.languages)):
            manifests = [path for path in self._tracked if f"/{path}".endswith(f"/{root.manifest}")]
            for path in manifests:
                declared = re.search(root.name, "\n".join(self._lines(path)), re.MULTILINE)
                if declared and not is_third_party(path):
                    folders.setdefault(declared[1], []).append(posixpath.dirname(path))
        return folders
