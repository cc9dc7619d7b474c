"""Wire models: the public shapes of the JSON report and the snapshot, apart from the gate's own types.

A field is public only once it is declared here. Values are copied by name, so where the gate's own field has another
name or shape, the conversion passes it explicitly.
"""

from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")


def to_wire(value: Any, model: type[T], /, **explicit: Any) -> T:
    """Build a wire model from one of the gate's values."""
    names = model.__dataclass_fields__  # type: ignore[attr-defined]
    return model(**{name: getattr(value, name) for name in names if name not in explicit}, **explicit)


def from_wire(record: Any, cls: type[T], /, *, without: tuple[str, ...] = (), **explicit: Any) -> T:
    """Build one of the gate's values from a wire model. `without` names the fields that `cls` calls otherwise."""
    names = [name for name in record.__dataclass_fields__ if name not in explicit and name not in without]
    return cls(**{name: getattr(record, name) for name in names}, **explicit)


def optional(convert: Callable[..., T], value: object, *args: object) -> T | None:
    """Convert a value that may be None, which stays None."""
    return None if value is None else convert(value, *args)
