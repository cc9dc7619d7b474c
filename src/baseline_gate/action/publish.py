"""Where a report goes: the step's own outputs, the artifact, the comment and the commit status."""

import io
from collections.abc import Sequence
from dataclasses import replace

from baseline_gate.action.artifacts import store_artifact
from baseline_gate.action.job import Job, Target
from baseline_gate.action.statuses import gives_way, read_history, set_result
from baseline_gate.formats.report_file import dump_report, load_report
from baseline_gate.github import comments
from baseline_gate.github.annotations import annotate
from baseline_gate.github.archive import REPORT
from baseline_gate.github.values import Comment, slug
from baseline_gate.model.report import EXIT_CODES, Report
from baseline_gate.model.scratch import SCRATCH
from baseline_gate.model.severity import Severity
from baseline_gate.render.markdown import Context, render_markdown
from baseline_gate.render.terminal import render_text
from baseline_gate.workspace.files import write_atomically
from baseline_gate.workspace.scratch import scratch

COUNTS: dict[str, Severity] = {"critical": "critical", "warnings": "warning", "improvements": "improvement"}
NO_VERDICT = EXIT_CODES["error"]
SUMMARY_LIMIT = 1 << 20


def publish(
    job: Job, target: Target, report: Report, thread: Sequence[Comment] | None = None, template: str | None = None
) -> int:
    """Publishes a report everywhere, and returns the step's exit code.

    `thread` is the pull request's comments, or None to leave them alone.
    """
    report = record(job, target, report, template)
    history = read_history(job, target)
    fault = None
    if not gives_way(job, target, report, history):
        if thread is not None:
            write_comment(job, target, report, thread, template)
        fault = set_result(job, target, report, history)
    if target.relayed:  # this job shows on the default branch, which the pull request has not broken
        return NO_VERDICT if fault else 0
    annotate(job.console, report)
    code = EXIT_CODES[report.result]
    if code == 0 and fault and not fault.denied:
        return NO_VERDICT  # a green job would hide that its status is still pending, and nothing would run to end that
    return code


def record(job: Job, target: Target, report: Report, template: str | None = None, *, store: bool = True) -> Report:
    """Writes all that needs no write access: log, summary, outputs and artifact. Returns the report as stored."""
    report = replace(
        report,
        pull_request=target.pull,
        run_attempt=target.attempt.number,
        head_commit=target.commit,
        base_branch=target.base_branch,
    )
    # A command may have found a token and printed it. Once that is escaped or cut, it could no longer be masked.
    exact = dump_report(report)
    data = job.secrets.redact_bytes(exact)
    if data != exact:
        report = load_report(io.BytesIO(data), "The report")
    job.console.say(render_text(report))
    job.set_summary(render_markdown(report, replace(_context(job, target, template), full=True), SUMMARY_LIMIT))
    job.set_outputs({"result": report.result})
    job.set_outputs({name: len(report.of(severity)) for name, severity in COUNTS.items()})
    with job.warning_on_error():
        name = f"{slug(job.inputs.name)}.report.json"
        path = scratch(job.runner.workspace, job.host) / name
        path.unlink(missing_ok=True)  # the change may have put a link there
        write_atomically(path, data)
        job.host.own(path)
        job.set_outputs({"report": f"{SCRATCH}/{name}"})
    if store:
        store_artifact(job, REPORT, target.commit, data)
    return report


def write_comment(
    job: Job, target: Target, report: Report, thread: Sequence[Comment], template: str | None = None
) -> None:
    assert target.pull is not None
    marker = comments.verdict_marker(job.inputs.name)
    text = render_markdown(report, _context(job, target, template), comments.room(marker))
    with job.warning_on_error(read_only=target.read_only):
        comments.write(job.api, target.pull, thread, marker, text)


def _context(job: Job, target: Target, template: str | None) -> Context:
    return Context(
        repository_url=job.runner.repository_url,
        details_url=target.attempt.url(job.runner.repository_url),
        docs_url=job.runner.docs_url,
        name=job.inputs.name,
        can_accept=target.pull is not None,
        template=template,
    )
