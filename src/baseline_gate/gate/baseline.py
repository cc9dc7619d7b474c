"""Chooses the baseline, check by check: stored, else measured now, else an ancestor's, else none."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Protocol

from baseline_gate.gate.change import Change, Revision
from baseline_gate.gate.comparing import facts_of, facts_of_snapshots
from baseline_gate.gate.head import measure_in_worktree
from baseline_gate.gate.summary import HISTORY_RULEBOOK, history_entry, summarize
from baseline_gate.measure.measurement import first_failure
from baseline_gate.model.config import SETUP, Config
from baseline_gate.model.errors import GateError
from baseline_gate.model.history import Entry, extended
from baseline_gate.model.snapshot import Baseline, CheckResult, Origin, Snapshot
from baseline_gate.model.words import clipped, listed
from baseline_gate.workspace.clock import now

_Results = dict[str, CheckResult]


class Store(Protocol):
    """Where snapshots are kept. Raises `GateError` for anything but plain absence."""

    @property
    def origin(self) -> Origin: ...

    def exact(self, commit: str) -> Snapshot | None: ...

    def nearest(self, commit: str) -> Snapshot | None: ...

    def keep(self, snapshot: Snapshot) -> None: ...


def find_baseline(change: Change, store: Store) -> tuple[Baseline, Config | None]:
    """The baseline, and the configuration that says which checks the base had."""
    if change.base is None:
        return Baseline(None, notes=("There is no earlier commit to compare with.",)), None
    search = _Search(change, change.base, store, list(change.notes))
    stored = None if change.options.fresh else search.look_up(store.exact)
    base_config = change.base_config
    if stored and search.trusts_store and base_config and change.choice.has_inputs:
        base_config = base_config.model_copy(update={"checks": base_config.checks | stored.config.checks})
    return search.choose(stored), base_config


@dataclass
class _Search:
    """The search for one baseline. `notes` gather why it is this one, and not a better one."""

    change: Change
    base: Revision
    store: Store
    notes: list[str] = field(default_factory=list)
    unprepared: dict[str, str] = field(default_factory=dict)

    @property
    def trusts_store(self) -> bool:
        """Whether a stored result holds even if its commands were others.

        The base's own run knows best what its workflow's inputs were, unless this change brings the first
        configuration.
        """
        first_configuration = self.change.loaded.source == "file" and self.change.base_config is None
        return self.store.origin == "artifact" and not first_configuration

    def look_up(self, question: Callable[[str], Snapshot | None]) -> Snapshot | None:
        try:
            return question(self.base.tree.commit)
        except GateError as error:
            note = f"{str(error).rstrip('.')}."
            if note not in self.notes:
                self.notes.append(note)
            return None

    def choose(self, stored: Snapshot | None) -> Baseline:
        """Take each check from `stored`, else measure it now, else take it from an ancestor."""
        commit = self.base.tree.commit
        checks = self._usable(stored)
        if stored and not self._lacking(checks):
            notes = tuple(self.notes)
            return Baseline(
                commit, self.store.origin, checks, history=stored.history, notes=notes, fresh=self.base.fresh
            )
        self._note_absence(stored, checks)

        tried = self._measure(self._lacking(checks))
        measured = {name: result for name, result in _complete(tried).items() if name not in checks}
        checks |= measured

        ancestor = self._ancestor() if self._lacking(checks) or not stored else None
        older = {name: result for name, result in self._usable(ancestor).items() if name in self._lacking(checks)}

        known = stored or ancestor
        history = known.history if known else ()
        if measured:
            history = self._keep(tried | checks, known)
        incomplete = {name: result for name, result in tried.items() if not result.complete}
        return Baseline(
            commit,
            self._origin(checks, measured, older),
            checks | older,
            broken={name: result.status for name, result in incomplete.items()},
            calls={name: result.calls.total for name, result in tried.items()},
            ancestors=dict.fromkeys(older, ancestor.commit) if ancestor else {},
            history=history,
            notes=tuple(self.notes),
            fresh=self.base.fresh.union([*measured, SETUP] if measured else ()),
            incomplete=incomplete,
            unprepared=self.unprepared,
        )

    def _usable(self, snapshot: Snapshot | None) -> _Results:
        """A stored snapshot's complete results for the checks as they are now defined."""
        config, usable = self.change.config_for_base, {}
        for name, result in _complete(snapshot.checks if snapshot else {}).items():
            if name not in config.checks:
                continue
            is_trusted = self.trusts_store and not self._predates_reports(result)
            if is_trusted or result.fingerprint == config.fingerprint(name) or not config.checks[name].runnable:
                usable[name] = replace(result, carried=False)
        return usable

    def _predates_reports(self, result: CheckResult) -> bool:
        """Whether an older discovery may have judged these tests by exit code, which would hide a removed one."""
        can_measure = self.change.loaded.source == "discovery" and not self.change.options.head_only
        return can_measure and result.kind == "tests" and result.cases is None

    def _lacking(self, checks: Collection[str]) -> list[str]:
        return [name for name in self.change.config.checks if name not in self.change.skipped and name not in checks]

    def _note_absence(self, stored: Snapshot | None, checks: Collection[str]) -> None:
        if stored:
            names = listed([f"`{name}`" for name in self._lacking(checks)])
            self.notes.append(f"The stored snapshot has no result for {names} as it is now defined.")
        elif not self.notes:
            self.notes.append("There was no earlier measurement to reuse.")

    def _measure(self, names: Collection[str]) -> _Results:
        """What the base gives for these checks, complete or not, where the policy lets it be measured."""
        change, config = self.change, self.change.config_for_base
        if change.options.head_only or change.missing_baseline != "measure":
            return {}
        results = self.base.results(config)
        unmeasured = [name for name in names if config.checks[name].runnable and name not in results]
        if unmeasured:
            try:
                results |= measure_in_worktree(change, self.base.tree, config, unmeasured, "base ")
            except GateError as error:
                self.notes.append(f"The base could not be measured: {error}.")
                if self._has_folder():
                    self.unprepared = dict.fromkeys(unmeasured, str(error))
        self._note_failures(results, unmeasured)
        return results

    def _has_folder(self) -> bool:
        """Whether the project exists on the base. A new one has a true first assessment."""
        prefix = self.change.repo.prefix
        return not prefix or any(path.startswith(f"{prefix}/") for path in self.base.tree.paths)

    def _note_failures(self, results: _Results, measured: Collection[str]) -> None:
        """Quote why checks did not complete on the base. One that the base never had is not expected to."""
        stop = first_failure(results)
        if stop and stop.failed_outright:
            self.notes.append(f"On the base, {cause_of(stop)}")
        own = self.change.base_config.checks if self.change.base_config else {}
        for result in results.values():
            if not result.complete:
                self.notes.append(f"On the base, `{result.name}` did not complete: {result.problem}.")
                if result.name in measured and (stop or result.name in own):
                    self.unprepared[result.name] = cause_of(stop or result)

    def _ancestor(self) -> Snapshot | None:
        if self.change.missing_baseline == "fail" and not self.change.options.head_only:
            return None
        return self.look_up(self.store.nearest)

    def _keep(self, checks: _Results, known: Snapshot | None) -> tuple[Entry, ...]:
        """Store the measured base if it is fit to be a baseline. Returns the history up to it.

        `known` is the base's earlier snapshot, or else its nearest ancestor's.
        """
        history = known.history if known else ()
        snapshot = Snapshot(self.base.tree.commit, now(), self.change.config_for_base, checks, history=history)
        if snapshot.unfit:
            return history
        if known is None or known.commit != snapshot.commit:
            snapshot = replace(snapshot, history=extended(history, self._entry(snapshot, known)))
        try:
            self.store.keep(snapshot)
        except GateError as error:
            self.notes.append(f"The measured base was not stored: {error}")
        return snapshot.history

    def _entry(self, snapshot: Snapshot, ancestor: Snapshot | None) -> Entry:
        repo = self.change.repo
        if ancestor:
            facts = facts_of_snapshots(ancestor, snapshot, repo)
        else:
            facts = facts_of(Baseline(None), None, snapshot, {})
        facts = replace(facts, branch_run=True)
        return history_entry(facts, summarize(facts, snapshot, HISTORY_RULEBOOK), repo.subject(snapshot.commit))

    def _origin(self, checks: _Results, measured: _Results, older: _Results) -> Origin | None:
        """The least exact source that any check's baseline has."""
        if older:
            return "ancestor"
        if measured:
            return "measured"
        return self.store.origin if checks else None


def _complete(results: Mapping[str, CheckResult]) -> _Results:
    return {name: result for name, result in results.items() if result.complete}


def cause_of(result: CheckResult) -> str:
    """Why a command failed, in its own closing words."""
    ending = clipped(" ".join(result.output.strip().splitlines()[-3:]), 400)
    problem = f"{result.problem}." if result.problem else ""
    said = " ".join(filter(None, [problem, ending])) or f"exit code {result.exit_code}."
    return f"`{result.name}` failed: {said}"
