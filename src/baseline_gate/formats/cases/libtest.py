"""What `cargo test` prints: the lines of Rust's test harness, between Cargo's headings if stderr is joined to stdout.

A test's id is its Rust path, such as `shop::cart::tests::adds`. Without a heading, the crate is called `crate`.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from baseline_gate.formats.cases.wording import detail, problem
from baseline_gate.formats.report_text import ReportText
from baseline_gate.model.cases import MAX_DETAIL, Cases, Outcome, Problem
from baseline_gate.model.errors import UnknownFormatError
from baseline_gate.model.namesakes import Context
from baseline_gate.model.parsed import Parsed

_HEADING = re.compile(
    r" +Running (?:unittests )?(?P<file>\S.*\.rs) \(.*[/\\](?P<crate>\w+)-[0-9a-f]{16}(?:\.\w+)?\)"
    r"| +Doc-tests (?P<documented>[\w-]+)"
)
_START = re.compile(r"running (\d{1,9}) tests?")
# Output that the harness cannot capture, such as a child process's, may stand before the name or after the dots.
_RESULT = re.compile(r"test (\S(?:.{0,500}?\S)??)(?: - should panic| - compile(?: fail)?)? +\.\.\. ?(.*)")
_OUTPUT = re.compile(r"---- (.+) stdout ----")
_SUMMARY = re.compile(r"test result: (?:ok|FAILED)\. \d+ passed")
_TARGET_FAILED = re.compile(r"error: (?:doc)?test failed, to rerun pass ")
_UNBUILT = re.compile(r"error: could not compile (`[\w-]+`(?: \(.*?\))?)")
_DOCTEST = re.compile(r"(?P<file>.+?) - (?:(?P<item>.+) )?\(line (?P<line>\d{1,9})\)")
_CRASH = re.compile(r"thread '.*has overflowed its stack|fatal runtime error|memory allocation of \d+ bytes failed")
_THREAD_NUMBER = re.compile(r"(?<=') \(\d+\)(?= panicked at| has overflowed)")


@dataclass(slots=True)
class _Run:
    """One run of the harness. Runs that its tests start in turn count as part of it."""

    announced: int = 0
    depth: int = 0  # of the runs that have started and not ended
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    words: dict[str, str] = field(default_factory=dict)
    unanswered: set[str] = field(default_factory=set)  # named, with no outcome on the same line
    section: str = ""  # "failures:" or "successes:", once the tests have run
    quoted: str = ""  # the test whose captured output is being shown
    crash: str = ""

    def follow(self, line: str) -> None:
        if line in ("failures:", "successes:"):
            self.section, self.quoted = line, ""
        elif self.section and (heading := _OUTPUT.fullmatch(line)):
            self.quoted = heading[1]
        elif self.quoted:
            if self.section == "failures:":
                # A test prints first and fails last, so the end of its output matters most.
                self.words[self.quoted] = f"{self.words.get(self.quoted, '')}{line}\n"[-8 * MAX_DETAIL :]
        elif _SUMMARY.match(line):
            self.depth -= 1
            self.section = ""
        elif self.section == "failures:" and line.strip() in self.outcomes:
            self.outcomes[line.strip()] = Outcome.FAILED
        elif start := _START.fullmatch(line):
            if not self.depth:
                self.announced = int(start[1])
            self.depth += 1
        else:
            self._note_result(line)

    def _note_result(self, line: str) -> None:
        if _CRASH.search(line):
            self.crash = self.crash or _THREAD_NUMBER.sub("", line)
        result = _RESULT.search(line) if " ..." in line else None
        if result is None:
            return
        name, said = result.groups()
        self.outcomes[name] = Outcome.PASSED
        if said.startswith("ignored"):
            self.outcomes[name] = Outcome.SKIPPED
            self.words[name] = said.partition(", ")[2]
        elif said == "FAILED":
            self.outcomes[name] = Outcome.FAILED
        elif said != "ok":
            self.unanswered.add(name)


@dataclass(slots=True)
class _Target:
    """A library, program or test file, or a crate's documentation."""

    crate: str = "crate"
    file: str = ""
    runs: list[_Run] = field(default_factory=list)
    failed: bool = False  # by Cargo's word
    output: str = ""  # outside its runs


