"""The files of a repository that a command or a script names."""

import posixpath
import re
from collections.abc import Collection, Iterable

from baseline_gate.source.paths import language_of
from baseline_gate.stacks import STACKS
from baseline_gate.stacks.common import SHELL_WORD

_QUOTED = re.compile(r"""["']([^"'\n]+)["']""")


def is_script(path: str) -> bool:
    """Whether the file can load other files."""
    language = language_of(path)
    return language.is_code or language.paths_in_script is not None


def named_by_command(command: str, folder: str, paths: Collection[str]) -> set[str]:
    """The words of a shell command that are files, and the files of the modules that it runs."""
    folders = [folder, *(posixpath.join(folder, name) for name in re.findall(r"\bcd\s+([\w./-]+)", command))]
    words = [word.removeprefix("/") for word in SHELL_WORD.findall(command)]  # what follows $PWD
    modules = [path for stack in STACKS for language in stack.languages for path in language.paths_in_command(command)]
    return _existing([*words, *_QUOTED.findall(command), *modules], folders, paths)


def named_by_script(path: str, text: str, folder: str, paths: Collection[str]) -> set[str]:
    """The files that a script quotes, such as a rubric, and those that it imports."""
    find_imports = language_of(path).paths_in_script
    imported = find_imports(text) if find_imports else ()
    return _existing([*_QUOTED.findall(text), *imported], [posixpath.dirname(path), folder], paths)


def _existing(names: Iterable[str], folders: Collection[str], paths: Collection[str]) -> set[str]:
    options = (posixpath.normpath(posixpath.join(folder, name)) for name in names for folder in folders)
    return {path for path in options if path in paths}
