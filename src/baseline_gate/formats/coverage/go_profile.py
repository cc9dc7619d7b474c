"""Go's cover profile. A line counts if a block spans it, and as covered if any such block ran."""

import re
from collections import defaultdict

from baseline_gate.formats.coverage.tally import Tally, ran
from baseline_gate.formats.report_text import ReportText
from baseline_gate.model.coverage import FileCoverage
from baseline_gate.model.errors import ReportError
from baseline_gate.model.parsed import Parsed

_BLOCK = re.compile(r"\s*(.+):(\d{1,18})\.\d+,(\d{1,18})\.\d+\s+\d+\s+(\d+)\s*")
_BROKEN_BLOCK = re.compile(r"\.go:\d+\.")


def read(report: ReportText) -> Parsed:
    tally = Tally()
    lines: defaultdict[str, int] = defaultdict(int)  # path -> bitmap
    covered: defaultdict[str, int] = defaultdict(int)
    line = ""
    for line in report.lines():
        block = _BLOCK.fullmatch(line)
        if block is None:
            if _BROKEN_BLOCK.search(line):
                raise ReportError(f"the block {line[-80:]!r} is truncated or damaged")
            continue
        path, first, last, hits = block[1], max(1, int(block[2])), int(block[3]), block[4]
        if last >= lines[path].bit_length():
            tally.reserve(path, last, already=lines[path].bit_length())
        span = ((1 << (last - first + 1)) - 1) << first if first <= last else 0
        lines[path] |= span
        if ran(hits):
            covered[path] |= span
    if len(line.split()) == 1:
        raise ReportError(f"it ends within {line[-80:]!r}, so the file is truncated")
    for path in lines:
        tally.merge(path, FileCoverage(lines[path], covered[path]))
    return Parsed("go-coverprofile", coverage=tally.files)
