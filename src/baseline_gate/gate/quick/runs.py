"""Runs a check's tests for a quick run: a selection, else all through `rerun`, else the check's own command."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from baseline_gate.gate.change import Change
from baseline_gate.gate.quick.memory import Memory, failures_of
from baseline_gate.gate.quick.selection import Edits, Selection, UntraceableError, WholeRun, key_of
from baseline_gate.investigate.selectors import MAX_COMMAND, as_rerun, mixed_command, related_command, test_at
from baseline_gate.measure.check import run_check
from baseline_gate.measure.measurement import Echo
from baseline_gate.measure.tracing import tracing
from baseline_gate.model.cases import Cases, Outcome
from baseline_gate.model.reach import Reach
from baseline_gate.model.snapshot import Baseline, CheckResult
from baseline_gate.pairing import names
from baseline_gate.pairing.locate import locator
from baseline_gate.source.paths import is_prose, is_third_party
from baseline_gate.stacks.recognition import runner_of
from baseline_gate.stacks.runner import Test
from baseline_gate.workspace.capture import capture
from baseline_gate.workspace.trees import GitTree
from baseline_gate.workspace.worktree import Workspace

_LONGEST_SHOWN = 1000  # characters of a command in the report


@dataclass
class QuickTests:
    """One check in a quick run. A step that cannot vouch for its result gives None, and the next one runs more."""

    change: Change
    baseline: Baseline
    name: str
    workspace: Workspace
    spared: Collection[Path] = ()
    echo: Echo | None = None
    _seconds: float = field(default=0.0, init=False)
    _whole_rerun: CheckResult | None = field(default=None, init=False)

    def __post_init__(self) -> None:
        self._check = self.change.config.checks[self.name]
        self._runner = runner_of(self._check)
        self._head = self.change.head.tree
        self._folder = self.change.repo.prefix
        self._memory = Memory(self.change, self.name)
        self._last = self._memory.last_run()

    def run(self) -> CheckResult:
        try:
            result = self._through_rerun() or self._own_command("its `rerun` did not run the expected tests")
        except UntraceableError as reason:
            result = self._own_command(str(reason))
        self._memory.keep_failures(result)
        return replace(result, seconds=round(self._seconds, 2), left_out=result.left_out or ())

    def trace(self, full: CheckResult) -> CheckResult:
        """Trace the tests that a `full` run of the head has just had, for the quick runs to come."""
        self._keep(full, Reach())
        with suppress(UntraceableError):
            return self._everything() or full
        return full

    def _through_rerun(self) -> CheckResult | None:
        if self._last.unlike_on == (self.baseline.commit or ""):
            raise UntraceableError("its `rerun` does not run the same tests")
        if self._runner.related and not self._runner.related.takes_files:
            return self._everything()
        reasons = []
        for edits in map(self._since_base_if_unedited, self._candidates()):
            try:
                selection = edits.traced() if self._runner.tracer else edits.related()
            except UntraceableError as reason:
                reasons.append(reason)
                continue
            return self._selected(edits, selection) or self._everything("the selected tests did not all run")
        return self._everything(str(reasons[0]) if reasons else "")

    def _selected(self, edits: Edits, selection: Selection) -> CheckResult | None:
        """Run the selection, and before it the tests that failed last time."""
        run, keys = edits.run, selection.keys | edits.run.unsettled | self._last.failures.keys()
        tests = [test for test in run.tests if key_of(test) in keys and test.path in self._head.paths]
        tests.sort(key=lambda test: key_of(test) not in self._last.failures)
        if not all(test.path for test in run.tests):
            return None
        if not (tests or selection.files or selection.sources):
            return self._without(run, selection, CheckResult(self.name, "tests", "pass", exit_code=0, cases=Cases()))
        if self._runner.tracer:
            command = self._naming(run, tests, selection.files)
        else:
            paths = dict.fromkeys([*(test.path for test in tests), *selection.sources])
            command = related_command(self._check, paths, (), self._folder)
        result = self._rerun(command)
        unedited = selection.files.keys() - set(edits.paths)
        expected = [test for test in tests if test.path not in selection.files and test.path not in selection.sources]
        expected += [test for test in run.tests if test.path in unedited]
        if result is None or not _has_all(result, expected) or not self._ran_in(result, selection.files):
            return None
        result = self._confirmed(result, selection.files) if self._runner.tracer else result
        return result and self._without(run, selection, result)

    def _naming(self, run: WholeRun, tests: Sequence[Test], files: Mapping[str, Test]) -> str | None:
        """The command for these tests and whole files. Too many tests for one command go by their files."""
        chosen = Counter(test.path for test in tests)
        whole = {*files, *(path for path, size in Counter(t.path for t in run.tests).items() if chosen[path] == size)}
        # Ids with parameters may differ from run to run, or hold what the runner takes for syntax.
        parts = [(test._replace(name=names.family(test.name)), test.path in whole) for test in tests]
        parts += [(test, True) for test in files.values()]
        command = mixed_command(self._check, parts, self._folder)
        if _fits(command):
            return command
        return mixed_command(self._check, [(test, True) for test, _ in parts], self._folder)

    def _everything(self, reason: str = "") -> CheckResult | None:
        """Run all the tests through `rerun`, and keep that as a whole run."""
        edits, files = self._test_files()
        if reason:
            self._say(f"all tests run, because {reason}")
        failing = {test.path for test in edits.run.tests if key_of(test) in self._last.failures}
        tests = sorted(files.values(), key=lambda test: test.path not in failing)
        if self._runner.related and not self._runner.related.takes_files:
            return self._all_but_cached(edits, tests)
        result, reach = self._traced(mixed_command(self._check, [(test, True) for test in tests], self._folder))
        if result is None or not self._is_whole(edits, result):
            return None
        self._keep(result, reach)
        return self._confirmed(result, ()) if self._runner.tracer else result

    def _all_but_cached(self, edits: Edits, tests: Sequence[Test]) -> CheckResult | None:
        """Ask for all the tests, of a runner that repeats from its cache the results which no edit can have changed."""
        assert self._runner.related
        output: list[str] = []
        result = self._rerun(related_command(self._check, (), tests, self._folder), output=output)
        if result is None or result.cases is None or not self._is_whole(edits, result):
            return None
        cached, cases = set(re.findall(self._runner.related.cached, "".join(output))), result.cases
        rows = {row for row, suite in enumerate(cases.suites) if suite in cached}
        left_out = tuple(names.stable(cases.plain_id(row)) for row in sorted(rows))
        return replace(result, cases=cases.without(rows), left_out=left_out)

    def _own_command(self, reason: str) -> CheckResult:
        """Run the check as a full run does, and keep the tests that it has now."""
        if self._whole_rerun and self._whole_rerun.exit_code is None:  # it would only time out again
            return self._whole_rerun
        self._say(f"its own command runs, because {reason}")
        result = run_check(self.workspace, self.name, self._check, spared=self.spared, echo=self.echo)
        self._seconds += result.seconds
        if result.complete and result.cases and not result.cases.namesakes.legs:
            self._keep(result, Reach())
            rerun = self._whole_rerun
            if rerun and (not rerun.complete or _families(rerun) != _families(result)):
                self._memory.keep_last_run(replace(self._last, unlike_on=self.baseline.commit or ""))
        return result

    def _confirmed(self, result: CheckResult, whole_files: Collection[str]) -> CheckResult | None:
        """Run the files of new failures whole and untraced. A test may need an earlier one, or dislike a tracer."""
        assert result.cases is not None
        base = self.baseline.checks.get(self.name)
        known = {*self._last.failures.items(), *(failures_of(base.cases).items() if base and base.cases else ())}
        new = {key for key, words in failures_of(result.cases).items() if (key, words) not in known}
        failing = self._tests(result.cases, result.cases.rows(Outcome.FAILED))
        tests = [test for test in failing if key_of(test) in new and test.path not in whole_files]
        if not tests:
            return result
        again = self._rerun(mixed_command(self._check, [(test, True) for test in tests], self._folder))
        if again is None or again.cases is None or not _has_all(again, tests):
            return None
        repeated = set(_keys(again.cases))
        cases = result.cases.without({row for row, key in enumerate(_keys(result.cases)) if key in repeated})
        cases.extend(again.cases)
        if cases.failed > again.cases.failed:
            return replace(result, cases=cases)
        return replace(again, cases=cases)

    def _rerun(
        self, command: str | None, workspace: Workspace | None = None, output: list[str] | None = None
    ) -> CheckResult | None:
        """The result of a `rerun` command, unless it is too long. What it prints is added to `output`."""
        if command is None or not _fits(command):
            return None

        def echo(text: str) -> None:
            if output is not None:
                output.append(text)
            if self.echo:
                self.echo(text)

        check = as_rerun(self._check, command)
        result = run_check(workspace or self.workspace, self.name, check, spared=self.spared, echo=echo, partial=True)
        self._seconds += result.seconds
        return replace(result, coverage=None, command=command if len(command) <= _LONGEST_SHOWN else self._check.run)

    def _traced(self, command: str | None) -> tuple[CheckResult | None, Reach]:
        tracer = self._runner.tracer
        if tracer is None or command is None:
            return self._rerun(command), Reach()
        code = (path for path in self._head.paths if path.endswith(self._runner.module_extensions))
        watched = [path for path in (*code, *filter(is_prose, self._head.paths)) if not is_third_party(path)]
        with tracing(self.workspace, self._runner, dict.fromkeys(watched, ())) as trace:
            result = self._rerun(tracer.kept_in(command), trace.workspace)
            reach = trace.read()
        if result and result.command != self._check.run:
            result = replace(result, command=command)
        return result, reach

    def _is_whole(self, edits: Edits, result: CheckResult) -> bool:
        """Whether a run had the very tests of the earlier whole run, in the files that are not edited."""
        self._whole_rerun = result
        if not (result.complete and result.cases):
            return False
        edited = set(edits.paths)
        before, now = edits.run.tests, self._tests(result.cases)
        expected, ran = ({_family(test) for test in tests if test.path not in edited} for tests in (before, now))
        return expected == ran

    def _ran_in(self, result: CheckResult, files: Collection[str]) -> bool:
        """Whether each of these files gave a test."""
        return not files or {test.path for test in self._tests(result.cases or Cases())}.issuperset(files)

    def _without(self, run: WholeRun, selection: Selection, result: CheckResult) -> CheckResult:
        """The result, with the tests that were left out. Those that an edit removed are not among them."""
        ran = Counter(_keys(result.cases or Cases()))
        rest = (run.files.keys() & self._head.paths.keys()) - {*selection.files, *selection.sources}
        known = Counter(key_of(test) for test in run.tests if test.path in rest)
        return replace(result, left_out=tuple((known - ran).elements()))

    def _keep(self, result: CheckResult, reach: Reach) -> None:
        """Store a whole run, unless a file was saved meanwhile: its lines would not be those that were traced."""
        assert result.cases is not None
        now = capture(self.change.repo, untracked=True).tree
        if any(path in self._head.paths for path in _differing(self._head, now)):
            return
        by_key: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))
        for path, ran in reach.tests.items():
            for test, lines in ran.items():
                by_key[path][names.stable(test)] |= lines
        unsettled = {*failures_of(result.cases), *map(names.stable, reach.unwatched)}
        if by_key:  # a test runs its own code at least, so one with no line was not watched
            passed = {key for row, key in enumerate(_keys(result.cases)) if result.cases.outcomes[row]}
            unsettled |= passed.difference(*by_key.values())
        run = WholeRun(self._head, self._tests(result.cases), frozenset(unsettled))
        self._memory.keep_whole_run(self._head, run, Reach(by_key, reach.shared) if by_key else Reach())

    def _test_files(self) -> tuple[Edits, dict[str, Test]]:
        """The head's files of tests, by the nearest whole run that can tell them."""
        reasons = []
        for edits in self._candidates():
            try:
                return edits, edits.test_files(self._check.run or "")
            except UntraceableError as reason:
                reasons.append(reason)
        raise reasons[0] if reasons else UntraceableError("its tests are not yet known")

    def _candidates(self) -> Iterator[Edits]:
        """The edits since each whole run, fewest files first. The baseline is a whole run that was not traced."""
        base = self.change.base.tree if self.change.base else None
        trees = [*self._stored_trees, *filter(None, [base])]
        for tree in sorted(trees, key=lambda tree: len(_differing(tree, self._head))):
            run = self._base_run if tree is base else self._memory.whole_run(tree)
            if run:
                yield Edits(run, self._head, self._head, _differing(tree, self._head))

    def _since_base_if_unedited(self, edits: Edits) -> Edits:
        """With no edit since the whole run, a quick run still runs what the change as a whole can reach."""
        if edits.paths or self.change.base is None:
            return edits
        return replace(edits, other=self.change.base.tree, paths=_differing(self.change.base.tree, self._head))

    @cached_property
    def _stored_trees(self) -> list[GitTree]:
        return [] if self.change.options.fresh else self._memory.trees()

    @cached_property
    def _base_run(self) -> WholeRun | None:
        base, result = self.change.base, self.baseline.checks.get(self.name)
        if not (base and result and result.cases) or self.name in self.baseline.ancestors:
            return None
        if result.fingerprint != self.change.config.fingerprint(self.name) or result.cases.namesakes.legs:
            return None
        return WholeRun(base.tree, self._tests(result.cases, tree=base.tree), frozenset(failures_of(result.cases)))

    def _tests(self, cases: Cases, rows: Iterable[int] | None = None, tree: GitTree | None = None) -> list[Test]:
        found = locator(tree or self._head, self._folder)
        return [test_at(found, cases, row) for row in (range(len(cases)) if rows is None else rows)]

    def _say(self, text: str) -> None:
        self.change.repo.host.log.say(f"{self.name}: {text}")


def _differing(one: GitTree, other: GitTree) -> list[str]:
    return sorted({path for path, _ in one.entries.items() ^ other.entries.items()})


def _fits(command: str | None) -> bool:
    return command is not None and len(command.encode(errors="replace")) <= MAX_COMMAND


def _keys(cases: Cases) -> Iterator[str]:
    return (names.stable(cases.plain_id(row)) for row in range(len(cases)))


def _family(test: Test) -> tuple[str, str]:
    return test.suite, names.stable(names.family(test.name))


def _families(result: CheckResult) -> set[tuple[str, str]]:
    cases = result.cases or Cases()
    return {_family(Test(*key)) for key in zip(cases.suites, cases.names, strict=True)}


def _has_all(result: CheckResult, tests: Iterable[Test]) -> bool:
    """Whether a run completed, with some test and each of these."""
    return bool(result.complete and result.cases) and _families(result).issuperset(map(_family, tests))
