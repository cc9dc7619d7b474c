"""Runs as `sitecustomize` in the project's own Python, of any version, when that starts in a worktree.

An install of the project points at the user's checkout, or is a copy of it. Left alone, it would make the base pass
or fail with the change's code. This sends such imports to the same path in the worktree.
"""

# pathlib would slow down the start of every Python.
# ruff: noqa: PTH110, PTH112, PTH118, PTH123, PTH208

import os.path
import sys
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import module_from_spec, spec_from_file_location

_HOME = __file__.rpartition(os.sep)[0]
_CHECKOUT = os.environ.get("BASELINE_GATE_CHECKOUT", "") + os.sep
_WORKTREE = os.environ.get("BASELINE_GATE_WORKTREE", "") + os.sep
# An interpreter or a virtual environment may lie inside the checkout.
_LIBRARIES = tuple(os.path.realpath(prefix) + os.sep + "lib" + os.sep for prefix in (sys.prefix, sys.base_prefix))


def _twin(path: str) -> str:
    real = os.path.realpath(path) + os.sep
    if not real.startswith(_CHECKOUT) or real.startswith((_WORKTREE, *_LIBRARIES)) or "-packages" + os.sep in real:
        return path
    return os.path.normpath(_WORKTREE + real[len(_CHECKOUT) :])


def _present(path: str) -> str:
    """A folder with no twin stays, as it may hold links into the project. `_Finder` sees what comes out of it."""
    return _twin(path) if os.path.exists(_twin(path)) else path


class _Finder:
    """Wraps the import hooks that some editable installs use in place of a search path."""

    @classmethod
    def find_spec(cls, name: str, path: "list[str] | None" = None, target: None = None) -> "ModuleSpec | None":
        # Only those behind it: another wrapper in front would call this one again.
        behind = sys.meta_path[[id(finder) for finder in sys.meta_path].index(id(cls)) + 1 :]
        specs = (finder.find_spec(name, path, target) for finder in behind if hasattr(finder, "find_spec"))
        spec = next(filter(None, specs), None)
        if spec is None or not spec.has_location or spec.origin is None or _twin(spec.origin) == spec.origin:
            return spec
        if not os.path.exists(_twin(spec.origin)):
            raise ModuleNotFoundError("No module named " + repr(name), name=name)
        return spec_from_file_location(name, _twin(spec.origin))


def _copied_projects(site: str) -> "list[str]":
    """The worktree's source folders for what `pip install .` copied from the checkout into `site`."""
    folders = []
    for name in os.listdir(site):
        record = os.path.join(site, name, "direct_url.json")
        if not (name.endswith(".dist-info") and os.path.exists(record)):
            continue
        import json
        from urllib.parse import unquote

        with open(record, encoding="utf-8") as file:
            origin = json.load(file)
        source = unquote(origin.get("url", "")).partition("file://")[2]
        if source and _twin(source) != source and not origin.get("dir_info", {}).get("editable"):
            project = _twin(source.partition("/dist/")[0] if "archive_info" in origin else source)
            folders.append(os.path.join(project, "src") if os.path.isdir(os.path.join(project, "src")) else project)
    return folders


def _install() -> None:
    sys.path[:] = [_present(entry) for entry in sys.path if entry != _HOME]
    sites = [entry for entry in sys.path if entry.endswith("-packages") and os.path.isdir(entry)]
    try:
        for site in sites:
            sys.path[sys.path.index(site) : sys.path.index(site)] = _copied_projects(site)
        # Tells the gate that this ran, and which environments the worktree's commands use.
        with open(os.path.join(_HOME, "sites"), "a", encoding="utf-8") as file:
            file.write("\n".join([*sites, ""]) + "\n")
    except (OSError, ValueError):
        pass
    sys.meta_path.insert(0, _Finder)  # type: ignore[arg-type]
    shadowed = PathFinder.find_spec("sitecustomize")
    if shadowed and shadowed.loader:
        shadowed.loader.exec_module(module_from_spec(shadowed))


if __name__ == "sitecustomize" and "BASELINE_GATE_WORKTREE" in os.environ:
    _install()
