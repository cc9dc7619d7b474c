"""Goes through all that a linter's command printed, to find what its report does not account for."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import filterfalse

from baseline_gate.formats.diagnostics import signs
from baseline_gate.formats.diagnostics.lookalikes import lookalike
from baseline_gate.formats.diagnostics.text import Scan, with_following
from baseline_gate.model.diagnostics import Diagnostic

_LONGEST = 1000  # characters of a line that are looked at
_NEAR = 12  # lines below a diagnostic, within which an indented place is a part of it
_DATA = re.compile(r'\s*["{}\]<]')  # JSON and XML, which may be most of the output
_HEADING = re.compile(r"(?:FILE: )?(\S+\.\w+)")


@dataclass
class Log:
    """One stream of output."""

    known: list[tuple[str, Diagnostic]] = field(default_factory=list)  # in a known dialect, after its name
    lookalikes: list[Diagnostic] = field(default_factory=list)  # in none
    clean: list[str] = field(default_factory=list)  # the format of each tool that says it found nothing
    cuts: list[str] = field(default_factory=list)  # lines that say a list was cut short
    misuse: str = ""  # the first line in which a tool refuses its options


def read_log(lines: Iterable[str]) -> Log:
    log, scan = Log(), Scan()
    previous = heading = ""
    distance = _NEAR  # lines since the last known diagnostic
    for whole, ahead in with_following(filterfalse(_DATA.match, lines)):
        line = whole[:_LONGEST]
        if signs.says_cut(line):
            log.cuts.append(line)
        if scan.take(whole, ahead):
            distance = 0
        else:
            distance += 1
            indented = line[0].isspace()
            named = _HEADING.fullmatch(line)
            if named:
                heading, distance = named[1], _NEAR + 1
            if not (indented or log.misuse) and signs.says_misused(line):
                log.misuse = line
            stands_alone = not indented or (distance > 1 and "-->" in line) or distance > _NEAR
            found = lookalike(line, previous, heading) if stands_alone else None
            if found:
                log.lookalikes.append(found)
        previous = line
    for (diagnostic, _), name in scan.found.items():
        # `ruff format` has the layout of `ruff check`.
        log.known.append(("ruff-format-text" if diagnostic.code == "unformatted" else name, diagnostic))
    log.clean = scan.clean
    return log
