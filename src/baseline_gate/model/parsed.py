"""The content of one report file, with paths as the tool wrote them."""

from typing import NamedTuple

from baseline_gate.model.cases import Cases
from baseline_gate.model.coverage import Coverage
from baseline_gate.model.diagnostics import Diagnostic
from baseline_gate.model.gaps import Gap


class Parsed(NamedTuple):
    """Exactly one of `cases`, `coverage` and `diagnostics` is set."""

    format: str
    cases: Cases | None = None
    coverage: Coverage | None = None
    diagnostics: list[Diagnostic] | None = None
    roots: tuple[str, ...] = ()  # folders that the report says its relative paths start from
    plain_text: bool = False  # picked line by line out of a log, as opposed to a structured report
    gaps: tuple[Gap, ...] = ()  # what the report itself says that it lacks
    oldest_reader: int = 1  # the first version of the gate's readers that gets these diagnostics from the report
