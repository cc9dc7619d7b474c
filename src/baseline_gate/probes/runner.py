"""Runs probes, each in a fresh process, several at once."""

import json
import math
import os
import re
import shlex
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from importlib.resources import files
from itertools import count, takewhile
from pathlib import Path

from baseline_gate.formats.encoding import decode, strip_ansi
from baseline_gate.model.config import Check
from baseline_gate.model.errors import GateError
from baseline_gate.model.probe_results import Sample
from baseline_gate.model.probes import Probe, chomped, quoted
from baseline_gate.probes.grading import grade_run
from baseline_gate.probes.retries import Backoff, Budget, is_outage
from baseline_gate.probes.run import Run
from baseline_gate.stacks import python
from baseline_gate.stacks.python.probing import FIXED_HASHES, ORACLE_ADAPTER, ORACLE_COMMAND
from baseline_gate.workspace.isolation import escaped
from baseline_gate.workspace.scratch import temporary
from baseline_gate.workspace.shell import Finished, Shell
from baseline_gate.workspace.worktree import Workspace

FIXED = {"TZ": "UTC", "LC_ALL": "C.UTF-8", "LANG": "C.UTF-8", "LANGUAGE": ""} | FIXED_HASHES
ROOT = "<root>"
_NOT_STARTED = (126, 127)
_MAX_OUTPUT = 16 << 20
_PROGRESS = 5.0  # seconds between lines


class ProbeError(GateError):
    """The run is no evidence, whatever its probes gave."""


@dataclass(frozen=True)
class Request:
    """Asks for one run of a probe."""

    probe: Probe
    masks: tuple[str, ...] = ()
    allowed_exit: int | None = None  # for a probe with no expectation: the base's exit code, where that is known
    later: bool = False  # in another second than its last run, so that a printed time shows


