"""Rules about what probes gave, and about edits to them."""

from collections import defaultdict
from collections.abc import Sequence

from baseline_gate.model.report import Finding, Item
from baseline_gate.model.words import count, listed
from baseline_gate.probes.rules.standing import Standing, Suite
from baseline_gate.rules.facts import Conclusions, Facts, finding

_NOUNS = {"checklist": ("checklist item", "checklist items"), "oracle": ("oracle entry", "oracle entries")}
_OLD = "It does not pass on the base either."


def tripwire_broken(facts: Facts, suite: Suite) -> Conclusions:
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
        yield finding(
            "tripwire-broken",
            suite.name,
            message + (_names(items) if charged else ", as on the base"),
            items,
            severity=None if charged else "warning",
            acceptable=not charged,
        )


def failing(facts: Facts, suite: Suite) -> Conclusions:
    by_rule = defaultdict(list)
    for standing in suite.standings:
        if rule := _rule(facts, suite, standing):
            by_rule[rule].append(standing)
    for rule, standings in by_rule.items():
        yield failures(rule, suite.name, standings)


def failures(rule: str, check: str, standings: Sequence[Standing], advice: str | None = None) -> Finding:
    items = [s.failure() if s.new else s.item(after="absent", detail="the harness gave no result") for s in standings]
    forms = {standing.probe.form for standing in standings}
    one, many = _NOUNS.get(forms.pop() if len(forms) == 1 else "", ("probe", "probes"))
    if rule == "test-still-failing":
        message = f"{count(len(items), f'{one} fails', f'{many} fail')}, as on the base"
    elif rule == "output-changed":
        message = f"The behaviour of {count(len(items), 'pinned case')} changed{_names(items)}"
    elif rule == "golden-flipped":
        message = count(len(items), "pass-class case fails", "pass-class cases fail") + _names(items)
    else:
        message = count(len(items), f"{one} fails", f"{many} fail") + _names(items)
    return finding(rule, check, message, items, advice=advice)


def _rule(facts: Facts, suite: Suite, standing: Standing) -> str | None:
    group = standing.group
    # With no case file to show an edit, an id that a harness drops may be one that would have failed.
    dropped = standing.old and not (standing.new or standing.old.path or standing.retired or suite.removed)
    if not (standing.fails or dropped):
        return None
    if standing.is_old_debt:
        if facts.branch_run:  # a pass-class flip may merge, so it does not break the branch afterwards
            return None if group == "pass" else "test-still-failing"
        return "test-still-failing" if group != "fail" or facts.policy.strict else None
    if group == "fail":
        return None
    if standing.probe.follows_baseline or any(side and side.probe.pin for side in (standing.old, standing.new)):
        return "output-changed"
    return "golden-flipped" if group == "pass" else "probe-failing"


def expectation_changed(facts: Facts, suite: Suite) -> Conclusions:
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
        yield finding(
            "expectation-changed", suite.name, f"The change {' and '.join(parts)}", items, identities=identities
        )


def _why(standing: Standing) -> str:
    old, new = (side and side.probe.pin for side in (standing.old, standing.new))
    if new and new.reason and new != old:
        return f"Re-pinned: {new.reason}"
    if standing.retired:
        return "The policy retires it."
    return "It was pinned, and no new reason is given." if old and standing.new else ""


def score_drifted(facts: Facts, suite: Suite) -> Conclusions:
    bound = facts.policy.score_drift
    moved = sorted((s for s in suite.standings if abs(s.delta or 0) > bound), key=lambda s: s.delta or 0)
    if len(moved) >= facts.policy.score_drift_cases:
        items = [s.item(before=f"{s.earlier.score:g}", after=f"{s.new.score:g}") for s in moved if s.earlier and s.new]
        message = f"The scores of {count(len(items), 'case')} moved by more than {bound:g}"
        yield finding("score-drifted", suite.name, message, items)
    lost = [s.probe.id for s in suite.standings if s.new and s.earlier and s.earlier.score is not None is s.new.score]
    if lost:
        yield f"`{suite.name}` no longer has a score for {_quoted(lost)}, so drift there goes unseen."


def uncompared(facts: Facts, suite: Suite) -> Conclusions:
    blind = [standing for standing in suite.standings if standing.after == "unverified"]
    if blind:
        yield f"`{suite.name}` has nothing to compare {_quoted([s.probe.id for s in blind])} with: {blind[0].reason}."
    if blind and suite.compared and not facts.branch_run:  # with no baseline at all, the check is reported already
        yield finding(
            "baseline-missing",
            suite.name,
            f"{count(len(blind), 'case has', 'cases have')} no expectation and no baseline output",
            [standing.item(detail=standing.reason) for standing in blind],
            advice="Give them an expectation, or add `masks` for what varies and run `baseline-gate pin`.",
        )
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
