"""Rules about edits to probes and to what judges them. An edit to a command is one to the configuration."""

from baseline_gate.model.probe_pairs import ProbePair
from baseline_gate.model.report import Item
from baseline_gate.model.words import count
from baseline_gate.probes.rules.failures import loosens_tripwire
from baseline_gate.probes.rules.items import probe_item
from baseline_gate.probes.scripts import harness_files, scorer_files
from baseline_gate.rules import gate_changes
from baseline_gate.rules.facts import Facts
from baseline_gate.rules.rule import Findings, Rule


@Rule(
    "expectation-changed",
    "warning",
    rank=250,
    meaning="The change edits or removes a probe's expectation.",
    advice="Confirm that the new expectation is right.",
    neutral=True,
)
def expectation_changed(facts: Facts) -> Findings:
    """Report edited and removed probes. New, renamed and newly pinned ones take nothing away."""
    for comparison in facts.probes:
        items = [
            probe_item(pair, before=pair.edit.before, after=pair.edit.after, detail=pair.edit.detail, note=_why(pair))
            for pair in comparison.pairs
            if pair.edit and pair.edit.kind in ("changed", "tightened", "removed") and not loosens_tripwire(pair)
        ]
        if comparison.removed or not items:
            continue
        removed = sum(item.at_base for item in items)
        sizes = {"edits": len(items) - removed, "removes": removed}
        summary = " and ".join(f"{verb} {count(size, 'probe')}" for verb, size in sizes.items() if size)
        identities = [f"{item.name} {item.after} {item.detail}" for item in items]
        yield expectation_changed.finding(comparison.check, f"The change {summary}", items, identities=identities)


def _why(pair: ProbePair) -> str:
    """Give the note that stands beside an edit."""
    old, new = (side.probe.pin if side else None for side in (pair.base, pair.head))
    if new and new.reason and new != old:
        return f"Re-pinned: {new.reason}"
    if pair.retired:
        return "The policy retires it."
    if old and pair.head:
        return "It was pinned, and no new reason is given."
    return "" if pair.loosened else "It is stricter now."


@gate_changes.gate_changed.also
def judge_changed(facts: Facts) -> Findings:
    diff = facts.diff
    if diff is None or facts.base_config is None:
        return
    for name, old in facts.base_config.checks.items():
        new = facts.head_config.checks.get(name)
        if new is None or old.kind != "probes":
            continue
        for part, results, list_files in (("scorer", "scores", scorer_files), ("harness", "results", harness_files)):
            files = list_files(old, facts.folder, diff.old)
            if not files:
                continue  # a new scorer or harness shows as an edit to the configuration
            if edited := sorted((files | list_files(new, facts.folder, diff.new)).intersection(diff.paths)):
                items = [Item(path, path, at_base=path not in diff.new.paths) for path in edited]
                message = f"The change edits the {part} of `{name}`, so its {results} may not compare with the base's"
                yield judge_changed.finding(name, message, items, advice="Review the edit, or merge it on its own.")
