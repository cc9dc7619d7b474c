"""Flattens the settings on both sides of a change into keys and values, and finds those that loosened."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache, partial
from itertools import islice
from typing import Any, NamedTuple

from baseline_gate.model.diff import Diff, FileChange, Side
from baseline_gate.source.paths import holds_tests, is_product_code, is_sample, is_third_party
from baseline_gate.stacks import STACKS
from baseline_gate.stacks.loosening import Comparison, SettingChange, Subjects, switched_off, switched_on
from baseline_gate.stacks.modules import folders
from baseline_gate.stacks.settings import LAX_FLAGS, OPTION_RULES, STRICT_FLAGS, SettingsFile

_FILES = [file for stack in STACKS for file in stack.settings.files]
_SPELLINGS = [spelling for stack in STACKS for spelling in stack.settings.spellings]
_TASKS = "|".join(pattern for stack in STACKS for pattern in stack.settings.tasks)
_COMMANDS = "|".join([_TASKS, *(pattern for stack in STACKS for pattern in stack.settings.commands)])
_LAX = "|".join([LAX_FLAGS, *(pattern for stack in STACKS for pattern in stack.settings.lax_flags)])
_STRICT = "|".join([STRICT_FLAGS, *(pattern for stack in STACKS for pattern in stack.settings.strict_flags)])
_FLAGS = f"{_LAX}|{_STRICT}"  # the options that take no value
_RULES = [
    (_LAX, switched_on),
    (_STRICT, switched_off),
    *OPTION_RULES,
    *(rule for stack in STACKS for rule in stack.settings.rules),
]

_FIXTURES = re.compile(r"(?:^|/)(?:testdata|fixtures|__fixtures__)/")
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


class _UnreadableError(Exception):
    """Holds the path of a file that could not be read."""


def loosenings(diff: Diff) -> Iterator[Loosening | str]:
    """Yields each loosened setting, and the path of each file that could not be read."""
    for folder, changes in _projects(diff):
        before, after = _texts(diff, "old", changes), _texts(diff, "new", changes)
        try:
            old, new = _read(_follow_renames(before, after, diff, folder)), _read(after)
            old = _shadowed(diff, folder, changes, new) | old
        except _UnreadableError as error:
            yield str(error)
        else:
            yield from _compare(diff, folder, old, new)


def loosened_options(tool: str, old: Sequence[str], new: Sequence[str]) -> Iterator[str]:
    """Says how the options of one command line loosen those of another."""
    before, after = _options(tool, old), _options(tool, new)
    written = {_option_key(tool, word.partition("=")[0]): word.partition("=")[0] for word in (*old, *new)}
    for key in before | after:
        change = SettingChange(key, before.get(key, []), after.get(key, []), before, after)
        compare = _comparison(key) if change.old != change.new else None
        if compare and (how := compare(change)):
            yield f"{written[key]} {how}"


def takes_value(tool: str, word: str) -> bool:
    """Whether a word is an option that is known to have its value in the next one."""
    key = _option_key(tool, word)
    return word.startswith("-") and "=" not in word and not re.fullmatch(_FLAGS, key) and bool(_comparison(key))


def _options(tool: str, words: Sequence[str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = defaultdict(list)
    for word, following in zip(words, [*words[1:], "--"], strict=False):
        option, equals, value = word.partition("=")
        key = _option_key(tool, option)
        if not option.startswith("-"):
            continue
        if re.fullmatch(_FLAGS, key):
            found[key].append("false" if "false" in (value, following) else "true")
        elif equals or not following.startswith("-"):
            found[key] += (value if equals else following).split(",")
        else:
            found[key].append(".")  # which stands for everything
    return dict(found)


def _option_key(tool: str, option: str) -> str:
    return f"{tool} {option}".lower().replace("-", "_")


def _shadowed(diff: Diff, folder: str, changes: list[FileChange], new: dict[str, _Setting]) -> dict[str, _Setting]:
    """The base's settings, beside a new file or above it, that its tool no longer reads."""
    found: dict[str, _Setting] = {}
    for change in changes:
        file = _settings_file(change.name)
        if change.old or not (file and file.shadows) or f"{file.shadows}.extend" in new:
            continue
        for home in dict.fromkeys([folder, *folders(folder)]):
            beside = [path for path in diff.old.paths if posixpath.dirname(path) == home]
            settings = _read(diff.old.texts([path for path in beside if _settings_file(path)]))
            if own := {key: each for key, each in settings.items() if key.startswith(f"{file.shadows}.")}:
                found |= own
                break
    return found


@lru_cache(maxsize=8)
def _subjects(diff: Diff, folder: str) -> Subjects:
    start = f"{folder}/" if folder else ""
    paths = [path.removeprefix(start) for path in diff.new.paths if path.startswith(start)]
    own = [path for path in paths if not (is_sample(path) or is_third_party(path))]
    return Subjects(code=list(filter(is_product_code, own)), tests=list(filter(holds_tests, own)))


def _projects(diff: Diff) -> Iterator[tuple[str, list[FileChange]]]:
    """Groups the changed settings files. Those of a folder are read as one, since a setting can move between them."""
    groups: dict[tuple[str, str], list[FileChange]] = defaultdict(list)
    for change in diff.changes:
        folder, name = posixpath.split(change.name)
        file = _settings_file(change.name)
        if file is None or is_third_party(change.name) or _FIXTURES.search(change.name):
            continue
        if not file.is_project:
            groups[folder, ""].append(change)
        elif change.old:
            groups[folder, name].append(change)
    for (folder, _), changes in groups.items():
        if _has_both_sides(diff, folder, changes):
            yield folder, changes


