"""The ways in which a setting can loosen. Each says how this one did, or gives None."""

import re
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

_LEVELS = {
    name: rank
    for rank, names in enumerate(
        ("off 0 none false allow skip", "warn warning 1 info information basic silent fast", "standard normal")
    )
    for name in names.split()
} | dict.fromkeys(["error", "2", "true", "deny", "forbid", "strict", "all"], 3)


class Edit(NamedTuple):
    old: Sequence[str]  # empty where the key is absent
    new: Sequence[str]
    was_strict: bool  # whether something else in the tool's settings turned this on
    is_strict: bool


Way = Callable[[Edit], str | None]


def longer(edit: Edit) -> str | None:
    """A list of what is left out."""
    return _said("adds", _uncovered(edit.new, edit.old))


def shorter(edit: Edit) -> str | None:
    """A list of what is checked."""
    return _said("drops", _uncovered(edit.old, edit.new))


def narrower(edit: Edit) -> str | None:
    """A list of what is checked, which is everything if there is none; `!` leaves out."""
    old, new = ([value for value in side if not value.startswith("!")] for side in (edit.old, edit.new))
    if added := _uncovered([value for value in edit.new if value.startswith("!")], edit.old):
        return _said("adds", added)
    if not old:
        return _said("limits it to", [value for value in new if not covers(value, "any/file")])
    return _said("drops", _uncovered(old, new)) if new else None


def filtered(edit: Edit) -> str | None:
    """An expression that selects tests. Dropping one of its `and` terms selects more."""
    old, new = ({term for value in side for term in value.split(" and ")} for side in (edit.old, edit.new))
    return _said("selects only", edit.new) if new - old else None


def quieter(edit: Edit) -> str | None:
    """Python's warning filters."""
    added = [value for value in edit.new if value.startswith("ignore") and value not in edit.old]
    dropped = [value for value in edit.old if value.startswith("error") and not {value, "error"} & {*edit.new}]
    return _said("adds", added) or _said("drops", dropped)


def switched_on(edit: Edit) -> str | None:
    return "turned on" if is_on(edit.new) and not is_on(edit.old) else None


def switched_off(edit: Edit) -> str | None:
    was = is_on(edit.old) if edit.old else edit.was_strict and bool(edit.new)
    now = is_on(edit.new) if edit.new else edit.is_strict
    return "turned off" if was and not now else None


def disabled(edit: Edit) -> str | None:
    """A switch that is on unless it says otherwise."""
    return switched_off(edit._replace(was_strict=True, is_strict=True))


def lowered(edit: Edit) -> str | None:
    old, new = _number(edit.old), _number(edit.new)
    return _moved(edit) if old is not None and (old > 0 if new is None else new < old) else None


def raised(edit: Edit) -> str | None:
    old, new = _number(edit.old), _number(edit.new)
    return _moved(edit) if old is not None and (new is None or new > old) else None


def downgraded(edit: Edit) -> str | None:
    """A rule's level. Where none is written, a preset decides, so only `off` is known to be lower."""
    old, new = ([_LEVELS[value.lower()] for value in side if value.lower() in _LEVELS] for side in edit[:2])
    if not old:
        return _moved(edit) if 0 in new else None
    return _moved(edit) if min(new, default=0) < min(old) else None


def below_standard(edit: Edit) -> str | None:
    """A mode whose default is the middle one."""
    return downgraded(edit._replace(old=edit.old or ["standard"], new=edit.new or ["standard"]))


def is_on(values: Sequence[str]) -> bool:
    return any(value.lower() in ("true", "1", "yes", "on") for value in values)


def _number(values: Sequence[str]) -> float | None:
    return next((float(value) for value in values if re.fullmatch(r"-?\d+(?:\.\d+)?", value)), None)


def _moved(edit: Edit) -> str:
    return f"{', '.join(edit.old[:1]) or 'default'} → {', '.join(edit.new[:1]) or 'default'}"


def _said(verb: str, values: Sequence[str]) -> str | None:
    return f"{verb} {', '.join(dict.fromkeys(values))}" if values else None


def _uncovered(values: Sequence[str], others: Sequence[str]) -> list[str]:
    same = set(others)
    return [value for value in values if value not in same and not any(covers(each, value) for each in others[:200])]


def covers(wide: str, narrow: str) -> bool:
    """Whether a rule prefix, a folder or a glob takes in the other."""
    wide, narrow = (value.removeprefix("./").rstrip("/") for value in (wide, narrow))
    if wide in ("ALL", "all", ".", narrow) or narrow.startswith((f"{wide}/", f"{wide}::")):
        return True
    if re.fullmatch(r"[A-Z]+\d*", wide):
        return bool(re.fullmatch(rf"{wide}{'[CERW]?' * (wide == 'PL')}\d*", narrow))
    return "*" in wide and (fnmatchcase(narrow, wide) or fnmatchcase(f"{narrow}/", wide.replace("**/", "*")))
