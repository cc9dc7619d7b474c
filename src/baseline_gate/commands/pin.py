"""`pin`: writes what the base commit prints into the cases that have no expectation."""

from collections.abc import Sequence

from baseline_gate.gate.change import Change
from baseline_gate.model.errors import GateError
from baseline_gate.probes.pin import pin_cases
from baseline_gate.probes.revisions import Revisions


def pin(change: Change, *, ids: Sequence[str], check: str | None, update: bool, reason: str | None) -> str:
    reason = " ".join((reason or "").split())
    if update != bool(reason):
        raise GateError('--update and --reason go together: `baseline-gate pin --update --reason "why it changed"`.')
    if change.base is None or change.head.commit is None:
        raise GateError("The repository has no commit yet. Commit the code whose behaviour you want to pin.")
    revisions = Revisions(change.base.tree, change.config_for_base, change.head.tree, change.config, change.checkout)
    return pin_cases(revisions, change.head.commit, ids=ids, check=check, reason=reason)
