"""The files of a repository that a command or a script names."""

import posixpath
import re
from collections.abc import Collection, Iterable

from baseline_gate.model.config import Check
from baseline_gate.model.diff import Tree
from baseline_gate.model.probes import case_path
from baseline_gate.source.paths import is_code

_WORD = re.compile(r"""[^\s"'`=;&|<>(),$]+""")
_QUOTED = re.compile(r"""["']([^"'\n]+)["']""")
_FROM = re.compile(r"^\s*from\s+([\w.]+)\s+import\s+\(?([\w, ]*)|^\s*import\s+([\w., ]+)$", re.MULTILINE)


def scorer_files(check: Check, folder: str, tree: Tree) -> set[str]:
    """List what the scorer's command names, and what that imports or quotes, short of the program under test."""
    pending = named_by_command(check.score or "", folder, tree.paths)
    others = {case_path(folder, check.cases or ""), *named_by_command(check.run or "", folder, tree.paths)}
    found: set[str] = set()
    while pending:
        path = pending.pop()
        found.add(path)
        if is_code(path) or path.endswith(".sh"):
            pending |= named_by_script(path, "\n".join(tree.lines(path)), folder, tree.paths) - found - others
    return found


def named_by_command(command: str, folder: str, paths: Collection[str]) -> set[str]:
    """Its words that are files, and the module after `-m`."""
    folders = [folder, *(posixpath.join(folder, name) for name in re.findall(r"\bcd\s+([\w./-]+)", command))]
    modules = [name for module in re.findall(r"-m\s+([\w.]+)", command) for name in _module_files(module)]
    words = [word.removeprefix("/") for word in _WORD.findall(command)]  # what follows $PWD
    return _existing([*words, *_QUOTED.findall(command), *modules], folders, paths)


def named_by_script(path: str, text: str, folder: str, paths: Collection[str]) -> set[str]:
    """The files that it quotes, such as a rubric, and the modules that it imports."""
    names = _WORD.findall(text) if path.endswith(".sh") else _QUOTED.findall(text)
    names += [name + ending for name in names if name.startswith(".") for ending in (".js", ".ts")]
    for package, members, plain in _FROM.findall(text) if path.endswith(".py") else ():
        inner = [f"{package}.{member}" for member in re.findall(r"\w+", members)]
        names += [name for module in (package, *inner, *re.findall(r"[\w.]+", plain)) for name in _module_files(module)]
    return _existing(names, [posixpath.dirname(path), folder], paths)


def _module_files(module: str) -> list[str]:
    stem = module.strip(".").replace(".", "/")
    endings = (".py", "/__init__.py", "/__main__.py")
    return [f"{root}{stem}{ending}" for root in ("", "src/") for ending in endings] if stem else []


def _existing(names: Iterable[str], folders: Collection[str], paths: Collection[str]) -> set[str]:
    options = (posixpath.normpath(posixpath.join(folder, name)) for name in names for folder in folders)
    return {path for path in options if path in paths}
