"""Flattens the settings on both sides of a change into keys and values, and holds them against the table."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

from baseline_gate.formats.documents import read_ini
from baseline_gate.model.diff import Diff, FileChange, Side
from baseline_gate.stacks.loosening import Edit, Way, covers, is_on
from baseline_gate.stacks.settings import COMMANDS, FILES, SETTINGS, SPELLINGS

_SAMPLES = re.compile(r"(?:^|/)(?:node_modules|vendor|testdata|fixtures|__fixtures__)/")
_SELECTORS = ("module", "files", "includes", "include", "path")  # say what an entry of a list of overrides is about
_MOST_VALUES = 100_000  # in one file; YAML's aliases can multiply them
_PATH = re.compile(r"[\w-]+(?:[./][\w-]+)*")
_OPTION = re.compile(r"""(?<!\S)(--[\w-]+|-[A-Za-z])(?:[=\s]*("[^"]*"|'[^']*'|[^-\s&|;][^\s;]*))?""")


class Loosening(NamedTuple):
    key: str
    how: str
    path: str
    line: int | None
    at_base: bool


@dataclass
class _Setting:
    path: str
    written: str  # the key as its file spells it
    values: list[str] = field(default_factory=list)


def loosenings(diff: Diff) -> Iterator[Loosening | str]:
    """A string is the path of a file that could not be read. The files of a folder are read as one."""
    groups: dict[tuple[str, str], list[FileChange]] = defaultdict(list)
    for change in diff.changes:
        path = change.name
        if (row := _file(posixpath.basename(path))) and not _SAMPLES.search(path):
            # Each tsconfig is a project of its own, which a new one does not loosen.
            alone = row[1] == "tsconfig"
            if change.old or not alone:
                groups[posixpath.dirname(path), path if alone else ""].append(change)
    for (folder, _), changes in groups.items():
        if not _has_both_sides(diff, folder, changes):
            continue
        try:
            before, after = _texts(diff, "old", changes), _texts(diff, "new", changes)
            old, new = _settings(_renamed(before, after, diff, folder)), _settings(after)
        except _UnreadableError as error:
            yield str(error)
        else:
            yield from _compare(diff, old, new)


class _UnreadableError(Exception):
    pass


def _has_both_sides(diff: Diff, folder: str, changes: list[FileChange]) -> bool:
    """A project that arrives or goes as a whole loosens nothing."""
    if not folder or any(change.old and change.new for change in changes):
        return True
    return all(any(path.startswith(f"{folder}/") for path in tree.paths) for tree in (diff.old, diff.new))


def _compare(diff: Diff, old: dict[str, _Setting], new: dict[str, _Setting]) -> Iterator[Loosening]:
    for key in old | new:
        was, now = (side[key].values if key in side else [] for side in (old, new))
        if re.match(r"(?:ruff|flake8)\.(?:per_file_)?ignore", key):
            now = [code for code in now if not _is_newly_selected(code, key, old, new)]
        if was == now or not (way := _way(key)):
            continue
        if how := way(Edit(was, now, _implied(key, old), _implied(key, new))):
            setting = new.get(key) or old[key]
            lines = (diff.new if key in new else diff.old).lines(setting.path)
            line = _line(lines, diff.change("new" if key in new else "old", setting.path), setting, key in new)
            yield Loosening(setting.written, how, setting.path, line, key not in new)


def _is_newly_selected(code: str, key: str, old: dict[str, _Setting], new: dict[str, _Setting]) -> bool:
    """Turning a family of rules on, except for some, only tightens."""
    select = f"{key.partition('.')[0]}.select"
    was = old[select].values if select in old else ["E", "F"]
    ran = any(covers(each, code) or covers(code, each) for each in was)
    return not ran and select in new and any(covers(each, code) for each in new[select].values if each not in was)


def _implied(key: str, settings: dict[str, _Setting]) -> bool:
    """Whether a strict mode, a base configuration or the tool's general section may turn this switch on."""
    tool, name = key.partition(".")[0], key.rpartition(".")[2]
    others = {f"{tool}.strict", f"{tool}.compileroptions.strict", f"{tool}.{name}"} - {key}
    if name.startswith(("nounused", "nounchecked", "nofallthrough", "warn_unreachable")):  # no part of strict modes
        others = {f"{tool}.{name}"} - {key}
    return f"{tool}.extends" in settings or any(is_on(settings[each].values) for each in others & settings.keys())


def _line(lines: Sequence[str], change: FileChange | None, setting: _Setting, on_head: bool) -> int | None:
    """The first edited line that has the key or one of its values."""
    side: Side = "new" if on_head else "old"
    edited = [number for hunk in (change.hunks if change else ()) for number in range(hunk.start(side), hunk.end(side))]
    name = re.split(r"[. ]", setting.written)[-1]
    for numbers, words in ((edited, [name]), (edited, setting.values), (range(1, len(lines) + 1), [name])):
        for number in numbers:
            if number <= len(lines) and any(word in lines[number - 1] for word in words):
                return number
    return None


