"""The real flow over commits in memory. Only the running of commands is simulated, by a function of the tree."""

import hashlib
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path
from types import SimpleNamespace

from baseline_gate.gate.change import Change, Options, Revision
from baseline_gate.gate.configuration import ConfigChoice, LoadedConfig
from baseline_gate.gate.flow import assess, conclude
from baseline_gate.measure.measurement import first_failure
from baseline_gate.model.snapshot import CheckResult
from baseline_gate.workspace.host import Host
from tests.support.trees import MemoryTree, diff_of

_LOG = SimpleNamespace(running=lambda label: nullcontext(), say=lambda text: None)
_NOWHERE = Path("/nonexistent")
_REPO = SimpleNamespace(root=_NOWHERE, folder=_NOWHERE, prefix="", host=Host({}, _LOG), subject=str)


class Tree(MemoryTree):
    repo = _REPO

    def __init__(self, files):
        super().__init__(files)
        self.submodules = {}
        self.entries = {path: f"100644 blob {hashlib.sha1(data).hexdigest()}" for path, data in self.paths.items()}
        self.commit = hashlib.sha1(repr(self.entries).encode()).hexdigest()

    def read(self, path):
        return self.paths.get(path)


@dataclass
class Store:
    origin: str = "cache"
    snapshots: dict = field(default_factory=dict)

    def exact(self, commit):
        return self.snapshots.get(commit)

    def nearest(self, commit):
        return None

    def keep(self, snapshot):
        self.snapshots[snapshot.commit] = snapshot


class Machine:
    """Stands in for worktrees and shells. A subclass says what `prepare` and `run` give."""

    def __init__(self, monkeypatch, config):
        self.config = config
        self.store = Store()
        self.commands = []  # "SIDE COMMAND", for each that the latest `judge` ran
        self._sides = {}
        for target, stand_in in {
            "gate.change.diff_between": diff_of,
            "gate.flow.remove_abandoned_worktrees": lambda repo: None,
            "gate.head.measure_commit": self._measure_commit,
            "gate.head.in_place": lambda repo, tree, *_, **__: nullcontext(tree),
            "gate.head.measure": lambda tree, config, names, **_: self._measure(tree, config, names, {}),
            "gate.quick.run_quickly": lambda change, _, names: self._measure(change.checkout, change.config, names, {}),
            "investigate.questions.TimedWorktree": lambda investigation: nullcontext(self._timed_worktree()),
            "investigate.culprits.mixed_commit": _mixed,
        }.items():
            monkeypatch.setattr(f"baseline_gate.{target}", stand_in)

    def prepare(self, tree):
        """The result of a `setup` that fails in a worktree, else None. It may raise `GateError`, as a checkout does."""

    def run(self, tree, name, command):
        raise NotImplementedError

    def judge(self, base, head, **options):
        self.commands, self._sides = [], {head.commit: "head", base.commit: "base"}
        change = Change(
            base=Revision(base.commit, base),
            head=Revision(head.commit, head),
            checkout=head,
            loaded=LoadedConfig(self.config, "file"),
            base_config=self.config,
            choice=ConfigChoice(),
            options=Options(**options),
        )
        return conclude(assess(change, self.store))

    def _measure_commit(self, tree, config, names, **_):
        failed = self.prepare(tree)
        return self._measure(tree, config, {*config.builds(), *names}, {failed.name: failed} if failed else {})

    def _measure(self, tree, config, names, results):
        for name, check in config.ordered().items():
            if name not in names:
                continue
            if stop := first_failure(results):
                results[name] = CheckResult(name, check.kind, "not-run", problem=f"'{stop.name}' failed before it")
            else:
                results[name] = self._run(tree, name, check.run)
        return results

    def _timed_worktree(self):
        def run(tree, name, check, **_):
            return self.prepare(tree) or self._run(tree, name, check.run)

        return SimpleNamespace(config=lambda tree: self.config, run=run)

    def _run(self, tree, name, command):
        self.commands.append(f"{self._sides.get(tree.commit, 'mixed')} {command}")
        result = self.run(tree, name, command)
        return replace(result, name=name, command=command, fingerprint=self.config.fingerprint(name))


def _mixed(base, head, paths):
    return Tree(base.paths | {path: head.paths.get(path) for path in paths})
