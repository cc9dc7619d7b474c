"""Stores the gate's artifacts with the run, and reads a stored report back for the flows that have no checkout."""

import posixpath

from baseline_gate.action.job import Job
from baseline_gate.formats.config_file import parse_config
from baseline_gate.formats.encoding import decode
from baseline_gate.formats.report_file import load_report
from baseline_gate.gate.rulebook import RULES
from baseline_gate.github.archive import REPORT, ArtifactType, opened, pack
from baseline_gate.model.config import FILE_NAME
from baseline_gate.model.errors import GateError
from baseline_gate.model.report import Report
from baseline_gate.workspace.files import write_atomically


def store_artifact(job: Job, kind: ArtifactType, commit: str, content: bytes) -> None:
    """Stores an artifact with the run. A failure is a warning: the verdict stands without it."""
    runner, name = job.runner, kind.name(job.inputs.name, commit)
    content = job.secrets.redact_bytes(content)
    if not runner.offers_artifacts:
        job.console.say(f"The {kind.label} is not stored: GitHub Enterprise Server does not offer these artifacts.")
        return
    token = runner.runtime_token.get_secret_value()
    with job.warning_on_error():
        if runner.stage:
            write_atomically(runner.stage / kind.label / kind.file, content)
            job.set_outputs({f"{kind.label}-artifact": name})
        elif runner.results_url and token:
            job.artifacts.upload(runner.results_url, token, name, pack(kind, content))
            job.console.say(f"Stored the {kind.label} as the artifact {name}.")
        else:
            raise GateError(
                f"The {kind.label} is not stored: a `run:` step cannot upload artifacts. "
                "Use the Docker action, or its `host` variant."
            )


def stored_report(job: Job, run: int, commit: str, head_repository: int | None) -> Report | None:
    """The report that a run stored. The change's own code could have written it, so it is only ever data."""
    if not job.runner.offers_artifacts:
        raise GateError("GitHub Enterprise Server does not offer the artifact that the report would be stored in.")
    found = [
        artifact
        for artifact in job.api.artifacts_of(run, REPORT.name(job.inputs.name, commit))
        if artifact.provenance
        and (artifact.provenance.commit, artifact.provenance.head_repository) == (commit, head_repository)
    ]
    if not found:
        return None
    newest = max(found, key=lambda artifact: artifact.created)
    with opened(REPORT, job.artifacts.download(REPORT, newest)) as stream:
        report = load_report(stream, "The stored report")
    if report.head_commit != commit:
        raise GateError("The stored report is about another commit.")
    return report


def base_template(job: Job, report: Report, branch: str) -> str | None:
    """The comment template. The report only says that there is one: its path and text come from the base branch."""
    if not report.comment_template:
        return None

    def read(path: str) -> bytes | None:
        path = posixpath.normpath(posixpath.join(job.inputs.working_directory, path))
        return None if path.startswith(("/", "../")) else job.api.file(path, branch)

    with job.warning_on_error():
        name = job.inputs.config or FILE_NAME
        data = read(name)
        path = parse_config(data, name, RULES).policy.comment_template if data else None
        text = read(path) if path else None
        if text:
            return decode(text)
    return None
