"""Takes an assessed series of commits apart from its end, so that each step can be judged and nothing runs twice."""

from dataclasses import replace

from baseline_gate.gate.change import Change, at_commit
from baseline_gate.gate.configuration import base_config
from baseline_gate.gate.flow import Assessment
from baseline_gate.model.snapshot import Snapshot
from baseline_gate.workspace.clock import now


def last_step(assessment: Assessment, base: str) -> Change:
    """The change to the same head, from a later base."""
    change = assessment.change
    return _from(replace(change, head=change.head._replace(measured=assessment.head)), base)


def step_before(assessment: Assessment, base: str) -> Change | None:
    """The change from `base` to the assessed change's own base. None if that has no valid configuration."""
    change = assessment.change
    if change.base is None or change.base_config is None:
        return None
    measured = Snapshot(change.base.tree.commit, now(), change.config_for_base, dict(assessment.facts.baseline.checks))
    loaded = change.loaded._replace(config=change.base_config)
    return _from(replace(change, head=change.base._replace(measured=measured), loaded=loaded), base)


def _from(change: Change, commit: str) -> Change:
    base = at_commit(change.repo, commit)
    config, notes = base_config(base.tree, change.loaded, change.choice)
    return replace(change, base=base, base_config=config, notes=notes)
