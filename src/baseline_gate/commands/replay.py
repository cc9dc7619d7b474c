"""`replay`: what the gate would have said of a branch's last commits."""

import time
from collections.abc import Sequence
from itertools import pairwise

from baseline_gate.gate.configuration import ConfigChoice, written_config
from baseline_gate.gate.replay import Replayer
from baseline_gate.model.config import Config
from baseline_gate.model.errors import Cancelled, GateError
from baseline_gate.model.replay import Replay, ReplayedCommit
from baseline_gate.model.words import clipped, count, listed
from baseline_gate.render.headline import headline
from baseline_gate.workspace.git import Repo


def replay(repo: Repo, ref: str, last: int, config_file: str | None, *, fresh: bool, mutate: bool) -> Replay:
    choice = ConfigChoice(config=config_file)
    line, shortfall = _first_parent_line(repo, ref, last)
    config, left_out = _configuration(repo, choice)
    commits = _judge_all(Replayer(repo, choice, config, fresh, mutate), line)
    return Replay(tuple(commits), (*shortfall, *left_out))


def _first_parent_line(repo: Repo, ref: str, last: int) -> tuple[list[str], list[str]]:
    """The commits to judge after the first one's parent, oldest first, and a note if there are fewer than asked for."""
    tip = repo.resolve(ref)
    if tip is None:
        raise GateError(f"{ref} is no branch, tag or commit of this repository. Check its name, or fetch it.")
    line = [*reversed(repo.ancestors(tip, last)), tip]
    missing = last + 1 - len(line)
    if not missing:
        return line, []
    if repo.parents(line[0]):
        note = (
            f"This shallow clone reaches back only to {line[0][:7]}, so {count(len(line) - 1, 'commit')} of {last:,} "
            f"can be judged. For the rest, run `git fetch --deepen={missing}`."
        )
    else:
        note = f"The history begins at {line[0][:7]}, which has no parent to be compared with."
    if len(line) == 1:
        raise GateError(note)
    return line, [note]


def _configuration(repo: Repo, choice: ConfigChoice) -> tuple[Config | None, list[str]]:
    """The working tree's configuration as far as old commits can run it, and a note of what they cannot."""
    written = written_config(repo, choice)
    if written is None:
        return None, []
    checks = {name: check for name, check in written.config.checks.items() if check.runnable}
    if not checks:
        raise GateError("No check has a command, so no earlier commit can be measured. Give a check a `run` line.")
    policy = written.config.policy.model_copy(update={"missing_baseline": "measure"})
    left_out = [f"`{name}`" for name in written.config.checks if name not in checks]
    notes = [f"Left out, for want of a `run` command: {listed(left_out, 10)}."] if left_out else []
    return written.config.model_copy(update={"checks": checks, "policy": policy}), notes


def _judge_all(replayer: Replayer, line: Sequence[str]) -> list[ReplayedCommit]:
    repo, total = replayer.repo, len(line) - 1
    judged: list[ReplayedCommit] = []
    durations: list[float] = []
    try:
        for parent, commit in pairwise(line):
            subject, position = repo.subject(commit), f"[{len(judged) + 1}/{total}] {commit[:7]}"
            report = replayer.recall(commit)
            if report is None:
                repo.host.log.say(f"{position} {clipped(subject, 60)}{_time_left(durations, total - len(judged))}")
                started = time.monotonic()
                report = replayer.judge(parent, commit)
                durations.append(time.monotonic() - started)
            repo.host.log.say(f"{position} {headline(report)}")
            judged.append(ReplayedCommit(commit, subject, report))
    except Cancelled:
        again = "without --fresh" if replayer.fresh else "again"
        raise GateError(f"Stopped after {len(judged)} of {total} commits. Run the command {again} to resume.") from None
    return judged


def _time_left(durations: Sequence[float], commits: int) -> str:
    if not durations:
        return ""
    typical = durations[1:] or durations  # the first commit also pays for its base
    seconds = commits * sum(typical) / len(typical)
    return f" (about {seconds / 60:.0f} min left)" if seconds >= 90 else f" (about {max(seconds, 1):.0f} s left)"
