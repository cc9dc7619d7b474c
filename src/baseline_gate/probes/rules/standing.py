"""Where each probe stands after the change, and whether the change is to blame."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

from baseline_gate.model.probes import UNSTABLE, Group, Outcome, Output, Probe, ProbeResult
from baseline_gate.model.report import Item
from baseline_gate.probes.rules.edits import STRICTNESS, Revision, revision, widened_masks
from baseline_gate.probes.rules.pairs import Earlier, earlier_probes, paired
from baseline_gate.rules.facts import Facts


@dataclass(frozen=True)
class Standing:
    """One probe, on the base and after the change. It is on one side at least."""

    old: Earlier | None
    new: ProbeResult | None
    retired: bool

    @property
    def probe(self) -> Probe:
        side = self.new or self.old
        assert side
        return side.probe

    @property
    def group(self) -> Group | None:
        """The stricter of its two classes, so that a change cannot demote the probe that it breaks."""
        group = max((side.probe.group for side in (self.old, self.new) if side), key=STRICTNESS.index)
        return "pass" if group == "fail" and self.retired else group

    @cached_property
    def revision(self) -> Revision | None:
        found = revision(self.old, self.new)
        if self.group == "fail" and self.old and self.new and not (found and found.loosens):
            return widened_masks(self.old, self.new) or found
        return found

    @property
    def earlier(self) -> ProbeResult | None:
        """The baseline's result, if it is one for the same input."""
        result = self.old and self.old.result
        return result if result and (self.new is None or result.probe.input == self.new.probe.input) else None

    @property
    def before(self) -> Outcome | None:
        if not (result := self.earlier):
            return None
        if UNSTABLE in (result.output.trouble, self._reference and self._reference.trouble):
            return "unstable"
        return "passed" if result.passed or (result.probe.follows_baseline and not result.output.trouble) else "failed"

    @property
    def after(self) -> Outcome:
        return self._verdict[0]

    @property
    def reason(self) -> str:
        return self._verdict[1]

    @property
    def fails(self) -> bool:
        return self.after in ("failed", "unstable")

    @property
    def is_old_debt(self) -> bool:
        loosened = self.revision and self.revision.loosens
        return self.fails and self.before in ("failed", "unstable") and not loosened

    @property
    def delta(self) -> float | None:
        old, new = (side.score if side else None for side in (self.earlier, self.new))
        return None if old is None or new is None else round(new - old, 9)

    def item(self, *, before: str | None = None, after: str | None = None, detail: str = "", note: str = "") -> Item:
        side = self.new or self.old
        assert side
        place = side.path, side.probe.line if side.path else None
        return Item(side.probe.id, *place, None, before, after, detail or None, note or None, at_base=self.new is None)

    def failure(self, note: str = "") -> Item:
        remark = f"It pins: {self.probe.remark}" if self.probe.remark else ""
        detail = "\n".join(filter(None, self._verdict[1:]))
        return self.item(before=self.before, after=self.after, detail=detail, note=f"{note} {remark}".strip())

    @property
    def _reference(self) -> Output | None:
        return (self.new and self.new.on_base) or (self.earlier and self.earlier.output) or None

    @cached_property
    def _verdict(self) -> tuple[Outcome, str, str]:
        """The outcome, its reason in one line, and more."""
        new, reference = self.new, self._reference
        if new is None:
            return "absent", "", ""
        if new.output.trouble or not (new.passed or new.probe.follows_baseline):
            return "unstable" if new.output.trouble == UNSTABLE else "failed", new.reason, new.detail
        if new.probe.follows_baseline:
            if reference is None or reference.trouble:
                why = reference.trouble if reference else "the baseline has no output for its input"
                return "unverified", "the base does not repeat its own output" if why == UNSTABLE else why, ""
            departure = new.output.departure(reference)
            return (
                ("failed", "differs from the baseline", departure)
                if departure
                else ("passed", "as on the baseline", "")
            )
        if departure := self._hidden_by_a_new_mask(new):
            return "failed", "only a new mask hides this difference; masks apply once they have merged", departure
        return "passed", new.reason, ""

    def _hidden_by_a_new_mask(self, new: ProbeResult) -> str | None:
        old = self.earlier
        if not (old and old.passed and old.probe.expects.equals == new.probe.expects.equals is not None):
            return None
        return new.output.departure(old.output) if set(new.output.hits) - set(old.output.masks) else None


@dataclass(frozen=True)
class Suite:
    """The probes of one check."""

    name: str
    standings: list[Standing]
    compared: bool  # with a baseline
    removed: bool = False  # the check itself


@lru_cache(maxsize=1)  # every rule about probes asks
def suites(facts: Facts) -> tuple[Suite, ...]:
    """Pair each check's probes with the base's. A check that gave no results has nothing failing or gone."""
    return tuple(_suites(facts))


def _suites(facts: Facts) -> Iterator[Suite]:
    retired = set(facts.policy.retired)

    def standings(olds: list[Earlier], news: tuple[ProbeResult, ...]) -> list[Standing]:
        return [Standing(old, new, bool(old and old.probe.id in retired)) for old, new in paired(olds, news)]

    for pair in facts.pairs:
        if pair.head.probes is not None and not pair.head.carried:
            olds = earlier_probes(facts, pair.name, pair)
            yield Suite(pair.name, standings(olds, pair.head.probes), compared=pair.base is not None)
    for name, check in facts.base_config.checks.items() if facts.base_config and not facts.quick else ():
        now = facts.head_config.checks.get(name)
        # A renamed check is measured on the base under its new name, and judged there.
        renamed = any(
            (other.cases, other.run, other.reports, other.masks) == (check.cases, check.run, check.reports, check.masks)
            and other.kind == "probes"
            and key in facts.baseline.checks
            for key, other in facts.head_config.checks.items()
        )
        if check.kind == "probes" and not (now and now.kind == "probes") and not renamed:
            old_pair = next((pair for pair in facts.pairs if pair.name == name), None)
            yield Suite(name, standings(earlier_probes(facts, name, old_pair), ()), compared=False, removed=True)
