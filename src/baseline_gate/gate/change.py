"""What the gate judges: two revisions, their configurations, and the checks that apply."""

import posixpath
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from baseline_gate.gate.configuration import ConfigChoice, LoadedConfig, base_config, head_config, written_config
from baseline_gate.model.config import Config, Policy
from baseline_gate.model.diff import Diff
from baseline_gate.model.snapshot import CheckResult, Snapshot
from baseline_gate.probes.scripts import own_files
from baseline_gate.source.paths import matcher
from baseline_gate.workspace.capture import capture
from baseline_gate.workspace.environments import PACKAGE_FOLDERS
from baseline_gate.workspace.files import matching_files
from baseline_gate.workspace.git import Repo
from baseline_gate.workspace.machine import edits_dependencies, taint
from baseline_gate.workspace.trees import GitTree, diff_between

_QUICK_KINDS = ("build", "tests", "types")
_MUTATE_SECONDS = 600  # the budget of `--mutate` where the policy sets none


class Revision(NamedTuple):
    """One side of a change: a commit, or the working tree."""

    commit: str | None  # None before the repository's first commit
    tree: GitTree  # with uncommitted work, if there is any
    measured: Snapshot | None = None  # results that are at hand already, and are not measured again
    fresh: frozenset[str] = frozenset()  # those of them that this run measured

    @property
    def dirty(self) -> bool:
        return self.tree.commit != self.commit

    def results(self, config: Config) -> dict[str, CheckResult]:
        """The results at hand that `config` would measure in the same way."""
        if self.measured is None:
            return {}
        same = config.checks.keys() & self.measured.config.checks.keys()
        return {
            name: replace(result, carried=False)
            for name, result in self.measured.checks.items()
            if name in same
            and result.status != "skipped"
            and self.measured.config.fingerprint(name) == config.fingerprint(name)
        }


@dataclass(frozen=True, kw_only=True)
class Options:
    quick: bool = False
    fresh: bool = False  # measure the base even if it is stored
    mutate: bool = False  # try mutants even if the policy has no budget for them
    branch_run: bool = False  # the head has merged already, and will be a baseline
    measure_base: bool = False  # whatever `missing-baseline` says, since no run could have stored it
    head_only: bool = False  # run nothing but the head's checks: no base, and no investigation


