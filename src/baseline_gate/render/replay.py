"""A replay, for a terminal and as Markdown."""

from collections import Counter
from collections.abc import Iterator

from rich.console import RenderableType
from rich.text import Text

from baseline_gate.model.replay import Replay
from baseline_gate.model.words import clipped, count
from baseline_gate.render.console import grid, line, printed
from baseline_gate.render.environment import environment
from baseline_gate.render.headline import reason, verdict
from baseline_gate.render.terminal import COLOURS

_SUBJECT_WIDTH = 50


def render_replay_text(replay: Replay, *, colour: bool = False) -> str:
    return printed(_parts(replay), colour=colour)


def render_replay_markdown(replay: Replay) -> str:
    rows = [(each.commit[:7], each.subject, verdict(each.report), reason(each.report)) for each in replay.commits]
    template = environment().get_template("replay.md.j2")
    return template.render(summary=_summary(replay), rows=rows, replay=replay, severity=_severity_lines(replay))


def _parts(replay: Replay) -> Iterator[RenderableType]:
    yield line(_summary(replay), style="bold")
    rows = [
        (
            each.commit[:7],
            clipped(each.subject, _SUBJECT_WIDTH),
            Text(verdict(each.report), COLOURS[each.report.result]),
            reason(each.report).replace("`", ""),
        )
        for each in replay.commits
    ]
    yield grid(["Commit", "Subject", "Verdict", "Main reason"], rows)
    if replay.rules:
        counts = [(each.rule, str(each.fired), str(each.held)) for each in replay.rules]
        yield grid(["Rule", "Fired on", "Held"], counts)
    if severity := _severity_lines(replay):
        yield line("\nThese lines would have let the held commits through:\n", style="bold")
        yield line(severity, 2)
    for note in replay.notes:
        yield line(f"\n{note}", style="dim")


def _summary(replay: Replay) -> str:
    """Such as "30 commits: 26 Ship, 3 Investigate, 1 Hold"."""
    reports = sorted((each.report for each in replay.commits), key=lambda report: list(COLOURS).index(report.result))
    tallies = [f"{number} {name}" for name, number in Counter(map(verdict, reports)).items()]
    return f"{count(len(reports), 'commit')}: {', '.join(tallies)}"


def _severity_lines(replay: Replay) -> str:
    entries = [f'{rule} = "{severity}"' for rule, severity in replay.lenient_severity.items()]
    return "\n".join(["[policy.severity]", *entries]) if entries else ""
