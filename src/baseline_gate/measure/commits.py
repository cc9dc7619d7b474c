"""Measures any commit in a worktree, so that the checkout's ignored files neither lack there nor mislead."""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from baseline_gate.measure.measurement import CheckRunner, run_checks, select
from baseline_gate.measure.worktree import Worktree, same_code
from baseline_gate.model.cases import Outcome
from baseline_gate.model.config import SETUP, Config
from baseline_gate.model.probe_results import Calls
from baseline_gate.model.snapshot import CheckResult
from baseline_gate.pairing.cases import pair_cases
from baseline_gate.workspace.environments import is_build_output
from baseline_gate.workspace.ignored_files import older_than_run
from baseline_gate.workspace.trees import GitTree

_Results = dict[str, CheckResult]


def measure_commit(
    tree: GitTree,
    config: Config,
    names: Collection[str],
    *,
    checkout: GitTree,
    label: str,
    run_probes: CheckRunner,
    restore: Config | None = None,
    analysed: Collection[str] = (),
) -> _Results:
    """Measure the named checks, after the builds that they may depend on.

    `restore` is the checkout's configuration, if the machine is to be set up for it again afterwards. `analysed` are
    untracked files in which a tool found something in the checkout.
    """
    with Worktree(checkout, restore or config, label, restore=restore is not None) as worktree:
        runs = _Runs(worktree, tree, config, run_probes)
        files = worktree.files_for(tree)
        analysed = [path for path in older_than_run(checkout.repo, analysed) if path not in files]
        if same_code(tree, checkout):
            return runs.measure(names, [*files, *analysed])
        results = runs.measure(names, files)
        # What fails here could excuse the same failure in the checkout. So it must not fail for want of a generated
        # file, nor because of a file that the checkout's code made.
        everything = worktree.older_files
        if not all(map(_is_sound, results.values())):  # the checkout's build must not stand in for this commit's
            everything = [path for path in everything if not is_build_output(path)]
        for others in (everything, []):
            if others != files:
                results = runs.without_passing_failures(results, others)
        return runs.with_diagnostics_in(results, analysed, files) if analysed else results


class _Runs(NamedTuple):
    """Runs one commit's checks, each time with other ignored files."""

    worktree: Worktree
    tree: GitTree
    config: Config
    run_probes: CheckRunner

    def measure(self, names: Collection[str], files: Collection[str]) -> _Results:
        prepared = self.worktree.prepare(self.tree, self.config, names, ignored_files=files)
        checks = select(self.config, {*self.config.builds(), *names})
        return run_checks(prepared.workspace, self.config, checks, prepared.results, self.run_probes)

    def without_passing_failures(self, results: _Results, files: Collection[str]) -> _Results:
        """Run again what failed, with `files`. Only what fails both times stays a failure."""
        timed_out = any(result.status == "error" and result.exit_code is None for result in results.values())
        failed = [name for name, result in results.items() if _failures(result) or not _is_sound(result)]
        failed = [name for name in failed if not results[name].outage]
        if timed_out or not failed:
            return results
        again = self.measure([*_builds(results), *failed], files)
        if SETUP in again:
            return results
        merged = {name: result for name, result in results.items() if name != SETUP}
        for name in merged.keys() & failed:
            # What fails in the only run that has the checkout's generated files may fail because of them.
            if _is_sound(merged[name]) or again[name].status == "pass" or not files:
                merged[name] = _better(merged[name], again[name])
            merged[name] = replace(merged[name], calls=Calls(results[name].calls.total + again[name].calls.total))
        return merged

    def with_diagnostics_in(self, results: _Results, paths: Collection[str], files: Collection[str]) -> _Results:
        """Add what the tools find in the untracked files `paths`, but nothing that those files cause elsewhere."""
        names = [name for name, result in results.items() if result.complete and result.diagnostics is not None]
        again = self.measure([*_builds(results), *names], [*files, *paths]) if names else {}
        merged = dict(results)
        for name in names:
            if again[name].complete and again[name].diagnostics is not None:
                known = set(results[name].diagnostics or ())
                kept = [found for found in again[name].diagnostics or () if found.path in paths or found in known]
                merged[name] = replace(again[name], diagnostics=kept)
        return merged


def _builds(results: _Results) -> list[str]:
    return [name for name, result in results.items() if result.kind == "build"]


def _is_sound(result: CheckResult) -> bool:
    return result.complete and not result.failed_outright


def _better(first: CheckResult, again: CheckResult) -> CheckResult:
    """One result from two runs, in which a test fails only if it passed in neither."""
    if not _is_sound(again):
        return first
    if not _is_sound(first) or _failures(again) < _failures(first):
        return again
    if first.cases is None or again.cases is None:
        return first
    pairs = pair_cases(again.cases, first.cases, None)
    recovered = [row for row in first.cases.rows(Outcome.FAILED) if pairs.before(row) == Outcome.PASSED]
    return replace(first, cases=first.cases.with_outcome(recovered, Outcome.PASSED))


def _failures(result: CheckResult) -> set[str]:
    """The ids of the tests and probes that failed. Sampled probes may cost money, and have their own reruns."""
    tests = map(result.cases.id, result.cases.rows(Outcome.FAILED)) if result.cases else ()
    return {*tests, *(probe.id for probe in result.probes or () if not (probe.passed or probe.probe.is_sampled))}
