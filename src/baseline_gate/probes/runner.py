"""Runs probes, each in a fresh process, several at once."""

import json
import math
import os
import re
import shlex
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from importlib.resources import files
from itertools import count
from pathlib import Path

from baseline_gate.formats.encoding import decode, strip_ansi
from baseline_gate.model.config import Check
from baseline_gate.model.errors import GateError
from baseline_gate.model.probes import Probe, ProbeResult, chomped, quoted
from baseline_gate.probes.grading import Run, grade_runs
from baseline_gate.stacks import python
from baseline_gate.stacks.python.probing import FIXED_HASHES, ORACLE_ADAPTER, ORACLE_COMMAND
from baseline_gate.workspace.isolation import escaped
from baseline_gate.workspace.scratch import temporary
from baseline_gate.workspace.shell import Finished, Shell

FIXED = {"TZ": "UTC", "LC_ALL": "C.UTF-8", "LANG": "C.UTF-8", "LANGUAGE": ""} | FIXED_HASHES
ROOT = "<root>"
_MAX_OUTPUT = 16 << 20
_PROGRESS = 5.0  # seconds between lines


class ProbeError(GateError):
    """The run is no evidence, whatever its probes gave."""


@dataclass(frozen=True)
class Runner:
    """Runs the probes of one check in one checkout."""

    shell: Shell
    check: Check
    label: str
    roots: Sequence[Path]  # where this copy of the project lies, which is no part of its behaviour
    adapter: Path
    echo: Callable[[str], None] | None = None
    _serial: Iterator[int] = field(default_factory=lambda: count(1))

    def results(self, probes: Sequence[Probe], path: str | None) -> list[ProbeResult]:
        """Run and grade the probes of the file at `path`."""
        runs = self.runs(probes)
        return [grade_runs(probe, own, self.check.masks, path) for probe, own in zip(probes, runs, strict=True)]

    def runs(self, probes: Sequence[Probe], *, apart: bool = False) -> list[tuple[Run, ...]]:
        """Run each probe `repeat` times. `apart` runs it twice at least, in different seconds, so that a time shows."""
        started = time.time()
        rounds = [self._round(probes)]
        commands = [self.check.run or "", *(probe.input or "" for probe in probes if probe.form == "checklist")]
        if problem := escaped("\n".join(commands), self.shell.host.env, started):
            raise ProbeError(problem)
        if apart and probes:
            time.sleep(1.01 - time.time() % 1)
            rounds.append(self._round(probes))
        while len(rounds) < self.check.repeat:
            rounds.append(self._round(probes))
        return list(zip(*rounds, strict=True))

    def _round(self, probes: Sequence[Probe]) -> list[Run]:
        done, told = [], time.monotonic()
        # The items of a checklist may be steps that build on each other.
        steps = any(probe.form == "checklist" for probe in probes)
        pool = ThreadPoolExecutor(self.check.jobs or (1 if steps else os.cpu_count()))
        try:
            for run in pool.map(self._run_probe, probes):
                done.append(run)
                if len(done) == len(probes) or time.monotonic() - told > _PROGRESS:
                    told = time.monotonic()
                    self.shell.host.log.say(f"{self.label}: ran {len(done):,} of {len(probes):,}")
        except BaseException as error:
            if not isinstance(error, ProbeError):
                self.shell.close()  # or leaving the pool would wait for the commands
            raise
        finally:
            pool.shutdown(cancel_futures=True)
        return done

    def _run_probe(self, probe: Probe) -> Run:
        if probe.form == "checklist":
            run = self._execute(probe.input or "", "")
        elif probe.form == "oracle":
            run = self._execute(self.check.run or ORACLE_COMMAND, probe.payload)
        else:
            run = self._execute(self.check.run or "", probe.input or "")
        if run.exit == probe.expects.exit and run.exit not in (None, 126, 127):
            run = replace(run, trouble="")  # an exit code above 128 need not be a signal's
        if self.echo:
            self.echo("\n".join(filter(None, [f"--- {probe.id}", run.text, run.errors])) + "\n")
        if self.check.score and not run.trouble:
            return replace(run, score=self._score(probe, run))
        return run

    def _execute(self, command: str, stdin: str) -> Run:
        env = FIXED | {"BASELINE_GATE_RUN": str(next(self._serial)), "BASELINE_GATE_ORACLE": str(self.adapter)}
        with self.shell.run(command, self.check.timeout, stdin=stdin.encode(), env=env) as finished:
            data = finished.stdout.read(_MAX_OUTPUT + 1)
            finished.stderr.seek(max(0, finished.stderr.seek(0, os.SEEK_END) - 4000))
            errors = strip_ansi(decode(finished.stderr.read())).strip().split("\n")[-5:]
            trouble = self._trouble(finished, len(data))
        text = chomped(data[:_MAX_OUTPUT].decode(errors="backslashreplace"))
        return Run(self._portable(text), finished.exit_code, self._portable("\n".join(errors))[-1000:], trouble)

    def _trouble(self, finished: Finished, size: int) -> str:
        if finished.exit_code is None:
            return f"timed out after {self.check.timeout:g} s"
        if finished.exit_code in (126, 127):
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

    def _score(self, probe: Probe, run: Run) -> float:
        case = json.loads(probe.payload) if probe.form == "case" else {"id": probe.id, "input": probe.input}
        answer = self._execute(self.check.score or "", json.dumps(case | {"output": run.text}))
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
        return score


@contextmanager
def running(
    shell: Shell, check: Check, label: str, *roots: Path | None, echo: Callable[[str], None] | None = None
) -> Iterator[Runner]:
    with temporary(shell.host) as folder:
        adapter = folder / ORACLE_ADAPTER
        adapter.write_bytes((files(python) / ORACLE_ADAPTER).read_bytes())
        shell.host.own(adapter)
        yield Runner(shell, check, label, [root for root in roots if root], adapter, echo)
