"""Judges a branch's past commits, each against its parent, as if it were a pull request."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

from baseline_gate.gate.change import Change, Options, at_commit
from baseline_gate.gate.configuration import ConfigChoice, LoadedConfig, head_config
from baseline_gate.gate.flow import assess, conclude, failed_report, next_baseline
from baseline_gate.gate.journal import Journal
from baseline_gate.gate.store import LocalStore
from baseline_gate.model.config import SETUP, Config
from baseline_gate.model.errors import ConfigError, GateError
from baseline_gate.model.history import LENGTH, Entry
from baseline_gate.model.report import Report
from baseline_gate.model.snapshot import Snapshot
from baseline_gate.model.totals import Totals
from baseline_gate.workspace.capture import capture
from baseline_gate.workspace.git import Repo
from baseline_gate.workspace.trees import GitTree


@dataclass
class Replayer:
    """Takes the commits oldest first, so that each one's measurement serves as the next one's base."""

    repo: Repo
    choice: ConfigChoice
    config: Config | None  # for every commit; None leaves each to discovery
    fresh: bool  # use nothing that was stored before this run
    mutate: bool = False
    _previous: Snapshot | None = None
    _previous_fresh: frozenset[str] = frozenset()  # its checks that did not come from the store
    _history: dict[str | None, Entry] = field(default_factory=dict)

    @cached_property
    def _checkout(self) -> GitTree:
        return capture(self.repo, untracked=True).tree

    @cached_property
    def _store(self) -> LocalStore:
        return LocalStore(self.repo, self.choice.config)

    @property
    def _journal(self) -> Journal:
        return Journal(self._store.folder / "replay", self.config, self.mutate)

    def recall(self, commit: str) -> Report | None:
        """The report that an earlier replay made of the commit."""
        report = None if self.fresh else self._journal.report(commit)
        stored = self._stored(commit) if report else None
        if stored:
            self._keep(stored, stored.history, is_stored=True)
        return report

    def judge(self, parent: str, commit: str) -> Report:
        """A commit that cannot be judged gets a report that says why."""
        try:
            report = self._judge(parent, commit)
        except GateError as error:
            report = replace(failed_report(str(error)), current=Totals(commit=commit))
        self._journal.record(commit, report)
        return report

    def _judge(self, parent: str, commit: str) -> Report:
        change = self._change(parent, commit)
        assessment = assess(change, self._store)
        report = conclude(assessment)
        self._previous = next_baseline(assessment, report)
        self._previous_fresh = frozenset({SETUP, *self._previous.checks} - change.stale_in_head)
        if setup := assessment.head.checks.get(SETUP):
            # It merged, so it could be set up in its day. What stops it now is no regression of its own.
            cause = setup.problem or setup.output.strip().rpartition("\n")[2] or f"exit code {setup.exit_code}"
            raise GateError(f"`{SETUP}` failed: {cause}\n\n{setup.output}".strip())
        *earlier, entry = self._previous.history
        self._history[commit] = replace(entry, timestamp=_commit_time(self.repo, commit))
        self._keep(self._previous, tuple(earlier))
        return report

    def _change(self, parent: str, commit: str) -> Change:
        previous = self._previous if self._previous and self._previous.commit == parent else None
        base = at_commit(self.repo, parent, previous)
        if previous:
            base = base._replace(fresh=self._previous_fresh)
        head = at_commit(self.repo, commit, None if self.fresh else self._stored(commit))
        if self.config:
            loaded, base_config = LoadedConfig(self.config, "file"), self.config
        else:
            loaded, base_config = head_config(None, head.tree, self.choice), None
            with suppress(ConfigError):  # the head's checks then serve both sides
                base_config = head_config(None, base.tree, self.choice).config
        options = Options(fresh=self.fresh and (previous is None or previous.unfit is not None), mutate=self.mutate)
        return Change(
            base=base,
            head=head,
            checkout=self._checkout,
            loaded=loaded,
            base_config=base_config,
            choice=self.choice,
            options=options,
        )

    def _stored(self, commit: str) -> Snapshot | None:
        with suppress(GateError):  # a damaged snapshot is measured again
            return self._store.exact(commit)
        return None

    def _keep(self, snapshot: Snapshot, known: tuple[Entry, ...], *, is_stored: bool = False) -> None:
        """Store a snapshot with every entry that leads up to it, since this replay may reach further than the last."""
        self._history = {entry.commit: entry for entry in known} | self._history
        if snapshot.unfit:
            return
        line = [*reversed(self.repo.ancestors(snapshot.commit, LENGTH - 1)), snapshot.commit]
        history = tuple(self._history[commit] for commit in line if commit in self._history)
        if not (is_stored and history == snapshot.history):
            self._store.keep(replace(snapshot, history=history))


def _commit_time(repo: Repo, commit: str) -> str:
    shown = ["--no-show-signature", "--format=%cd", "--date=format-local:%Y-%m-%dT%H:%M:%SZ"]
    return repo.git("log", "-1", *shown, commit, "--", env={"TZ": "UTC"})
