"""What the investigation has found so far. Each answer holds on its own, as the budget may end at any run."""

from dataclasses import dataclass, field, replace

from baseline_gate.model.evidence import Crossing, Retrial, TestKey
from baseline_gate.model.words import clipped


@dataclass
class Answers:
    retrials: dict[TestKey, Retrial] = field(default_factory=dict)
    rewritten: dict[TestKey, Crossing] = field(default_factory=dict)
    proofs: dict[TestKey, Crossing] = field(default_factory=dict)
    proofs_complete: bool = True
    unverified: list[str] = field(default_factory=list)

    def remark(self, key: TestKey, sentence: str, culprits: tuple[str, ...] = ()) -> None:
        """Add to what is known about a failure, without changing the verdict."""
        known = self.retrials.get(key, Retrial("real"))
        self.retrials[key] = replace(known, note=f"{known.note} {sentence}".strip(), culprits=culprits)


def reason(detail: str) -> str:
    """A run's problem, as the end of a sentence."""
    return clipped(" ".join(detail.split()), 200).rstrip(".")
