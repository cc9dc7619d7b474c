"""How a setting can loosen. Each comparison describes what the edit loosened, or returns None."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

Values = Mapping[str, Sequence[str]]  # all the settings of one side, by key

_LEVELS = (
    "off 0 none false allow skip",
    "warn warning 1 info information basic silent fast",
    "standard normal",
    "error 2 true deny forbid strict all",
)
_RANKS = {name: rank for rank, names in enumerate(_LEVELS) for name in names.split()}
# A folder that tools fill, so that leaving it out hides none of the project's code.
_OUTPUT = r"[*./^]*(?:<rootDir>/)?(?:dist|build|target|coverage|htmlcov|node_modules|venv|tox|nox|git|\w+cache_*)[*/$]*"
_MOST_SEARCHED = 20  # entries, each of which is held against every file
_MOST_COMPARED = 200  # entries of a list, which keeps a huge one linear


class Subjects(NamedTuple):
    """The files that a setting may choose from, relative to its own folder."""

    code: Sequence[str] = ()
    tests: Sequence[str] = ()
    everything: Sequence[str] = ()


class SettingChange(NamedTuple):
    key: str
    old: Sequence[str]  # empty where the key is absent
    new: Sequence[str]
    before: Values
    after: Values
    subjects: Callable[[], Subjects] = Subjects

    @property
    def tool(self) -> str:
        return self.key.partition(".")[0]


Comparison = Callable[[SettingChange], str | None]


def longer(change: SettingChange) -> str | None:
    """Compares a list of what is left out."""
    return describe("adds", [each for each in uncovered(change.new, change.old) if not re.fullmatch(_OUTPUT, each)])


def less_covered(change: SettingChange) -> str | None:
    """Compares a list of what coverage leaves out. Leaving out tests, examples or tools hides none of the code."""
    files = change.subjects()

    def hides_code(entry: str) -> bool:
        return _names_any(entry, files.code) or not _names_any(entry, files.everything)

    added = uncovered(change.new, change.old)
    return longer(change._replace(new=[*filter(hides_code, added[:_MOST_SEARCHED]), *added[_MOST_SEARCHED:]]))


def _names_any(entry: str, files: Sequence[str]) -> bool:
    """Whether a folder or a glob takes in any of the files, from their root or from above it."""
    glob = _as_glob(entry)
    return any(covers(glob, name) for path in files for name in (path, f"/{path}", path.removeprefix("src/")))


def _as_glob(value: str) -> str:
    return re.sub(r"\{.*\}", "*", value.removeprefix("<rootDir>/").replace("**/", "*"))


def shorter(change: SettingChange) -> str | None:
    """Compares a list of what is checked."""
    return describe("drops", uncovered(change.old, change.new))


def narrower(change: SettingChange) -> str | None:
    """Compares a list of what is checked, which is everything if there is none; `!` leaves out."""
    return None if _newly_takes_in(change, change.subjects().code) else _narrowed(change)


def fewer_tests(change: SettingChange) -> str | None:
    """Compares a list of the test files that run, as `narrower` does."""
    return None if _newly_takes_in(change, change.subjects().tests) else _narrowed(change)


def _newly_takes_in(change: SettingChange, files: Sequence[str]) -> bool:
    """Whether the list now names all the files. What it dropped for that, such as a wrong name, is no loss."""
    return _takes_in(change.new, files) and not _takes_in(change.old, files)


def _takes_in(values: Sequence[str], files: Sequence[str]) -> bool:
    """Whether these folders, packages or globs leave none of the files out."""
    if not files or any(value.startswith("!") for value in values):
        return False
    wide = [_as_glob(value) for value in values[:_MOST_COMPARED]]
    return all(any(covers(each, path) or covers(each, path.removeprefix("src/")) for each in wide) for path in files)


def _narrowed(change: SettingChange) -> str | None:
    if excluded := uncovered([value for value in change.new if value.startswith("!")], change.old):
        return describe("adds", excluded)
    old = [value for value in change.old if not value.startswith("!")]
    new = [value for value in change.new if not value.startswith("!")]
    if not old:
        return describe("limits it to", [value for value in new if not covers(value, "any/file")])
    return describe("drops", uncovered(old, new)) if new else None


def filtered(change: SettingChange) -> str | None:
    """Compares an expression that selects tests. Dropping one of its `and` terms selects more."""
    old, new = ({term for value in side for term in value.split(" and ")} for side in (change.old, change.new))
    return describe("selects only", change.new) if new - old else None


def switched_on(change: SettingChange) -> str | None:
    return "turned on" if _is_on(change.new) and not _is_on(change.old) else None


def switched_off(change: SettingChange) -> str | None:
    """Compares a switch that the tool's strict mode, or its general section, may turn on."""
    others = {f"{change.tool}.strict", f"{change.tool}.{change.key.rpartition('.')[2]}"} - {change.key}
    return turned_off(change, lambda values: any_on(values, others))


