"""Resolves the paths that tools write against the files of the repository."""

import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache, cached_property
from urllib.parse import unquote

from pathspec import GitIgnoreSpec

from baseline_gate.model.errors import ConfigError

_DRIVE = re.compile(r"^/?[A-Za-z]:/")
_DEPENDENCIES = re.compile(r"(?:^|.*/)(?:node_modules|site-packages|dist-packages|vendor)/")
_TEST_FILE = re.compile(
    r"(?:^|/)(?:tests?|__tests__|specs?|testdata|e2e|\w+Test|\w+\.Tests?)/"
    r"|(?:^|/)(?:test_[^/]*|tests?\.\w+|conftest\.py)$|(?:[._](?:tests?|spec)|[a-z0-9](?:Tests?|IT|Spec))\.\w+$"
)
_SOURCE_FILE = re.compile(r"\.(?:py|[cm]?[jt]sx?|go|rs|java|kt|scala|cs|fs|rb|php|swift|dart|exs?|c|cc|cpp|cxx|vue)$")


@cache  # asked of every file, on both sides
def is_test(path: str) -> bool:
    return bool(_TEST_FILE.search(path))


@cache
def is_code(path: str) -> bool:
    return bool(_SOURCE_FILE.search(path))


def matcher(globs: Iterable[str], folder: str = "") -> Callable[[str], bool]:
    """Matches like .gitignore, from the repository's root or from `folder`."""
    try:
        spec = GitIgnoreSpec.from_lines(
            "/" + posixpath.normpath(posixpath.join(folder, glob)) if glob.startswith(("./", "../")) else glob
            for glob in globs
        )
    except ValueError as error:
        raise ConfigError(f"{error}. Write globs as in .gitignore, such as src/**.") from None
    return lambda path: spec.match_file(path) or bool(folder and spec.match_file(path.removeprefix(f"{folder}/")))


class Resolver:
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
        path = _normal(written)
        full = [self._inside(posixpath.join(_normal(root), path)) for root in roots]
        options = [*full, self._inside(path), path]
        exact = next((option for option in options if option in self._tracked), None)
        if exact or (path.startswith(self._root) and not _DEPENDENCIES.match(path)):
            return exact or self._inside(path)
        found = [match for option in (*full, path) if (match := self._by_ending(option, near))]
        return max(found, key=lambda match: match[0])[1] if found else self._inside(path)

    def _inside(self, path: str) -> str:
        if path.startswith("/"):
            return posixpath.normpath(path).removeprefix(self._root)
        return posixpath.normpath(posixpath.join(self._folder, path))

    def _by_ending(self, path: str, near: str) -> tuple[int, str] | None:
        """The file that shares the longest ending with a path from another machine, package or sub-project."""
        pieces = unicodedata.normalize("NFC", path).split("/")
        # An installed copy of the project counts, but `node_modules/x/index.js` is not our `index.js`.
        installed = _DEPENDENCIES.match(path)
        shortest = path[installed.end() :].count("/") + 1 if installed else 1
        for size in range(len(pieces), shortest - 1, -1):
            ending = "/".join(pieces[-size:])
            options = self._endings.get(ending, [])
            if size == 1 and len(pieces) > 1 and not path.endswith(".go"):  # a Go module's name is no folder
                options = [option for option in options if option == self._inside(ending) or "/" not in option]
            if options:
                chosen = nearest_to(options, ending, near or f"{self._folder}/")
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


def nearest_to(options: Sequence[str], ending: str, near: str) -> str | None:
    """The option that shares most folders with `near`, then the one that is `ending` whole; None in a tie."""

    def rank(option: str) -> tuple[int, bool]:
        shared = posixpath.commonprefix([option, near]).rpartition("/")
        rest = option.removeprefix(shared[0] + shared[1])
        return shared[0].count("/") + len(shared[1]), rest == ending

    if len(options) == 1:
        return options[0]
    first, second = sorted(options, key=rank, reverse=True)[:2]
    return first if rank(first) > rank(second) else None


def _normal(path: str) -> str:
    if path.startswith("file:"):
        path = "/" + unquote(path.removeprefix("file:")).lstrip("/")
    elif "%" in path:  # SARIF escapes relative paths too
        path = unquote(path)
    return posixpath.normpath(_DRIVE.sub("/", path.strip().replace("\\", "/")))
