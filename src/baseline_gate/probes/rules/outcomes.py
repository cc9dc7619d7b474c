"""Rules about what probes gave, and about edits to them."""

from collections.abc import Iterator, Sequence

from baseline_gate.model.report import Finding, Item
from baseline_gate.model.words import count, listed
from baseline_gate.probes.rules.standing import Standing, Suite, suites
from baseline_gate.rules import checks, pinned_tests, tests
from baseline_gate.rules.facts import Facts
from baseline_gate.rules.rule import Findings, Rule, Unverified

_NOUNS = {"checklist": ("checklist item", "checklist items"), "oracle": ("oracle entry", "oracle entries")}
_OLD = "It does not pass on the base either."


@pinned_tests.tripwire_broken.also
def fail_class_broken(facts: Facts) -> Findings:
    for suite in suites(facts):
        yield from _broken_tripwires(facts, suite)


def _broken_tripwires(facts: Facts, suite: Suite) -> Findings:
    items, charged = [], False
    for standing in (standing for standing in suite.standings if standing.group == "fail"):
        edit = standing.revision
        if edit and edit.loosens and standing.old and standing.old.probe.group == "fail":
            note = "The base's version of a fail-class case decides."
            after = edit.after if standing.new else "absent"
            items.append(standing.item(before=edit.before, after=after, detail=edit.detail or "", note=note))
            charged = True
        elif standing.fails:
            # Where the check is broken on the base, the change that mends it must be able to merge.
            unknown = standing.old and suite.name in facts.baseline.broken
            excuse = _OLD if standing.is_old_debt else "The check does not complete on the base." if unknown else ""
            items.append(standing.failure(excuse))
            charged |= not excuse
    if items:
        message = f"{count(len(items), 'fail-class case is', 'fail-class cases are')} broken"
        yield fail_class_broken.finding(
            suite.name,
            message + (_names(items) if charged else ", as on the base"),
            items,
            severity=None if charged else "warning",
            acceptable=not charged,
        )


@Rule(
    "probe-failing",
    "critical",
    rank=50,
    meaning="A checklist item, an oracle entry or a probe with no class fails.",
    advice="Make the output meet the expectation.",
    breaks_branch=True,
)
def probe_failing(facts: Facts) -> Findings:
    for check, standings in _failing_under(probe_failing, facts):
        yield failing_probes(check, standings)


@Rule(
    "output-changed",
    "critical",
    rank=60,
    meaning="Pinned behaviour differs.",
    advice="Restore the output, or re-pin it with `baseline-gate pin --update --reason TEXT`.",
    acceptable=False,
)
def output_changed(facts: Facts) -> Findings:
    for check, standings in _failing_under(output_changed, facts):
        items = _failures(standings)
        message = f"The behaviour of {count(len(items), 'pinned case')} changed{_names(items)}"
        yield output_changed.finding(check, message, items)


@Rule(
    "golden-flipped",
    "warning",
    rank=180,
    meaning="A pass-class probe that passed on the base fails.",
    advice="Read the new output, and fix the code or the case.",
)
def golden_flipped(facts: Facts) -> Findings:
    for check, standings in _failing_under(golden_flipped, facts):
        items = _failures(standings)
        message = count(len(items), "pass-class case fails", "pass-class cases fail") + _names(items)
        yield golden_flipped.finding(check, message, items)


@tests.test_still_failing.also
def probe_still_failing(facts: Facts) -> Findings:
    for check, standings in _failing_under(probe_still_failing, facts):
        yield probe_still_failing.finding(check, f"{_how_many_fail(standings)}, as on the base", _failures(standings))


def failing_probes(check: str, standings: Sequence[Standing], advice: str | None = None) -> Finding:
    """Make the `probe-failing` finding of one check."""
    items = _failures(standings)
    return probe_failing.finding(check, _how_many_fail(standings) + _names(items), items, advice=advice)


def _failing_under(rule: Rule, facts: Facts) -> Iterator[tuple[str, list[Standing]]]:
    """Yield each check with those of its failing probes that fall under `rule`."""
    for suite in suites(facts):
        standings = [standing for standing in suite.standings if _rule(facts, suite, standing) is rule]
        if standings:
            yield suite.name, standings


def _failures(standings: Sequence[Standing]) -> list[Item]:
    return [s.failure() if s.new else s.item(after="absent", detail="the harness gave no result") for s in standings]


def _how_many_fail(standings: Sequence[Standing]) -> str:
    forms = {standing.probe.form for standing in standings}
    one, many = _NOUNS.get(forms.pop() if len(forms) == 1 else "", ("probe", "probes"))
    return count(len(standings), f"{one} fails", f"{many} fail")


