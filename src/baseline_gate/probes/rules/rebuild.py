"""Rules about a blind rebuild."""

from collections.abc import Iterator, Sequence

from baseline_gate.model.probe_pairs import ProbeComparison
from baseline_gate.model.report import Finding, Item
from baseline_gate.model.snapshot import CheckResult
from baseline_gate.model.words import count
from baseline_gate.probes.rules.failures import failing_probes
from baseline_gate.rules.checks import check_errored, check_failed
from baseline_gate.rules.rule import Rule

spec_debt = Rule(
    "spec-debt",
    "note",
    rank=380,
    meaning="The builder of a blind rebuild had to guess something that the spec leaves open.",
)


def rebuild_findings(built: CheckResult, keys: Sequence[ProbeComparison], debt: Sequence[str]) -> Iterator[Finding]:
    """Judge the builder's run, the grades of its result, and the gaps that it noted in the spec."""
    if built.status != "pass":
        rule = check_errored if built.status == "error" else check_failed
        item = Item(built.name, detail=built.output)
        advice = "The builder cannot see the repository, so keep its command and files outside, or in the spec."
        yield rule.finding(built.name, f"The builder {built.problem}", [item], advice=advice)
    for key in keys:
        if failed := [pair for pair in key.pairs if pair.fails]:
            yield failing_probes(key.check, failed, "Mend the spec, not the result, and rebuild.")
    if debt:
        message = f"Spec debt: the builder noted {count(len(debt), 'gap')} in the spec"
        yield spec_debt.finding(None, message, [Item("SPEC_DEBT.md", "SPEC_DEBT.md", note=point) for point in debt])
