"""A base and a head in memory, judged in milliseconds by the real pairing and rules.

    base = Commit({"a.py": "x = 1\\n"}, tests=ran("a::one", "a::two"), lint=linted(), policy={"strict": True})
    head = base.changed({"a.py": "x = 2\\n"}, tests=ran("a::one fail"))
    assert judged(base, head).rules("critical") == {"test-failing", "test-removed"}

`judged` answers as `Project.check` does. The checks' results come from `tests.support.results`.
"""

import copy
import hashlib
from dataclasses import replace

from baseline_gate.formats.report_file import dump_report
from baseline_gate.gate.comparing import recorded_baseline
from baseline_gate.gate.summary import history_entry, summarize
from baseline_gate.model.config import Config
from baseline_gate.model.history import extended
from baseline_gate.model.report import EXIT_CODES
from baseline_gate.model.snapshot import Snapshot
from baseline_gate.pairing.comparison import compare
from baseline_gate.rules.facts import Facts
from tests.support.project import Run
from tests.support.trees import MemoryTree, diff_of


class Commit:
    """Files, a policy, and each check's result by name. A result may be a function of the commit's tree."""

    def __init__(self, files=None, *, policy=None, **checks):
        self.tree = MemoryTree(files)
        self.policy = policy or {}
        self.checks = {name: result for name, result in checks.items() if result is not None}
        self.history = ()
        self.id = _hashed(self.tree.paths)

    def changed(self, files=None, *, policy=None, **checks):
        """The next commit. What is not named stays, and None deletes a file or a check."""
        policy = self.policy if policy is None else policy
        child = Commit(self.tree.paths | (files or {}), policy=policy, **(self.checks | checks))
        child.id = _hashed([self.id, child.id])
        return child

    def edited(self, path, old, new, **checks):
        """The next commit, with `old` replaced in one file."""
        text = self.tree.text(path)
        assert old in text
        return self.changed({path: text.replace(old, new).encode()}, **checks)

    def snapshot(self, quick=False):
        results = {
            name: replace(result(self.tree) if callable(result) else result, name=name)
            for name, result in self.checks.items()
        }
        checks = {name: _configured(result) for name, result in results.items()}
        config = Config.model_validate({"checks": checks, "policy": self.policy})
        return Snapshot(self.id, "2026-01-01T00:00:00Z", config, results, quick=quick, history=self.history)


def facts_of(base, head, *, quick=False, **fields):
    """What the rules are given. `fields` are those of `Facts`, such as `evidence`, `scope` or `branch_run`."""
    old, new = base.snapshot(), head.snapshot(quick)
    baseline, diff = recorded_baseline(old), diff_of(base.tree, head.tree)
    facts = Facts(
        pairs=compare(baseline, new, {base.id: diff}),
        baseline=baseline,
        policy=old.config.policy,
        head_config=new.config,
        base_config=old.config,
        diff=diff,
        tree=head.tree,
        quick=quick,
    )
    return replace(facts, **fields)


def report_of(base, head, **options):
    """The `Report`, for a test of acceptances or of a renderer."""
    return _summary(facts_of(base, head, **options), head)


def judged(base, head, **options):
    report = report_of(base, head, **options)
    return Run(EXIT_CODES[report.result], dump_report(report).decode(), "")


def merged(base, head):
    """`head` as the branch's next baseline, with the history carried forward."""
    facts = facts_of(base, head, branch_run=True)
    baseline = copy.copy(head)
    baseline.history = extended(base.history, history_entry(facts, _summary(facts, head), "Change"))
    return baseline


def _summary(facts, head):
    return summarize(facts, replace(head.snapshot(facts.quick), checks={pair.name: pair.head for pair in facts.pairs}))


def _configured(result):
    keys = {"kind": result.kind, "run": result.command or "true"}
    return keys | {"reports": "probes.jsonl"} if result.kind == "probes" else keys


def _hashed(value):
    return hashlib.sha1(repr(value).encode()).hexdigest()