def _has_both_sides(diff: Diff, folder: str, changes: list[FileChange]) -> bool:
    """Whether both commits have the project. One that arrives or goes as a whole loosens nothing."""
    if not folder or any(change.old and change.new for change in changes):
        return True
    return all(any(path.startswith(f"{folder}/") for path in tree.paths) for tree in (diff.old, diff.new))


def _compare(diff: Diff, folder: str, old: dict[str, _Setting], new: dict[str, _Setting]) -> Iterator[Loosening]:
    before, after = ({key: setting.values for key, setting in side.items()} for side in (old, new))
    subjects = partial(_subjects, diff, folder)
    for key in old | new:
        task = key.partition(" ")[0]
        if re.fullmatch(_TASKS, task) and not (task in old and task in new):
            continue
        change = SettingChange(key, before.get(key, []), after.get(key, []), before, after, subjects)
        compare = _comparison(key) if change.old != change.new else None
        if compare and (how := compare(change)):
            setting = new.get(key) or old[key]
            line = _line(diff, "new" if key in new else "old", setting)
            yield Loosening(setting.written, how, setting.path, line, at_base=key not in new)


def _line(diff: Diff, side: Side, setting: _Setting) -> int | None:
    """The first edited line that has the key or one of its values; else the first line that has the key."""
    lines, change = diff.tree(side).lines(setting.path), diff.change(side, setting.path)
    edited = [number for hunk in (change.hunks if change else ()) for number in range(hunk.start(side), hunk.end(side))]
    name = re.split(r"[. ]", setting.written)[-1]
    for numbers, words in ((edited, [name]), (edited, setting.values), (range(1, len(lines) + 1), [name])):
        for number in numbers:
            if number <= len(lines) and any(word in lines[number - 1] for word in words):
                return number
    return None


def _texts(diff: Diff, side: Side, changes: list[FileChange]) -> dict[str, str]:
    paths = filter(None, (change.path(side) for change in changes))
    return {path: "\n".join(diff.tree(side).lines(path)) for path in paths}


def _follow_renames(before: dict[str, str], after: dict[str, str], diff: Diff, folder: str) -> dict[str, str]:
    """Brings the paths in the old texts up to date, where the new ones follow a rename."""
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


def _read(texts: Mapping[str, str]) -> dict[str, _Setting]:
    """Reads the files into settings, by normalized key."""
    found: dict[str, _Setting] = {}
    for path, text in texts.items():
        file = _settings_file(path)
        if file is None:
            continue
        try:
            pairs = list(islice(_flatten(file.read(text), "", file.tool), _MOST_VALUES))
        except (ValueError, RecursionError):
            raise _UnreadableError(path) from None
        if len(pairs) == _MOST_VALUES:
            raise _UnreadableError(path)
        for written, value in pairs:
            found.setdefault(_normalized(file.tool, written), _Setting(path, written)).values.append(value)
    return found


def _flatten(value: Any, key: str, tool: str) -> Iterator[tuple[str, str]]:
    """Yields each plain value, and each option of a command line, with its dotted key."""
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _flatten(inner, f"{key}.{name}" if key else name, tool)
    elif value in (None, ""):
        return
    elif re.fullmatch(_COMMANDS, _normalized(tool, key)):
        yield key, ""  # so that a command without options is known to exist
        for option, argument in _OPTION.findall(_command_line(value)):
            is_flag = re.fullmatch(_FLAGS, _normalized(tool, f"{key} {option}"))
            yield f"{key} {option}", "true" if is_flag else argument.strip("'\"")
    elif isinstance(value, list):
        is_lint_rule = re.search(r"(?:^|\.)rules\.[^.]+$", key)  # whose list is its level, then its options
        for entry in value[:1] if is_lint_rule else value:
            yield from _flatten_entry(entry, key, tool)
    else:
        yield key, str(value).lower() if isinstance(value, bool) else str(value)


def _flatten_entry(entry: Any, key: str, tool: str) -> Iterator[tuple[str, str]]:
    """Flattens an entry of a list. An override gets a key for each module or file that it is about."""
    selectors = [name for name in _SELECTORS if name in entry] if isinstance(entry, dict) and len(entry) > 1 else []
    if not selectors:
        yield from _flatten(entry, key, tool)
        return
    rest = {name: inner for name, inner in entry.items() if name != selectors[0]}
    for _, subject in _flatten(entry[selectors[0]], "", tool):
        yield from _flatten(rest, f"{key}[{subject}]", tool)


def _command_line(value: Any) -> str:
    if not isinstance(value, list):
        return str(value)
    return " ".join(f'"{word}"' if " " in word and not word.startswith("-") else word for word in map(str, value))


@lru_cache(maxsize=1024)
def _normalized(tool: str, written: str) -> str:
    """The one spelling of a key, with its tool in front."""
    if tool and not written.startswith(f"{tool}:"):
        written = f"{tool}.{written}"
    key = written.lower().replace("-", "_")
    for pattern, replacement in _SPELLINGS:
        key = re.sub(pattern, replacement, key)
    return key


def _settings_file(path: str) -> SettingsFile | None:
    found = _any_file().search(path)
    return _FILES[found.lastindex - 1] if found and found.lastindex else None


@cache
def _any_file() -> re.Pattern[str]:
    """The end of a settings file's path, with one group for each kind of file."""
    return re.compile(rf"(?:^|/)(?:{'|'.join(f'({file.name})' for file in _FILES)})$")


def _comparison(key: str) -> Comparison | None:
    return next((compare for pattern, compare in _RULES if re.fullmatch(pattern, key)), None)
