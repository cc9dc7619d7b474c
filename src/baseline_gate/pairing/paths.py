"""Resolves the paths that tools write against the files of the repository."""

import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property, lru_cache
from urllib.parse import unquote

from baseline_gate.model.scratch import in_own_project
from baseline_gate.source.import_paths import ImportPaths
from baseline_gate.source.paths import inside_third_party, is_third_party, language_of

_DRIVE = re.compile(r"^/?[A-Za-z]:/")
_WORD = re.compile(r"[^/.]+")


class Resolver:
    """Finds the tracked file that a report means.

    `root` is the checkout's absolute path, `folder` the working directory inside it, and `lines` reads a file.
    In each method, `roots` are the report's own source folders and `near` is the report's path.
    """

    def __init__(
        self,
        tracked: Collection[str],
        root: str = "",
        folder: str = "",
        lines: Callable[[str], Sequence[str]] = lambda path: (),
    ) -> None:
        self._tracked = tracked
        self._root = f"{root}/"
        self._folder = folder
        self._lines = lines
        self._import_paths = ImportPaths(tracked, lines)

    def entering(self, folder: str) -> "Resolver":
        """The resolver for a command that first changes to this folder."""
        if not folder or folder.startswith("/"):
            return self
        inner = posixpath.normpath(posixpath.join(self._folder, folder))
        return Resolver(self._tracked, self._root[:-1], "" if inner == "." else inner, self._lines)

    def resolve(self, written: str, roots: Sequence[str] = (), near: str = "") -> str:
        """The tracked file that `written` means; else a name for it that is the same in every checkout."""
        options = self.exact(written, roots, near) or self.similar(written, roots, near)
        return options[0] if len(options) == 1 else self._from_root(_normalized(written))

    def exact(self, written: str, roots: Sequence[str] = (), near: str = "", home: str | None = None) -> list[str]:
        """The tracked files that `written` spells out in full. There are several where several roots hold one.

        A relative path starts at `home`, else at a folder that holds the report, else at the working directory.
        """
        path = written if written in self._tracked else _normalized(written)  # a name may hold a % or a backslash
        imported = self._import_paths.local(path) if language_of(path).import_root else None
        if imported and imported in self._tracked and path not in self._tracked:
            return [imported]
        folders = [*_folders_around(near, self._folder), self._folder, ""]
        for spellings in (_under(roots, path), [path]) if roots else ([path],):
            for folder in folders if home is None else [home, *folders]:
                options = [self._from_root(spelling, folder) for spelling in spellings]
                found = [option for option in dict.fromkeys(options) if option in self._tracked]
                if found:
                    return found
        return []

    def similar(self, written: str, roots: Sequence[str] = (), near: str = "") -> list[str]:
        """The tracked files that fit best a path from another machine, a package's name or an installed copy."""
        path = _normalized(written)
        if path.startswith(self._root) and not is_third_party(path):
            return []
        matches = [self._by_ending(spelling, near) for spelling in (*_under(roots, path), path)]
        # Each root whose own name is part of a match is as good as any other.
        wanted = min(max(size for size, _ in matches), path.count("/") + 2)
        return sorted({option for size, options in matches if size >= wanted for option in options})

    def is_outside(self, written: str) -> bool:
        """Whether the path leads out of the checkout, to something other than an installed package."""
        path = _normalized(written)
        return path.startswith(("/", "../")) and not path.startswith(self._root) and not is_third_party(path)

    def home(self, paths: Iterable[str], near: str) -> str | None:
        """The folder that all of one report's relative paths start from, where the repository's files show it."""
        homes: set[str] | None = None
        for path in map(_normalized, paths):
            fitting = {home for home in homes or () if posixpath.join(home, path) in self._tracked}
            if fitting:
                homes = fitting
            elif path in self._endings:
                if homes:
                    return None  # the report is merged from several packages
                homes = {option.removesuffix(path).rstrip("/") for option in self._endings[path]}
        if not homes:
            return None
        if len(homes) == 1:
            return homes.pop()
        # Reports that are gathered in one place tend to be named for their packages, as in coverage/ui/lcov.info.
        words = _WORD.findall(near)
        named = [home for home in homes if posixpath.basename(home) in words]
        preferred = [*_folders_around(near, self._folder), *(named if len(named) == 1 else ()), self._folder, ""]
        return next((home for home in preferred if home in homes), None)

    def _from_root(self, path: str, folder: str | None = None) -> str:
        if path.startswith("/"):
            return posixpath.normpath(path).removeprefix(self._root)
        folder = self._folder if folder is None else folder
        return posixpath.normpath(f"{folder}/{path}" if folder else path)

    def _by_ending(self, path: str, near: str) -> tuple[int, list[str]]:
        """The length of the longest ending that files share with a path, and the nearest of those files."""
        near = near or f"{self._folder}/"
        pieces = unicodedata.normalize("NFC", path).split("/")
        language = language_of(path)
        is_package_path = bool(language.package_line) and not path.startswith("/")
        if is_package_path and path not in self._endings:
            declared = [option for option in self._endings.get(pieces[-1], []) if self._package_path(option) == path]
            if declared:
                return len(pieces), _nearest(declared, path, near)
        # An installed copy of the project counts, but a dependency's `x/index.js` is not our `index.js`.
        shortest = inside_third_party(path).count("/") + 1
        is_import_path = bool(language.package_test_suffix)  # which starts with a name that is no folder
        for size in range(len(pieces), shortest - 1, -1):
            ending = "/".join(pieces[-size:])
            options = self._endings.get(ending, [])
            if is_package_path and size < len(pieces):
                options = [option for option in options if f"/{path}".endswith(f"/{self._package_path(option)}")]
            elif size == 1 and len(pieces) > 1 and not is_import_path:
                options = [option for option in options if option == self._from_root(ending) or "/" not in option]
            if options:
                return size, _nearest(options, ending, near)
        return 0, []

    def _package_path(self, path: str) -> str:
        """Where the file would lie if its folders followed the package that it declares."""
        declarations = map(re.compile(language_of(path).package_line).match, self._lines(path))
        names = [name for found in declarations if found for name in found[1].replace("`", "").split(".")]
        return "/".join([*names, posixpath.basename(path)])

    @cached_property
    def _endings(self) -> dict[str, list[str]]:
        endings = defaultdict(list)
        for path in self._tracked:
            pieces = unicodedata.normalize("NFC", path).split("/")
            for start in range(len(pieces)):
                endings["/".join(pieces[start:])].append(path)
        return dict(endings)


