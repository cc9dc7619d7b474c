"""What a change did to a probe itself."""

from dataclasses import dataclass, replace

from baseline_gate.model.probes import Edit, Group, Probe, ProbeResult, difference, quoted
from baseline_gate.probes.rules.pairs import Earlier

STRICTNESS: tuple[Group | None, ...] = ("pass", None, "fail")


@dataclass(frozen=True, slots=True)
class Revision:
    kind: Edit
    before: str | None = None
    after: str | None = None
    detail: str | None = None

    @property
    def loosens(self) -> bool:
        return self.kind in ("changed", "removed")


def revision(old: Earlier | None, new: ProbeResult | None) -> Revision | None:
    if old is None or new is None:
        return Revision("added") if new else Revision("removed", after="removed")
    was, now = old.probe, new.probe
    if was.input != now.input or was.form != now.form:
        return Revision("changed", _input(was), _input(now))
    rise = STRICTNESS.index(now.group) - STRICTNESS.index(was.group)
    classes = f"class {was.group or 'none'}", f"class {now.group or 'none'}"
    if rise < 0:
        return Revision("changed", *classes)
    if was.extras != now.extras and was.form == "harness":
        return Revision("changed", after="the keys that the harness reads were edited")
    if was.expects != now.expects:
        return _of_expectation(old, new)
    if rise > 0:
        return Revision("tightened", *classes)
    return Revision("renamed", was.id, now.id) if was.id != now.id else None


def widened_masks(old: Earlier, new: ProbeResult) -> Revision | None:
    added = [mask for mask in new.output.masks if mask not in old.masks]
    return Revision("changed", after=f"new mask {quoted(added[0])}") if added and old.probe.is_masked else None


def _of_expectation(old: Earlier, new: ProbeResult) -> Revision:
    was, now = old.probe.expects, new.probe.expects
    if old.probe.follows_baseline:
        departure = new.output.departure(old.result.output) if old.result else None
        # A pin that the change's own output misses is reported as that failure.
        recorded = now.equals is not None and ((old.result and not departure) or (new.probe.pin and not new.passed))
        return Revision("pinned" if recorded else "changed", str(was), str(now), departure)
    if now and now.implies(was, with_masks=bool(new.output.masks)):
        return Revision("tightened", str(was), str(now))
    texts = was.equals or "", now.equals or ""
    long = any("\n" in text or len(text) > 60 for text in texts)
    if long and all(texts) and replace(was, equals=now.equals) == now:
        return Revision("changed", detail=difference(*texts))
    return Revision("changed", str(was), str(now))


def _input(probe: Probe) -> str:
    return (
        "a harness's result"
        if probe.form == "harness" and probe.input is None
        else f"input {quoted(probe.input or '')}"
    )
