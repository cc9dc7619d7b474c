"""How findings name probes."""

from collections.abc import Sequence

from baseline_gate.model.probe_pairs import ProbePair
from baseline_gate.model.probe_results import NO_RESULT
from baseline_gate.model.report import Item
from baseline_gate.model.words import listed


def probe_item(
    pair: ProbePair, *, before: str | None = None, after: str | None = None, detail: str | None = None, note: str = ""
) -> Item:
    """Make an item that points at the probe's line in its file."""
    path = pair.latest.path
    return Item(
        pair.probe.id,
        path,
        pair.probe.line if path else None,
        before=before,
        after=after,
        detail=detail or None,
        note=note or None,
        at_base=pair.head is None,
    )


def failure_item(pair: ProbePair, note: str = "") -> Item:
    """Make an item that says why the probe fails."""
    if pair.head is None:
        return probe_item(pair, after="absent", detail=NO_RESULT)
    remark = f"It pins: {pair.probe.remark}" if pair.probe.remark else ""
    note = " ".join(filter(None, [note, tallies(pair), remark]))
    detail = "\n".join(filter(None, [pair.reason, pair.detail]))
    return probe_item(pair, before=pair.before, after=pair.after, detail=detail, note=note)


def tallies(pair: ProbePair) -> str:
    """Say how often the probe passed on each side, if it was run again."""
    sampling = pair.sampling
    if sampling is None:
        return ""
    if not sampling.head.answered:
        return "The base answers, and the change does not." if sampling.base.answered else ""
    on_base = f", and {sampling.base} on the base" if sampling.base.answered else ""
    return f"Runs that passed: {sampling.head} here{on_base}."


def names(pairs: Sequence[ProbePair], most: int = 5) -> str:
    return listed([f"`{pair.probe.id}`" for pair in pairs], most)
