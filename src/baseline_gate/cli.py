"""Arguments, wiring and exit codes.

Commands are imported when they run, so that each pays only for the libraries that it uses.
"""

import gc
import json
import os
import signal
import sys
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

import click

from baseline_gate import __version__
from baseline_gate.commands.streams import harden_streams
from baseline_gate.model.errors import Cancelled, error_message

if TYPE_CHECKING:
    from baseline_gate.model.report import Report

_FILE = click.Path(path_type=Path, readable=False)
_config = click.option("--config", metavar="FILE", help="The configuration. Default: baseline-gate.toml.")
_base = click.option("--base", metavar="REF", help="Compare with the merge base of REF. Default: the default branch.")
_report = click.option("--report", "report_file", type=_FILE, metavar="FILE", help="Also write the JSON report here.")
_verbose = click.option("--verbose", "-v", is_flag=True, help="Show the commands' own output.")
_quick = click.option("--quick", is_flag=True, help="Build, tests and types only, and report errors only.")
_mutate = click.option(
    "--mutate", is_flag=True, help="Try mutants of the changed lines, even if `mutation-seconds` is 0."
)


def _format(*choices: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.option("--format", "style", type=click.Choice(choices), default="text", help="What to print.")


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="baseline-gate")
def gate() -> None:
    """Compare a change with the measured baseline of its base commit.

    Exit codes: 0 ship or investigate, 1 hold, 2 no verdict.
    """


@gate.command()
@_base
@_config
@_quick
@click.option("--scope", multiple=True, metavar="GLOB", help="Files that may change; any other is out of scope.")
@click.option("--requires", multiple=True, metavar="ID", help="Requirements that probes must cover.")
@click.option("--fresh", is_flag=True, help="Measure the base again, such as after upgrading a tool.")
@_mutate
@_format("text", "markdown", "json")
@_report
@_verbose
def check(
    base: str | None,
    config: str | None,
    quick: bool,
    scope: tuple[str, ...],
    requires: tuple[str, ...],
    fresh: bool,
    mutate: bool,
    style: str,
    report_file: Path | None,
    verbose: bool,
) -> None:
    """Judge the working tree, uncommitted work included."""
    from baseline_gate.commands import check, local
    from baseline_gate.gate.change import Options

    if quick and mutate:
        raise click.UsageError("A quick run tries no mutants. Leave out --quick or --mutate.")
    options = Options(quick=quick, fresh=fresh, mutate=mutate)

    def work() -> tuple["Report", str | None]:
        with local.own_checkout(verbose=verbose) as repo:
            change = local.local_change(repo, base, config, options, report_file)
            return check.check(change, _split(scope), _split(requires)), change.template

    _judge(work, style, report_file)


@gate.command()
@click.argument("ref", default="HEAD")
@click.option("--last", type=click.IntRange(1, 10_000), default=20, show_default=True, metavar="N", help="Commits.")
@_config
@click.option("--fresh", is_flag=True, help="Measure every commit again, such as after upgrading a tool.")
@_mutate
@_format("text", "markdown", "json")
@_verbose
def replay(ref: str, last: int, config: str | None, fresh: bool, mutate: bool, style: str, verbose: bool) -> None:
    """Judge each of the last commits of REF against its parent, as if it were a pull request."""
    from baseline_gate.commands import local, replay
    from baseline_gate.formats.replay_file import dump_replay
    from baseline_gate.render.replay import render_replay_markdown, render_replay_text

    replayed = replay.replay(local.open_repo(verbose=verbose), ref, last, config, fresh=fresh, mutate=mutate)
    if style == "json":
        click.echo(dump_replay(replayed), nl=False)
    elif style == "markdown":
        click.echo(render_replay_markdown(replayed), nl=False)
    else:
        click.echo(render_replay_text(replayed, colour=_colour()), nl=False)
    sys.exit(2 if all(each.report.result == "error" for each in replayed.commits) else 0)


@gate.command()
@click.option("--output", type=_FILE, metavar="FILE", help="Write here. Default: under the git directory.")
@click.option("--accept", metavar="REASON", help="Replace a better snapshot, for this reason.")
@_config
@_verbose
def snapshot(output: Path | None, accept: str | None, config: str | None, verbose: bool) -> None:
    """Measure this commit and store it as a baseline."""
    from baseline_gate.commands import local, snapshot

    with local.own_checkout(verbose=verbose) as repo:
        sys.exit(snapshot.snapshot(repo, config, output, accept.strip() if accept else None))


@gate.command()
@click.argument("base", type=_FILE)
@click.argument("head", type=_FILE)
@_format("text", "markdown", "json")
@_report
def compare(base: Path, head: Path, style: str, report_file: Path | None) -> None:
    """Judge the snapshot file HEAD against the snapshot file BASE."""
    from baseline_gate.commands import compare

    _judge(lambda: (compare.compare_files(base, head), None), style, report_file)


@gate.command()
@click.argument("file", type=_FILE)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def inspect(file: Path, as_json: bool) -> None:
    """Say what one report file holds."""
    from baseline_gate.commands import inspect

    found = inspect.inspect(file)
    click.echo(json.dumps(found) if as_json else "\n".join(f"{key}: {value}" for key, value in found.items()))


