"""Chooses the baseline, check by check: stored, else measured now, else an ancestor's, else none."""

from collections.abc import Callable, Collection
from dataclasses import asdict, dataclass, field, replace
from typing import Protocol

from baseline_gate.measure.base import measure_base
from baseline_gate.measure.measurement import now
from baseline_gate.model.config import Config
from baseline_gate.model.errors import GateError
from baseline_gate.model.history import Entry, best_coverage, extended
from baseline_gate.model.snapshot import Baseline, CheckResult, Origin, Snapshot, totals
from baseline_gate.model.words import listed
from baseline_gate.workspace.trees import GitTree


class Store(Protocol):
    """Raises `GateError` for anything but plain absence."""

    @property
    def origin(self) -> Origin: ...

    def exact(self, commit: str) -> Snapshot | None: ...

    def nearest(self, commit: str) -> Snapshot | None: ...

    def keep(self, snapshot: Snapshot) -> None: ...


@dataclass
class Search:
    """The search for one base's baseline."""

    store: Store
    tree: GitTree
    head: GitTree
    notes: list[str] = field(default_factory=list)

    def ask(self, question: Callable[[str], Snapshot | None]) -> Snapshot | None:
        try:
            return question(self.tree.commit)
        except GateError as error:
            if (note := f"{str(error).rstrip('.')}.") not in self.notes:
                self.notes.append(note)
            return None

    def choose(self, stored: Snapshot | None, config: Config, wanted: Collection[str], *, trusted: bool) -> Baseline:
        """`config` says how to measure the base. A `trusted` snapshot holds even if its commands were others."""
        commit, mode = self.tree.commit, config.policy.missing_baseline
        checks = _usable(stored, config, trusted)
        lacking = [name for name in wanted if name not in checks]
        if stored and not lacking:
            return Baseline(commit, self.store.origin, checks, history=stored.history, notes=tuple(self.notes))
        if stored:
            self.notes.append(f"The stored snapshot has no result for {_names(lacking)} as it is now defined.")
        elif not self.notes:
            self.notes.append("No snapshot of the base was stored.")

        runnable = [name for name in lacking if config.checks[name].runnable and mode == "measure"]
        tried = self._measure(config, runnable) if runnable else {}
        measured = {name: result for name, result in tried.items() if result.complete and name not in checks}
        checks |= measured
        lacking = [name for name in lacking if name not in checks]
        ancestor = self.ask(self.store.nearest) if mode != "fail" and (lacking or not stored) else None
        older = {name: result for name, result in _usable(ancestor, config, trusted).items() if name in lacking}

        history = stored.history if stored else ancestor.history if ancestor else ()
        snapshot = Snapshot(commit, now(), config, tried | checks, history=history)
        if measured and not snapshot.unfit:
            history = self._keep(snapshot if stored else replace(snapshot, history=self._history(snapshot)))
        origin: Origin | None = (
            "ancestor" if older else "measured" if measured else self.store.origin if checks else None
        )
        return Baseline(
            commit,
            origin,
            checks | older,
            broken={name: result.status for name, result in tried.items() if not result.complete},
            ancestors=dict.fromkeys(older, ancestor.commit) if ancestor else {},
            history=history,
            notes=tuple(self.notes),
        )

    def _measure(self, config: Config, names: Collection[str]) -> dict[str, CheckResult]:
        try:
            results = measure_base(self.tree, self.head, config, names)
        except GateError as error:
            self.notes.append(f"The base could not be measured: {error}.")
            return {}
        for result in results.values():
            if not result.complete:
                self.notes.append(f"On the base, `{result.name}` did not complete: {result.problem}.")
        return results

    def _history(self, snapshot: Snapshot) -> tuple[Entry, ...]:
        numbers = totals(snapshot.checks.values(), snapshot.commit)
        known = [value for value in (best_coverage(snapshot.history), numbers.coverage_line) if value is not None]
        subject, best = self.tree.repo.subject(snapshot.commit), max(known, default=None)
        entry = Entry(**asdict(numbers), timestamp=snapshot.timestamp, subject=subject, best_coverage=best)
        return extended(snapshot.history, entry)

    def _keep(self, snapshot: Snapshot) -> tuple[Entry, ...]:
        try:
            self.store.keep(snapshot)
        except GateError as error:
            self.notes.append(f"The measured base was not stored: {error}")
        return snapshot.history


def _usable(snapshot: Snapshot | None, config: Config, trusted: bool) -> dict[str, CheckResult]:
    return {
        name: replace(result, carried=False)
        for name, result in (snapshot.checks if snapshot else {}).items()
        if result.complete
        and name in config.checks
        and (trusted or result.fingerprint == config.fingerprint(name) or not config.checks[name].runnable)
    }


def _names(checks: Collection[str]) -> str:
    return listed([f"`{name}`" for name in checks])
