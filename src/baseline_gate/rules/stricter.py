"""Tells an edit that only tightens the gate's configuration from one that may loosen it."""

from collections.abc import Callable
from typing import Any

from baseline_gate.model.config import Check, Config

# Policy key -> whether its new value is at least as strict as its old one. Any other key must stay as it is.
_STRICTER: dict[str, Callable[[Any, Any], bool]] = {
    "preset": lambda old, new: new is not None,
    "fail_on": lambda old, new: new == "warning",
    "strict": lambda old, new: new,
    "coverage_tolerance": lambda old, new: new <= old,
    "coverage_limit": lambda old, new: new <= old,
    "patch_coverage": lambda old, new: new >= old,
    "investigate_seconds": lambda old, new: new >= old,
    "mutation_seconds": lambda old, new: new >= old,
    "pinned": lambda old, new: set(old) <= set(new),
    "contracts": lambda old, new: old.items() <= new.items(),
    "severity": lambda old, new: all(new.get(rule) in (old.get(rule), "critical") for rule in old | new),
}
_NEUTRAL = {"timeout", "jobs"}  # keys of a check


def only_stricter(old: Config | None, new: Config) -> bool:
    """Whether `new` only adds checks, tightens the policy, or changes how long and how many things may run."""
    if old is None or (old.setup, old.clean) != (new.setup, new.clean):
        return False
    if not all(name in new.checks and _is_same(check, new.checks[name]) for name, check in old.checks.items()):
        return False
    # A build runs before the other checks, and can change what they see.
    if any(check.kind == "build" for name, check in new.checks.items() if name not in old.checks):
        return False
    before, after = old.policy.model_dump(), new.policy.model_dump()
    changed = [key for key in before if before[key] != after[key]]
    return all(key in _STRICTER and _STRICTER[key](before[key], after[key]) for key in changed)


def _is_same(old: Check, new: Check) -> bool:
    return old.model_dump(exclude=_NEUTRAL) == new.model_dump(exclude=_NEUTRAL)
