"""Lines up each check's probes with the base's, and grades each pair."""

from collections.abc import Collection, Sequence

from baseline_gate.model.config import Check
from baseline_gate.model.diff import Tree
from baseline_gate.model.errors import ReportError
from baseline_gate.model.pairing import Pairing
from baseline_gate.model.probe_pairs import BaseProbe, ProbeComparison, ProbePair
from baseline_gate.model.probe_results import ProbeResult
from baseline_gate.model.probes import case_path
from baseline_gate.model.snapshot import Baseline
from baseline_gate.probes.edits import find_edit
from baseline_gate.probes.files import read_probes
from baseline_gate.probes.outcomes import base_outcome, grade_against_base
from baseline_gate.rules.facts import Facts


def compare_probes(facts: Facts) -> tuple[ProbeComparison, ...]:
    """Compare each probe check with the base. One that gave no results is left out: nothing in it fails or is gone."""
    comparisons = []
    for check in facts.pairs:
        if check.head.probes is not None and not check.head.carried:
            pairs = pair_probes(_base_probes(facts, check.name), check.head.probes, facts.policy.retired)
            calls = check.head.calls.total + facts.baseline.calls.get(check.name, 0)
            comparisons.append(ProbeComparison(check.name, pairs, has_baseline=check.base is not None, calls=calls))
    for name in _removed_checks(facts):
        pairs = pair_probes(_base_probes(facts, name), (), facts.policy.retired)
        comparisons.append(ProbeComparison(name, pairs, removed=True))
    return tuple(comparisons)


def pair_probes(
    base: Sequence[BaseProbe], head: Sequence[ProbeResult], retired: Collection[str] = ()
) -> tuple[ProbePair, ...]:
    """Pair by id, then by input, since a checklist item's id changes with its words. A tripwire must keep its id."""
    olds = {old.probe.id: old for old in base}
    news = {new.id: new.probe for new in head}
    pairing = Pairing(olds, news)
    pairing.by(lambda name: name)
    movable = {name: old.probe for name, old in olds.items() if old.probe.input and old.probe.group != "fail"}
    wholes = {name: (probe.input, probe.expects) for name, probe in movable.items()}
    inputs = {name: probe.input for name, probe in movable.items()}
    pairing.by(wholes.get, lambda name: (news[name].input, news[name].expects))
    pairing.by(inputs.get, lambda name: news[name].input)

    partners = {new: olds[old] for old, new in pairing.pairs}
    present = [_graded_pair(partners.get(new.id), new, retired) for new in head]
    gone = [_graded_pair(olds[name], None, retired) for name in pairing.old]
    return (*present, *gone)


def _graded_pair(base: BaseProbe | None, head: ProbeResult | None, retired: Collection[str]) -> ProbePair:
    pair = ProbePair(base=base, head=head, retired=base is not None and base.probe.id in retired)
    pair = pair._replace(edit=find_edit(base, head, tripwire=pair.group == "fail"))
    pair = pair._replace(before=base_outcome(pair.base_result, head))
    if head:
        grade = grade_against_base(head, pair.base_result)
        pair = pair._replace(after=grade.outcome, reason=grade.reason, detail=grade.detail)
    return pair


def base_probes(baseline: Baseline, name: str, check: Check | None, tree: Tree | None, folder: str) -> list[BaseProbe]:
    """List the base's probes: from its own baseline, or else from its file, so that a tripwire holds without one."""
    stored = baseline.checks[name].probes if name in baseline.checks else None
    results = {result.id: result for result in stored or ()}
    measured = [BaseProbe(result.probe, result.path, result.output.masks, result) for result in results.values()]
    if (results and name not in baseline.ancestors) or not (check and check.cases and tree):
        return measured
    path = case_path(folder, check.cases)
    try:
        probes = read_probes("\n".join(tree.lines(path)), path, check)
    except ReportError:
        return measured
    return [BaseProbe(probe.stored(), path, check.masks, results.get(probe.id)) for probe in probes]


def _base_probes(facts: Facts, name: str) -> list[BaseProbe]:
    check = facts.base_config.checks.get(name) if facts.base_config else None
    return base_probes(facts.baseline, name, check, facts.diff.old if facts.diff else None, facts.folder)


def _removed_checks(facts: Facts) -> list[str]:
    """List the base's probe checks that are gone. A renamed one is measured and judged under its new name."""
    if facts.base_config is None or facts.quick:
        return []
    kept = {name: check for name, check in facts.head_config.checks.items() if check.kind == "probes"}
    compared = [_definition(check) for name, check in kept.items() if name in facts.baseline.checks]
    return [
        name
        for name, check in facts.base_config.checks.items()
        if check.kind == "probes" and name not in kept and _definition(check) not in compared
    ]


def _definition(check: Check) -> tuple[object, ...]:
    return check.cases, check.run, check.reports, check.masks
