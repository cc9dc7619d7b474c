"""Lines up each check's probes with the base's versions of them."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from baseline_gate.model.config import Check
from baseline_gate.model.errors import ReportError
from baseline_gate.model.probes import Probe, ProbeResult
from baseline_gate.pairing.comparison import CheckPair
from baseline_gate.probes.files import read_probes
from baseline_gate.rules.facts import Facts


@dataclass(frozen=True, slots=True)
class Earlier:
    """A probe as the base has it."""

    probe: Probe
    path: str | None
    masks: tuple[str, ...]
    result: ProbeResult | None  # None where the baseline has none


Pair = tuple[Earlier | None, ProbeResult | None]


def case_path(facts: Facts, check: Check) -> str | None:
    return check.cases and posixpath.normpath(posixpath.join(facts.folder, check.cases))


def earlier_probes(facts: Facts, name: str, pair: CheckPair | None) -> list[Earlier]:
    """From the baseline if that is the base's own. Else from the base's file, so that a tripwire holds without one."""
    results = {result.id: result for result in (pair and pair.base and pair.base.probes) or ()}
    measured = [Earlier(result.probe, result.path, result.output.masks, result) for result in results.values()]
    check = facts.base_config.checks.get(name) if facts.base_config else None
    path = check and case_path(facts, check)
    if (results and name not in facts.baseline.ancestors) or not (check and path and facts.diff):
        return measured
    try:
        probes = read_probes("\n".join(facts.diff.old.lines(path)), path, check)
    except ReportError:
        return measured
    return [Earlier(probe.stored(), path, check.masks, results.get(probe.id)) for probe in probes]


def paired(olds: Sequence[Earlier], news: Sequence[ProbeResult]) -> Iterator[Pair]:
    """By id, then by input: a checklist item's id changes with its words. A tripwire has to keep its id."""
    unmatched = {old.probe.id: old for old in olds}
    partners = {new.id: unmatched.pop(new.id) for new in news if new.id in unmatched}
    by_input = defaultdict(list)
    for old in unmatched.values():
        if old.probe.input and old.probe.group != "fail":
            by_input[old.probe.input].append(old)
    for new in news:
        if new.id not in partners and (options := by_input.get(new.probe.input or "")):
            chosen = next((old for old in options if old.probe.expects == new.probe.expects), options[0])
            options.remove(chosen)
            partners[new.id] = unmatched.pop(chosen.probe.id)
        yield partners.get(new.id), new
    yield from ((old, None) for old in unmatched.values())
