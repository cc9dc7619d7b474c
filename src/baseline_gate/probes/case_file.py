"""A check's file of probes, as it lies in a checkout."""

from dataclasses import dataclass

from baseline_gate.formats.encoding import decode
from baseline_gate.model.config import Check
from baseline_gate.model.errors import ReportError
from baseline_gate.model.probes import Probe, case_path
from baseline_gate.probes.files import read_probes, uses_harness
from baseline_gate.workspace.git import Repo


@dataclass(frozen=True)
class CaseFile:
    path: str  # from the repository's root
    data: bytes
    probes: list[Probe]


def load_cases(repo: Repo, check: Check) -> CaseFile:
    path = case_path(repo.prefix, check.cases or "")
    try:
        data = (repo.root / path).read_bytes()
    except OSError as error:
        raise ReportError(f"{path} cannot be read ({error.strerror}); check the path in 'cases'") from None
    probes = read_probes(decode(data), path, check)
    if probes[0].form == "case" and not (check.run or uses_harness(check)):
        raise ReportError(f"the cases of {path} need a command; add 'run', or 'reports' for a harness's results")
    return CaseFile(path, data, probes)
