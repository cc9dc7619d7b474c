import pytest

from baseline_gate.model.report import Acceptance
from baseline_gate.rules.verdict import decide, refusal
from tests.support.results import ran
from tests.support.scenario import Commit, report_of


def dropped(lines):
    """The report of a change that leaves `lines` of 100 untested."""
    base = Commit({"a.py": "x\n" * 100}, tests=ran("a::one", coverage={"a.py": "+" * 100}))
    return report_of(base, base.changed(tests=ran("a::one", coverage={"a.py": "-" * lines + "+" * (100 - lines)})))


@pytest.mark.parametrize(("accepted", "now", "holds"), [(5, 5, True), (5, 4, True), (100, 2, True), (5, 6, False)])
def test_an_accepted_drop_holds_up_to_its_size(accepted, now, holds):
    [found] = dropped(accepted).findings
    report = dropped(now)
    assert decide(report, [Acceptance((found.id,), "octo", "why")]).result == ("overridden" if holds else "fail")
    assert (refusal(report, found.id) is None) == holds
