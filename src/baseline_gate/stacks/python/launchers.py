"""Puts the import hook back on PYTHONPATH where a command such as `PYTHONPATH=src pytest` would drop it."""

import os
import re
import shlex
import shutil
from collections.abc import Collection, Mapping
from pathlib import Path

# Programs that start Python and may be installed apart from the project's environment.
_STARTERS = ("python", "python3", "pytest", "uv", "poetry", "pdm", "hatch", "pipenv")
_LAUNCHER = """#!/bin/sh
hook={hook}
case ":$PYTHONPATH:" in
  *":$hook:"*) ;;
  *) export PYTHONPATH="$hook${{PYTHONPATH:+:$PYTHONPATH}}" ;;
esac
exec {program} "$@"
"""
# Bash reads this before a command. Functions also catch a program that is started by its path, or after `activate`.
_FUNCTIONS = """{restore}
case "$BASH_EXECUTION_STRING" in *PYTHONPATH=*)
  with_import_hook() {{ PYTHONPATH={hook}"${{PYTHONPATH:+:$PYTHONPATH}}" command "$@"; }}
{functions}
esac
"""
_FUNCTION_NAME = re.compile(r"[\w./+-]+", re.ASCII)


def write_launchers(hook: Path, env: Mapping[str, str], prefixes: Collection[Path], folder: Path) -> dict[str, str]:
    """Wrap the Python programs of these environments. Returns the variables that put the wrappers to use.

    `folder` is where commands start in the user's checkout.
    """
    programs = [path for prefix in prefixes for path in prefix.glob("bin/*") if _runs_python(path)]
    names = {*_STARTERS, *(path.name for path in programs)}
    relative = {str(path.relative_to(folder)) for path in programs if path.is_relative_to(folder)}
    spellings = {*names, *map(str, programs), *relative, *(f"./{path}" for path in relative)}
    return {
        "PATH": f"{_write_scripts(hook, env, names)}{os.pathsep}{env.get('PATH', os.defpath)}",
        "BASH_ENV": str(_write_functions(hook, env, spellings)),
    }


def _write_scripts(hook: Path, env: Mapping[str, str], names: Collection[str]) -> Path:
    folder = hook / "bin"
    folder.mkdir()
    for name in names:
        program = shutil.which(name, path=env.get("PATH"))
        if program and Path(program).is_absolute():
            script = _LAUNCHER.format(hook=shlex.quote(str(hook)), program=shlex.quote(program))
            (folder / name).write_bytes(os.fsencode(script))
            (folder / name).chmod(0o755)
    return folder


def _write_functions(hook: Path, env: Mapping[str, str], spellings: Collection[str]) -> Path:
    own = env.get("BASH_ENV")
    text = _FUNCTIONS.format(
        restore=f'BASH_ENV={shlex.quote(own)}; [ ! -r "$BASH_ENV" ] || . "$BASH_ENV"' if own else "unset BASH_ENV",
        hook=shlex.quote(str(hook)),
        functions="\n".join(
            f'  function {name} {{ with_import_hook {name} "$@"; }}'
            for name in sorted(filter(_FUNCTION_NAME.fullmatch, spellings))
        ),
    )
    (hook / "functions.sh").write_bytes(os.fsencode(text))
    return hook / "functions.sh"


def _runs_python(program: Path) -> bool:
    if program.name.startswith("python"):
        return True
    try:
        with program.open("rb") as file:
            first_line = file.readline(1000)
    except OSError:
        return False
    return first_line.startswith(b"#!") and b"python" in first_line