def disabled(change: SettingChange) -> str | None:
    """Compares a switch that is on unless it says otherwise."""
    return turned_off(change, lambda values: True)


def turned_off(change: SettingChange, is_on_by_default: Callable[[Values], bool]) -> str | None:
    """Compares a switch whose default depends on the other settings."""
    was_on = _is_on(change.old) if change.old else is_on_by_default(change.before)
    is_on = _is_on(change.new) if change.new else is_on_by_default(change.after)
    return "turned off" if was_on and not is_on else None


def lowered(change: SettingChange) -> str | None:
    """Compares a minimum, which is 0 if there is none."""
    old, new = _number(change.old), _number(change.new)
    return _from_to(change) if old is not None and (new or 0) < old else None


def raised(change: SettingChange) -> str | None:
    """Compares a maximum."""
    old, new = _number(change.old), _number(change.new)
    return _from_to(change) if old is not None and (new is None or new > old) else None


def allowed_more(change: SettingChange) -> str | None:
    """Compares a maximum that is 0 if there is none, such as the retries of a failing test."""
    return _from_to(change) if (_number(change.new) or 0) > (_number(change.old) or 0) else None


def replaced(change: SettingChange) -> str | None:
    """Compares the name of a file or a program that takes over a part of the judging."""
    return describe("now uses", [value for value in change.new if value not in change.old])


def downgraded(change: SettingChange) -> str | None:
    """Compares a rule's level. Where none is written, a preset decides, so only `off` is known to be lower."""
    old, new = _ranks(change.old), _ranks(change.new)
    is_lower = min(new, default=0) < min(old) if old else 0 in new
    return _from_to(change) if is_lower else None


def below_standard(change: SettingChange) -> str | None:
    """Compares a mode whose default is the middle one."""
    return downgraded(change._replace(old=change.old or ["standard"], new=change.new or ["standard"]))


def any_on(values: Values, keys: Iterable[str]) -> bool:
    return any(_is_on(values.get(key, ())) for key in keys)


def describe(verb: str, values: Sequence[str]) -> str | None:
    return f"{verb} {', '.join(dict.fromkeys(values))}" if values else None


def uncovered(values: Sequence[str], others: Sequence[str]) -> list[str]:
    """The values that none of `others` takes in."""
    same, wide = set(others), others[:_MOST_COMPARED]
    return [value for value in values if value not in same and not any(covers(each, value) for each in wide)]


def covers(wide: str, narrow: str) -> bool:
    """Whether a rule prefix, a folder or a glob takes in the other."""
    wide, narrow = (value.removeprefix("./").rstrip("/") for value in (wide, narrow))
    if wide in ("ALL", "all", ".", narrow) or narrow.startswith((f"{wide}/", f"{wide}::")):
        return True
    if re.fullmatch(r"[A-Z]+\d*", wide):
        prefix = "PL[CERW]?" if wide == "PL" else wide  # the one family of codes that has families inside it
        return bool(re.fullmatch(rf"{prefix}\d*", narrow))
    return "*" in wide and (fnmatchcase(narrow, wide) or fnmatchcase(f"{narrow}/", wide.replace("**/", "*")))


def _is_on(values: Sequence[str]) -> bool:
    return any(value.lower() in ("true", "1", "yes", "on") for value in values)


def _ranks(values: Sequence[str]) -> list[int]:
    return [_RANKS[value.lower()] for value in values if value.lower() in _RANKS]


def _number(values: Sequence[str]) -> float | None:
    return next((float(value) for value in values if re.fullmatch(r"-?\d+(?:\.\d+)?", value)), None)


def _from_to(change: SettingChange) -> str:
    return f"{', '.join(change.old[:1]) or 'default'} → {', '.join(change.new[:1]) or 'default'}"
