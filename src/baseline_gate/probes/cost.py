"""What a probe check may cost, told before it runs."""

from baseline_gate.model.config import Check
from baseline_gate.model.errors import ReportError
from baseline_gate.model.plan import PlannedProbes
from baseline_gate.probes.case_file import load_cases
from baseline_gate.probes.files import uses_harness
from baseline_gate.probes.sampling import REFERENCE_RUNS
from baseline_gate.workspace.git import Repo

# The head is measured once. A base that gives no answers is measured again, and then the head in a worktree. Each of
# those three may take three passes, with other ignored files.
_MOST_PASSES = 10


def plan_probes(repo: Repo, check: Check) -> PlannedProbes:
    """Count a check's probes, and the calls of a run: the usual number, and the most with every retry on both sides."""
    if not check.cases:
        return PlannedProbes(resample=check.resample if check.run else 0)
    try:
        probes = load_cases(repo, check).probes
    except ReportError as error:
        return PlannedProbes(problem=str(error))
    usual = most = 0
    if check.runnable:
        usual = len(probes) * check.repeat
        tries = 1 + check.retries if probes[0].is_sampled else 1
        references = 0 if uses_harness(check) else REFERENCE_RUNS * sum(probe.follows_baseline for probe in probes)
        most = (_MOST_PASSES * usual + references) * tries + check.resample
    return PlannedProbes(
        total=len(probes),
        pass_class=sum(probe.group == "pass" for probe in probes),
        fail_class=sum(probe.group == "fail" for probe in probes),
        calls=usual,
        most_calls=most,
        resample=check.resample if check.runnable else 0,
        scored=bool(check.score),
    )
