"""Takes results from an evaluation harness, in place of running each case."""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from baseline_gate.formats.encoding import decode
from baseline_gate.measure import report_files
from baseline_gate.model.config import Check
from baseline_gate.model.errors import ReportError
from baseline_gate.model.probe_results import HarnessResult, Sample
from baseline_gate.model.probes import Probe
from baseline_gate.model.words import listed
from baseline_gate.probes.coverage import raw_format
from baseline_gate.probes.files import read_harness_results
from baseline_gate.probes.grading import grade_harness_result
from baseline_gate.probes.retries import Backoff, Budget, is_outage
from baseline_gate.probes.run import telling_line
from baseline_gate.probes.runner import FIXED
from baseline_gate.workspace.worktree import Workspace


class HarnessError(ReportError):
    """A run of the harness left no results that can be trusted."""

    def __init__(self, problem: str, output: str = "", *, crashed: bool = False) -> None:
        super().__init__(problem)
        self.output = output
        self.crashed = crashed

    @property
    def outage(self) -> bool:
        return self.crashed and is_outage(self.output[-1000:])


@dataclass
class Harness:
    """One check's harness in one checkout. A run of it is a call for each of its cases."""

    workspace: Workspace
    check: Check
    size: int = 1  # the number of its cases, as far as that is known
    spared: Collection[Path] = ()
    echo: Callable[[str], None] | None = None
    exit_code: int | None = None
    probes: dict[str, Probe] = field(default_factory=dict)  # all that it has reported
    other_reports: list[Path] = field(default_factory=list)

    def sample(self, budget: Budget, wanted: Collection[str] | None = None) -> dict[str, list[Sample]] | None:
        """Run it once, and again while `wanted` cases, or any, get no answer. Returns None if the budget is spent."""
        if not budget.take(self.size if self.check.run else 0):
            return None
        backoff, retry = Backoff(self.check.retries if self.check.run else 0), 0
        samples: dict[str, list[Sample]] = {}
        while True:
            failure = None
            try:
                fresh = self._run(budget)
                samples |= {name: own for name, own in fresh.items() if not _has_answer(samples.get(name, []))}
            except HarnessError as error:
                if not error.crashed:
                    raise
                failure = error
            asked = [own for name, own in samples.items() if wanted is None or name in wanted]
            errors = [own[0].error for own in asked if not _has_answer(own)]
            if not (errors or failure):
                return samples
            words = failure.output[-1000:] if failure else "\n".join(errors)
            if not (backoff.wait(retry, words, costly=not is_outage(words)) and budget.take(self.size)):
                if failure and not samples:
                    raise failure
                return samples
            self.workspace.repo.host.log.say(f"{self.workspace.label}retrying the harness ({telling_line(words)})")
            retry += 1

    def _run(self, budget: Budget) -> dict[str, list[Sample]]:
        results = self._execute() if self.check.run else self._read({})
        if self.check.run:
            budget.spent += len(results) - self.size  # its size was a guess until now
        self.size = len(results)
        samples: dict[str, list[Sample]] = {}
        for result in results:
            self.probes.setdefault(result.probe.id, result.probe)
            samples.setdefault(result.probe.id, []).append(grade_harness_result(result, self.check.score_floor))
        return samples

    def _execute(self) -> list[HarnessResult]:
        old = self._clear_old()
        with self.workspace.shell.run(self.check.run or "", self.check.timeout, env=FIXED, echo=self.echo) as finished:
            self.exit_code, tail = finished.exit_code, finished.tail()
        if finished.exit_code is None or finished.killed_by:
            cause = finished.killed_by or f"the time-out of {self.check.timeout:g} s"
            raise HarnessError(f"it was stopped by {cause}", tail, crashed=True)
        try:
            results = self._read(old)
        except ReportError as error:
            if self.exit_code and tail:
                raise HarnessError(
                    f"it exited {self.exit_code} ({telling_line(tail)}); {error}", tail, crashed=True
                ) from None
            raise HarnessError(str(error), tail, crashed=bool(self.exit_code)) from None
        if self.exit_code and all(result.passed for result in results):
            problem = f"it exited {self.exit_code} but reported no failing case"
            raise HarnessError(problem, tail, crashed=is_outage(tail[-1000:]))
        return results

    def _clear_old(self) -> report_files.Stamps:
        """Clear old reports, and untracked results of an earlier run, which a harness that appends would repeat."""
        workspace = self.workspace
        stamps = report_files.clear_old(workspace, self.check.reports, self.spared)
        for path in stamps.keys() - set(self.spared):
            is_inside = path.resolve().is_relative_to(workspace.repo.root)
            if is_inside and report_files.name_of(workspace, path) not in workspace.tree.paths:
                with suppress(ReportError, FileNotFoundError):
                    read_harness_results(decode(path.read_bytes()), path.name)
                    path.unlink()
        return stamps

    def _read(self, old: report_files.Stamps) -> list[HarnessResult]:
        paths, problems = report_files.fresh(self.workspace, self.check.reports, old)
        if problems:
            raise ReportError(listed(problems))
        results: list[HarnessResult] = []
        sources: dict[str, str] = {}
        self.other_reports = []
        for path in paths:
            name = report_files.name_of(self.workspace, path)
            text = "" if raw_format(path) else decode(path.read_bytes())
            if not (name.lower().endswith((".jsonl", ".ndjson")) or text.lstrip().startswith(("{", "["))):
                self.other_reports.append(path)
                continue
            for result in read_harness_results(text, name):
                first = sources.setdefault(result.probe.id, name)
                if first != name:
                    raise ReportError(f"{name}: the id {result.probe.id!r} is a duplicate of {first}; report it once")
                results.append(result)
        if not results:
            raise ReportError(
                f"{listed(self.check.reports)} holds no results, and an empty set proves nothing; "
                'write lines such as {"id": "a", "passed": true}'
            )
        return results


def _has_answer(samples: list[Sample]) -> bool:
    return any(sample.answered for sample in samples)
