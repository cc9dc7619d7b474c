"""Tells what a change did to a probe's definition."""

import re
from dataclasses import replace

from baseline_gate.model.probe_pairs import BaseProbe, ProbeEdit
from baseline_gate.model.probe_results import ProbeResult
from baseline_gate.model.probes import NON_ZERO, STRICTNESS, Expectation, Probe, is_whole, quoted
from baseline_gate.probes.outputs import output_change, text_diff


def find_edit(base: BaseProbe | None, head: ProbeResult | None, *, tripwire: bool) -> ProbeEdit | None:
    """Return the edit that matters most. A new mask is one only for a `tripwire`."""
    if head is None:
        return ProbeEdit("removed", after="removed")
    if base is None:
        return ProbeEdit("added")
    edit = _definition_edit(base, head)
    new_masks = [mask for mask in head.output.masks if mask not in base.masks]
    if tripwire and new_masks and base.probe.is_masked and not (edit and edit.loosens):
        return ProbeEdit("changed", after=f"new mask {quoted(new_masks[0])}")
    return edit


def implies(strong: Expectation, weak: Expectation, *, with_masks: bool = False) -> bool:
    """Whether every output that meets `strong` meets `weak`. In doubt, no: anything can stand behind a mask."""
    code, wanted = strong.exit or 0, weak.exit or 0
    if code != wanted and not (wanted == NON_ZERO and code != 0):
        return False
    if strong.call != weak.call or weak.equals not in (None, strong.equals):
        return False
    contains = [text for text in weak.contains if not any(text in known for known in strong.contains)]
    lacks = [text for text in weak.lacks if not any(known in text for known in strong.lacks)]
    matches = [pattern for pattern in weak.matches if pattern not in strong.matches]
    exact = strong.equals
    if exact is None or with_masks or not is_whole(exact):
        return not (contains or lacks or matches)
    return (
        all(text in exact for text in contains)
        and all(text not in f"{exact}\n" for text in lacks)
        and all(re.search(pattern, exact) for pattern in matches)
    )


def _definition_edit(base: BaseProbe, head: ProbeResult) -> ProbeEdit | None:
    old, new = base.probe, head.probe
    if old.input != new.input or old.form != new.form:
        return ProbeEdit("changed", _input(old), _input(new))
    rise = STRICTNESS.index(new.group) - STRICTNESS.index(old.group)
    classes = f"class {old.group or 'none'}", f"class {new.group or 'none'}"
    if rise < 0:
        return ProbeEdit("changed", *classes)
    if old.extras != new.extras and old.form == "harness":
        return ProbeEdit("changed", after="the keys that the harness reads were edited")
    if old.expects != new.expects:
        return _first_expectation(base, head) if old.follows_baseline else _expectation_edit(old.expects, head)
    if rise > 0:
        return ProbeEdit("tightened", *classes)
    if old.id != new.id:
        return ProbeEdit("renamed", old.id, new.id)
    return None


def _first_expectation(base: BaseProbe, head: ProbeResult) -> ProbeEdit:
    """Tell a pin, which records what the base gave, from an expectation that asks for something else."""
    change = output_change(base.result.output, head.output) if base.result else None
    as_on_base = base.result is not None and change is None
    missed_pin = head.probe.pin is not None and not head.passed  # that is reported as the failure that it is
    is_pin = head.probe.expects.equals is not None and (as_on_base or missed_pin)
    return ProbeEdit("pinned" if is_pin else "changed", str(base.probe.expects), str(head.probe.expects), change)


def _expectation_edit(old: Expectation, head: ProbeResult) -> ProbeEdit:
    new = head.probe.expects
    if new and implies(new, old, with_masks=bool(head.output.masks)):
        return ProbeEdit("tightened", str(old), str(new))
    if old.equals and new.equals and replace(old, equals=new.equals) == new:
        is_long = any("\n" in text or len(text) > 60 for text in (old.equals, new.equals))
        if is_long:
            return ProbeEdit("changed", detail=text_diff(old.equals, new.equals))
    return ProbeEdit("changed", str(old), str(new))


def _input(probe: Probe) -> str:
    if probe.form == "harness" and probe.input is None:
        return "a harness's result"
    return f"input {quoted(probe.input or '')}"