def _rule(facts: Facts, suite: Suite, standing: Standing) -> Rule | None:
    """Choose the rule that reports a failing probe. Broken tripwires are found apart."""
    group = standing.group
    # With no case file to show an edit, an id that a harness drops may be one that would have failed.
    dropped = standing.old and not (standing.new or standing.old.path or standing.retired or suite.removed)
    if not (standing.fails or dropped):
        return None
    if standing.is_old_debt:
        if facts.branch_run:  # a pass-class flip may merge, so it does not break the branch afterwards
            return None if group == "pass" else probe_still_failing
        return probe_still_failing if group != "fail" or facts.policy.strict else None
    if group == "fail":
        return None
    if standing.probe.follows_baseline or any(side and side.probe.pin for side in (standing.old, standing.new)):
        return output_changed
    return golden_flipped if group == "pass" else probe_failing


@Rule(
    "expectation-changed",
    "warning",
    rank=250,
    meaning="The change edits or removes a probe's expectation.",
    advice="Confirm that the new expectation is right.",
    neutral=True,
)
def expectation_changed(facts: Facts) -> Findings:
    for suite in suites(facts):
        yield from _changed_expectations(suite)


def _changed_expectations(suite: Suite) -> Findings:
    """New, renamed and newly pinned probes take nothing away, so only the table lists them."""
    items = []
    for standing in suite.standings if not suite.removed else ():
        edit, old = standing.revision, standing.old
        if not (old and edit and edit.kind in ("changed", "tightened", "removed")):
            continue
        if not (edit.loosens and old.probe.group == "fail" and not standing.retired):  # that is a broken tripwire
            note = _why(standing) or ("It is stricter now." if edit.kind == "tightened" else "")
            items.append(standing.item(before=edit.before, after=edit.after, detail=edit.detail or "", note=note))
    if items:
        gone = sum(item.at_base for item in items)
        parts = [f"edits {count(len(items) - gone, 'probe')}"] * (len(items) > gone)
        parts += [f"removes {count(gone, 'probe')}"] * (gone > 0)
        identities = (f"{item.name} {item.after} {item.detail}" for item in items)
        yield expectation_changed.finding(suite.name, f"The change {' and '.join(parts)}", items, identities=identities)


def _why(standing: Standing) -> str:
    old, new = (side and side.probe.pin for side in (standing.old, standing.new))
    if new and new.reason and new != old:
        return f"Re-pinned: {new.reason}"
    if standing.retired:
        return "The policy retires it."
    return "It was pinned, and no new reason is given." if old and standing.new else ""


@Rule(
    "score-drifted",
    "warning",
    rank=190,
    meaning="Scores moved by more than `score-drift` on `score-drift-cases` cases or more.",
    advice="Read the outputs whose scores moved.",
)
def score_drifted(facts: Facts) -> Findings:
    bound = facts.policy.score_drift
    for suite in suites(facts):
        moved = sorted((s for s in suite.standings if abs(s.delta or 0) > bound), key=lambda s: s.delta or 0)
        if len(moved) < facts.policy.score_drift_cases:
            continue
        items = [s.item(before=f"{s.earlier.score:g}", after=f"{s.new.score:g}") for s in moved if s.earlier and s.new]
        message = f"The scores of {count(len(items), 'case')} moved by more than {bound:g}"
        yield score_drifted.finding(suite.name, message, items)


@checks.baseline_missing.also
def output_missing(facts: Facts) -> Findings:
    if facts.branch_run:
        return
    for suite in suites(facts):
        blind = _uncompared(suite)
        if blind and suite.compared:  # with no baseline at all, the check is reported already
            yield output_missing.finding(
                suite.name,
                f"{count(len(blind), 'case has', 'cases have')} no expectation and no baseline output",
                [standing.item(detail=standing.reason) for standing in blind],
                advice="Give them an expectation, or add `masks` for what varies and run `baseline-gate pin`.",
            )


@Unverified
def blind_spots(facts: Facts) -> Findings:
    for suite in suites(facts):
        yield from _blind_spots(suite)


def _uncompared(suite: Suite) -> list[Standing]:
    return [standing for standing in suite.standings if standing.after == "unverified"]


def _blind_spots(suite: Suite) -> Iterator[str]:
    scored_before = [s for s in suite.standings if s.earlier and s.earlier.score is not None]
    if lost := [s.probe.id for s in scored_before if s.new and s.new.score is None]:
        yield f"`{suite.name}` no longer has a score for {_quoted(lost)}, so drift there goes unseen."
    if blind := _uncompared(suite):
        yield f"`{suite.name}` has nothing to compare {_quoted([s.probe.id for s in blind])} with: {blind[0].reason}."
    known = {standing.before for standing in suite.standings if standing.earlier}
    if known == {"failed"} and any(standing.is_old_debt for standing in suite.standings):
        yield f"No probe of `{suite.name}` passes on the base, so a regression there would go unseen."
    ran = [s.new for s in suite.standings if s.new and s.probe.is_masked and s.after == "passed"]
    if ran and all(result.output.exit and not result.output.text for result in ran):
        yield f"The pinned cases of `{suite.name}` all exit with an error and print nothing, which proves little."


def _names(items: Sequence[Item]) -> str:
    return f": {_quoted([item.name for item in items], 2)}"


def _quoted(names: Sequence[str], most: int = 5) -> str:
    return listed([f"`{name}`" for name in names], most)