def _texts(diff: Diff, side: Side, changes: list[FileChange]) -> dict[str, str]:
    return {path: "\n".join(diff.tree(side).lines(path)) for change in changes if (path := change.path(side))}


def _renamed(before: dict[str, str], after: dict[str, str], diff: Diff, folder: str) -> dict[str, str]:
    """The old texts with their paths brought up to date, where the new ones follow a rename."""
    moves = {}
    for change in diff.changes:
        if change.old and change.new and change.old != change.new:
            old, new = (path.removeprefix(f"{folder}/").split("/") for path in (change.old, change.new))
            while old and new:
                moves["/".join(old)] = "/".join(new)
                if old.pop() != new.pop():
                    break
    named = {word for text in after.values() for word in _PATH.findall(text)}
    moves = {old: new for old, new in moves.items() if new in named and old not in named}
    return {path: _PATH.sub(lambda match: moves.get(match[0], match[0]), text) for path, text in before.items()}


def _settings(texts: dict[str, str]) -> dict[str, _Setting]:
    found: dict[str, _Setting] = {}
    for path, text in texts.items():
        if not (row := _file(posixpath.basename(path))):
            continue
        read, tool = row
        try:
            pairs = list(islice(_flat(read(text), ""), _MOST_VALUES))
        except (ValueError, RecursionError):
            raise _UnreadableError(path) from None
        if len(pairs) == _MOST_VALUES:
            raise _UnreadableError(path)
        for written, value in pairs:
            for name, part in _parts(_key(tool, written), written, value, listed=read is read_ini):
                for each in _sections(name):
                    found.setdefault(_key(tool, each), _Setting(path, each)).values.append(part)
    return found


def _flat(value: Any, key: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _flat(inner, f"{key}.{name}" if key else name)
    elif isinstance(value, list):
        if key.endswith(("addopts", "commands")):
            yield (
                key,
                " ".join(f'"{each}"' if " " in str(each) and str(each)[0] != "-" else str(each) for each in value),
            )
            return
        # A lint rule's list is its level, then its options.
        for entry in value[:1] if re.search(r"(?:^|\.)rules\.[^.]+$", key) else value:
            selector = next((name for name in _SELECTORS if isinstance(entry, dict) and name in entry), None)
            if selector and len(entry) > 1:
                rest = {name: inner for name, inner in entry.items() if name != selector}
                for _, subject in _flat(entry[selector], ""):
                    yield from _flat(rest, f"{key}[{subject}]")
            else:
                yield from _flat(entry, key)
    elif value not in (None, ""):
        yield key, str(value).lower() if isinstance(value, bool) else str(value)


def _sections(written: str) -> list[str]:
    """One section of mypy.ini may be about several modules."""
    match = re.fullmatch(r"mypy-(.+)\.(\w+)", written)
    return [f"mypy-{module.strip()}.{match[2]}" for module in match[1].split(",")] if match else [written]


def _parts(key: str, written: str, value: str, *, listed: bool) -> Iterator[tuple[str, str]]:
    """Splits a command line into its options, and an INI value into its items."""
    if re.fullmatch(COMMANDS, key):
        for option, argument in _OPTION.findall(value):
            is_switch = getattr(_way(_key("", f"{key} {option}")), "__name__", "").startswith("switched")
            yield f"{written} {option}", "true" if is_switch else argument.strip("'\"")
    elif not listed:
        yield written, value
    elif key.endswith("per_file_ignores"):
        for files, codes in re.findall(r"([^\s:]+):\s*((?:[A-Z]+\d*\b(?![./:])[,\s]*)+)", value):
            yield from ((f"{written}.{files}", code) for code in re.findall(r"\w+", codes))
    else:
        by_line = key.endswith(("exclude_lines", "partial_branches", "filterwarnings"))
        yield from ((written, part.strip()) for part in re.split(r"\n" if by_line else r"[,\s]", value) if part.strip())


def _key(tool: str, written: str) -> str:
    own = tool and not written.startswith(f"{tool}:")
    key = (f"{tool}.{written}" if own else written).lower().replace("-", "_")
    for pattern, replacement in SPELLINGS:
        key = re.sub(pattern, replacement, key)
    return key


@cache
def _file(name: str) -> tuple[Callable[[str], Any], str] | None:
    return next(((read, tool) for pattern, read, tool in FILES if re.fullmatch(pattern, name)), None)


@cache
def _way(key: str) -> Way | None:
    return next((way for pattern, way in SETTINGS if re.fullmatch(pattern, key)), None)
