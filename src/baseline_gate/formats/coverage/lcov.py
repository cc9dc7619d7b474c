"""LCOV's tracefile."""

from collections import defaultdict
from dataclasses import dataclass, field

from baseline_gate.formats.coverage.tally import Tally, ran
from baseline_gate.formats.limits import whole_number
from baseline_gate.formats.report_text import ReportText
from baseline_gate.model.errors import ReportError
from baseline_gate.model.parsed import Parsed


@dataclass(slots=True)
class _Record:
    path: str
    lines: list[int] = field(default_factory=list)
    covered: list[int] = field(default_factory=list)

    def add_line(self, value: str) -> None:
        number, *rest = value.split(",")  # a checksum may follow the hits
        if not rest:
            raise ReportError(f"a line of {self.path} has no hits, so the file is truncated or damaged")
        self.lines.append(whole_number(number, "a line's number"))
        if ran(rest[0]):
            self.covered.append(self.lines[-1])


def read(report: ReportText) -> Parsed:
    tally = Tally()
    # Path -> line -> the branch's name -> taken. Records of one file may each list other branches.
    branches: defaultdict[str, defaultdict[int, dict[str, bool]]] = defaultdict(lambda: defaultdict(dict))
    record = None
    for line in report.lines():
        key, _, value = line.strip().partition(":")
        if key == "SF":
            _must_be_closed(record)
            record = _Record(value.strip())
        elif record is None:
            continue
        elif key == "DA":
            record.add_line(value)
        elif key == "BRDA":
            number, _, rest = value.partition(",")
            name, _, hits = rest.rpartition(",")
            if "U" in name.partition(",")[0]:  # the flag of an unreachable branch, before its block's number
                continue
            outcomes = branches[record.path][whole_number(number, "a branch's line")]
            outcomes[name] = outcomes.get(name, False) or ran(hits)
        elif key == "end_of_record":
            tally.add(record.path, record.lines, record.covered, {})
            record = None
    _must_be_closed(record)
    for path, lines in branches.items():
        by_line = {line: tuple(taken[name] for name in sorted(taken)) for line, taken in lines.items()}
        tally.add(path, lines=(), covered=(), branches=by_line)
    return Parsed("lcov", coverage=tally.files)


def _must_be_closed(record: _Record | None) -> None:
    if record:
        raise ReportError(f"the record of {record.path} has no end_of_record, so the file is truncated")
