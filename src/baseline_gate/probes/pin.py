"""Writes what the base commit prints into the cases that have no expectation."""

import shutil
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from baseline_gate.model.config import Check, Config, is_markdown
from baseline_gate.model.errors import GateError
from baseline_gate.model.probe_results import UNSTABLE, ProbeResult
from baseline_gate.model.probes import Expectation, Probe, chomped, masked
from baseline_gate.model.words import count, listed, nearest
from baseline_gate.probes.case_file import CaseFile, load_cases
from baseline_gate.probes.coverage import discard_coverage_data
from baseline_gate.probes.files import uses_harness
from baseline_gate.probes.files.pins import with_keys
from baseline_gate.probes.grading import grade_run
from baseline_gate.probes.outputs import output_change
from baseline_gate.probes.results import grade_samples
from baseline_gate.probes.retries import Budget
from baseline_gate.probes.revisions import Revisions
from baseline_gate.probes.runner import Request, running_in
from baseline_gate.workspace.files import write_atomically
from baseline_gate.workspace.worktree import Workspace

NOTE = "Pins behaviour, not correctness."


class Capture(NamedTuple):
    result: ProbeResult
    text: str  # the whole output of its first run


def pin_cases(revisions: Revisions, head_commit: str, *, ids: Sequence[str], check: str | None, reason: str) -> str:
    """Pin from the base or, with a `reason`, re-pin from the working tree at `head_commit`. Returns what was done."""
    repo, config, update = revisions.head.repo, revisions.config, bool(reason)
    files = {name: load_cases(repo, config.checks[name]) for name in _checks(config, check)}
    _require_known(ids, [probe for file in files.values() for probe in file.probes], update=update)
    with ExitStack() as stack:
        pinner = _Pinner(revisions, head_commit, reason, stack)
        for name in files:  # read again, since two checks may share a file
            pinner.pin(name, load_cases(repo, config.checks[name]), ids)
    if pinner.refused:
        raise GateError(repo.host.secrets.mask("\n".join([*pinner.refused, *pinner.done])))
    nothing = "no pinned output changed" if update else "every case has an expectation"
    return "\n".join(pinner.done) or f"Nothing to pin: {nothing}."


def _checks(config: Config, wanted: str | None) -> list[str]:
    names = [
        name
        for name, check in config.checks.items()
        if check.cases and not (is_markdown(check.cases) or uses_harness(check))
    ]
    if not names:
        raise GateError('No check has cases to pin. Add one with kind = "probes", a JSON Lines `cases` file and `run`.')
    if wanted and wanted not in names:
        raise GateError(f"--check {wanted} is no check with cases to pin; did you mean '{nearest(wanted, names)}'?")
    return [wanted] if wanted else names


def _require_known(ids: Sequence[str], probes: Sequence[Probe], *, update: bool) -> None:
    for name in ids:
        found = [probe for probe in probes if probe.id == name]
        if not found:
            raise GateError(f"No case has the id '{name}'; did you mean '{nearest(name, (p.id for p in probes))}'?")
        if all(probe.follows_score for probe in found):
            raise GateError(f"The case '{name}' is judged by its score. To pin its output, remove its class first.")
        if not any(_is_open(probe, update=update) for probe in found):
            fix = "Re-pin it with --update --reason TEXT" if found[0].pin else "Edit it by hand, or remove it first"
            raise GateError(f"The case '{name}' has an expectation already. {fix}.")


def _is_open(probe: Probe, *, update: bool) -> bool:
    """Whether `pin` may write its expectation. What a person wrote is never overwritten."""
    return probe.follows_baseline or (update and probe.pin is not None)


