"""A check's probes, lined up with the base's and graded. The rules judge these."""

from typing import NamedTuple

from baseline_gate.model.probe_results import ProbeResult, Sampling
from baseline_gate.model.probes import STRICTNESS, EditKind, Probe, ProbeClass, ProbeOutcome


class BaseProbe(NamedTuple):
    """A probe as the base defines it."""

    probe: Probe
    path: str | None
    masks: tuple[str, ...]
    result: ProbeResult | None  # None where the baseline has none


class ProbeEdit(NamedTuple):
    """What a change did to a probe's definition."""

    kind: EditKind
    before: str | None = None
    after: str | None = None
    detail: str | None = None

    @property
    def loosens(self) -> bool:
        return self.kind in ("changed", "removed")


class ProbePair(NamedTuple):
    """One probe, on the base and on the head. It is on one side at least."""

    base: BaseProbe | None = None
    head: ProbeResult | None = None
    retired: bool = False  # the base's policy lets it change or go
    edit: ProbeEdit | None = None
    before: ProbeOutcome | None = None  # None where the baseline has no result for this input
    after: ProbeOutcome = "absent"
    reason: str = ""  # for `after`, in one line
    detail: str = ""

    @property
    def latest(self) -> BaseProbe | ProbeResult:
        """The head's side, or the base's if the probe is gone."""
        side = self.head or self.base
        assert side
        return side

    @property
    def probe(self) -> Probe:
        return self.latest.probe

    @property
    def group(self) -> ProbeClass | None:
        """The stricter of its two classes, so that a change cannot demote the probe that it breaks."""
        group = max((side.probe.group for side in (self.base, self.head) if side), key=STRICTNESS.index)
        return "pass" if group == "fail" and self.retired else group

    @property
    def base_result(self) -> ProbeResult | None:
        """The baseline's result, if it is one for the same input."""
        result = self.base.result if self.base else None
        if result and self.head and result.probe.input != self.head.probe.input:
            return None
        return result

    @property
    def sampling(self) -> Sampling | None:
        return self.head.sampling if self.head else None

    @property
    def is_unclear(self) -> bool:
        return self.sampling is not None and self.sampling.conclusion == "unclear"

    @property
    def loosened(self) -> bool:
        return self.edit is not None and self.edit.loosens

    @property
    def fails(self) -> bool:
        return self.after in ("failed", "unstable")

    @property
    def is_old_debt(self) -> bool:
        """Whether it fails on both sides, and the change did not loosen it."""
        return self.fails and self.before in ("failed", "unstable") and not self.loosened

    @property
    def scores(self) -> tuple[float | None, float | None]:
        """On the base and on the head."""
        before = self.base_result.score if self.base_result else None
        if self.sampling and self.sampling.base_score is not None:
            before = self.sampling.base_score
        return before, self.head.score if self.head else None

    @property
    def delta(self) -> float | None:
        """How far its score moved."""
        before, after = self.scores
        return None if before is None or after is None else round(after - before, 9)


class ProbeComparison(NamedTuple):
    """The probes of one check."""

    check: str
    pairs: tuple[ProbePair, ...]
    has_baseline: bool = False
    removed: bool = False  # the change removes the check itself
    calls: int = 0  # of its command in this run, on both sides