def read(report: ReportText) -> Parsed:
    targets = _targets(report)
    runs = [run for target in targets for run in target.runs]
    if any(run.announced and not run.depth for run in runs) and not any(run.outcomes for run in runs):
        raise UnknownFormatError("the output names no test; leave out `--quiet`")
    cases = Cases()
    if len(targets) == 1 and not runs:
        cases.problems = _build_failures(report)
    for target in targets:
        _add_target(cases, target)
    return Parsed("cargo-test", cases=cases)


def _targets(report: ReportText) -> list[_Target]:
    targets = [_Target()]
    for line in report.lines():
        target = targets[-1]
        run = target.runs[-1] if target.runs and target.runs[-1].depth else None
        if run and run.section:  # what a failing test printed may look like anything
            run.follow(line)
        elif heading := _HEADING.fullmatch(line):
            targets.append(_Target(heading["crate"] or heading["documented"], heading["file"] or ""))
        elif _TARGET_FAILED.match(line):
            target.failed = True
        elif run:
            run.follow(line)
        elif _START.fullmatch(line):
            target.runs.append(_Run())
            target.runs[-1].follow(line)
        elif not target.failed:
            target.output = f"{target.output}{line}\n"[-MAX_DETAIL:]
    return targets


def _build_failures(report: ReportText) -> list[Problem]:
    """What did not compile, each with the compiler's first complaint."""
    problems, complaint = [], ""
    for line in report.lines():
        if unbuilt := _UNBUILT.match(line):
            problems.append(problem("unloadable", f"{unbuilt[1]} did not build", complaint))
            complaint = ""
        elif line.startswith(("error:", "error[")):
            complaint = complaint or line
    return problems


def _add_target(cases: Cases, target: _Target) -> None:
    context = Context(group=target.file)
    if target.file and not target.runs:
        outcome = Outcome.FAILED if target.failed else Outcome.PASSED
        cases.add(target.crate, "(own harness)", outcome, _failure(target.output) if target.failed else "", "", context)
        return
    ids, label = _ids(target), target.file or target.crate
    for run in target.runs:
        # Tests end in any order, and the harness starts them in that of their names.
        for test in sorted(run.outcomes, key=ids.__getitem__):
            if not (run.depth and test in run.unanswered):
                cases.add(*ids[test], run.outcomes[test], _failure(run.words.get(test, "")), "", context)
        if run.depth:
            cases.problems.append(problem("unfinished", f"The tests of {label} stopped before their end", run.crash))
        elif len(run.outcomes) < run.announced:
            what = f"The output names {len(run.outcomes)} of the {run.announced} tests of {label}"
            cases.problems.append(problem("unfinished", what))
    explained = any(run.depth or Outcome.FAILED in run.outcomes.values() for run in target.runs)
    if target.failed and not explained:
        cases.problems.append(problem("outside-tests", f"{label} failed outside any test", target.output.strip()))


def _ids(target: _Target) -> dict[str, tuple[str, str]]:
    """The suite and name of each test. A doctest is numbered within its item, since its line moves with every edit."""
    ids = {}
    doctests = defaultdict(list)
    for test in (test for run in target.runs for test in run.outcomes):
        if doctest := _DOCTEST.fullmatch(test):
            doctests[doctest["file"]].append((int(doctest["line"]), doctest["item"] or "", test))
        else:
            suite, _, name = f"{target.crate}::{test}".rpartition("::")
            ids[test] = suite, name
    for file, found in doctests.items():
        seen: Counter[str] = Counter()
        for _, item, test in sorted(found):
            seen[item] += 1
            ids[test] = file, f"{item} (doctest {seen[item]})".lstrip()
    return ids


def _failure(output: str) -> str:
    """A test's output, without the backtrace and the advice that depend on RUST_BACKTRACE."""
    lines = output.partition("\nstack backtrace:\n")[0].splitlines()
    text = "\n".join(line for line in lines if not line.startswith("note: run with `RUST_BACKTRACE"))
    return detail("", _THREAD_NUMBER.sub("", text))
