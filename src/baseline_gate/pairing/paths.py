"""Resolves the paths that tools write against the files of the repository."""

import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property
from urllib.parse import unquote

from baseline_gate.source.paths import inside_third_party, is_third_party, language_of

_DRIVE = re.compile(r"^/?[A-Za-z]:/")


class Resolver:
    """`root` is the checkout's absolute path, and `folder` the working directory inside it."""

    def __init__(self, tracked: Collection[str], root: str = "", folder: str = "") -> None:
        self._tracked = tracked
        self._root = f"{root}/"
        self._folder = folder

    def resolve(self, written: str, roots: Sequence[str] = (), near: str = "") -> str:
        """The tracked file that `written` means; else a name for it that is the same in every checkout.

        `roots` are the report's own source folders; `near` is where the report lies, which settles ties.
        """
        if not self._folder and written in self._tracked and all(root in (".", self._root[:-1]) for root in roots):
            return written
        path = _normalized(written)
        under_roots = [self._from_root(posixpath.join(_normalized(root), path)) for root in roots]
        for option in (*under_roots, self._from_root(path), path):
            if option in self._tracked:
                return option
        if path.startswith(self._root) and not is_third_party(path):
            return self._from_root(path)
        matches = list(filter(None, (self._by_ending(option, near) for option in (*under_roots, path))))
        return max(matches, key=lambda match: match[0])[1] if matches else self._from_root(path)

    def _from_root(self, path: str) -> str:
        if path.startswith("/"):
            return posixpath.normpath(path).removeprefix(self._root)
        return posixpath.normpath(posixpath.join(self._folder, path))

    def _by_ending(self, path: str, near: str) -> tuple[int, str] | None:
        """The file that shares the longest ending with a path from another machine, and that ending's length."""
        pieces = unicodedata.normalize("NFC", path).split("/")
        # An installed copy of the project counts, but a dependency's `x/index.js` is not our `index.js`.
        shortest = inside_third_party(path).count("/") + 1
        is_import_path = bool(language_of(path).package_test_suffix)  # which starts with a name that is no folder
        for size in range(len(pieces), shortest - 1, -1):
            ending = "/".join(pieces[-size:])
            options = self._endings.get(ending, [])
            if size == 1 and len(pieces) > 1 and not is_import_path:
                options = [option for option in options if option == self._from_root(ending) or "/" not in option]
            if options:
                chosen = _nearest(options, ending, near or f"{self._folder}/")
                return (size, chosen) if chosen else None
        return None

    @cached_property
    def _endings(self) -> dict[str, list[str]]:
        endings = defaultdict(list)
        for path in self._tracked:
            pieces = unicodedata.normalize("NFC", path).split("/")
            for start in range(len(pieces)):
                endings["/".join(pieces[start:])].append(path)
        return endings


def _nearest(options: Sequence[str], ending: str, near: str) -> str | None:
    """The option that shares most folders with `near`, then the one that is `ending` whole; None in a tie."""

    def rank(option: str) -> tuple[int, bool]:
        prefix = posixpath.commonprefix([option, near])
        shared = prefix[: prefix.rfind("/") + 1]
        return shared.count("/"), option.removeprefix(shared) == ending

    if len(options) == 1:
        return options[0]
    first, second = sorted(options, key=rank, reverse=True)[:2]
    return first if rank(first) > rank(second) else None


def _normalized(path: str) -> str:
    if path.startswith("file:"):
        path = "/" + unquote(path.removeprefix("file:")).lstrip("/")
    elif "%" in path:  # SARIF escapes relative paths too
        path = unquote(path)
    return posixpath.normpath(_DRIVE.sub("/", path.strip().replace("\\", "/")))
