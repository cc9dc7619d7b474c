"""Go's cover profile. A line counts if a block spans it, and as covered if any such block ran."""

import re

from baseline_gate.formats.coverage.tally import Tally
from baseline_gate.formats.report_text import ReportText
from baseline_gate.model.coverage import FileCoverage
from baseline_gate.model.errors import ReportError
from baseline_gate.model.parsed import Parsed

_BLOCK = re.compile(r"\s*(.+):(\d{1,18})\.\d+,(\d{1,18})\.\d+\s+\d+\s+(\d+)\s*")
_BROKEN_BLOCK = re.compile(r"\.go:\d+\.")


def read(report: ReportText) -> Parsed:
    tally = Tally()
    files: dict[str, list[int]] = {}  # path -> the bitmaps of its lines and of the covered ones
    line = ""
    for line in report.lines():
        if not (block := _BLOCK.fullmatch(line)):
            if _BROKEN_BLOCK.search(line):
                raise ReportError(f"the block {line[-80:]!r} is truncated or damaged")
            continue
        first, last = max(1, int(block[2])), int(block[3])
        bits = files.setdefault(block[1], [0, 0])
        if last >= bits[0].bit_length():
            tally.reserve(block[1], last, already=bits[0].bit_length())
        span = ((1 << (last - first + 1)) - 1) << first if first <= last else 0
        bits[0] |= span
        if block[4].strip("0"):
            bits[1] |= span
    if len(line.split()) == 1:
        raise ReportError(f"it ends within {line[-80:]!r}, so the file is truncated")
    for path, (lines, covered) in files.items():
        tally.merge(path, FileCoverage(lines, covered))
    return Parsed("go-coverprofile", coverage=tally.files)