@lru_cache(maxsize=16)  # asked for each path in the report
def _folders_around(report: str, working_directory: str) -> Sequence[str]:
    """The folders that hold a report and not the working directory, innermost first."""
    folders = []
    folder = "" if report.startswith("/") else posixpath.dirname(in_own_project(report))
    while folder and not f"{working_directory}/".startswith(f"{folder}/"):
        folders.append(folder)
        folder = posixpath.dirname(folder)
    return folders


def _under(roots: Sequence[str], path: str) -> list[str]:
    return [posixpath.normpath(posixpath.join(_normalized(root), path)) for root in roots]


def _nearest(options: Sequence[str], ending: str, near: str) -> list[str]:
    """The options that share most folders with `near`; of those, the one that is `ending` whole, if any."""

    def rank(option: str) -> tuple[int, bool]:
        prefix = posixpath.commonprefix([option, near])
        shared = prefix[: prefix.rfind("/") + 1]
        return shared.count("/"), option.removeprefix(shared) == ending

    ranks = {option: rank(option) for option in options}
    best = max(ranks.values())
    return [option for option in options if ranks[option] == best]


@lru_cache(maxsize=64)  # a report's roots come again with each of its paths
def _normalized(path: str) -> str:
    if path.startswith("file:"):
        path = "/" + unquote(path.removeprefix("file:")).lstrip("/")
    elif "%" in path:  # SARIF escapes relative paths too
        path = unquote(path)
    return posixpath.normpath(_DRIVE.sub("/", path.strip().replace("\\", "/")))
