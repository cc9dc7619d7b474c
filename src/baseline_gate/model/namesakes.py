"""What tells apart the cases of one run that share a suite and a name."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import reduce
from operator import or_
from typing import NamedTuple

Key = tuple[str, str]  # suite, name


class Context(NamedTuple):
    """Where a case was reported. None of it shows in an id, unless two cases would otherwise share that id."""

    group: str = ""  # the suites around it, where its own suite leaves them out
    host: str = ""  # a machine, or what a runner writes in its place, such as a browser
    report: str = ""
    package: str = ""  # the innermost tracked folder around the report


class LegNames(NamedTuple):
    """Which parts of a context name its leg."""

    by_folder: bool = False  # of its report, since a run may write one report for each class
    by_report: bool = False
    by_host: bool = False

    def __or__(self, other: "LegNames") -> "LegNames":
        return LegNames(
            self.by_folder or other.by_folder, self.by_report or other.by_report, self.by_host or other.by_host
        )

    def of(self, context: Context) -> str:
        place = ""
        if self.by_report:
            place = context.report
        elif self.by_folder:
            place = posixpath.dirname(context.report) or "."
        if not self.by_host:
            return place
        return f"{place} ({context.host})" if place else context.host


class Namesake(NamedTuple):
    """One of several cases with one id, described so that it can be found in another run."""

    id: str
    file: str
    context: Context
    leg_names: LegNames | None  # None where it is on no leg
    position: int  # among its repeats in the same place and on the same leg
    repeats: int


@dataclass(frozen=True, slots=True)
class Namesakes:
    """The collisions of one run. A leg is one run of the same tests among several, as on each version of a matrix."""

    rows: dict[Key, list[int]] = field(default_factory=dict)  # of each id that more than one case has
    marks: dict[int, str] = field(default_factory=dict)  # what tells a row from its namesakes on the same leg
    positions: dict[int, int] = field(default_factory=dict)  # of a repeat in one place and leg; the first has 0
    leg_names: LegNames = field(default_factory=LegNames)
    legs: dict[Context, str] = field(default_factory=dict)  # the contexts that belong to a leg


def find_namesakes(
    suites: Sequence[str], names: Sequence[str], files: Sequence[str], contexts: Sequence[Context]
) -> Namesakes:
    by_key: dict[Key, list[int]] = defaultdict(list)
    for row, key in enumerate(zip(suites, names, strict=True)):
        by_key[key].append(row)
    shared = {key: rows for key, rows in by_key.items() if len(rows) > 1}

    # In a matrix nearly all ids collide in the same way, so each way is looked at once.
    by_layout: dict[tuple[_Place, ...], list[list[int]]] = defaultdict(list)
    for rows in shared.values():
        by_layout[tuple([(files[row], contexts[row]) for row in rows])].append(rows)
    leg_names, legs = _find_legs({layout: len(groups) for layout, groups in by_layout.items()}, Counter(contexts))
    marks: dict[int, str] = {}
    positions: dict[int, int] = {}
    for layout, groups in by_layout.items():
        for index, (mark, position) in enumerate(_marks(layout, legs)):
            if position:
                positions.update((rows[index], position) for rows in groups)
            if mark:
                marks.update((rows[index], mark) for rows in groups)
    return Namesakes(shared, marks, positions, leg_names, legs)


_Place = tuple[str, Context]  # with the file


def _find_legs(layouts: dict[tuple[_Place, ...], int], sizes: Counter[Context]) -> tuple[LegNames, dict[Context, str]]:
    """Find the reports and hosts of which most tests ran elsewhere too. Shards that share a few titles are no legs."""
    repeated: Counter[Context] = Counter()
    found = set()
    for layout, times in layouts.items():
        for runs in _runs_of_each_test(layout):
            sources = {(context.report, context.host) for context in runs}
            if len(sources) > 1:
                repeated.update({context: times * number for context, number in Counter(runs).items()})
                found.add(_telling_parts(sources))
    # Shards of a run with several hosts may each hold one of them. The hosts still tell the legs apart.
    names = reduce(or_, {each for each in found if each.by_host} or found, LegNames())
    spare: Counter[str] = Counter()
    for context, size in sizes.items():
        spare[names.of(context)] += 2 * repeated[context] - size
    legs = {context: names.of(context) for context in sizes if spare[names.of(context)] > 0}
    return (names, legs) if legs else (LegNames(), {})


def _telling_parts(sources: set[tuple[str, str]]) -> LegNames:
    """A host names a leg only within one report. Between reports, it is just the machine that ran the job."""
    reports = {report for report, _ in sources}
    by_host = len(reports) < len(sources)
    if by_host and len({host for _, host in sources}) == len(sources):
        return LegNames(by_host=True)
    by_report = len(set(map(posixpath.dirname, reports))) < len(reports)
    return LegNames(by_folder=True, by_report=by_report, by_host=by_host)


def _runs_of_each_test(layout: Iterable[_Place]) -> Iterable[list[Context]]:
    runs = defaultdict(list)
    for file, context in layout:
        runs[file or context.package, context.group].append(context)
    return runs.values()


def _marks(layout: Sequence[_Place], legs: dict[Context, str]) -> list[tuple[str, int]]:
    """Give each of one id's rows its file and its group where those differ, and its number where it is a repeat."""
    places = [(file or context.package, context.group) for file, context in layout]
    differing = [index for index in (0, 1) if len({place[index] for place in places}) > 1]
    seen: Counter[tuple[tuple[str, str], str | None]] = Counter()
    marks = []
    for place, (_, context) in zip(places, layout, strict=True):
        parts = [place[index] for index in differing if place[index]]
        key = (place, legs.get(context))
        seen[key] += 1
        if seen[key] > 1:
            parts.append(f"#{seen[key]}")
        marks.append((", ".join(parts), seen[key] - 1))
    return marks
