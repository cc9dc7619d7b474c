"""Clover's XML, as OpenClover, PHPUnit and istanbul write it."""

from baseline_gate.formats.coverage.tally import Branches, Tally, check_branches, counted, ran
from baseline_gate.formats.limits import whole_number
from baseline_gate.formats.report_text import ReportText
from baseline_gate.formats.xml_stream import Element, elements
from baseline_gate.model.parsed import Parsed


def read(report: ReportText) -> Parsed:
    tally = Tally()
    for file in elements(report, "file"):
        if next(file.iterancestors("testproject"), None) is None:
            _add(tally, file)
    return Parsed("clover", coverage=tally.files)


def _add(tally: Tally, file: Element) -> None:
    lines, covered = [], []
    branches: dict[int, Branches] = {}
    for line in file.iterfind("line"):
        if line.get("type") == "method":
            continue
        number = whole_number(line.get("num"), "a line's number")
        outcomes = _branches(line) if line.get("type") == "cond" else ()
        lines.append(number)
        if ran(line.get("count", "")) or any(outcomes):
            covered.append(number)
        if outcomes:
            branches[number] = branches.get(number, ()) + outcomes
            check_branches(len(branches[number]))
    tally.add(file.get("path") or file.get("name", ""), lines, covered, branches)


def _branches(line: Element) -> Branches:
    true, false = (whole_number(line.get(key, "0"), f"a line's {key}") for key in ("truecount", "falsecount"))
    # istanbul, which alone adds a count, means the numbers of taken and of missed branches.
    return (true > 0, false > 0) if line.get("count") is None else counted(true, true + false)
