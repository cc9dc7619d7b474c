"""Attaches the gate's artifacts to the run."""

from baseline_gate.action.job import Job
from baseline_gate.github.archive import ArtifactType, pack
from baseline_gate.model.errors import GateError
from baseline_gate.workspace.scratch import write_atomically


def attach(job: Job, kind: ArtifactType, commit: str, content: bytes) -> None:
    """A failure is a warning: the verdict stands without the artifact."""
    runner, name = job.runner, kind.name(job.inputs.name, commit)
    content = job.secrets.redact_bytes(content)
    if not runner.offers_artifacts:
        job.console.say(f"The {kind.label} is not stored: GitHub Enterprise Server does not offer these artifacts.")
        return
    with job.tolerating():
        if runner.stage:
            write_atomically(runner.stage / kind.label / kind.file, content)
            job.set_outputs({f"{kind.label}-artifact": name})
        elif runner.results_url and (token := runner.runtime_token.get_secret_value()):
            job.transfer.upload(runner.results_url, token, name, pack(kind, content))
            job.console.say(f"Stored the {kind.label} as the artifact {name}.")
        else:
            raise GateError(
                f"The {kind.label} is not stored: a `run:` step cannot upload artifacts. "
                "Use the Docker action, or its `host` variant."
            )
