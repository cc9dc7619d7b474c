"""Cobertura's XML, as coverage.py, istanbul, coverlet, gcovr and others write it."""

import re
from collections import defaultdict
from functools import lru_cache

from baseline_gate.formats.coverage.tally import LineState, Tally, counted, ran
from baseline_gate.formats.report_text import ReportText
from baseline_gate.formats.xml_stream import elements
from baseline_gate.model.errors import ReportError
from baseline_gate.model.parsed import Parsed

_LINE = "^line"
_MOST_SPELLINGS = 1 << 15
_NUMBER = re.compile(r"""number\s*=\s*["'](-?\d{1,18})["']""")
_HITS = re.compile(r"""hits\s*=\s*["']([^"']*)""")
_CONDITIONS = re.compile(r"""condition-coverage\s*=\s*["'][^"'(]*\((\d{1,18})\s*/\s*(\d{1,18})\)""")


class _Lines(dict[str, tuple[int, LineState]]):
    """A line's number and state, by its attributes. The same few come again in file after file."""

    def __missing__(self, attributes: str) -> tuple[int, LineState]:
        if len(self) >= _MOST_SPELLINGS:
            self.clear()
        found = _CONDITIONS.search(attributes)
        taken, total = (int(found[1]), int(found[2])) if found else (0, 0)
        state = _state(ran(_HITS.findall(attributes)[0]), taken, total)
        self[attributes] = int(_NUMBER.findall(attributes)[0]), state
        return self[attributes]


def read(report: ReportText) -> Parsed:
    tally, known = Tally(), _Lines()
    roots = []
    for element in elements(report, "class", "source", rewrite=_lines_as_text):
        if element.tag == "source":
            roots.append((element.text or "").strip())
        else:
            # The lines under <methods> repeat these, or mark declarations.
            text = "".join(part for lines in element.iterchildren("lines") for part in lines.itertext())
            _add(tally, known, element.get("filename", ""), text)
    return Parsed("cobertura", coverage=tally.files, roots=tuple(filter(None, roots)))


def _lines_as_text(xml: bytes) -> bytes:
    """Turn each <line> into plain text. Nearly every element is one, and a node for each is several times slower."""
    mark = _LINE.encode()
    return xml.replace(b"<line", mark).replace(mark + b"s", b"<lines").replace(b"</line>", b"")


def _add(tally: Tally, known: _Lines, path: str, text: str) -> None:
    by_state = defaultdict(list)
    try:
        for number, state in map(known.__getitem__, text.split(_LINE)[1:]):
            by_state[state].append(number)
    except LookupError:
        raise ReportError(f"a line of {path} lacks its number or its hits") from None
    tally.add_by_state(path, by_state)


@lru_cache(maxsize=256)  # states that are one object compare at once
def _state(hit: bool, taken: int, total: int) -> LineState:
    return hit, counted(taken, total)
