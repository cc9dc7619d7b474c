"""JaCoCo's XML, which Kover writes too."""

from collections import Counter

from baseline_gate.formats.coverage.tally import Tally, counted
from baseline_gate.formats.limits import whole_number
from baseline_gate.formats.report_text import ReportText
from baseline_gate.formats.xml_stream import Element, elements
from baseline_gate.model.parsed import Parsed


def read(report: ReportText) -> Parsed:
    tally = Tally()
    bare: dict[str, str] = {}  # the path with its groups -> without
    for file in elements(report, "sourcefile"):
        path = _path(file, "package", "group")
        bare[path] = _path(file, "package")
        _add(tally, path, file)
    # Groups are modules. Their names are kept only where they tell two files apart.
    uses = Counter(bare.values())
    files = {bare[path] if uses[bare[path]] == 1 else path: file for path, file in tally.files.items()}
    return Parsed("jacoco", coverage=files)


def _path(file: Element, *levels: str) -> str:
    names = [element.get("name") for element in (file, *file.iterancestors(*levels))]
    return "/".join(filter(None, reversed(names)))


def _add(tally: Tally, path: str, file: Element) -> None:
    lines, covered, branches = [], [], {}
    for line in file.iterfind("line"):
        number = whole_number(line.get("nr"), "a line's number")
        lines.append(number)
        if line.get("ci", "0") != "0":
            covered.append(number)
        if line.get("cb", "0") != "0" or line.get("mb", "0") != "0":
            taken, missed = (whole_number(line.get(key, "0"), "a count of branches") for key in ("cb", "mb"))
            branches[number] = counted(taken, taken + missed)
    tally.add(path, lines, covered, branches)