@gate.command()
@_base
@_config
@_quick
@_format("text", "json")
def plan(base: str | None, config: str | None, quick: bool, style: str) -> None:
    """Show the checks, the rules in force and what they do not cover. Runs nothing."""
    from baseline_gate.commands import local, plan
    from baseline_gate.gate.change import Options
    from baseline_gate.render.terminal import render_plan

    planned = plan.plan(local.local_change(local.open_repo(), base, config, Options(quick=quick)))
    text = json.dumps(asdict(planned), indent=2) if style == "json" else render_plan(planned, colour=_colour())
    click.echo(text.rstrip())


@gate.command()
@click.argument("file", type=_FILE, required=False, metavar="[SNAPSHOT]")
@click.option("--html", type=_FILE, metavar="FILE", help="Also write one self-contained page with charts.")
@_config
@_format("text", "json")
def history(file: Path | None, html: Path | None, config: str | None, style: str) -> None:
    """Print the totals of the branch's last commits, from the stored snapshots or from SNAPSHOT."""
    from baseline_gate.commands import history
    from baseline_gate.formats.snapshot_file import public_history
    from baseline_gate.render.history import render_history_text

    entries = history.history(file, config, html)
    if style == "json":
        text = json.dumps(public_history(entries), indent=2)
    else:
        text = render_history_text(entries, colour=_colour())
    click.echo(text.strip("\n"))


@gate.command()
@click.option("--action", "uses", metavar="OWNER/REPO@REF", help="Where the workflows get this action from.")
@click.option("--preset", type=click.Choice(["agents"]), help="Hold a coding agent's shortcuts until a person accepts.")
def init(uses: str | None, preset: str | None) -> None:
    """Write the configuration and the workflows. Overwrites nothing."""
    from baseline_gate.commands import init, local

    click.echo(init.init(local.open_repo(), uses, preset))


@gate.command()
@click.argument("ids", nargs=-1, metavar="[ID]...")
@click.option("--check", "name", metavar="NAME", help="Only this probe check.")
@click.option("--update", is_flag=True, help="Re-pin behaviour that changed on purpose.")
@click.option("--reason", metavar="TEXT", help="Why it changed; required with --update.")
@_base
@_config
@_verbose
def pin(
    ids: tuple[str, ...],
    name: str | None,
    update: bool,
    reason: str | None,
    base: str | None,
    config: str | None,
    verbose: bool,
) -> None:
    """Record what the base commit prints for the cases that have no expectation."""
    from baseline_gate.commands import local, pin
    from baseline_gate.gate.change import Options

    with local.own_checkout(verbose=verbose) as repo:
        change = local.local_change(repo, base, config, Options())
        click.echo(pin.pin(change, ids=ids, check=name, update=update, reason=reason))


@gate.command()
@click.option("--spec", type=_FILE, required=True, metavar="DIR", help="The folder with the spec and its keys.")
@click.option("--builder", required=True, metavar="COMMAND", help="Builds the system from a copy of the spec.")
@click.option("--only", multiple=True, metavar="GLOB", help="Grade only the items and entries that match.")
@click.option("--timeout", type=click.FloatRange(0, min_open=True), default=3600, help="Seconds for the builder.")
@_format("text", "markdown", "json")
@_report
@_verbose
def rebuild(
    spec: Path, builder: str, only: tuple[str, ...], timeout: float, style: str, report_file: Path | None, verbose: bool
) -> None:
    """Tell whether a spec is enough to rebuild its system."""
    from baseline_gate.commands import local, rebuild

    host = local.local_host(verbose=verbose)
    _judge(lambda: (rebuild.rebuild(host, spec, builder, only=only, timeout=timeout), None), style, report_file)


@gate.command()
def action() -> None:
    """The GitHub Action's entry point. Reads GITHUB_* and INPUT_*; the event decides what it does."""
    from baseline_gate.action import run

    sys.exit(run())


def _judge(work: Callable[[], tuple["Report", str | None]], style: str, report_file: Path | None) -> NoReturn:
    """Print the report, write it, and exit by its result, also where the gate could not work."""
    from baseline_gate.formats.report_file import dump_report
    from baseline_gate.gate.flow import failed_report
    from baseline_gate.model.report import EXIT_CODES
    from baseline_gate.workspace.files import write_atomically

    try:
        report, template = work()
    except (Exception, Cancelled) as error:
        report, template = failed_report(_complain(error)), None
    if style == "json":
        click.echo(dump_report(report), nl=False)
    elif style == "markdown":
        from baseline_gate.render.markdown import Context, render_markdown

        click.echo(render_markdown(report, Context(template=template)), nl=False)
    else:
        from baseline_gate.render.terminal import render_text

        click.echo(render_text(report, colour=_colour()), nl=False)
    if report_file:
        write_atomically(report_file, dump_report(report))
    sys.exit(EXIT_CODES[report.result])


def _complain(error: BaseException) -> str:
    message = error_message(error, partial(click.echo, err=True))
    click.echo(f"error: {message}", err=True)
    return message


def _split(values: tuple[str, ...]) -> list[str]:
    return [part.strip() for value in values for part in value.split(",") if part.strip()]


def _colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR")


def _cancel(*_: object) -> NoReturn:
    raise Cancelled


def main() -> None:
    gc.set_threshold(1_000_000, 50)  # reports make millions of objects and next to no cycles
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, _cancel)
    harden_streams()
    try:
        gate()
    except (Exception, Cancelled) as error:
        _complain(error)
        sys.exit(2)
    finally:
        gc.freeze()  # or Python would search them all for cycles on its way out
