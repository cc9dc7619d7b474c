"""Simulates a golden set behind a noisy model, and counts the changes that the gate holds. See docs/results.md."""

import argparse
from collections.abc import Callable
from random import Random
from statistics import fmean

from baseline_gate.model.probes import Probe
from tests.support.golden import golden_set, judge_models, slipping

Rate = float | Callable[[Probe], float]


def first_case(rate: float) -> Rate:
    return lambda probe: rate if probe.id == "c0" else 0.05


# What is tried -> the rates at which cases slip on the base and after the change, and `repeat`.
SCENARIOS: dict[str, tuple[Rate, Rate, int]] = {
    "Harmless: all slip 5% on both sides": (0.05, 0.05, 1),
    "Harmless: the same, with `repeat = 3`": (0.05, 0.05, 3),
    "Harmless: all slip 30% on both sides": (0.3, 0.3, 1),
    "All go from 5% to 60%": (0.05, 0.6, 1),
    "One goes from 5% to 100%": (0.05, first_case(1), 1),
    "One goes from 5% to 60%": (0.05, first_case(0.6), 1),
    "One goes from 5% to 60%, with `repeat = 3`": (0.05, first_case(0.6), 3),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--changes", type=int, default=1000, help="changes in each scenario")
    parser.add_argument("--cases", type=int, default=12, help="fail-class cases in the set")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    probes = golden_set(args.cases)
    print("| Change | Held | Warned | Mean calls |\n|:--|--:|--:|--:|")
    for name, (before, after, repeat) in SCENARIOS.items():
        random = Random(args.seed)
        results, calls = [], []
        for _ in range(args.changes):
            report = judge_models(probes, slipping(before, random), slipping(after, random), repeat=repeat)
            results.append(report.result)
            calls.append(report.probes[0].calls)
        held, warned = (results.count(result) / args.changes for result in ("fail", "warn"))
        print(f"| {name} | {held:.2%} | {warned:.2%} | {fmean(calls):.1f} |", flush=True)


if __name__ == "__main__":
    main()