@dataclass
class Runner:
    """Runs the probes of one check in one checkout."""

    shell: Shell
    check: Check
    label: str
    roots: Sequence[Path]  # where this copy of the project lies, which is no part of its behaviour
    adapter: Path
    echo: Callable[[str], None] | None = None
    serial: Iterator[int] = field(default_factory=lambda: count(1))

    def __post_init__(self) -> None:
        self._cancelled = threading.Event()
        self._backoff = Backoff(self.check.retries, self._cancelled)
        self._scorer_backoff = Backoff(self.check.retries, self._cancelled)

    def sample(self, requests: Sequence[Request], budget: Budget) -> list[Sample]:
        """Run and grade each request once, from the first and as far as the budget goes."""
        runs = self.run(requests, budget)
        floor = self.check.score_floor
        return [grade_run(each.probe, run, each.masks, floor) for each, run in zip(requests, runs, strict=False)]

    def sample_repeatedly(self, requests: Sequence[Request], budget: Budget) -> list[list[Sample]]:
        """Run and grade each request `repeat` times."""
        rounds = [self.sample(requests, budget) for _ in range(self.check.repeat)]
        return [list(samples) for samples in zip(*rounds, strict=True)]

    def run(self, requests: Sequence[Request], budget: Budget) -> list[Run]:
        """Run each request once, from the first and as far as the budget goes."""
        requests = list(takewhile(lambda _: budget.take(), requests))
        if any(request.later for request in requests):
            time.sleep(1.01 - time.time() % 1)
        started = time.time()
        runs = self._in_parallel(requests, budget)
        items = [request.probe.input or "" for request in requests if request.probe.form == "checklist"]
        if runs and (problem := escaped("\n".join([self.check.run or "", *items]), self.shell.host.env, started)):
            raise ProbeError(problem)
        return runs

    def _in_parallel(self, requests: Sequence[Request], budget: Budget) -> list[Run]:
        done, told = [], time.monotonic()
        # The items of a checklist may be steps that build on each other.
        steps = any(request.probe.form == "checklist" for request in requests)
        pool = ThreadPoolExecutor(self.check.jobs or (1 if steps else os.cpu_count()))
        try:
            for run in pool.map(lambda request: self._answer(request, budget), requests):
                done.append(run)
                is_first_pass = len(done) == len(requests) and budget.limit == math.inf
                if is_first_pass or time.monotonic() - told > _PROGRESS:
                    told = time.monotonic()
                    self.shell.host.log.say(f"{self.label}: ran {len(done):,} of {len(requests):,}")
        except BaseException as error:
            self._cancelled.set()
            if not isinstance(error, ProbeError):
                self.shell.close()  # or leaving the pool would wait for the commands
            raise
        finally:
            pool.shutdown(cancel_futures=True)
        return done

    def _answer(self, request: Request, budget: Budget) -> Run:
        """Run a probe until it answers or its retries are used up, and score the answer."""
        probe = request.probe
        if probe.is_sampled:
            run = self._with_retries(probe, lambda: self._run_once(request), self._backoff, budget)
        else:
            run = self._run_once(request)
        failure = run.error if probe.is_sampled else run.trouble
        return self._scored(probe, run) if self.check.score and not failure else run

    def _with_retries(self, probe: Probe, call: Callable[[], Run], backoff: Backoff, budget: Budget) -> Run:
        run, retry = call(), 0
        while run.error:
            hopeless = run.exit in _NOT_STARTED or len(run.text) >= _MAX_OUTPUT
            if hopeless or not (backoff.wait(retry, run.last_words, costly=run.exit is None) and budget.take()):
                return run
            self.shell.host.log.say(f"{self.label}: retrying {shlex.quote(probe.id)} ({run.error})")
            run, retry = call(), retry + 1
        backoff.answered()
        return run

    def _run_once(self, request: Request) -> Run:
        probe = request.probe
        if probe.form == "checklist":
            run = self._execute(probe.input or "", "")
        elif probe.form == "oracle":
            run = self._execute(self.check.run or ORACLE_COMMAND, probe.payload)
        else:
            run = self._execute(self.check.run or "", probe.input or "")
        run = run._replace(allowed_exit=request.allowed_exit if probe.follows_baseline else probe.expects.exit or 0)
        if run.exit == probe.expects.exit and run.exit not in (None, *_NOT_STARTED):
            run = run._replace(trouble="")  # an exit code above 128 need not be a signal's
        if self.echo:
            self.echo("\n".join(filter(None, [f"--- {probe.id}", run.text, run.errors])) + "\n")
        return run

    def _execute(self, command: str, stdin: str) -> Run:
        env = FIXED | {"BASELINE_GATE_RUN": str(next(self.serial)), "BASELINE_GATE_ORACLE": str(self.adapter)}
        with self.shell.run(command, self.check.timeout, stdin=stdin.encode(), env=env) as finished:
            data = finished.stdout.read(_MAX_OUTPUT + 1)
            finished.stderr.seek(max(0, finished.stderr.seek(0, os.SEEK_END) - 4000))
            errors = strip_ansi(decode(finished.stderr.read())).strip().split("\n")
            trouble = self._trouble(finished, len(data))
        # Some runtimes print their message first, and a stack after it.
        errors = [line for line in errors[:-5] if is_outage(line)][-1:] + errors[-5:]
        text = chomped(data[:_MAX_OUTPUT].decode(errors="backslashreplace"))
        return Run(self._portable(text), finished.exit_code, self._portable("\n".join(errors))[-1000:], trouble)

    def _trouble(self, finished: Finished, size: int) -> str:
        if finished.exit_code is None:
            return f"timed out after {self.check.timeout:g} s"
        if finished.exit_code in _NOT_STARTED:
            return f"the command could not start (exit code {finished.exit_code})"
        if finished.killed_by:
            return f"killed by {finished.killed_by}"
        return f"printed more than {_MAX_OUTPUT >> 20} MiB" if size > _MAX_OUTPUT else ""

    def _portable(self, text: str) -> str:
        """Replace the checkout's path."""
        for root in sorted(map(str, self.roots), key=len, reverse=True):
            if root in text:  # as a whole path only: /app is not in /apple or /usr/app
                text = re.sub(rf"(?<![\w.-]){re.escape(root)}(?![\w-])", ROOT, text)
        return text

    def _scored(self, probe: Probe, run: Run) -> Run:
        """Add the score. A scorer may ask a model too, and an outage there leaves the probe without an answer."""
        case = json.loads(probe.payload) if probe.form == "case" else {"id": probe.id, "input": probe.input}
        question = json.dumps(case | {"output": run.text})

        def ask() -> Run:
            return self._execute(self.check.score or "", question)._replace(allowed_exit=0)

        answer = self._with_retries(probe, ask, self._scorer_backoff, Budget())
        if probe.is_sampled and (answer.outage or answer.exit is None):
            cause = answer.trouble or f"exited {answer.exit}"
            return run._replace(trouble=f"the scorer {cause}", errors=answer.last_words)
        try:
            score = float(answer.text.strip().rpartition("\n")[2])
        except ValueError:
            score = math.nan
        if answer.exit != 0 or not math.isfinite(score):
            did = f"exited {answer.exit}" if answer.exit else f"printed {quoted(answer.text)}"
            words = f" ({answer.errors.splitlines()[-1]})" if answer.errors else ""
            raise ProbeError(
                f"the scorer of {shlex.quote(probe.id)} {answer.trouble or did}{words}; "
                "it must print a number and exit 0"
            )
        return run._replace(score=score)


def running_in(
    workspace: Workspace, name: str, check: Check, echo: Callable[[str], None] | None
) -> AbstractContextManager[Runner]:
    """Open a runner in a checkout or a worktree."""
    roots = [root for root in (workspace.repo.root, workspace.users_checkout) if root]
    return running(workspace.shell, check, workspace.label + name, roots, echo)


@contextmanager
def running(
    shell: Shell, check: Check, label: str, roots: Sequence[Path], echo: Callable[[str], None] | None
) -> Iterator[Runner]:
    """Open a runner, with the oracle's adapter in a temporary folder."""
    with temporary(shell.host) as folder:
        adapter = folder / ORACLE_ADAPTER
        adapter.write_bytes((files(python) / ORACLE_ADAPTER).read_bytes())
        shell.host.own(adapter)
        yield Runner(shell, check, label, roots, adapter, echo)