@dataclass
class _Pinner:
    revisions: Revisions
    head_commit: str
    reason: str  # given under --update only
    stack: ExitStack
    done: list[str] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)

    def pin(self, name: str, file: CaseFile, ids: Sequence[str]) -> None:
        check = self.revisions.config.checks[name]
        probes = [p for p in file.probes if _is_open(p, update=bool(self.reason)) and (not ids or p.id in ids)]
        if not probes:
            return
        captures = self._changed(name, check, probes) if self.reason else self._on_base(name, check, probes)
        changes = {}
        for result, whole in captures:
            text = masked(whole, check.masks)
            if refusal := self._refusal(result, text):
                self.refused.append(f"{file.path}:{result.probe.line}: '{result.id}' was not pinned{refusal}")
            else:
                changes[result.probe.line or 0] = self._keys(result, text)
        if changes:
            self._write(file, changes)
            source = "the working tree" if self.reason else self.revisions.base.commit[:7]
            names = listed([probe.id for probe in probes if probe.line in changes], 10)
            self.done.append(f"Pinned {count(len(changes), 'case')} in {file.path} from {source}: {names}. {NOTE}")

    def _on_base(self, name: str, check: Check, probes: Sequence[Probe]) -> list[Capture]:
        old = self.revisions.base_config.checks[name]
        if why := self.revisions.obstacle(name):
            raise GateError(
                f"`{name}` cannot run on {self.revisions.base.commit[:7]}, as {why}. Commit the command's files "
                "before the change that they are to guard, and name that commit with --base."
            )
        own = old.model_copy(update={"masks": check.masks, "repeat": check.repeat})
        return _capture(self._base_workspace, name, own, probes)

    def _changed(self, name: str, check: Check, probes: Sequence[Probe]) -> list[Capture]:
        """Capture what the working tree prints, where that is not what the case pins or the base prints."""
        following = [probe for probe in probes if probe.follows_baseline]
        before = {}
        if following and not self.revisions.obstacle(name):
            before = {old.id: old.output for old, _ in self._on_base(name, check, following)}
        blank = [Probe(id=probe.id, line=probe.line, input=probe.input, group=probe.group) for probe in probes]
        with discard_coverage_data(self._head_workspace, check):
            captures = _capture(self._head_workspace, name, check, blank)
        changed = []
        for probe, (result, text) in zip(probes, captures, strict=True):
            if probe.follows_baseline:
                same = probe.id in before and not output_change(before[probe.id], result.output)
            else:
                same = _holds(probe.expects, masked(text, check.masks), result.output.exit, check)
            if result.output.trouble or not same:
                changed.append(Capture(result, text))
        return changed

    def _refusal(self, result: ProbeResult, text: str) -> str | None:
        """Say why an output cannot be pinned, as the end of a sentence."""
        if result.output.trouble == UNSTABLE:
            fix = "Add a pattern for the part that varies to `masks`."
            return f", as it is not deterministic. Two runs differ here:\n{result.detail}\n{fix}"
        if result.output.trouble:
            return f": {result.output.trouble}.\n{result.detail}".rstrip()
        if self.revisions.head.repo.host.secrets.distinctive.mask(text) != text:
            return ", as its output holds the value of a secret variable."
        if self.reason and result.probe.group == "fail" and result.id not in self.revisions.base_config.policy.retired:
            return ", as it is fail-class. First merge its id into `retired` in the policy."
        return None

    def _keys(self, result: ProbeResult, text: str) -> dict[str, object]:
        record: dict[str, object] = {"commit": self.revisions.base.commit, "note": NOTE}
        if self.reason:
            record |= {"commit": self.head_commit, "reason": self.reason}
            if self.revisions.head.commit != self.head_commit:
                record["uncommitted"] = True
        # One final line end is ignored when the case is read, so a text that has its own needs another.
        equals = text if chomped(text) == text else f"{text}\n"
        return {"equals": equals, "exit": result.output.exit, "pinned": record}

    def _write(self, file: CaseFile, changes: Mapping[int, Mapping[str, object]]) -> None:
        path = (self.revisions.head.repo.root / file.path).resolve()
        if path.read_bytes() != file.data:
            raise GateError(f"{file.path} changed while its cases ran, so it was left alone. Run `pin` again.")
        draft = path.with_name(f".{path.name}.pinned")
        write_atomically(draft, with_keys(file.data, changes))
        shutil.copymode(path, draft)
        draft.replace(path)

    @cached_property
    def _base_workspace(self) -> Workspace:
        return self.stack.enter_context(self.revisions.base_worktree())

    @cached_property
    def _head_workspace(self) -> Workspace:
        return self.stack.enter_context(self.revisions.head_workspace())


def _capture(workspace: Workspace, name: str, check: Check, probes: Sequence[Probe]) -> list[Capture]:
    """Run each probe at least twice, in different seconds, without scoring it."""
    check, log = check.model_copy(update={"score": None}), workspace.repo.host.log
    with (
        log.running(f"{workspace.label}{name}: {check.run}"),
        running_in(workspace, name, check, log.output) as runner,
    ):
        rounds = [
            runner.run([Request(probe, later=number == 1) for probe in probes], Budget())
            for number in range(max(2, check.repeat))
        ]
    captures = []
    for probe, *runs in zip(probes, *rounds, strict=True):
        samples = [grade_run(probe, run, check.masks) for run in runs]
        unanswered = [sample for sample in samples if not sample.answered]
        captures.append(Capture(grade_samples(probe, unanswered or samples), runs[0].text))
    return captures


def _holds(expects: Expectation, text: str, code: int | None, check: Check) -> bool:
    pinned = expects.equals is not None and text in (expects.equals, masked(expects.equals, check.masks))
    return pinned and code == (expects.exit or 0)
