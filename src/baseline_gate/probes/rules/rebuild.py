"""The report of a blind rebuild. There is no baseline: the keys alone judge."""

from collections.abc import Sequence

from baseline_gate.model.report import CheckSummary, Item, Report
from baseline_gate.model.snapshot import CheckResult, totals
from baseline_gate.model.words import count
from baseline_gate.probes.rules.outcomes import failing_probes
from baseline_gate.probes.rules.standing import Standing, Suite
from baseline_gate.probes.rules.tables import table
from baseline_gate.rules.checks import check_errored, check_failed
from baseline_gate.rules.rule import Rule
from baseline_gate.rules.verdict import decide

_ADVICE = "Mend the spec, not the result, and rebuild."

spec_debt = Rule(
    "spec-debt",
    "note",
    rank=380,
    meaning="The builder of a blind rebuild had to guess something that the spec leaves open.",
)


def rebuild_report(
    timestamp: str,
    built: CheckResult,
    keys: Sequence[CheckResult],
    debt: Sequence[str],
    gaps: Sequence[str],
    note: str,
) -> Report:
    suites = [Suite(key.name, [Standing(None, new, False) for new in key.probes or ()], compared=False) for key in keys]
    findings = []
    if built.status != "pass":
        rule = check_errored if built.status == "error" else check_failed
        item = Item(built.name, detail=built.output)
        advice = "The builder cannot see the repository, so keep its command and files outside, or in the spec."
        findings.append(rule.finding(built.name, f"The builder {built.problem}", [item], advice=advice))
    for suite in suites:
        if failed := [standing for standing in suite.standings if standing.fails]:
            findings.append(failing_probes(suite.name, failed, _ADVICE))
    if debt:
        message = f"Spec debt: the builder noted {count(len(debt), 'gap')} in the spec"
        findings.append(spec_debt.finding(None, message, [Item("SPEC_DEBT.md", "SPEC_DEBT.md", note=p) for p in debt]))
    checks = [
        CheckSummary(
            name=check.name,
            kind=check.kind,
            status=check.status,
            command=check.command,
            exit_code=check.exit_code,
            seconds=check.seconds,
            current=totals([check]),
        )
        for check in (built, *keys)
    ]
    report = Report(
        timestamp=timestamp,
        result="pass",
        baseline_notes=(note,),
        current=totals(keys),
        checks=tuple(checks),
        findings=tuple(findings),
        probes=tuple(map(table, suites)),
        unverified=tuple(gaps),
    )
    return decide(report)
