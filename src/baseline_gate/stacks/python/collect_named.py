"""A pytest plugin: of a file that is named only through some of its tests, it collects those alone.

pytest itself builds every case of the file first, which can take longer than the named tests do.
It runs in the project's own Python, from 3.7 on.
"""

from __future__ import annotations

from pathlib import Path
from typing import Any

_named: dict[Path, set[str]] = {}  # a file -> the functions and classes of it that are asked for


def pytest_collection(session: Any) -> None:
    arguments = [argument.partition("[")[0].split("::") for argument in session.config.args]
    whole = {Path(path).resolve() for path, *names in arguments if not names}
    for path, *names in arguments:
        file = Path(path).resolve()
        if whole.isdisjoint([file, *file.parents]):
            _named.setdefault(file, set()).add(names[0])


def pytest_pycollect_makeitem(collector: Any, name: str) -> list[Any] | None:
    """An empty list collects nothing, and None leaves the name to pytest."""
    names = _named.get(getattr(collector, "path", Path()))
    is_in_module = getattr(collector, "cls", None) is None
    return [] if names and is_in_module and name not in names else None