@dataclass(frozen=True, kw_only=True)
class Change:
    base: Revision | None
    head: Revision
    checkout: GitTree  # the user's working tree, which supplies a worktree's ignored files and dependencies
    loaded: LoadedConfig  # the head's configuration
    base_config: Config | None  # None where the base has no valid one
    choice: ConfigChoice
    options: Options
    notes: tuple[str, ...] = ()

    @property
    def repo(self) -> Repo:
        return self.head.tree.repo

    @property
    def head_in_place(self) -> bool:
        """Whether the head is the user's checkout, so that its commands run there and not in a worktree."""
        return self.head.tree is self.checkout

    @property
    def config(self) -> Config:
        return self.loaded.config

    @property
    def policy(self) -> Policy:
        """The base's, so that a change is judged by the rules that stood before it."""
        return self.base_config.policy if self.base_config else Policy()

    @property
    def missing_baseline(self) -> str:
        """Which baselines may stand in for a stored one."""
        return "measure" if self.options.measure_base else self.policy.missing_baseline

    @property
    def mutation_seconds(self) -> float:
        """The budget for mutants. Only a full run of a change that has yet to merge has one."""
        if self.options.quick or self.options.head_only or self.options.branch_run or self.base is None:
            return 0
        return self.policy.mutation_seconds or (_MUTATE_SECONDS if self.options.mutate else 0)

    @cached_property
    def diff(self) -> Diff | None:
        return diff_between(self.base.tree, self.head.tree) if self.base else None

    @cached_property
    def config_for_base(self) -> Config:
        """How to measure the base: its own way, and the head's for a check that it does not have."""
        own = self.base_config or self.config
        checks = {name: own.checks.get(name, check) for name, check in self.config.checks.items()}
        builds = {name: check for name, check in own.checks.items() if check.kind == "build"}
        return own.model_copy(update={"checks": builds | checks, "policy": self.policy})

    @cached_property
    def skipped(self) -> dict[str, str]:
        """The checks that need not run, with the reason."""
        reasons = {}
        for name, check in self.config.checks.items():
            if self.options.quick and check.kind not in _QUICK_KINDS:
                reasons[name] = "a quick run skips it"
            elif self._is_untouched(name):
                reasons[name] = "none of its paths changed"
        return reasons

    @cached_property
    def stale_in_head(self) -> set[str]:
        """The head's checks whose results come from an earlier run."""
        return {name for name, result in self.head.results(self.config).items() if result.complete} - self.head.fresh

    @cached_property
    def taints_base(self) -> str | None:
        """Why the base, run after the head, would share something of the change."""
        if not (self.base and self.diff):
            return None
        base_setup = self.config_for_base.setup
        installs_others = edits_dependencies(self.diff) or base_setup != self.config.setup
        has_own_packages = any((self.repo.folder / name).exists() for name in PACKAGE_FOLDERS)
        if self.config.setup and installs_others and not (base_setup and has_own_packages):
            return "`setup` may have left this change's dependencies where the base would use them"
        return taint(self.base.tree, self.head.tree, self.config_for_base, self.diff)

    def may_carry(self, name: str) -> bool:
        """Whether the base's result for a skipped check holds for the head too."""
        skipped_for_speed = self.options.quick and self.config.checks[name].kind not in _QUICK_KINDS
        return name in self.skipped and not skipped_for_speed

    @cached_property
    def template(self) -> str | None:
        """The text of the base's own comment template."""
        name = self.policy.comment_template
        if not (name and self.base):
            return None
        return "\n".join(self.base.tree.lines(self._from_root(name)))

    def _from_root(self, path: str) -> str:
        return posixpath.normpath(posixpath.join(self.repo.prefix, path))

    def _is_untouched(self, name: str) -> bool:
        """Whether the check has `paths`, and the change touches neither them nor the check's definition."""
        if not (self.diff and self.base_config and name in self.base_config.checks):
            return False
        check, old = self.config.checks[name], self.base_config.checks[name]
        if not (check.paths and old.paths) or self.config.fingerprint(name) != self.base_config.fingerprint(name):
            return False
        if check.kind == "probes":
            sides = [own_files(check, self.repo.prefix, tree) for tree in (self.diff.old, self.diff.new)]
            if not all(files.isdisjoint(self.diff.paths) for files in sides):
                return False
        matchers = [matcher(side.paths, self.repo.prefix) for side in (check, old)]
        return not any(matches(path) for matches in matchers for path in self.diff.paths)


def at_commit(repo: Repo, commit: str, measured: Snapshot | None = None) -> Revision:
    return Revision(commit, GitTree(repo, commit), measured=measured)


def working_tree_change(
    repo: Repo,
    base: str | None,
    choice: ConfigChoice,
    options: Options,
    *,
    untracked: bool = True,
    outputs: Collection[str] = (),
) -> Change:
    """The change from the commit `base` to the user's checkout.

    Without `untracked`, untracked files are no part of it: in CI they are what earlier steps left. `outputs` are the
    files that the gate itself writes, from the repository's root.
    """
    written = written_config(repo, choice)
    patterns = [pattern for check in written.config.checks.values() for pattern in check.reports] if written else []
    reports = {path for pattern in patterns for path in matching_files(repo.folder, pattern)}
    captured = capture(repo, untracked=untracked, is_report=lambda path: path in outputs or repo.root / path in reports)
    head = Revision(captured.commit, captured.tree)
    loaded = head_config(written, head.tree, choice)
    earlier = at_commit(repo, base) if base else None
    own, notes = base_config(earlier.tree, loaded, choice) if earlier else (None, ())
    return Change(
        base=earlier,
        head=head,
        checkout=head.tree,
        loaded=loaded,
        base_config=own,
        choice=choice,
        options=options,
        notes=notes,
    )
