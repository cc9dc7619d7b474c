"""Whether tests load files that only a build makes."""

import posixpath
import re

from baseline_gate.stacks.node.package import Package

_IMPORT = re.compile(r"""(?:\bfrom|\brequire|\bimport)\s*\(?\s*["']([^"'\n]+)["']""")
_SOURCE_ENDINGS = ("", ".js", ".mjs", ".cjs", ".json", ".ts", ".tsx", "/index.js", "/index.ts")
_BUILD_FOLDERS = ("dist", "build", "lib", "out", "cjs", "esm", "umd", "distribution")


def tests_load_build(package: Package) -> bool:
    """Whether a test imports from a folder that git does not have, or imports the package and its entry is there."""
    folders = {path.partition("/")[0] for path in package.project.paths}
    for path, text in package.test_sources.items():
        for specifier in set(_IMPORT.findall(text)):
            target = posixpath.normpath(posixpath.join(posixpath.dirname(path), specifier))
            if (target == "." or specifier == package.manifest.get("name")) and is_built(package):
                return True
            folder = target.partition("/")[0]
            if specifier.startswith(".") and folder in _BUILD_FOLDERS and folder not in folders:
                return True
    return False


def members_load_builds(workspace: Package) -> bool:
    """Whether one package of a workspace depends on another that must be built first."""
    built = {member.manifest.get("name") for member in workspace.members if is_built(member)}
    return any(name in built for member in workspace.members for name in member.own_dependencies)


def is_built(package: Package) -> bool:
    """Whether git has none of the files by which the package is imported."""
    entries = _entries(package.manifest.get("exports") or package.manifest.get("main"))
    files = [posixpath.normpath(entry + ending) for entry in entries for ending in _SOURCE_ENDINGS]
    return bool(files) and not package.project.has(*files)


def _entries(value: object) -> list[str]:
    if isinstance(value, dict):
        values = [value["."]] if "." in value else [each for key, each in value.items() if key != "types"]
        return [entry for each in values for entry in _entries(each)]
    return [value] if isinstance(value, str) else []
