"""Fisher's exact test."""

from math import comb

from baseline_gate.model.probe_results import Tally


def p_value(head: Tally, base: Tally) -> float:
    """Give the chance that the head gets so many of all the misses, or more, if both sides miss at the same rate."""
    misses = head.missed + base.missed
    as_extreme = sum(
        comb(head.answered, on_head) * comb(base.answered, misses - on_head)
        for on_head in range(head.missed, misses + 1)
    )
    return as_extreme / comb(head.answered + base.answered, misses)
