"""What a run is about: the two trees, their configurations, and the checks that apply."""

import posixpath
from dataclasses import dataclass
from functools import cached_property

from baseline_gate.gate.configuration import Choice, Found, base_config, head_config, written_config
from baseline_gate.measure import report_files
from baseline_gate.model.config import Config, Policy
from baseline_gate.model.diff import Diff
from baseline_gate.source.paths import matcher
from baseline_gate.workspace.git import Repo
from baseline_gate.workspace.trees import GitTree, Head, capture, diff_between

_QUICK_KINDS = ("build", "tests", "types")
UNCHANGED = "none of its paths changed"


@dataclass(frozen=True, kw_only=True)
class Request(Choice):
    base: str | None  # a commit that the repository has
    committed: bool = False  # untracked files are not part of the change, but what earlier steps left
    branch_run: bool = False
    quick: bool = False
    fresh: bool = False  # measure the base even if it is stored
    extra_runs: bool = True  # on the base, and to investigate
    outputs: tuple[str, ...] = ()  # files that the gate itself writes, from the repository's root


@dataclass(frozen=True)
class Subject:
    repo: Repo
    request: Request
    head: Head
    found: Found
    base: GitTree | None
    base_found: Found | None
    notes: tuple[str, ...]

    @property
    def config(self) -> Config:
        return self.found.config

    @property
    def policy(self) -> Policy:
        return self.base_found.config.policy if self.base_found else Policy()

    @cached_property
    def diff(self) -> Diff | None:
        return diff_between(self.base, self.head.tree) if self.base else None

    @cached_property
    def base_checks(self) -> Config:
        """How to measure the base: its own way, and the head's for a check that it does not have."""
        own = self.base_found.config if self.base_found else self.config
        checks = {name: own.checks.get(name, check) for name, check in self.config.checks.items()}
        builds = {name: check for name, check in own.checks.items() if check.kind == "build"}
        policy = self.policy if self.request.extra_runs else Policy.model_validate({"missing-baseline": "first-run"})
        return own.model_copy(update={"checks": builds | checks, "policy": policy})

    @cached_property
    def skipped(self) -> dict[str, str]:
        """The checks that need not run, with the reason."""
        return {name: reason for name in self.config.checks if (reason := self._reason_to_skip(name))}

    @cached_property
    def template(self) -> str | None:
        name = self.policy.comment_template
        if not (name and self.base):
            return None
        return "\n".join(self.base.lines(self._from_root(name)))

    def _from_root(self, path: str) -> str:
        return posixpath.normpath(posixpath.join(self.repo.prefix, path))

    def _reason_to_skip(self, name: str) -> str | None:
        check, old = self.config.checks[name], self.base_checks.checks[name]
        if self.request.quick and check.kind not in _QUICK_KINDS:
            return "a quick run skips it"
        same = (
            self.base_found
            and name in self.base_found.config.checks
            and (self.config.fingerprint(name) == self.base_checks.fingerprint(name))
        )
        if not (same and self.diff and check.paths and old.paths):
            return None
        if check.cases and self._from_root(check.cases) in self.diff.paths:
            return None
        touches = [matcher(side.paths, self.repo.prefix) for side in (check, old)]
        return None if any(touch(path) for touch in touches for path in self.diff.paths) else UNCHANGED


def load_subject(repo: Repo, request: Request) -> Subject:
    written = written_config(repo, request)
    patterns = [pattern for check in written.config.checks.values() for pattern in check.reports] if written else []
    reports = {path for pattern in patterns for path in report_files.matches(repo.folder, pattern)}
    head = capture(
        repo,
        untracked=not request.committed,
        is_report=lambda path: path in request.outputs or repo.root / path in reports,
    )
    found = head_config(written, head.tree, request)
    base = GitTree(repo, request.base) if request.base else None
    base_found, note = base_config(base, found, request) if base else (None, None)
    return Subject(repo, request, head, found, base, base_found, (note,) if note else ())
